#include "image/location.h"

#include "image/dwarf.h"

const Expression *evaluation_select(const Evaluation *evaluation) {
    const LocationList *list = evaluation->list;
    if (!list || !list->expressions)
        return NULL;
    FOR_EACH_IN (Expression, expression, list->expressions)
        if (range_holds(expression->range, evaluation->frame->pc))
            return expression;
    return NULL;
}

/* A piece that starts part of the way into its register or value. */
static void skip_bits(Piece *piece, uint64_t bits) {
    if (piece->kind == PIECE_VALUE && bits < 8 * sizeof piece->value)
        piece->value >>= bits;
    else if (piece->kind == PIECE_MEMORY && bits % 8 == 0)
        piece->address += bits / 8;
    else if (bits)
        piece->kind = PIECE_MISSING;
}

static void find_pieces(const Evaluation *evaluation, const Expression *expression,
                        uint64_t whole_bits, Location *location) {
    uint64_t position = 0;
    size_t first = 0;
    for (size_t i = 0; i < expression->count && location->count < LOCATION_PIECES; i++) {
        const Dwarf_Op *operation = &expression->operations[i];
        bool in_bytes = operation->atom == DW_OP_piece;
        bool ends_piece = in_bytes || operation->atom == DW_OP_bit_piece;
        if (!ends_piece && (first > 0 || i + 1 < expression->count))
            continue;
        uint64_t bits = ends_piece ? operation->number * (in_bytes ? 8 : 1) : whole_bits;
        Piece *piece = &location->pieces[location->count++];
        *piece = (Piece){.bit_offset = position, .bit_size = MIN(bits, whole_bits - position)};
        evaluation_run(evaluation, expression->operations + first, i + !ends_piece - first, piece);
        skip_bits(piece, ends_piece && !in_bytes ? operation->number2 : 0);
        position += piece->bit_size;
        first = i + 1;
    }
}

static void locate(const Evaluation *evaluation, uint64_t size, Location *location) {
    const LocationList *list = evaluation->list;
    const Expression *expression = evaluation_select(evaluation);
    location->count = 0;
    if (list && !list->expressions)
        location->pieces[location->count++] =
            (Piece){.kind = PIECE_VALUE, .bit_size = 8 * size, .value = list->constant};
    else if (expression)
        find_pieces(evaluation, expression, 8 * size, location);
    bool is_anywhere = false;
    for (unsigned i = 0; i < location->count; i++) {
        Piece *piece = &location->pieces[i];
        if (piece->kind == PIECE_VALUE && piece->bit_size > 8 * sizeof piece->value)
            piece->kind = PIECE_MISSING;
        piece->value = bits_truncate(piece->value, (piece->bit_size + 7) / 8);
        is_anywhere |= piece->kind != PIECE_MISSING;
    }
    if (!is_anywhere)
        location->count = 0;
}

void location_find(const Image *image, const Function *function, const Variable *variable,
                   const FrameState *frame, Location *location) {
    if (variable->range.end > variable->range.start) {
        location->count = 1;
        location->pieces[0] =
            (Piece){.kind = PIECE_MEMORY,
                    .address = variable->range.start,
                    .bit_size = 8 * (variable->range.end - variable->range.start)};
        return;
    }
    locate(&(Evaluation){image, function, frame, variable->locations, 0},
           variable->type ? variable->type->size : 0, location);
}

Piece location_whole(const Location *location, const Variable *variable) {
    bool is_whole = location->count == 1 && variable->type &&
                    location->pieces[0].bit_size == 8 * variable->type->size;
    return is_whole ? location->pieces[0] : (Piece){.kind = PIECE_MISSING};
}

bool location_is_fixed(const Variable *variable) {
    return variable->locations && variable->locations->is_fixed;
}

/* The integer of `size` bytes that the evaluation's list locates. */
static bool evaluation_read(const Evaluation *evaluation, unsigned size, uint64_t *value) {
    const FrameState *frame = evaluation->frame;
    Location location;
    locate(evaluation, size, &location);
    if (location.count != 1)
        return false;
    const Piece *piece = &location.pieces[0];
    Bits bits = piece->value;
    bool known =
        piece->kind == PIECE_VALUE ||
        (piece->kind == PIECE_REGISTER && frame->read_register(frame, piece->reg, &bits)) ||
        (piece->kind == PIECE_MEMORY && frame->read_memory(frame, piece->address, size, &bits));
    *value = (uint64_t)bits_truncate(bits, size);
    return known;
}

/* An expression that gives a value leaves it where a location would leave an address. */
static bool read_bound(const Evaluation *evaluation, const Bound *bound, uint64_t *value) {
    if (bound->variable_size)
        return evaluation_read(evaluation, bound->variable_size, value);
    const Expression *expression = evaluation_select(evaluation);
    Piece piece = {0};
    if (expression)
        evaluation_run(evaluation, expression->operations, expression->count, &piece);
    *value = piece.kind == PIECE_VALUE ? (uint64_t)piece.value : piece.address;
    return piece.kind == PIECE_MEMORY || piece.kind == PIECE_VALUE;
}

bool location_array_length(const Image *image, const Function *function, const Type *array,
                           const FrameState *frame, uint64_t *length) {
    const Bound *bound = array->bound;
    uint64_t value = array->length;
    if (bound && !read_bound(&(Evaluation){image, function, frame, bound->list, 0}, bound, &value))
        return false;
    *length = (uint64_t)bits_truncate(value + (bound && bound->is_last_index), image->arch->word);
    return true;
}
