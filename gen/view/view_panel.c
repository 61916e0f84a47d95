#include "analysis/hazards/events.h"
#include "view/views.h"

typedef struct {
    Placed placed;
    bool is_touched;
} Candidate;

static void free_object(void *data) {
    PanelObject *object = data;
    g_array_unref(object->slots);
    g_free(object);
}

static void add_candidate(const Rows *rows, GArray *candidates, const Placed *placed) {
    Candidate candidate = {*placed, rows_touch(rows, placed->range)};
    for (unsigned i = 0; i < candidates->len; i++) {
        const Placed *known = &g_array_index(candidates, Candidate, i).placed;
        if (known->variable == placed->variable && known->block == placed->block)
            return;
    }
    if (candidates->len < PANEL_OBJECTS && placed->call == NO_CALL)
        g_array_append_val(candidates, candidate);
}

/* A freed block is shown on the step that frees it, and while something points to it. */
static void add_residents(const Rows *rows, GArray *candidates, bool only_touched) {
    const Shadow *shadow = rows->shadow;
    for (unsigned i = 0; i < PANEL_OBJECTS && shadow->residents[i].range.start; i++) {
        const Resident *resident = &shadow->residents[i];
        Placed placed = resident->global ? place_of_global(resident->global)
                                         : place_of_block(shadow, resident->block);
        bool is_touched = false;
        for (unsigned k = 0; k < rows->touched->len; k++)
            is_touched |= range_holds(placed.range, g_array_index(rows->touched, Range, k).start);
        if (is_touched || (!only_touched && !place_is_gone(shadow, &placed)))
            add_candidate(rows, candidates, &placed);
    }
}

/* What the step touched comes first. The rest keep one order from step to step. */
static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    if (a->is_touched != b->is_touched)
        return a->is_touched ? -1 : 1;
    if (a->placed.block != b->placed.block)
        return a->placed.block + 1 < b->placed.block + 1 ? -1 : 1;
    return (a->placed.address > b->placed.address) - (a->placed.address < b->placed.address);
}

/* A label's or a block's bytes, when nothing says what they are. */
static void add_untyped(Rows *rows, const Placed *placed, Range range) {
    Sample sample;
    if (!placed->variable && !place_is_gone(rows->shadow, placed)) {
        rows_add_unnamed(rows, range);
        return;
    }
    Slot *slot = rows_add(rows, range, ROLE_VARIABLE, &sample);
    slot->name = pool_take(rows->strings, place_name(rows->shadow, placed));
    Viewer viewer = rows_viewer(rows);
    if (slot->size > sizeof(uint64_t) || sample_text_length(&sample, 0, slot->size) > (int)LANE)
        slot->value = pool_take(rows->strings, value_of_bytes(&viewer, &sample, slot->size));
    else
        rows_set_value(rows, slot, &sample, NULL);
    rows_set_label(rows, slot, slot->name);
}

static char *title_of(const Shadow *shadow, const Placed *placed) {
    g_autofree char *name = place_name(shadow, placed);
    if (placed->variable)
        return g_steal_pointer(&name);
    g_autofree char *size = event_bytes(shadow, placed->range.end - placed->range.start);
    return templates_fill(shadow->analysis->templates,
                          place_is_gone(shadow, placed) ? "row.freed-block" : "row.block", "name",
                          name, "size", size, NULL);
}

static PanelObject *object_new(const Rows *shared, const Placed *placed) {
    static const Lifetime never = {UINT32_MAX, 0};
    PanelObject *object = g_new(PanelObject, 1);
    *object = (PanelObject){pool_take(shared->strings, title_of(shared->shadow, placed)),
                            !placed->variable, slots_new()};
    Rows rows = *shared;
    rows.frame = NULL;
    rows.past = place_is_gone(rows.shadow, placed) ? &never : NULL;
    rows.slots = object->slots;
    Range rest = placed->range;
    if (placed->type) {
        g_autoptr(GString) name = place_path_name(rows.shadow, placed);
        rows_add_object(&rows, &(Drawing){name, NULL, ROLE_VARIABLE, rest}, placed->type,
                        placed->address);
        rest.start += placed->type->size;
    }
    if (rest.start < rest.end)
        add_untyped(&rows, placed, rest);
    slots_reverse(object->slots);
    return object;
}

GPtrArray *views_panel(const Rows *rows) {
    GPtrArray *panel = g_ptr_array_new_with_free_func(free_object);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    add_residents(rows, candidates, true);
    for (unsigned i = 0; i < rows->pointers->len && candidates->len < PANEL_OBJECTS; i++) {
        Pointer pointer = g_array_index(rows->pointers, Pointer, i);
        Placed placed;
        if (!shadow_on_stack(rows->shadow, pointer.value) &&
            place_of_pointer(rows->shadow, pointer.tag, pointer.value, &placed))
            add_candidate(rows, candidates, &placed);
    }
    add_residents(rows, candidates, false);
    g_array_sort(candidates, compare_candidates);
    for (unsigned i = 0; i < candidates->len; i++)
        g_ptr_array_add(panel, object_new(rows, &g_array_index(candidates, Candidate, i).placed));
    return panel;
}
