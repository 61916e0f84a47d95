/* What only the whole program can say of an instruction: which line it shares with others, whether
 * its constant is part of an address, and who serves its system call. */
#include "image/tables.h"
#include "target/fuse.h"

/* The assembler marks where each kind starts, with a symbol named `$a`, `$t` or `$d`. */
bool image_code_mode(const Image *image, uint64_t address, unsigned *mode) {
    const GArray *symbols = image->tables->symbols;
    *mode = 0;
    for (unsigned i = image->arch->mode_bit ? ranges_first_from(symbols, address + 1) : 0;
         i-- > 0;) {
        const Symbol *symbol = &g_array_index(symbols, Symbol, i);
        if (symbol_is_marker(symbol) && symbol->section &&
            range_holds(symbol->section->range, address)) {
            *mode = symbol->name[1] == 't' ? image->arch->mode_bit : 0;
            return symbol->name[1] != 'd';
        }
    }
    return true;
}

static bool decode_bytes(Image *image, uint64_t address, Instruction *instruction) {
    size_t size = 0;
    const uint8_t *bytes = image_bytes_at(image, address, &size);
    unsigned mode = 0;
    return bytes && image_code_mode(image, address, &mode) &&
           decoder_decode(image->tables->decoder, bytes, size, address | mode, instruction);
}

static bool share_assembly_line(const Image *image, uint64_t first, uint64_t second) {
    SourceLine a = image_line_at(image, first), b = image_line_at(image, second);
    return a.source && a.source->language == LANGUAGE_ASSEMBLY && a.source == b.source &&
           a.line == b.line;
}

static bool may_prepare(const Instruction *instruction) {
    return instruction->operation == OP_SET ||
           (instruction->operation == OP_MOVE && instruction->src[0].kind == OPERAND_IMMEDIATE);
}

static void fuse_line(Image *image, Instruction *instruction) {
    Instruction next;
    while (may_prepare(instruction) && decode_bytes(image, instruction_next(instruction), &next)) {
        /* A far call is one line in a compiler's assembly too. */
        bool is_far_call =
            instruction->is_page && (next.operation == OP_CALL || next.operation == OP_JUMP);
        if (instruction_has_filled_slot(&next) ||
            !(is_far_call || share_assembly_line(image, instruction->address, next.address)) ||
            !instruction_fuse(image->arch, instruction, &next))
            return;
    }
}

static bool is_near_program(const Image *image, uint64_t page) {
    unsigned unit = image->arch->upper_unit;
    FOR_EACH_IN (Segment, segment, image->segments)
        if (page + unit > segment->range.start && page < segment->range.end + unit / 2)
            return true;
    return false;
}

/* `lui` also builds large numbers. */
void image_settle_page(const Image *image, Instruction *instruction) {
    if (instruction->is_page)
        instruction->is_page = is_near_program(image, (uint64_t)instruction->src[0].value);
}

bool image_decode_at(Image *image, uint64_t address, Instruction *instruction) {
    if (!decode_bytes(image, address, instruction))
        return false;
    if (!image->arch->has_pseudo_instructions)
        return true;
    fuse_line(image, instruction);
    image_settle_page(image, instruction);
    if (instruction->operation == OP_SYSCALL && image->simulator)
        instruction_use_syscall_abi(instruction, image->arch, &image->simulator->abi);
    return true;
}
