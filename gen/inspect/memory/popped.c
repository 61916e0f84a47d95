#include "view/views.h"

#define MOST_SPANS 16

static void add_span(GArray *spans, PoppedRange span, uint64_t bottom) {
    span.range.end = MIN(span.range.end, bottom);
    if (span.range.start < span.range.end && spans->len < MOST_SPANS)
        g_array_append_val(spans, span);
}

/* The bytes are drawn as what they were last: a later call may have reused a dead variable's. */
static void add_target(const Shadow *shadow, GArray *spans, Pointer pointer, uint64_t size,
                       uint64_t bottom) {
    if (!shadow_on_stack(shadow, pointer.value) || pointer.value >= bottom)
        return;
    uint64_t word = shadow->arch->word;
    Range words = {pointer.value / word * word, (pointer.value + size + word - 1) / word * word};
    PoppedRange span = {.range = words, .call = stack_owner(shadow, pointer.value)};
    LocatedObject located;
    bool is_named = object_of_pointer(shadow, pointer.tag, pointer.value, &located);
    if (is_named && span.call != NO_CALL && span.call > located.call)
        is_named = object_holding(shadow, pointer.value, &located);
    if (is_named)
        span = (PoppedRange){.range = located.range, .call = located.call};
    add_span(spans, span, bottom);
}

static int compare_spans(const void *first, const void *second) {
    const PoppedRange *a = first, *b = second;
    return (a->range.end < b->range.end) - (a->range.end > b->range.end);
}

/* Highest first. */
static GArray *find_spans(const Rows *rows, uint64_t bottom) {
    const Shadow *shadow = rows->shadow;
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(PoppedRange));
    for (unsigned i = 0; i < MIN(shadow->pop_count, RECENT_POPS); i++) {
        const PoppedRange *popped = &shadow->pops[(shadow->pop_count - 1 - i) % RECENT_POPS];
        if (popped->step >= rows->since)
            add_span(spans, *popped, bottom);
    }
    for (unsigned i = 0; i < rows->pointers->len; i++) {
        Pointer pointer = g_array_index(rows->pointers, Pointer, i);
        if (tag_is_of_stack(pointer.tag) && shadow_call_ended(shadow, tag_owner(pointer.tag)))
            add_target(shadow, spans, pointer, 1, bottom);
    }
    for (unsigned i = 0; i < shadow->touch_count && i < RECENT_TOUCHES; i++) {
        const Touch *touch = &shadow->touches[(shadow->touch_count - 1 - i) % RECENT_TOUCHES];
        if (touch->step < rows->since)
            break;
        bool is_shown = false;
        for (unsigned k = 0; k < spans->len; k++)
            is_shown |= range_holds(g_array_index(spans, PoppedRange, k).range, touch->range.start);
        if (!is_shown)
            add_target(shadow, spans, (Pointer){touch->range.start, TAG_NONE},
                       touch->range.end - touch->range.start, bottom);
    }
    if (spans->len > 1)
        g_array_sort(spans, compare_spans);
    return spans;
}

/* Appends the rows of a span, and of the gap from it up to `top`. */
static void add_rows(const Rows *shared, const PoppedRange *span, uint64_t top, FrameView *view) {
    const Shadow *shadow = shared->shadow;
    g_autoptr(GArray) located = g_array_new(FALSE, FALSE, sizeof(LocatedObject));
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
    Lifetime past = {0, shadow->done};
    Frame frame = {.call = NO_CALL};
    if (span->call != NO_CALL) {
        const Call *call = shadow_call(shadow, span->call);
        past = (Lifetime){call->enter, call->leave ? MIN(call->leave, shadow->done) : shadow->done};
        frame_recall(shadow, span->call, span->site, &frame);
        variables_place(shadow, &frame, located);
        placed_sort(located);
    }
    Rows rows = *shared;
    rows.frame = &frame;
    rows.past = &past;
    rows.slots = slots;
    rows_add_frame(&rows, span->range, located);
    if (span->range.end < top)
        rows_add_blank(&rows, (Range){span->range.end, top}, ROLE_UNUSED, "row.unused");
    slots_reverse(slots);
    g_array_append_vals(view->slots, slots->data, slots->len);
}

void views_add_stale(const Rows *rows, uint64_t bottom, GPtrArray *frames) {
    g_autoptr(GArray) spans = find_spans(rows, bottom);
    FrameView *view = NULL;
    for (unsigned i = 0, call = NO_CALL; i < spans->len; i++) {
        PoppedRange span = g_array_index(spans, PoppedRange, i);
        span.range.end = MIN(span.range.end, bottom);
        if (span.range.start >= span.range.end)
            continue;
        if (!view || span.call != call) {
            call = span.call;
            view = view_new(rows, FRAME_STALE,
                            call == NO_CALL ? "" : shadow_call(rows->shadow, call)->function->name);
            g_ptr_array_add(frames, view);
        }
        add_rows(rows, &span, bottom, view);
        bottom = span.range.start;
    }
}
