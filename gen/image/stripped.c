/* The functions of a stripped dynamic program. Its unwinding table still lists them, and `_start`
 * still passes main to the C library. */
#include <string.h>

#include "image/tables.h"

#define LONGEST_START 40 /* instructions */

static const ElfSection *section_named(const Image *image, const char *name) {
    FOR_EACH_IN (ElfSection, section, image->tables->sections)
        if (strcmp(section->name, name) == 0 && section->data)
            return section;
    return NULL;
}

/* Adds the marker that the assembler left where ARM or Thumb code begins. Gives the address. */
static uint64_t mark_code(Image *image, uint64_t pointer) {
    uint64_t address = arch_code_address(image->arch, pointer);
    GArray *symbols = image->tables->symbols;
    Symbol marker = {.range = {address, address},
                     .name = pointer == address ? "$a" : "$t",
                     .c_name = "",
                     .file = "",
                     .section = ranges_find(image->tables->sections, address)};
    if (image->arch->mode_bit)
        g_array_insert_val(symbols, ranges_first_from(symbols, address), marker);
    return address;
}

/* Some start files pass a stub that only jumps to main. */
static uint64_t follow_stub(Image *image, uint64_t address, Range runtime) {
    Instruction instruction;
    uint64_t target = 0;
    for (uint64_t at = address;
         range_holds(runtime, at) && image_decode_at(image, at, &instruction);
         at += instruction.size)
        if (instruction.operation != OP_NOP)
            return instruction_target(&instruction, &target) ? target : address;
    return address;
}

static uint64_t find_main(Image *image) {
    const RegisterList *arguments = &image->target->convention->integer_arguments;
    Constants constants = {0};
    uint64_t last_pushed = 0;
    uint64_t at = mark_code(image, image->elf_entry);
    Instruction instruction;
    Instruction slot;
    for (int i = 0; i < LONGEST_START && image_decode_at(image, at, &instruction); i++) {
        if (decoder_decode_slot(image->tables->decoder, &instruction, &slot))
            constants_step(&constants, image, &slot);
        uint64_t callee = constants_origin(&constants, image, &instruction.src[0]);
        instruction_target(&instruction, &callee);
        if (instruction.operation == OP_CALL &&
            g_strcmp0(image_library_name_at(image, callee), "__libc_start_main") == 0)
            return arguments->count ? constants.value[arguments->at[0]] : last_pushed;
        if (instruction.operation == OP_PUSH)
            last_pushed = constants_value(&constants, image, &instruction.src[0]);
        constants_step(&constants, image, &instruction);
        at += instruction.size;
    }
    return 0;
}

static int32_t read_int32(const Image *image, uint64_t address) {
    size_t size = 0;
    const uint8_t *bytes = image_bytes_at(image, address, &size);
    int32_t value = 0;
    if (bytes && size >= sizeof value)
        memcpy(&value, bytes, sizeof value);
    return value;
}

/* .eh_frame_hdr has a 12-byte header, then for each function the distances from that header to the
 * function and to its frame description, whose fourth word is the function's size. */
static GArray *unwound_ranges(const Image *image) {
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    const ElfSection *table = section_named(image, ".eh_frame_hdr");
    for (uint64_t at = table ? table->range.start + 12 : 0; table && at + 8 <= table->range.end;
         at += 8) {
        uint64_t start = table->range.start + read_int32(image, at);
        uint64_t description = table->range.start + read_int32(image, at + 4);
        Range range = {start, start + (uint32_t)read_int32(image, description + 12)};
        g_array_append_val(ranges, range);
    }
    return ranges;
}

static void add_function(Image *image, const char *name, Range range) {
    Function *function = image_add_function(image, name, range.start);
    function->compiler_wrote = true;
    image_add_code(image, function, range);
}

/* The example shares the start files' helper that returns the program counter in a register. */
static void add_thunks(Image *image, Range caller) {
    Instruction call;
    Instruction load;
    Instruction back;
    uint64_t target = 0;
    for (uint64_t at = caller.start; at < caller.end && image_decode_at(image, at, &call);
         at += call.size) {
        if (call.operation != OP_CALL || !instruction_target(&call, &target) ||
            image_function_at(image, target) || !image_decode_at(image, target, &load) ||
            load.operation != OP_MOVE || !image_decode_at(image, target + load.size, &back) ||
            back.operation != OP_RETURN)
            continue;
        add_function(image, NULL, (Range){target, back.address + back.size});
    }
}

/* A function ends at the first return or jump that none of its branches passes. */
static Range walk_function(Image *image, uint64_t start, Range code, GArray *callees) {
    const Range text = code;
    Instruction instruction;
    uint64_t at = start;
    for (uint64_t reach = start, target = 0;
         at < code.end && image_decode_at(image, at, &instruction);) {
        Operation operation = instruction.operation;
        bool stays = instruction_target(&instruction, &target) && range_holds(text, target);
        at += instruction.size;
        const Operand *source = &instruction.src[0];
        if (source->kind == OPERAND_MEMORY && source->reg == NO_REGISTER &&
            (uint64_t)source->value >= at && (uint64_t)source->value > reach)
            code.end = MIN(code.end, (uint64_t)source->value); /* ARM's constants follow its code */
        bool changes_mode = g_str_equal(instruction.mnemonic, "blx");
        uint64_t callee = target | (instruction.mode ^ (changes_mode ? image->arch->mode_bit : 0));
        if (stays && operation == OP_CALL)
            g_array_append_val(callees, callee);
        else if (stays)
            reach = MAX(reach, target);
        if ((operation == OP_RETURN || operation == OP_JUMP) && at > reach)
            break;
    }
    return (Range){start, at};
}

/* Where the compiler writes no unwinding table for C, there is what main calls. */
static void add_called_functions(Image *image, uint64_t main_address, Range code) {
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_val(pending, main_address);
    for (unsigned i = 0; i < pending->len; i++) {
        uint64_t start = mark_code(image, g_array_index(pending, uint64_t, i));
        Range range = image_function_at(image, start) ? (Range){0}
                                                      : walk_function(image, start, code, pending);
        if (range.start < range.end)
            add_function(image, i ? NULL : "main", range);
    }
}

/* The start files' code runs from the entry point through the first constructor. */
void image_add_unnamed_functions(Image *image) {
    const ElfSection *constructors = section_named(image, ".init_array");
    Range runtime = {arch_code_address(image->arch, image->elf_entry),
                     constructors ? image_word_at(image, constructors->range.start) + 1 : 0};
    runtime.end = MAX(runtime.end, runtime.start + 1);
    uint64_t main_address = follow_stub(image, find_main(image), runtime);
    const ElfSection *own = section_named(image, EXAMPLE_SECTION);
    own = own ? own : section_named(image, ".text");
    g_autoptr(GArray) ranges = unwound_ranges(image);
    FOR_EACH_IN (Range, range, ranges) {
        if (!own || !range_holds(own->range, range->start) || range->end > own->range.end ||
            (range_holds(runtime, range->start) && range->start != main_address) ||
            range->start >= range->end || image_function_at(image, range->start))
            continue;
        add_function(image, range->start == main_address ? "main" : NULL, *range);
        add_thunks(image, *range);
    }
    if (own && range_holds(own->range, main_address))
        add_called_functions(image, main_address, own->range);
}
