#include "analysis/hazards/events.h"
#include "view/views.h"

typedef struct {
    LocatedObject located;
    bool is_touched;
} Candidate;

static void free_object(void *data) {
    PanelObject *object = data;
    g_array_unref(object->slots);
    g_free(object);
}

static void add_candidate(const Rows *rows, GArray *candidates, const LocatedObject *located) {
    Candidate candidate = {*located, rows_touch(rows, located->range)};
    for (unsigned i = 0; i < candidates->len; i++) {
        const LocatedObject *known = &g_array_index(candidates, Candidate, i).located;
        if (known->variable == located->variable && known->block == located->block)
            return;
    }
    if (candidates->len < PANEL_OBJECTS && located->call == NO_CALL)
        g_array_append_val(candidates, candidate);
}

/* A freed block is shown on the step that frees it, and while something points to it. */
static void add_residents(const Rows *rows, GArray *candidates, bool only_touched) {
    const Shadow *shadow = rows->shadow;
    for (unsigned i = 0; i < PANEL_OBJECTS && shadow->touched_objects[i].range.start; i++) {
        const TouchedObject *resident = &shadow->touched_objects[i];
        LocatedObject located = resident->global ? object_of_global(resident->global)
                                                 : object_of_block(shadow, resident->block);
        bool is_touched = false;
        for (unsigned k = 0; k < rows->touched->len; k++)
            is_touched |= range_holds(located.range, g_array_index(rows->touched, Range, k).start);
        if (is_touched || (!only_touched && !object_is_gone(shadow, &located)))
            add_candidate(rows, candidates, &located);
    }
}

/* What the step touched comes first. The rest keep one order from step to step. */
static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    if (a->is_touched != b->is_touched)
        return a->is_touched ? -1 : 1;
    if (a->located.block != b->located.block)
        return a->located.block + 1 < b->located.block + 1 ? -1 : 1;
    return (a->located.address > b->located.address) - (a->located.address < b->located.address);
}

/* A label's or a block's bytes, when nothing says what they are. */
static void add_untyped(Rows *rows, const LocatedObject *located, Range range) {
    Sample sample;
    if (!located->variable && !object_is_gone(rows->shadow, located)) {
        rows_add_unnamed(rows, range);
        return;
    }
    Slot *slot = rows_add(rows, range, ROLE_VARIABLE, &sample);
    slot->name = pool_take(rows->strings, place_name(rows->shadow, located));
    Viewer viewer = rows_viewer(rows);
    if (slot->size > sizeof(uint64_t) || sample_text_length(&sample, 0, slot->size) > (int)LANE)
        slot->value = pool_take(rows->strings, value_of_bytes(&viewer, &sample, slot->size));
    else
        rows_set_value(rows, slot, &sample, NULL);
    rows_set_label(rows, slot, slot->name);
}

static char *title_of(const Shadow *shadow, const LocatedObject *located) {
    g_autofree char *name = place_name(shadow, located);
    if (located->variable)
        return g_steal_pointer(&name);
    g_autofree char *size = event_bytes(shadow, located->range.end - located->range.start);
    return templates_fill(shadow->analysis->templates,
                          object_is_gone(shadow, located) ? "row.freed-block" : "row.block", "name",
                          name, "size", size, NULL);
}

static PanelObject *object_new(const Rows *shared, const LocatedObject *located) {
    static const Lifetime never = {UINT32_MAX, 0};
    PanelObject *object = g_new(PanelObject, 1);
    *object = (PanelObject){pool_take(shared->strings, title_of(shared->shadow, located)),
                            !located->variable, slots_new()};
    Rows rows = *shared;
    rows.frame = NULL;
    rows.past = object_is_gone(rows.shadow, located) ? &never : NULL;
    rows.slots = object->slots;
    Range rest = located->range;
    if (located->type) {
        g_autoptr(GString) name = place_path_name(rows.shadow, located);
        rows_add_object(&rows, &(Drawing){name, NULL, ROLE_VARIABLE, rest}, located->type,
                        located->address);
        rest.start += located->type->size;
    }
    if (rest.start < rest.end)
        add_untyped(&rows, located, rest);
    slots_reverse(object->slots);
    return object;
}

GPtrArray *views_panel(const Rows *rows) {
    GPtrArray *panel = g_ptr_array_new_with_free_func(free_object);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    add_residents(rows, candidates, true);
    for (unsigned i = 0; i < rows->pointers->len && candidates->len < PANEL_OBJECTS; i++) {
        Pointer pointer = g_array_index(rows->pointers, Pointer, i);
        LocatedObject located;
        if (!shadow_on_stack(rows->shadow, pointer.value) &&
            object_of_pointer(rows->shadow, pointer.tag, pointer.value, &located))
            add_candidate(rows, candidates, &located);
    }
    add_residents(rows, candidates, false);
    g_array_sort(candidates, compare_candidates);
    for (unsigned i = 0; i < candidates->len; i++)
        g_ptr_array_add(panel, object_new(rows, &g_array_index(candidates, Candidate, i).located));
    return panel;
}
