#include "analysis/hazards/report.h"

#define KEPT_PER_INSTRUCTION 3
#define FARTHEST_VICTIM 4096

static const char *acting_library(const Shadow *shadow) {
    const Record *record = shadow->record;
    if (record->kind == RECORD_ENTRY)
        return shadow->top ? shadow->top->library : NULL;
    return record->detail ? record->detail->name : NULL;
}

Event *report_event(Shadow *shadow, EventCause cause) {
    Analysis *analysis = shadow->recording;
    EventKind kind = event_kind_of(cause);
    if (!analysis || analysis->tables->last_events[kind] == shadow->step)
        return NULL;
    analysis->tables->last_events[kind] = shadow->step;
    analysis->event_counts[kind]++;
    uint8_t *kept = &recorded_site(shadow)->events_kept[kind];
    if (*kept == KEPT_PER_INSTRUCTION)
        return NULL;
    ++*kept;
    Event event = {.kind = kind,
                   .cause = cause,
                   .step = shadow->step,
                   .thread = shadow->thread,
                   .register_size = shadow->arch->word,
                   .by_library = shadow->record->kind != RECORD_INSTRUCTION,
                   .library = acting_library(shadow)};
    g_array_append_val(analysis->events, event);
    return &g_array_index(analysis->events, Event, analysis->events->len - 1);
}

EventSubject report_subject(const Shadow *shadow, const LocatedObject *object, Range range) {
    bool is_own = object->call == NO_CALL || (shadow->top && object->call == shadow->top->call);
    return (EventSubject){.kind = SUBJECT_OBJECT,
                          .range = range,
                          .object = *object,
                          .owner = is_own ? NULL : shadow_call(shadow, object->call)->function};
}

static EventSubject victim_at(const Shadow *shadow, uint64_t address) {
    const ShadowCell *cell = cells_at(&shadow->cells, address);
    bool is_live = cell->marks[address % LANE] & MARK_LIVE;
    uint64_t start = address - address % shadow->arch->word;
    Range word = {start, start + shadow->arch->word};
    LocatedObject object;
    if (is_live && cell->purpose == CELL_RETURN)
        return (EventSubject){.kind = SUBJECT_RETURN_ADDRESS, .range = word};
    if (is_live && cell->purpose == CELL_CANARY)
        return (EventSubject){.kind = SUBJECT_CANARY, .range = word};
    if (is_live && cell->purpose == CELL_SAVED)
        return (EventSubject){
            .kind = SUBJECT_SAVED_REGISTER, .saved = (Register)cell->note, .range = word};
    if (object_holding(shadow, address, &object) && !object_is_gone(shadow, &object))
        return report_subject(shadow, &object, object.range);
    return (EventSubject){.kind = SUBJECT_NONE};
}

/* The same slot of several frames is listed once. */
static bool are_namesakes(const EventSubject *a, const EventSubject *b) {
    const Variable *first = a->object.variable, *second = b->object.variable;
    return a->kind == b->kind && a->saved == b->saved && a->owner == b->owner &&
           a->object.block == b->object.block &&
           g_strcmp0(first ? first->name : NULL, second ? second->name : NULL) == 0;
}

static void add_victim(Event *event, const EventSubject *victim) {
    for (unsigned i = 0; i < event->victim_count; i++)
        if (are_namesakes(&event->victims[i], victim))
            return;
    if (event->victim_count == MOST_VICTIMS)
        event->has_more_victims = true;
    else
        event->victims[event->victim_count++] = *victim;
}

void report_victims(const Shadow *shadow, Event *event) {
    Range spared = event->subject.range, range = event->access;
    uint64_t limit = MIN(range.end, MAX(range.start, spared.end) + FARTHEST_VICTIM);
    for (uint64_t at = range.start; at < limit && !event->has_more_victims;) {
        if (range_holds(spared, at)) {
            at = spared.end;
            continue;
        }
        EventSubject victim = victim_at(shadow, at);
        if (victim.kind != SUBJECT_NONE)
            add_victim(event, &victim);
        at = MAX(at + 1, victim.range.end);
    }
}
