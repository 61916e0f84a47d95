/* Events: what a step does that a reader must not miss, as facts. explain/event.h words them.
 *
 * A new one needs its rows here, a check in analysis/hazards/, and its phrases: `event_title.ID`
 * for a kind and `event.ID` for a cause. The build fails while one is missing. */
#pragma once

#include "analysis/object.h"
#include "trace/trace.h"

/* ID, the name that users see, and whether it is a hazard. */
#define EVENT_KINDS(ROW)                                                                           \
    ROW(UNINITIALIZED_READ, "uninitialized-read", true)                                            \
    ROW(OUT_OF_BOUNDS_WRITE, "out-of-bounds-write", true)                                          \
    ROW(RETURN_ADDRESS_OVERWRITTEN, "return-address-overwritten", true)                            \
    ROW(CANARY_OVERWRITTEN, "canary-overwritten", true)                                            \
    ROW(DANGLING_POINTER, "dangling-pointer", true)                                                \
    ROW(MISALIGNED_CALL, "misaligned-call", true)                                                  \
    ROW(CALLEE_SAVED_CLOBBERED, "callee-saved-clobbered", true)                                    \
    ROW(TAIL_CALL, "tail-call", false)                                                             \
    ROW(STACK_OVERFLOW, "stack-overflow", true)

/* The ways in which each kind comes about: ID, and the kind's. */
#define EVENT_CAUSES(ROW)                                                                          \
    ROW(UNDEFINED_BRANCH, UNINITIALIZED_READ)                                                      \
    ROW(UNDEFINED_ADDRESS, UNINITIALIZED_READ)                                                     \
    ROW(UNDEFINED_TARGET, UNINITIALIZED_READ)                                                      \
    ROW(UNDEFINED_ARGUMENT, UNINITIALIZED_READ)                                                    \
    ROW(UNDEFINED_STRING, UNINITIALIZED_READ)                                                      \
    ROW(UNDEFINED_STATUS, UNINITIALIZED_READ)                                                      \
    ROW(OVERFLOW, OUT_OF_BOUNDS_WRITE)                                                             \
    ROW(PAST_END, OUT_OF_BOUNDS_WRITE)                                                             \
    ROW(BEFORE_START, OUT_OF_BOUNDS_WRITE)                                                         \
    ROW(RETURN_ADDRESS, RETURN_ADDRESS_OVERWRITTEN)                                                \
    ROW(RETURN_ADDRESS_FROM, RETURN_ADDRESS_OVERWRITTEN)                                           \
    ROW(CANARY, CANARY_OVERWRITTEN)                                                                \
    ROW(CANARY_FROM, CANARY_OVERWRITTEN)                                                           \
    ROW(DANGLING_READ, DANGLING_POINTER)                                                           \
    ROW(DANGLING_WRITE, DANGLING_POINTER)                                                          \
    ROW(DANGLING_ARGUMENT, DANGLING_POINTER)                                                       \
    ROW(RETURNS_LOCAL, DANGLING_POINTER)                                                           \
    ROW(RETURNS_FRAME, DANGLING_POINTER)                                                           \
    ROW(MISALIGNED, MISALIGNED_CALL)                                                               \
    ROW(MISALIGNED_LIBRARY, MISALIGNED_CALL)                                                       \
    ROW(CLOBBERED, CALLEE_SAVED_CLOBBERED)                                                         \
    ROW(SP_LOW, CALLEE_SAVED_CLOBBERED)                                                            \
    ROW(SP_HIGH, CALLEE_SAVED_CLOBBERED)                                                           \
    ROW(TAIL_CALL, TAIL_CALL)                                                                      \
    ROW(OVERFLOW_DEEP, STACK_OVERFLOW)                                                             \
    ROW(OVERFLOW_LARGE, STACK_OVERFLOW)

#define KIND_CONSTANT(id, name, is_hazard) EVENT_##id,
#define CAUSE_CONSTANT(id, kind) CAUSE_##id,
typedef enum { EVENT_KINDS(KIND_CONSTANT) EVENT_KIND_COUNT } EventKind;
typedef enum { EVENT_CAUSES(CAUSE_CONSTANT) } EventCause;

/* Something in memory that an event is about. */
typedef struct {
    enum {
        SUBJECT_NONE,
        SUBJECT_OBJECT,
        SUBJECT_SLOT, /* bytes of a frame that no variable claims */
        SUBJECT_RETURN_ADDRESS,
        SUBJECT_CANARY,
        SUBJECT_SAVED_REGISTER,
    } kind;
    Register saved;
    Range range; /* the bytes that are meant, which may be a part of the object */
    LocatedObject object;
    const Function *owner; /* a slot's; a variable's only if its call is not the running one */
} EventSubject;

typedef enum { LIFE_ALIVE, LIFE_RETURNED, LIFE_FREED, LIFE_OUT_OF_SCOPE } ObjectLife;

#define MOST_VICTIMS 5

/* The facts that its cause has no use for are zero. */
typedef struct {
    EventKind kind;
    EventCause cause;
    StepNumber step;
    ThreadNumber thread;
    bool by_library;     /* rather than by one of the example's instructions */
    const char *library; /* that function, if it has a name */

    const char *function; /* the one that is called, or whose frame it concerns; may be NULL */
    const char *caller;

    EventSubject subject; /* what was never set, was overrun, or is gone */
    ObjectLife life;
    StepNumber origin; /* when it came to be without a value, or its call or block ended; or 0 */

    Range access;                       /* the bytes that a stray write covers */
    EventSubject victims[MOST_VICTIMS]; /* what else lay there, from the lowest address */
    unsigned victim_count;
    bool has_more_victims;

    Register reg;
    uint8_t register_size; /* in bytes */
    uint64_t value;        /* of that register */
    uint64_t distance;     /* of the stack pointer from where it should be */
    unsigned alignment;    /* that it should have */
    unsigned argument;     /* from 1 */
    uint32_t depth;        /* of calls */
} Event;

const char *event_kind_name(EventKind kind); /* "uninitialized-read" */
bool event_kind_is_hazard(EventKind kind);
EventKind event_kind_of(EventCause cause);
