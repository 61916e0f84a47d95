#include "inspect/memory/writer.h"

#include "base/text.h"

#define LONGEST_LITERAL 13 /* a row has less room than a sentence */
#define USUAL_SLOTS 4

GArray *slots_new(void) {
    return g_array_sized_new(FALSE, FALSE, sizeof(Slot), USUAL_SLOTS);
}

void slots_reverse(GArray *slots) {
    for (unsigned i = 0; i < slots->len / 2; i++) {
        Slot low = g_array_index(slots, Slot, i);
        g_array_index(slots, Slot, i) = g_array_index(slots, Slot, slots->len - 1 - i);
        g_array_index(slots, Slot, slots->len - 1 - i) = low;
    }
}

Viewer rows_viewer(const Rows *rows) {
    Viewer viewer = viewer_of(rows->shadow, rows->frame);
    viewer.names = rows->reliance ? rows->reliance->names : NULL;
    return viewer;
}

void rows_mind_touches(const Rows *rows) {
    if (rows->reliance)
        rows->reliance->minds_touches = true;
}

void rows_note_fleeting(const Rows *rows) {
    if (rows->reliance)
        rows->reliance->is_fleeting = true;
}

const char *rows_phrase(const Rows *rows, const char *id) {
    return templates_text(rows->shadow->analysis->templates, id);
}

const char *rows_fill(const Rows *rows, const char *id, ...) {
    va_list pairs;
    va_start(pairs, id);
    const char *text = pool_fill(rows->strings, rows->shadow->analysis->templates, id, pairs);
    va_end(pairs);
    return text;
}

const char *rows_printable(const Rows *rows, const char *text) {
    text_append_printable(pool_start(rows->strings), text);
    return pool_finish(rows->strings);
}

const char *rows_register_name(const Rows *rows, Register reg, unsigned size) {
    return arch_spell_register(rows->strings, rows->shadow->arch,
                               rows->shadow->analysis->options->view.syntax, reg, size, 0);
}

static void note_writers(const Rows *rows, Range range, Slot *slot) {
    const ShadowCell *cell = NULL;
    uint32_t flags = 0;
    StepNumber writer = slot->writer;
    for (uint64_t at = range.start; at < MIN(range.end, range.start + SAMPLE_BYTES); at++) {
        if (!cell || at % LANE == 0)
            cell = cells_at(&rows->shadow->cells, at);
        if (!cell_byte_is_written(cell, at % LANE, rows->past))
            continue;
        writer = MAX(writer, cell->marks[at % LANE] & MARK_STEP);
        flags |= cell->marks[at % LANE];
    }
    slot->writer = writer;
    slot->damaged |= (flags & MARK_DAMAGED) != 0;
}

static Slot *add_slot(Rows *rows, Range range, Role role) {
    Slot slot = {.address = range.start, .size = range.end - range.start, .role = role};
    slot.stale = rows->past != NULL;
    /* A long row's writers are sought only at its start and where it is touched. */
    if (slot.size > SAMPLE_BYTES)
        rows_mind_touches(rows);
    for (unsigned i = 0; i < rows->touched->len; i++) {
        Range touched = g_array_index(rows->touched, Range, i);
        if (!ranges_overlap(touched, range))
            continue;
        slot.accessed = true;
        if (role != ROLE_LIBRARY)
            note_writers(
                rows, (Range){MAX(touched.start, range.start), MIN(touched.end, range.end)}, &slot);
    }
    if (role != ROLE_LIBRARY && role != ROLE_UNUSED)
        note_writers(rows, range, &slot);
    slot.changed = slot_was_changed(rows, &slot);
    g_array_append_val(rows->slots, slot);
    return &g_array_index(rows->slots, Slot, rows->slots->len - 1);
}

Slot *rows_add(Rows *rows, Range range, Role role, Sample *sample) {
    Slot *slot = add_slot(rows, range, role);
    sample_memory(rows->shadow, range, rows->past, sample);
    for (unsigned i = 0; i < MIN(sample->size, SLOT_BYTES); i++) {
        if (sample->defined[i] == 0xff && !tag_is_hidden(sample->tags[i])) {
            slot->bytes[i] = sample->bytes[i];
            slot->bytes_known |= 1U << i;
        }
    }
    return slot;
}

Slot *rows_add_blank(Rows *rows, Range range, Role role, const char *phrase) {
    Sample sample;
    Slot *slot =
        role == ROLE_PADDING ? rows_add(rows, range, role, &sample) : add_slot(rows, range, role);
    slot->label = rows_phrase(rows, phrase);
    return slot;
}

void rows_add_folded(Rows *rows, Range range, const char *phrase, uint64_t count) {
    g_autofree char *number = text_count(count);
    Slot *slot = add_slot(rows, range, ROLE_FOLDED);
    slot->folded = count;
    slot->label = rows_fill(rows, phrase, "count", number, NULL);
}

void rows_set_value(Rows *rows, Slot *slot, const Sample *sample, const Type *type) {
    Viewer viewer = rows_viewer(rows);
    viewer.longest_literal = LONGEST_LITERAL;
    slot->value = pool_take(rows->strings, value_text(&viewer, sample, type));
    if (!slot->value || slot->size != rows->shadow->arch->word)
        return;
    Pointer pointer = {(uint64_t)sample_bits(sample, 0, slot->size),
                       sample_tag(sample, 0, slot->size)};
    Area area = trace_area(rows->shadow->trace, pointer.value);
    bool is_pointer = type ? type->kind == TYPE_POINTER : tag_is_pointer(pointer.tag);
    if (!is_pointer || (area != AREA_STACK && area != AREA_HEAP &&
                        !image_global_at(rows->shadow->trace->image, pointer.value)))
        return;
    slot->target = pointer.value;
    if (!rows->past)
        g_array_append_val(rows->pointers, pointer);
}

void rows_set_label(const Rows *rows, Slot *slot, const char *title) {
    slot->label = slot->value ? pool_join(rows->strings, title, "=", slot->value) : title;
}
