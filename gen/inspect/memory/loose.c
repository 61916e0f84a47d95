#include "view/views.h"

#define MOST_TITLE_ARGUMENTS 3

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

static char *located_text(const Rows *rows, const Variable *variable, const Location *location) {
    const Shadow *shadow = rows->shadow;
    const Frame *frame = rows->frame;
    Sample sample = {0};
    if (location->count == 0 || awaits_value(frame, variable, location) ||
        is_outdated(shadow, frame, variable, location))
        return NULL;
    const Variable *pointee = location->pieces[0].pointee;
    if (location->count == 1 && location->pieces[0].kind == PIECE_IMPLICIT_POINTER)
        return pointee && pointee->name && !type_is_aggregate(pointee->type)
                   ? g_strconcat("&", pointee->name, NULL)
                   : NULL;
    for (unsigned i = 0; i < location->count; i++)
        put_piece(shadow, frame, &location->pieces[i], &sample);
    Viewer viewer = rows_viewer(rows);
    return value_text(&viewer, &sample, variable->type);
}

static const char *registers_text(const Rows *rows, const Location *location) {
    const Shadow *shadow = rows->shadow;
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < location->count; i++) {
        const Piece *piece = &location->pieces[i];
        if (piece->kind != PIECE_REGISTER)
            continue;
        unsigned size = 1U << g_bit_storage(MAX(piece->bit_size / 8, 2) - 1);
        size = MIN(piece->bit_size <= 8 ? 1 : size, shadow->arch->registers[piece->reg].size);
        const char *name = rows_register_name(rows, piece->reg, size);
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", name);
    }
    return pool_take(rows->strings, g_string_free(text, text->len == 0));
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

static void add_loose(const Rows *rows, unsigned index, FrameView *view) {
    const Shadow *shadow = rows->shadow;
    const Frame *frame = rows->frame;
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
    g_autofree char *prefix = variable_prefix(rows, variable);
    g_autofree char *name = g_strconcat(prefix ? prefix : "", variable->name, NULL);
    LooseVariable loose = {rows_printable(rows, name),
                           pool_take(rows->strings, located_text(rows, variable, &location)),
                           registers_text(rows, &location)};
    if (!view->loose)
        view->loose = g_array_new(FALSE, FALSE, sizeof(LooseVariable));
    g_array_append_val(view->loose, loose);
}

void view_add_loose(const Rows *rows, FrameView *view) {
    const Shadow *shadow = rows->shadow;
    const Frame *frame = rows->frame;
    for (unsigned i = 0; i < frame->function->variables->len; i++)
        add_loose(rows, i, view);
    if (!frame->function->is_optimized && frame->function->scopes->len <= 1)
        return;
    for (const Scope *scope = image_scope_at(frame->function, frame_pc(shadow, frame)); scope;
         scope = scope->parent) {
        if (scope->inlined && !view->inlined)
            view->inlined = g_ptr_array_new();
        if (scope->inlined)
            g_ptr_array_insert(view->inlined, 0, (void *)rows_printable(rows, scope->inlined));
    }
}

/* Until a parameter is stored, its value is the one that it arrived with. */
static char *arrived_text(const Rows *rows, unsigned index) {
    const Shadow *shadow = rows->shadow;
    const Frame *frame = rows->frame;
    const CallLayout *layout = frame->facts->layout;
    if (!layout || index >= layout->arguments->len || !frame->facts->is_plain)
        return NULL;
    const Passed *passed = &g_array_index(layout->arguments, Passed, index);
    Sample sample = {0};
    Bits bits = 0;
    if (passed->part_count != 1 || passed->by_reference)
        return NULL;
    uint64_t address = frame->cfa + passed->parts[0].stack_offset;
    if (passed->parts[0].reg == NO_REGISTER)
        sample_memory(shadow, (Range){address, address + passed->type->size}, NULL, &sample);
    else if (frame_entry_value(shadow->tables, frame, passed->parts[0].reg, &bits))
        sample_put_bytes(&bits, MIN(passed->type->size, sizeof(uint64_t)), 0, &sample);
    Viewer viewer = rows_viewer(rows);
    return value_text(&viewer, &sample, passed->type);
}

const char *view_title(const Rows *rows) {
    const Shadow *shadow = rows->shadow;
    const Frame *frame = rows->frame;
    const GPtrArray *variables = frame->function->variables;
    g_autoptr(GString) title = g_string_new(frame->function->name);
    unsigned count = 0;
    for (unsigned i = 0; i < variables->len && count < MOST_TITLE_ARGUMENTS; i++) {
        const Variable *variable = variables->pdata[i];
        Location location;
        if (!variable->is_parameter || variable->scope->parent)
            break;
        if (!variable->name || !variable->type || type_is_aggregate(variable->type))
            continue;
        variable_locate(shadow, frame, i, &location);
        g_autofree char *value = located_text(rows, variable, &location);
        if (!value)
            value = arrived_text(rows, i);
        if (!value)
            continue;
        buffer_add(title, count++ ? ", " : "(");
        buffer_add(title, variable->name);
        buffer_add(title, "=");
        buffer_add(title, value);
    }
    if (count)
        g_string_append_c(title, ')');
    else
        g_string_append_printf(title, "#%u", shadow_call(shadow, frame->call)->ordinal);
    return rows_printable(rows, title->str);
}
