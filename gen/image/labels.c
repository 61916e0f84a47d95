/* The example's functions that debug information does not describe, found from symbols. A label in
 * assembly has no type and no size, so it is a function only if it is exported, called or first. */
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "image/tables.h"

typedef struct {
    Range range;
    const Symbol *symbol; /* NULL for code that no symbol names */
    bool is_data;
    bool is_fallen_into;
} LabelPiece;

static bool is_data(const Image *image, const Symbol *symbol) {
    return symbol->type == STT_OBJECT || g_str_has_prefix(symbol->name, "$d") ||
           (symbol->type == STT_NOTYPE &&
            g_hash_table_contains(image->tables->data_labels, symbol->name));
}

static int rank(const Symbol *symbol) {
    if (symbol_is_marker(symbol))
        return -1;
    return 4 * !symbol_is_runtime(symbol->name) + 2 * (symbol->type == STT_FUNC) +
           (symbol->binding != STB_LOCAL);
}

/* Cuts a stretch of code at its symbols. */
static void add_pieces(const Image *image, Range range, GArray *pieces) {
    const GArray *symbols = image->tables->symbols;
    LabelPiece piece = {.range = range};
    for (unsigned i = ranges_first_from(symbols, range.start); i < symbols->len; i++) {
        const Symbol *symbol = &g_array_index(symbols, Symbol, i);
        if (symbol->range.start >= range.end)
            break;
        if (!symbol->section)
            continue;
        if (symbol->range.start > piece.range.start) {
            piece.range.end = symbol->range.start;
            g_array_append_val(pieces, piece);
            piece = (LabelPiece){.range = {symbol->range.start, range.end}};
        }
        if (!piece.symbol || rank(symbol) > rank(piece.symbol))
            piece.symbol = symbol;
        piece.is_data |= is_data(image, symbol);
    }
    g_array_append_val(pieces, piece);
}

/* The parts of `ranges` that no function has yet. */
static GArray *find_pieces(const Image *image, const GArray *ranges) {
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(LabelPiece));
    const GArray *code = image->tables->code;
    FOR_EACH_IN (Range, range, ranges) {
        for (uint64_t at = range->start; at < range->end;) {
            const FunctionRange *taken = ranges_find(code, at);
            unsigned next = ranges_first_from(code, at);
            uint64_t end = next < code->len ? g_array_index(code, FunctionRange, next).range.start
                                            : UINT64_MAX;
            if (!taken)
                add_pieces(image, (Range){at, MIN(end, range->end)}, pieces);
            at = taken ? taken->range.end : end;
        }
    }
    return pieces;
}

typedef struct {
    GHashTable *called, *mentioned; /* sets of addresses */
} Uses;

static void note_uses(const Image *image, const Instruction *instruction, Constants *constants,
                      Uses *uses) {
    uint64_t target = 0;
    /* A call to the next instruction only reads the program counter. */
    if (instruction_target(instruction, &target) && instruction->operation == OP_CALL &&
        target != instruction_next(instruction))
        g_hash_table_add(uses->called, GSIZE_TO_POINTER(target));
    if (instruction->operation == OP_PUSH || instruction->operation == OP_MOVE)
        g_hash_table_add(uses->mentioned,
                         GSIZE_TO_POINTER(constants_value(constants, image, &instruction->src[0])));
    constants_step(constants, image, instruction);
    const Operand *result = &instruction->dst[0];
    if (result->kind == OPERAND_REGISTER)
        g_hash_table_add(uses->mentioned,
                         GSIZE_TO_POINTER(constants_value(constants, image, result)));
}

/* Returns where the code ends once the padding after it is left out, and sets `falls_out`. */
static uint64_t scan(Image *image, Range range, Uses *uses, bool *falls_out) {
    Constants constants = {0};
    Instruction instruction;
    uint64_t end = range.start;
    for (uint64_t at = range.start; at < range.end && image_decode_at(image, at, &instruction);) {
        at += instruction.size;
        note_uses(image, &instruction, &constants, uses);
        bool is_padding = instruction.operation == OP_NOP || instruction.operation == OP_TRAP;
        if (!is_padding)
            *falls_out = instruction.is_guarded ||
                         (instruction.operation != OP_JUMP && instruction.operation != OP_RETURN);
        if (!is_padding || *falls_out)
            end = MIN(at, range.end);
    }
    return end;
}

static void scan_pieces(Image *image, GArray *pieces, Uses *uses) {
    bool falls_out = false;
    uint64_t previous_end = 0;
    FOR_EACH_IN (LabelPiece, piece, pieces) {
        piece->is_fallen_into = falls_out && previous_end == piece->range.start;
        falls_out = piece->symbol != NULL;
        if (!piece->is_data)
            piece->range.end = scan(image, piece->range, uses, &falls_out);
        previous_end = piece->is_data ? 0 : piece->range.end;
    }
}

static bool is_called(const Uses *uses, uint64_t address) {
    return g_hash_table_contains(uses->called, GSIZE_TO_POINTER(address));
}

static bool is_named_like(const LabelPiece *piece, const char *part) {
    return piece->symbol && strstr(piece->symbol->name, part);
}

static bool starts_function(const LabelPiece *piece, const Uses *uses) {
    const void *address = GSIZE_TO_POINTER(piece->range.start);
    if (is_called(uses, piece->range.start))
        return true;
    const Symbol *symbol = piece->symbol;
    return symbol && (symbol->type == STT_FUNC || symbol->binding != STB_LOCAL ||
                      (g_hash_table_contains(uses->mentioned, address) && !piece->is_fallen_into &&
                       !strchr(symbol->name, '.')));
}

/* gcc moves a function's unlikely paths into `name.cold`. */
static Function *owner_of_cold_part(const Image *image, const char *name) {
    const char *suffix = strstr(name, ".cold");
    g_autofree char *owner = suffix ? g_strndup(name, suffix - name) : NULL;
    return owner ? (Function *)image_function_named(image, owner) : NULL;
}

/* Without debug information, a type and a size are what tell a compiler's function. */
static Function *add_labeled_function(Image *image, const LabelPiece *piece) {
    const Symbol *symbol = piece->symbol;
    Function *function = image_add_function(
        image, symbol && !symbol_is_marker(symbol) ? symbol->name : NULL, piece->range.start);
    function->type = g_hash_table_lookup(image->tables->declarations, function->name);
    function->compiler_wrote =
        symbol && symbol->type == STT_FUNC &&
        (strstr(symbol->name, PC_THUNK) ||
         (symbol->range.end > symbol->range.start && !image->tables->lines->len));
    return function;
}

static void add_functions(Image *image, const GArray *pieces, const Uses *uses) {
    Function *current = NULL;
    FOR_EACH_IN (LabelPiece, piece, pieces) {
        if (piece->is_data || piece->range.start == piece->range.end ||
            is_named_like(piece, ".cold") ||
            (is_named_like(piece, PC_THUNK) && !is_called(uses, piece->range.start)))
            continue;
        if (starts_function(piece, uses) ||
            (!current && piece->symbol && !symbol_is_marker(piece->symbol)))
            current = add_labeled_function(image, piece);
        if (current && (piece->symbol || current->entry == piece->range.start))
            image_add_code(image, current, piece->range);
    }
    FOR_EACH_IN (LabelPiece, piece, pieces) {
        Function *owner = piece->symbol ? owner_of_cold_part(image, piece->symbol->name) : NULL;
        if (owner && piece->range.end > piece->range.start)
            image_add_code(image, owner, piece->range);
    }
}

/* Position-independent code may call these to read the program counter. One may have been taken
 * from the C runtime, but it runs as part of the example. */
static void add_thunks(const Image *image, const GArray *ranges, const Uses *uses, GArray *pieces) {
    FOR_EACH_IN (Symbol, symbol, image->tables->symbols) {
        uint64_t start = symbol->range.start;
        if (strstr(symbol->name, PC_THUNK) && !ranges_find(ranges, start) &&
            is_called(uses, start)) {
            LabelPiece piece = {.range = {start, start + PC_THUNK_SIZE}, .symbol = symbol};
            g_array_append_val(pieces, piece);
        }
    }
}

static void add_labeled_functions(Image *image, const GArray *ranges) {
    g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) mentioned = g_hash_table_new(NULL, NULL);
    Uses uses = {called, mentioned};
    g_autoptr(GArray) pieces = find_pieces(image, ranges);
    scan_pieces(image, pieces, &uses);
    bool falls_out = false;
    FOR_EACH_IN (FunctionRange, code, image->tables->code)
        scan(image, code->range, &uses, &falls_out);
    add_thunks(image, ranges, &uses, pieces);
    add_functions(image, pieces, &uses);
}

static bool is_within_limit(const Image *image, const GArray *ranges, GError **error) {
    uint64_t total = 0;
    for (unsigned i = 0; i < ranges->len; i++)
        total += ranges_at(ranges, i)->end - ranges_at(ranges, i)->start;
    return total <= LIMIT_EXAMPLE_CODE ||
           error_set(error, "%s has more than the limit of %llu MiB of code; use a smaller example",
                     image->program->name, LIMIT_EXAMPLE_CODE / MIB);
}

bool image_find_functions(Image *image, GError **error) {
    const char *name = image->program->name;
    if (object_section_named(image->tables->object, ".symtab")) {
        GArray *ranges = image_example_ranges(image);
        if (!is_within_limit(image, ranges, error))
            return false;
        add_labeled_functions(image, ranges);
    } else if (image->interpreter) {
        image_add_unnamed_functions(image);
    } else {
        return error_set(error,
                         "%s is static and stripped, so its code cannot be told from the C "
                         "library's; build it without -s or strip, or without -static",
                         name);
    }
    if (!is_within_limit(image, image->tables->code, error))
        return false;
    image_decode_functions(image);
    image_find_own_code(image);
    return true;
}
