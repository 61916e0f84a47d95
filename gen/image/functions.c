/* The table of the example's functions, and their instructions. */
#include <inttypes.h>

#include "image/tables.h"

Function *image_add_function(Image *image, const char *name, uint64_t entry) {
    g_autofree char *by_address = g_strdup_printf("sub_%" PRIx64, entry - image->bias);
    Function *function = g_new(Function, 1);
    *function = (Function){
        .name = image_string(image, name ? name : by_address),
        .entry = entry,
        .convention = image->target->convention,
        .variables = g_ptr_array_new(),
        .scopes = g_ptr_array_new(),
        .instructions = g_ptr_array_new(),
    };
    Scope *body = image_allocate(image, sizeof *body);
    body->ranges = image_array(image, sizeof(Range));
    g_ptr_array_add(function->scopes, body);
    g_ptr_array_add(image->functions, function);
    return function;
}

void function_free(Function *function) {
    g_ptr_array_unref(function->variables);
    g_ptr_array_unref(function->scopes);
    g_ptr_array_unref(function->instructions);
    g_free(function);
}

/* The table stays sorted, and what is already taken is left to its owner. */
void image_add_code(Image *image, Function *function, Range range) {
    GArray *table = image->tables->code;
    unsigned next = ranges_first_from(table, range.start);
    if (next < table->len)
        range.end = MIN(range.end, ranges_at(table, next)->start);
    if (range.start >= range.end || ranges_find(table, range.start))
        return;
    FunctionRange code = {range, function};
    g_array_insert_val(table, next, code);
    GArray *body = ((Scope *)function->scopes->pdata[0])->ranges;
    if (body->len && ranges_at(body, body->len - 1)->end == range.start)
        g_array_index(body, Range, body->len - 1).end = range.end;
    else
        g_array_append_val(body, range);
}

void image_add_instruction(Image *image, Function *function, const Instruction *instruction) {
    Instruction *kept = g_memdup2(instruction, sizeof *instruction);
    kept->index = image->instructions->len;
    g_ptr_array_add(image->instructions, kept);
    g_ptr_array_add(function->instructions, kept);
    Instruction slot;
    if (decoder_decode_slot(image->tables->decoder, instruction, &slot)) {
        image_settle_page(image, &slot);
        image_add_instruction(image, function, &slot);
    }
}

static int by_entry(const void *left, const void *right) {
    const Function *a = *(const Function *const *)left;
    const Function *b = *(const Function *const *)right;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

void image_number_functions(Image *image) {
    g_ptr_array_sort(image->functions, by_entry);
    for (unsigned i = 0; i < image->functions->len; i++)
        ((Function *)image->functions->pdata[i])->index = i;
}

/* After bytes that are no instruction, decoding starts again where the line table does. */
void image_decode_functions(Image *image) {
    const GArray *lines = image->tables->lines;
    FOR_EACH_IN (FunctionRange, code, image->tables->code) {
        Instruction instruction;
        for (uint64_t at = code->range.start; at < code->range.end;) {
            if (image_decode_at(image, at, &instruction)) {
                image_add_instruction(image, code->function, &instruction);
                at += instruction.size;
                continue;
            }
            unsigned mode = 0, next = ranges_first_from(lines, at + 1);
            if (!image_code_mode(image, at, &mode)) {
                at += image->arch->code_alignment; /* a literal pool, or the table of a `switch` */
                continue;
            }
            at = next < lines->len ? ranges_at(lines, next)->start : code->range.end;
        }
    }
    image_number_functions(image);
}
