/* Globals and heap blocks: which of them a memory holds, and their slots. */
#include <stdlib.h>

#include "base/arrays.h"
#include "inspect/memory/writer.h"

#define MOST_NEARBY 16 /* objects; past that, only what the step touches is added */
#define MOST_NEARBY_SCROLLED 64

/* A label's or a block's bytes, when nothing says what they are. */
static void add_untyped(SlotWriter *writer, const LocatedObject *located, Path path, Range range) {
    Sample sample;
    if (slots_add_stack_buffer(
            writer, located->variable ? path_new(writer_pool(writer), path) : NULL, range))
        return;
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
    const Type *tail = type_of_tail(writer_pool(&writer), located->type, rest.end - rest.start);
    if (tail) {
        const char *name = located->type->members[located->type->member_count - 1].name;
        slots_add_object(&writer, &(ObjectSlots){.role = ROLE_VARIABLE, .clip = rest},
                         path_name(writer_pool(&writer), path, name), tail, rest.start);
        rest.start += tail->size;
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

/* Those that a memory has so far begin at `first`. */
static bool has_object(const Memory *memory, unsigned first, const LocatedObject *located) {
    for (unsigned i = first; i < memory->objects->len; i++)
        if (object_ids_equal(memory_object(memory, i)->id, object_id(located)))
            return true;
    return false;
}

static bool has_room(const SlotWriter *writer, unsigned first) {
    unsigned most = writer->request.scrolls ? MOST_NEARBY_SCROLLED : MOST_NEARBY;
    return writer->memory->objects->len - first < most;
}

static void add_once(const SlotWriter *writer, unsigned first, LocatedObject located) {
    if (located.call == NO_CALL && !has_object(writer->memory, first, &located))
        add_object(*writer, &located);
}

/* Globals, then blocks in the order of their making. */
static int compare_objects(const void *first, const void *second) {
    const MemoryObject *a = first, *b = second;
    if (a->id.block != b->id.block)
        return a->id.block + 1 < b->id.block + 1 ? -1 : 1;
    return (a->range.start > b->range.start) - (a->range.start < b->range.start);
}

/* Adds the globals that the run has used and the live blocks while there is room, and counts the
 * rest. */
static void add_or_count_rest(const SlotWriter *writer, unsigned first) {
    const Shadow *shadow = writer->shadow;
    Memory *memory = writer->memory;
    bool knows_used = !shadow->touched_globals[RECENT_GLOBALS - 1];
    const GPtrArray *globals = shadow->trace->image->globals;
    for (unsigned i = 0; knows_used ? shadow->touched_globals[i] != NULL : i < globals->len; i++) {
        LocatedObject global =
            object_of_global(knows_used ? shadow->touched_globals[i] : globals->pdata[i]);
        if (has_room(writer, first))
            add_once(writer, first, global);
        memory->folded_globals += !has_object(memory, first, &global);
    }
    for (uint32_t block = 0; block < shadow->block_count; block++) {
        if (shadow_block_freed(shadow, block))
            continue;
        if (has_room(writer, first))
            add_once(writer, first, object_of_block(shadow, block));
        memory->folded_blocks++;
    }
    for (unsigned i = first; i < memory->objects->len; i++)
        memory->folded_blocks -=
            memory_object(memory, i)->kind == MEMORY_BLOCK && !memory_object(memory, i)->is_gone;
}

/* What the step touches, then what is reachable, the nearest first: each object that is added
 * brings its own pointers. So a freed block is there while something points to it. */
static void add_nearby(const SlotWriter *writer) {
    GArray *objects = writer->memory->objects;
    unsigned first = objects->len;
    LocatedObject located;
    FOR_EACH_IN (const Range, touched, writer->touched)
        if (!shadow_on_stack(writer->shadow, touched->start) &&
            object_holding(writer->shadow, touched->start, &located))
            add_once(writer, first, located);
    for (unsigned i = 0; i < writer->pointers->len && has_room(writer, first); i++)
        if (find_pointed_to(writer, i, &located))
            add_once(writer, first, located);
    add_or_count_rest(writer, first);
    if (objects->len > first)
        qsort(&g_array_index(objects, MemoryObject, first), objects->len - first,
              sizeof(MemoryObject), compare_objects);
}

static void add_thread_locals(const SlotWriter *writer) {
    const Shadow *shadow = writer->shadow;
    FOR_EACH_IN (const ThreadLocal, local, shadow->trace->thread_locals) {
        StepNumber ended = trace_thread(shadow->trace, local->thread)->ended;
        bool has_begun = local->since < shadow->done || local->thread == shadow->thread;
        LocatedObject located = object_of_global(&local->variable);
        if (has_begun && (!ended || ended > shadow->done || local->thread == shadow->thread))
            add_object(*writer, &located);
    }
}

static void add_all(const SlotWriter *writer) {
    const Shadow *shadow = writer->shadow;
    const GPtrArray *globals = shadow->trace->image->globals;
    g_autoptr(GHashTable) freed = g_hash_table_new(NULL, NULL);
    LocatedObject located;
    add_thread_locals(writer);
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
