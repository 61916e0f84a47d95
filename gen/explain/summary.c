/* The summary: how the run ended, what it printed, how deep it went, and what went wrong. */
#include "base/text.h"
#include "explain/background.h"
#include "explain/ending.h"
#include "explain/event.h"
#include "explain/source/plain_phrases.h"
#include "plan/plan.h"

enum { MOST_OUTPUT = 4096, MOST_HAZARDS = 12 };

static char *printable_lines(const char *text, size_t length) {
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = text_printable(raw);
    }
    return g_strjoinv("\n", lines);
}

static const Statement *printed(Pool *pool, PhraseId heading, const GString *output) {
    if (output->len == 0)
        return NULL;
    g_autofree char *text = printable_lines(output->str, MIN(output->len, MOST_OUTPUT));
    const Statement *cut = SAY(pool, PHRASE_SUMMARY_CUT, {"shown", say_number(pool, MOST_OUTPUT)},
                               {"bytes", say_count(pool, output->len, UNIT_BYTE)});
    return PARAGRAPHS(pool, SAY(pool, heading), say_fence(pool, text),
                      output->len > MOST_OUTPUT ? cut : NULL);
}

static const Statement *files_written(Pool *pool, const GPtrArray *paths) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (unsigned i = 0; i < paths->len; i++)
        statements_add(files, say_name(pool, paths->pdata[i]));
    return files->len ? SAY(pool, PHRASE_SUMMARY_FILES, {"files", say_list(pool, files)}) : NULL;
}

/* Under grouping, the number in the heading of the beat that holds a step. */
static const Statement *step_name(const PageContext *context, const GArray *beats,
                                  StepNumber step) {
    Pool *pool = context->pool;
    const Route *route = context->route;
    if (context->plan->group == GROUP_NONE || context->plan->level == LEVEL_SOURCE)
        return SAY(pool, PHRASE_SUMMARY_STEP,
                   {"number", say_number(pool, route_heading_of(route, MIN(step, route->count)))});
    for (unsigned i = 0; i < beats->len; i++) {
        const Beat *beat = &g_array_index(beats, Beat, i);
        if (beat->first <= step && step <= beat->last)
            return SAY(pool, PHRASE_SUMMARY_STEP, {"number", say_number(pool, beat->number)});
    }
    return SAY(pool, PHRASE_SUMMARY_INSTRUCTION, {"ordinal", say_ordinal(pool, step)});
}

static bool is_listed(const PageContext *context, EventKind kind) {
    return event_kind_is_hazard(kind) && event_is_told(kind, context->plan->level);
}

static const Statement *step_and_line(const PageContext *context, const GArray *beats,
                                      const Event *event) {
    const Statement *step = step_name(context, beats, event->step);
    bool names_lines = event->kind == EVENT_DATA_RACE || event->kind == EVENT_DEADLOCK;
    const Statement *line = names_lines ? NULL : explain_event_line(context->pool, event);
    return line ? SAY(context->pool, PHRASE_SUMMARY_STEP_ON, {"step", step}, {"line", line}) : step;
}

static const Statement *blocks_left(Pool *pool, const BlocksLeft *left) {
    if (left->count == 0)
        return NULL;
    const Statement *bytes = say_count(pool, left->bytes, UNIT_BYTE);
    const Statement *blocks =
        SAY(pool, left->count == 1 ? PHRASE_SUMMARY_BLOCK : PHRASE_SUMMARY_BLOCKS,
            {"count", say_number(pool, left->count)}, {"bytes", bytes});
    return SAY(pool, left->are_in_reach ? PHRASE_SUMMARY_IN_REACH : PHRASE_SUMMARY_UNFREED,
               {"blocks", blocks});
}

static const Statement *hazards(const PageContext *context, const GArray *beats) {
    Pool *pool = context->pool;
    const Analysis *analysis = context->analysis;
    uint64_t total = 0;
    for (int kind = 0; kind < EVENT_KIND_COUNT; kind++)
        total += is_listed(context, kind) ? analysis->event_counts[kind] : 0;
    if (total == 0)
        return NULL;
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (unsigned i = 0; i < analysis->events->len && items->len < MOST_HAZARDS; i++) {
        const Event *event = &g_array_index(analysis->events, Event, i);
        if (is_listed(context, event->kind) && !event->is_repeat)
            statements_add(items, SAY(pool, PHRASE_SUMMARY_HAZARD,
                                      {"step", step_and_line(context, beats, event)},
                                      {"text", explain_event_in_summary(pool, event)}));
    }
    if (total > items->len)
        statements_add(items, SAY(pool, PHRASE_SUMMARY_MORE_HAZARDS,
                                  {"count", say_number(pool, total - items->len)}));
    return PARAGRAPHS(pool, SAY(pool, PHRASE_SUMMARY_HAZARDS), say_joined(pool, "\n", items));
}

static const Statement *outcome(const PageContext *context, const GArray *beats) {
    Pool *pool = context->pool;
    const Analysis *analysis = context->analysis;
    const Statement *length = SAY(pool, PHRASE_SUMMARY_RAN, {"steps", explain_run_length(context)}),
                    *depth = NULL;
    uint32_t frames = 0;
    StepNumber deepest = route_deepest_step(context->route, &frames);
    if (deepest && (frames > 1 || context->plan->level == LEVEL_INSTRUCTION))
        depth = SAY(pool, PHRASE_SUMMARY_DEEPEST, {"step", step_name(context, beats, deepest)},
                    {"bytes", say_count(pool, analysis->deepest_bytes, UNIT_BYTE)},
                    {"frames", say_count(pool, frames, UNIT_FRAME)});
    const Statement *cause = ending_cause(pool, analysis->trace, &analysis->trace->ending,
                                          ending_may_follow_garbage(analysis));
    const Statement *fault = cause ? SAY(pool, PHRASE_SUMMARY_FAULT, {"cause", cause}) : NULL;
    return SENTENCES(pool, length, depth, fault, ending_sentence(pool, analysis->trace));
}

const Statement *explain_summary(const PageContext *context, const GArray *beats) {
    Pool *pool = context->pool;
    const Trace *trace = context->analysis->trace;
    return PARAGRAPHS(
        pool, outcome(context, beats), printed(pool, PHRASE_SUMMARY_PRINTED, trace->out),
        printed(pool, PHRASE_SUMMARY_ERRORS, trace->err),
        printed(pool, PHRASE_SUMMARY_LOST, trace->lost), files_written(pool, trace->files_written),
        blocks_left(pool, &context->analysis->blocks_left), hazards(context, beats));
}
