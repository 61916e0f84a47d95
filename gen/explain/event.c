#include "explain/event.h"

#include <inttypes.h>

#include "base/limits.h"
#include "inspect/place.h"

#define TITLE_PHRASE(id, name, is_hazard) PHRASE_EVENT_TITLE_##id,
#define CAUSE_PHRASE(id, kind) PHRASE_EVENT_##id,

static const Statement *say_bytes(Pool *pool, uint64_t count) {
    return SAY(pool, count == 1 ? PHRASE_NOUN_BYTE : PHRASE_NOUN_BYTES,
               {"count", say_number(pool, count)});
}

static const Statement *say_signed(Pool *pool, int64_t number) {
    return say_markup(pool, pool_take(pool, g_strdup_printf("%" PRId64, number)));
}

static const Statement *say_function(Pool *pool, const char *name) {
    return name ? say_name(pool, name) : SAY(pool, PHRASE_NOUN_FUNCTION);
}

static const Statement *say_actor(Pool *pool, const Event *event) {
    if (event->library)
        return say_name(pool, event->library);
    return SAY(pool, event->by_library ? PHRASE_NOUN_LIBRARY : PHRASE_NOUN_INSTRUCTION);
}

/* A whole heap block is `heap#1`, even if it holds one struct. */
static const Path *whole_path(Pool *pool, const LocatedObject *object) {
    Path path = *path_of_object(pool, object, NULL);
    path.is_pointer = false;
    return path_new(pool, path);
}

/* The smallest part that holds its bytes, with its function if that is not running. */
static const Statement *say_object(Pool *pool, const EventSubject *subject) {
    Subobject part;
    const Path *path = ranges_equal(subject->range, subject->object.range)
                           ? whole_path(pool, &subject->object)
                           : path_of_part(pool, &subject->object, subject->range, &part);
    const Statement *name = say_path(pool, path);
    if (!subject->owner)
        return name;
    return SAY(pool, PHRASE_NOUN_OWNED, {"name", name},
               {"function", say_name(pool, subject->owner->name)});
}

static const Statement *say_subject(Pool *pool, const EventSubject *subject) {
    switch (subject->kind) {
    case SUBJECT_OBJECT:
        return say_object(pool, subject);
    case SUBJECT_SLOT:
        return SAY(pool, PHRASE_NOUN_SLOT, {"function", say_name(pool, subject->owner->name)},
                   {"address", say_address(pool, subject->range.start)});
    case SUBJECT_RETURN_ADDRESS:
        return SAY(pool, PHRASE_NOUN_RETURN_ADDRESS);
    case SUBJECT_CANARY:
        return SAY(pool, PHRASE_NOUN_CANARY);
    case SUBJECT_SAVED_REGISTER:
        return SAY(pool, PHRASE_NOUN_SAVED,
                   {"name", say_register(pool, subject->saved,
                                         (unsigned)(subject->range.end - subject->range.start))});
    default:
        return NULL;
    }
}

/* The byte that was never set may belong to no one scalar. */
static const Statement *say_origin(Pool *pool, const EventSubject *subject) {
    const LocatedObject *object = &subject->object;
    const Type *type = subobject_holding(object->type, object->address, subject->range).type;
    const Statement *name = say_subject(pool, subject);
    bool is_part = subject->kind == SUBJECT_OBJECT && (!type || type_is_aggregate(type));
    return is_part ? SAY(pool, PHRASE_NOUN_PART, {"name", name}) : name;
}

/* What a dangling pointer points to. */
static const Statement *say_gone(Pool *pool, const Event *event) {
    static const PhraseId phrases[] = {[LIFE_RETURNED] = PHRASE_GONE_RETURNED,
                                       [LIFE_FREED] = PHRASE_GONE_FREED,
                                       [LIFE_OUT_OF_SCOPE] = PHRASE_GONE_SCOPE};
    const Statement *function = say_function(pool, event->function);
    if (event->life == LIFE_ALIVE)
        return NULL;
    if (event->subject.kind == SUBJECT_NONE)
        return SAY(pool, PHRASE_GONE_FRAME, {"function", function});
    return SAY(pool, phrases[event->life], {"function", function},
               {"name", say_path(pool, whole_path(pool, &event->subject.object))});
}

/* "`a[4]`" for an access of one element, and otherwise its size and offset. */
static const Statement *say_stray_part(Pool *pool, const LocatedObject *object, Range access) {
    const Type *type = object->type;
    int64_t offset = (int64_t)(access.start - object->address);
    int64_t size = (int64_t)(access.end - access.start);
    if (size == 0)
        return NULL;
    if (type && type->kind == TYPE_ARRAY && (int64_t)type->target->size == size &&
        offset % size == 0)
        return say_code(pool, JOIN(pool, "", say_path(pool, whole_path(pool, object)),
                                   say_markup(pool, "["), say_signed(pool, offset / size),
                                   say_markup(pool, "]")));
    return SAY(pool, PHRASE_NOUN_BYTES_AT, {"bytes", say_bytes(pool, (uint64_t)size)},
               {"offset", say_signed(pool, offset)});
}

/* ", over `x` and the return address", or no words. */
static const Statement *say_victims(Pool *pool, const Event *event) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < event->victim_count; i++)
        statements_add(names, say_subject(pool, &event->victims[i]));
    statements_add(names, event->has_more_victims ? SAY(pool, PHRASE_NOUN_MORE) : NULL);
    return names->len ? SAY(pool, PHRASE_NOUN_OVER, {"victims", say_list(pool, names)})
                      : say_markup(pool, "");
}

const Statement *explain_event_title(Pool *pool, EventKind kind) {
    static const PhraseId titles[] = {EVENT_KINDS(TITLE_PHRASE)};
    return SAY(pool, titles[kind]);
}

/* Every phrase is offered every fact, and takes those that it names. */
const Statement *explain_event(Pool *pool, const Event *event) {
    static const PhraseId phrases[] = {EVENT_CAUSES(CAUSE_PHRASE)};
    const EventSubject *subject = &event->subject;
    const Statement *object = say_subject(pool, subject);
    const Statement *reg = say_register(pool, event->reg, event->register_size);
    uint64_t room = subject->range.end - subject->range.start;
    return SAY(
        pool, phrases[event->cause], {"actor", say_actor(pool, event)},
        {"function", say_function(pool, event->function)},
        {"caller", say_name(pool, event->caller)}, {"object", object}, {"name", object},
        {"origin", say_origin(pool, subject)}, {"target", say_gone(pool, event)},
        {"room", say_number(pool, room)}, {"size", say_bytes(pool, room)},
        {"count", say_bytes(pool, event->access.end - event->access.start)},
        {"part", say_stray_part(pool, &subject->object, event->access)},
        {"over", say_victims(pool, event)}, {"register", reg}, {"sp", reg},
        {"value", say_address(pool, event->value)}, {"bytes", say_bytes(pool, event->distance)},
        {"alignment", say_number(pool, event->alignment)},
        {"number", say_number(pool, event->argument)}, {"depth", say_number(pool, event->depth)},
        {"limit", say_number(pool, LIMIT_GUEST_STACK / MIB)});
}
