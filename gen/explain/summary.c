/* The summary: how the run ended, what it printed, how deep it went, and what went wrong. */
#include <string.h>

#include "base/text.h"
#include "explain/ending.h"
#include "lesson/parts.h"
#include "plan/plan.h"

enum { MOST_OUTPUT = 4096, MOST_HAZARDS = 12 };

static void add_block(GString *summary, const char *text) {
    g_string_append_printf(summary, "%s%s", summary->len ? "\n\n" : "", text);
}

static char *printable_lines(const char *text, size_t length) {
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = text_printable(raw);
    }
    return g_strjoinv("\n", lines);
}

static void add_output(LessonWriter *writer, GString *summary, const char *id,
                       const GString *output) {
    Words *words = &writer->words;
    if (output->len == 0)
        return;
    g_autofree char *text = printable_lines(output->str, MIN(output->len, MOST_OUTPUT));
    add_block(summary, SAY(words, id));
    add_block(summary, words_keep(words, text_fence("text", text)));
    if (output->len > MOST_OUTPUT)
        add_block(summary, SAY(words, "summary.cut", "shown", words_number(words, MOST_OUTPUT),
                               "bytes", words_count(words, output->len, "byte")));
}

/* Under grouping, the number in the heading of the scene that holds a step. */
static const char *step_words(LessonWriter *writer, StepNumber step) {
    Words *words = &writer->words;
    const GPtrArray *scenes = writer->lesson->scenes;
    if (writer->options->plan.group == GROUP_NONE)
        return SAY(words, "summary.step", "number", words_number(words, step));
    for (unsigned i = 0; i < scenes->len; i++) {
        const Scene *scene = scenes->pdata[i];
        if (scene->first <= step && step <= scene->last)
            return SAY(words, "summary.step", "number", words_number(words, scene->number));
    }
    return SAY(words, "summary.instruction", "ordinal", words_ordinal(words, step));
}

static void add_hazards(LessonWriter *writer, GString *summary) {
    Words *words = &writer->words;
    const Analysis *analysis = writer->analysis;
    uint64_t total = 0, listed = 0;
    for (int kind = 0; kind < EVENT_KIND_COUNT; kind++)
        total += kind == EVENT_TAIL_CALL ? 0 : analysis->event_counts[kind];
    if (total == 0)
        return;
    add_block(summary, words_format(words, "%s\n", SAY(words, "summary.hazards")));
    for (unsigned i = 0; i < analysis->events->len && listed < MOST_HAZARDS; i++) {
        const Event *event = &g_array_index(analysis->events, Event, i);
        if (event->kind == EVENT_TAIL_CALL)
            continue;
        g_string_append_printf(summary, "\n%s",
                               SAY(words, "summary.hazard", "step", step_words(writer, event->step),
                                   "text", event->text));
        listed++;
    }
    if (total > listed)
        g_string_append_printf(
            summary, "\n%s",
            SAY(words, "summary.more-hazards", "count", words_number(words, total - listed)));
}

static const char *outcome(LessonWriter *writer) {
    Words *words = &writer->words;
    const Analysis *analysis = writer->analysis;
    const Trace *trace = analysis->trace;
    const char *text = SAY(words, "summary.ran", "steps", lesson_run_length(writer));
    if (analysis->deepest_step)
        text = words_then(words, text,
                          SAY(words, "summary.deepest", "step",
                              step_words(writer, analysis->deepest_step), "bytes",
                              words_count(words, analysis->deepest_bytes, "byte"), "frames",
                              words_count(words, analysis->deepest_frames, "frame")));
    const char *cause = trace->ending.kind == END_SIGNAL
                            ? ending_cause(words, trace, trace->ending.fault, trace->ending.address)
                            : NULL;
    if (cause)
        text = words_then(words, text, SAY(words, "summary.fault", "cause", cause));
    return words_then(words, text, ending_sentence(words, trace));
}

void lesson_write_summary(LessonWriter *writer) {
    Words *words = &writer->words;
    const Trace *trace = writer->analysis->trace;
    GString *summary = g_string_new(outcome(writer));
    add_output(writer, summary, "summary.printed", trace->out);
    add_output(writer, summary, "summary.errors", trace->err);
    add_output(writer, summary, "summary.lost", trace->lost);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (unsigned i = 0; i < trace->files_written->len; i++)
        g_ptr_array_add(files, (gpointer)words_code(words, trace->files_written->pdata[i]));
    if (files->len)
        add_block(summary, SAY(words, "summary.files", "files", words_list(words, files)));
    add_hazards(writer, summary);
    writer->lesson->summary = g_string_free(summary, FALSE);
}
