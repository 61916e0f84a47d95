/* Variables by their debug locations: those that have no place in a frame, and parameters. */
#include "inspect/memory/writer.h"

#define MOST_PARAMETERS 3

static void put_piece(const Shadow *shadow, const Frame *frame, const Piece *piece,
                      Sample *sample) {
    unsigned at = piece->bit_offset / 8, size = piece->bit_size / 8;
    Bits bits = piece->value;
    if (piece->bit_offset % 8 || piece->bit_size % 8 || piece->bit_offset / 8 >= SAMPLE_BYTES)
        return;
    if (piece->kind == PIECE_REGISTER && frame == shadow->top) {
        sample_put_register(shadow, piece->reg, 0, size, at, sample);
    } else if (piece->kind == PIECE_VALUE ||
               (piece->kind == PIECE_REGISTER && size <= sizeof(uint64_t) &&
                frame_register(shadow, frame, piece->reg, &bits))) {
        sample_put_bytes(&bits, MIN(size, sizeof bits), at, sample);
    } else if (piece->kind == PIECE_MEMORY &&
               trace_area(shadow->trace, piece->address) != AREA_LIBRARY) {
        Sample part;
        sample_memory(shadow, (Range){piece->address, piece->address + size}, NULL, &part);
        for (unsigned i = 0; i < part.size && at + i < SAMPLE_BYTES; i++) {
            sample_put_bytes(&part.bytes[i], 1, at + i, sample);
            sample->defined[at + i] = part.defined[i];
            sample->tags[at + i] = part.tags[i];
        }
    }
}

/* A `register` variable is said to be in its register from the first instruction on. */
static bool awaits_value(const Frame *frame, const Variable *variable, const Location *location) {
    const Piece *piece = &location->pieces[0];
    return piece->kind == PIECE_REGISTER && location_is_fixed(variable) &&
           register_in(frame->untouched & ~frame->facts->parameters, piece->reg) &&
           frame->facts->is_plain;
}

/* gcc may give a local one register for the whole of an optimized function, though it holds the
 * variable only from its declaration until the register is next written. */
static bool is_outdated(const Shadow *shadow, const Frame *frame, const Variable *variable,
                        const Location *location) {
    if (frame != shadow->top || frame->facts->is_plain || variable->is_parameter ||
        variable->scope->parent || !location_is_fixed(variable) ||
        location->pieces[0].kind != PIECE_REGISTER)
        return false;
    const Instruction *writer = shadow->registers[location->pieces[0].reg].writer;
    return !writer || image_line_at(shadow->trace->image, writer->address).line != variable->line;
}

/* The optimizer has removed the pointer, and perhaps what it points to. */
static Value implicit_pointer(Pool *pool, const Frame *frame, const Variable *target) {
    if (!target || !target->name || type_is_aggregate(target->type))
        return (Value){0};
    Pointee pointee = {.kind = POINTEE_OBJECT,
                       .object = {target, frame->call, NO_BLOCK, 0},
                       .path = path_name(pool, NULL, target->name)};
    return (Value){.kind = VALUE_POINTER, .pointee = POOL_COPY(pool, &pointee)};
}

static Value located_value(const SlotWriter *writer, const Variable *variable,
                           const Location *location) {
    const Shadow *shadow = writer->shadow;
    const Frame *frame = writer->frame;
    if (location->count == 0 || awaits_value(frame, variable, location) ||
        is_outdated(shadow, frame, variable, location))
        return (Value){.type = variable->type};
    if (location->count == 1 && location->pieces[0].kind == PIECE_IMPLICIT_POINTER)
        return implicit_pointer(writer_pool(writer), frame, location->pieces[0].pointee);
    Sample sample = {0};
    for (unsigned i = 0; i < location->count; i++)
        put_piece(shadow, frame, &location->pieces[i], &sample);
    ValueReader reader = writer_reader(writer);
    return read_value(&reader, &sample, variable->type);
}

static void list_registers(const SlotWriter *writer, const Location *location,
                           MemoryObject *object) {
    Operand *registers = pool_alloc(writer_pool(writer), location->count * sizeof *registers);
    object->registers = registers;
    for (const Piece *piece = location->pieces; piece < location->pieces + location->count;
         piece++) {
        if (piece->kind != PIECE_REGISTER)
            continue;
        unsigned size =
            piece->bit_size <= 8 ? 1 : 1U << g_bit_storage(MAX(piece->bit_size / 8, 2) - 1);
        registers[object->register_count++] =
            (Operand){.kind = OPERAND_REGISTER,
                      .reg = piece->reg,
                      .size = (uint8_t)MIN(size, writer->shadow->arch->registers[piece->reg].size)};
    }
}

static bool is_all_on_stack(const Shadow *shadow, const Location *location) {
    bool has_slot = false;
    for (unsigned i = 0; i < location->count; i++) {
        const Piece *piece = &location->pieces[i];
        bool is_slot = piece->kind == PIECE_MEMORY && shadow_on_stack(shadow, piece->address);
        if (!is_slot && piece->kind != PIECE_MISSING)
            return false;
        has_slot |= is_slot;
    }
    return has_slot;
}

static void add_loose(SlotWriter *writer, unsigned index) {
    const Shadow *shadow = writer->shadow;
    const Frame *frame = writer->frame;
    const Variable *variable = frame->function->variables->pdata[index];
    Location location;
    if (!variable->name || !variable->type || variable->is_artificial || variable->range.end ||
        !variable_in_scope(shadow, frame, variable))
        return;
    variable_locate(shadow, frame, index, &location);
    /* In unoptimized code, a variable with no register only waits for its slot. */
    if (is_all_on_stack(shadow, &location) ||
        (frame->facts->is_plain && (!location.count || location.pieces[0].kind != PIECE_REGISTER)))
        return;
    LocatedObject located = {variable, variable->type, .call = frame->call, .block = NO_BLOCK,
                             .in_scope = true};
    MemorySlot slot = {.value = located_value(writer, variable, &location),
                       .path = path_of_object(writer_pool(writer), &located, NULL),
                       .label = variable_label(writer, variable),
                       .base = NO_REGISTER};
    slot.is_pointer = slot.value.kind == VALUE_POINTER;
    g_array_append_val(writer->slots, slot);
    list_registers(writer, &location,
                   objects_add(writer, MEMORY_LOOSE, &located, slot.path, writer->slots->len - 1));
}

void frame_add_loose_variables(SlotWriter *writer) {
    if (writer->frame->arrival == ARRIVAL_INSIDE)
        return;
    for (unsigned i = 0; i < writer->frame->function->variables->len; i++)
        add_loose(writer, i);
}

/* Until a parameter is stored, its value is the one that it arrived with. */
static Value arrived_value(const SlotWriter *writer, unsigned index) {
    const Shadow *shadow = writer->shadow;
    const Frame *frame = writer->frame;
    const CallLayout *layout = frame->facts->layout;
    if (!layout || index >= layout->arguments->len || !frame->facts->is_plain)
        return (Value){0};
    const Passed *passed = &g_array_index(layout->arguments, Passed, index);
    Sample sample = {0};
    Bits bits = 0;
    if (passed->part_count != 1 || passed->by_reference)
        return (Value){0};
    uint64_t address = frame->cfa + passed->parts[0].stack_offset;
    if (passed->parts[0].reg == NO_REGISTER)
        sample_memory(shadow, (Range){address, address + passed->type->size}, NULL, &sample);
    else if (frame_entry_value(shadow->tables, frame, passed->parts[0].reg, &bits))
        sample_put_bytes(&bits, MIN(passed->type->size, sizeof(uint64_t)), 0, &sample);
    ValueReader reader = writer_reader(writer);
    return read_value(&reader, &sample, passed->type);
}

void frame_add_parameters(const SlotWriter *writer, MemoryFrame *frame) {
    const GPtrArray *variables = writer->frame->function->variables;
    Value *values =
        pool_alloc(writer_pool(writer), MIN(variables->len, MOST_PARAMETERS) * sizeof *values);
    frame->parameters = values;
    for (unsigned i = 0; i < variables->len && frame->parameter_count < MOST_PARAMETERS; i++) {
        const Variable *variable = variables->pdata[i];
        Location location;
        if (!variable->is_parameter || variable->scope->parent)
            break;
        if (!variable->name || !variable->type || type_is_aggregate(variable->type))
            continue;
        variable_locate(writer->shadow, writer->frame, i, &location);
        Value value = located_value(writer, variable, &location);
        if (!value_is_known(&value))
            value = arrived_value(writer, i);
        value.name = variable->name;
        if (value_is_known(&value))
            values[frame->parameter_count++] = value;
    }
}
