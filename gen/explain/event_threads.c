/* The text of a data race and of a deadlock. */
#include "base/arrays.h"
#include "explain/event_words.h"
#include "explain/threads.h"

#define MOST_STUCK 8

/* "on line 7", or "at 0x401020" where there are no lines. */
static const Statement *say_where(Pool *pool, const Event *event, const Instruction *instruction) {
    const Image *image = event->trace->image;
    const Statement *line = say_line_in(pool, image, image_line_at(image, instruction->address));
    return SAY(pool, line ? PHRASE_RACE_ON_LINE : PHRASE_RACE_AT_ADDRESS, {"line", line},
               {"address", say_address(pool, instruction->address)});
}

const Statement *say_race(Pool *pool, const Event *event, PhraseId phrase) {
    const Rival *rival = &event->rival;
    const Statement *object = say_subject(pool, &event->subject);
    if (!object)
        object = SAY(pool, PHRASE_RACE_BYTES, {"address", say_address(pool, event->access.start)},
                     {"bytes", say_bytes(pool, event->access.end - event->access.start)});
    return say_capitalized(
        pool, SAY(pool, phrase, {"object", object},
                  {"thread", say_thread(pool, event->trace, event->thread)},
                  {"verb", SAY(pool, event->writes ? PHRASE_RACE_WRITES : PHRASE_RACE_READS)},
                  {"here", say_where(pool, event, event->instruction)},
                  {"rival", say_thread(pool, event->trace, rival->thread)},
                  {"did", SAY(pool, rival->writes ? PHRASE_RACE_WROTE : PHRASE_RACE_READ)},
                  {"there", say_where(pool, event, rival->instruction)}));
}

static PhraseId lock_phrase(const Trace *trace, const StuckThread *stuck) {
    if (!stuck->awaited)
        return PHRASE_STUCK_OBJECT;
    if (stuck->awaited == thread_bit(stuck->thread))
        return PHRASE_STUCK_OWN_LOCK;
    if (thread_set_count(stuck->awaited) > 1)
        return PHRASE_STUCK_SHARED_LOCK;
    return trace_thread(trace, thread_first(stuck->awaited))->ended ? PHRASE_STUCK_LOST_LOCK
                                                                    : PHRASE_STUCK_LOCK;
}

static PhraseId stuck_phrase(const Trace *trace, const StuckThread *stuck) {
    switch (stuck->effect) {
    case SYNC_LOCKS:
    case SYNC_READ_LOCKS:
        return lock_phrase(trace, stuck);
    case SYNC_WAITS:
        return PHRASE_STUCK_SIGNAL;
    case SYNC_TAKES:
        return PHRASE_STUCK_POST;
    case SYNC_MEETS:
        return PHRASE_STUCK_BARRIER;
    default:
        return stuck->awaited ? PHRASE_STUCK_JOIN : PHRASE_STUCK_CALL;
    }
}

static const Statement *say_stuck(Pool *pool, const Event *event, const StuckThread *stuck) {
    const Trace *trace = event->trace;
    const Statement *what = SAY(pool, stuck_phrase(trace, stuck),
                                {"object", say_sync_object(pool, &stuck->subject, stuck->effect)},
                                {"holders", say_threads(pool, trace, stuck->awaited)},
                                {"function", stuck->function ? say_name(pool, stuck->function)
                                                             : SAY(pool, PHRASE_LIBRARY_UNNAMED)});
    return say_capitalized(pool, SAY(pool, PHRASE_STUCK_SENTENCE, {"what", what},
                                     {"thread", say_thread(pool, trace, stuck->thread)},
                                     {"where", say_where(pool, event, stuck->instruction)}));
}

const Statement *say_deadlock(Pool *pool, const Event *event, PhraseId phrase) {
    g_autoptr(GPtrArray) waits = g_ptr_array_new();
    FOR_EACH_IN (const StuckThread, stuck, event->stuck)
        if (waits->len < MOST_STUCK)
            statements_add(waits, say_stuck(pool, event, stuck));
    statements_add(waits, event->stuck->len > MOST_STUCK ? SAY(pool, PHRASE_STUCK_MORE) : NULL);
    bool is_alone = event->cause == CAUSE_CIRCULAR_WAIT && event->stuck->len == 1;
    return SAY(pool, is_alone ? PHRASE_STUCK_ALONE : phrase,
               {"waits", say_joined(pool, " ", waits)});
}
