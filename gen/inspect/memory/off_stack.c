/* Globals and heap blocks: which of them a memory holds, and their slots. */
#include "inspect/memory/writer.h"

typedef struct {
    LocatedObject located;
    bool is_touched;
} Candidate;

static bool is_touched(const SlotWriter *writer, Range range) {
    for (unsigned i = 0; i < writer->touched->len; i++)
        if (ranges_overlap(g_array_index(writer->touched, Range, i), range))
            return true;
    return false;
}

static void add_candidate(const SlotWriter *writer, GArray *candidates,
                          const LocatedObject *located) {
    Candidate candidate = {*located, is_touched(writer, located->range)};
    for (unsigned i = 0; i < candidates->len; i++) {
        const LocatedObject *known = &g_array_index(candidates, Candidate, i).located;
        if (known->variable == located->variable && known->block == located->block)
            return;
    }
    if (candidates->len < PANEL_OBJECTS && located->call == NO_CALL)
        g_array_append_val(candidates, candidate);
}

/* A freed block is shown on the step that frees it, and while something points to it. */
static void add_recent(const SlotWriter *writer, GArray *candidates, bool only_touched) {
    const Shadow *shadow = writer->shadow;
    for (unsigned i = 0; i < PANEL_OBJECTS && shadow->touched_objects[i].range.start; i++) {
        const TouchedObject *recent = &shadow->touched_objects[i];
        LocatedObject located = recent->global ? object_of_global(recent->global)
                                               : object_of_block(shadow, recent->block);
        bool starts_touch = false;
        for (unsigned k = 0; k < writer->touched->len; k++)
            starts_touch |=
                range_holds(located.range, g_array_index(writer->touched, Range, k).start);
        if (starts_touch || (!only_touched && !object_is_gone(shadow, &located)))
            add_candidate(writer, candidates, &located);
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
static void add_untyped(SlotWriter *writer, const LocatedObject *located, Path path, Range range) {
    Sample sample;
    if (!located->variable && !object_is_gone(writer->shadow, located)) {
        slots_add_unnamed(writer, range);
        return;
    }
    MemorySlot *slot = slots_add(writer, range, ROLE_VARIABLE, &sample);
    path.is_pointer = false;
    slot->path = path_new(writer_pool(writer), path);
    ValueReader reader = writer_reader(writer);
    if (slot->size > sizeof(uint64_t) || sample_text_length(&sample, 0, slot->size) > (int)LANE)
        slot->value = read_bytes(&reader, &sample, slot->size);
    else
        slots_set_value(writer, slot, &sample, NULL);
}

static void add_object(SlotWriter writer, const LocatedObject *located) {
    static const Lifetime never = {UINT32_MAX, 0};
    const Path *path = path_of_object(writer_pool(&writer), located, NULL);
    unsigned first = writer.slots->len;
    Range rest = located->range;
    writer.past = object_is_gone(writer.shadow, located) ? &never : NULL;
    if (located->type) {
        slots_add_object(&writer, &(ObjectSlots){.role = ROLE_VARIABLE, .clip = rest}, path,
                         located->type, located->address);
        rest.start += located->type->size;
    }
    if (rest.start < rest.end)
        add_untyped(&writer, located, *path, rest);
    objects_add(&writer, located->variable ? MEMORY_GLOBAL : MEMORY_BLOCK, located, path, first);
}

static bool find_pointed_to(const SlotWriter *writer, unsigned index, LocatedObject *located) {
    Pointer pointer = g_array_index(writer->pointers, Pointer, index);
    return !shadow_on_stack(writer->shadow, pointer.value) &&
           object_of_pointer(writer->shadow, pointer.tag, pointer.value, located);
}

static void add_nearby(const SlotWriter *writer) {
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    LocatedObject located;
    add_recent(writer, candidates, true);
    for (unsigned i = 0; i < writer->pointers->len && candidates->len < PANEL_OBJECTS; i++)
        if (find_pointed_to(writer, i, &located))
            add_candidate(writer, candidates, &located);
    add_recent(writer, candidates, false);
    g_array_sort(candidates, compare_candidates);
    for (unsigned i = 0; i < candidates->len; i++)
        add_object(*writer, &g_array_index(candidates, Candidate, i).located);
}

static void add_all(const SlotWriter *writer) {
    const Shadow *shadow = writer->shadow;
    const GPtrArray *globals = shadow->trace->image->globals;
    g_autoptr(GHashTable) freed = g_hash_table_new(NULL, NULL);
    LocatedObject located;
    for (unsigned i = 0; i < globals->len + shadow->block_count; i++) {
        located = i < globals->len ? object_of_global(globals->pdata[i])
                                   : object_of_block(shadow, i - globals->len);
        if (!object_is_gone(shadow, &located))
            add_object(*writer, &located);
    }
    for (unsigned i = 0; i < writer->pointers->len; i++)
        if (find_pointed_to(writer, i, &located) && located.block != NO_BLOCK &&
            object_is_gone(shadow, &located) &&
            g_hash_table_add(freed, GUINT_TO_POINTER(located.block)))
            add_object(*writer, &located);
}

void memory_add_off_stack(const SlotWriter *writer) {
    if (writer->request.extent == MEMORY_ALL)
        add_all(writer);
    else
        add_nearby(writer);
}
