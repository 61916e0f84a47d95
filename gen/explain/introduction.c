/* The title and the introduction: what the program does, and how it was built and run. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "lesson/parts.h"
#include "plan/plan.h"

enum { MOST_CALLERS = 4 };

static void add_unique(GPtrArray *items, const char *item) {
    if (!g_ptr_array_find_with_equal_func(items, item, g_str_equal, NULL))
        g_ptr_array_add(items, (gpointer)item);
}

/* The functions that this one was seen to call by name. */
static const char *callees_of(LessonWriter *writer, const Function *function) {
    Words *words = &writer->words;
    g_autoptr(GPtrArray) callees = g_ptr_array_new();
    for (unsigned i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function->instructions->pdata[i];
        if (writer->analysis->run_counts[instruction->index] == 0)
            continue;
        const Callee *callee = &meaning_of(writer->meanings, instruction)->callee;
        if (callee->name)
            add_unique(callees, callee->function == function ? SAY(words, "intro.itself")
                                                             : words_code(words, callee->name));
    }
    return callees->len ? words_list(words, callees) : NULL;
}

static const char *shape_of_calls(LessonWriter *writer) {
    Words *words = &writer->words;
    const GArray *calls = writer->analysis->calls;
    g_autofree bool *seen = g_new0(bool, writer->image->functions->len);
    const char *text = NULL;
    for (unsigned i = 0, told = 0; i < calls->len && told < MOST_CALLERS; i++) {
        const Function *function = g_array_index(calls, Call, i).function;
        const char *callees = seen[function->index] ? NULL : callees_of(writer, function);
        seen[function->index] = true;
        if (!callees)
            continue;
        text = words_then(words, text,
                          SAY(words, "intro.calls", "caller", words_code(words, function->name),
                              "callees", callees));
        told++;
    }
    return text;
}

/* Under grouping, a step of the page may hold several instructions. */
const char *lesson_run_length(LessonWriter *writer) {
    return words_count(&writer->words, writer->analysis->trace->step_count,
                       writer->options->plan.group == GROUP_NONE ? "step" : "instruction");
}

static const char *run_sentence(LessonWriter *writer) {
    Words *words = &writer->words;
    const Trace *trace = writer->analysis->trace;
    const char *steps = lesson_run_length(writer);
    if (trace->out->len == 0 || trace->out->len > MOST_QUOTED || writer->options->lesson.worksheet)
        return SAY(words, "intro.run", "steps", steps);
    const char *quoted =
        words_keep(words, text_quote(trace->out->str, trace->out->len, MOST_QUOTED));
    return SAY(words, "intro.run-prints", "steps", steps, "text", words_code(words, quoted));
}

static const char *build_sentence(LessonWriter *writer) {
    Words *words = &writer->words;
    const Program *program = writer->image->program;
    const char *arch = writer->arch->name;
    if (program->is_listing)
        return SAY(words, "intro.listed", "arch", arch);
    if (program->compiler)
        return SAY(words, program->flags && *program->flags ? "intro.built" : "intro.built-by",
                   "arch", arch, "compiler", words_code(words, program->compiler), "flags",
                   words_code(words, program->flags));
    return SAY(words, writer->image->producer ? "intro.built-by" : "intro.loaded", "arch", arch,
               "compiler", words_code(words, writer->image->producer));
}

static const char *setting(LessonWriter *writer) {
    Words *words = &writer->words;
    const Options *options = writer->options;
    const char *text = build_sentence(writer);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (char **argument = options->run.arguments; *argument; argument++)
        g_ptr_array_add(
            arguments,
            (gpointer)words_code(
                words, words_keep(words, text_quote(*argument, strlen(*argument), MOST_QUOTED))));
    if (arguments->len)
        text = words_then(words, text,
                          SAY(words, "intro.arguments", "arguments", words_list(words, arguments)));
    if (options->build.aslr)
        text = words_then(words, text,
                          SAY(words, "intro.aslr", "seed",
                              words_format(words, "%" PRIu64, options->build.aslr_seed)));
    return text;
}

/* The author's title is text, not markup. */
static char *escaped(const char *title) {
    g_autofree char *printable = text_printable(title);
    GString *out = g_string_new(NULL);
    for (const char *at = printable; *at; at++) {
        if (strchr("\\`*_[]<>&#|{}~", *at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    return g_string_free(out, FALSE);
}

void lesson_write_introduction(LessonWriter *writer) {
    Words *words = &writer->words;
    const Image *image = writer->image;
    const char *name = words_code(words, image->program->name);
    writer->lesson->title = writer->options->lesson.title
                                ? escaped(writer->options->lesson.title)
                                : g_strdup(SAY(words, "intro.title", "name", name));
    g_autofree char *own = image->sources->len ? marks_preface(image->sources->pdata[0]) : NULL;
    const char *what = SAY(words, "intro.follows", "name", name);
    what = words_then(words, words_then(words, what, shape_of_calls(writer)), run_sentence(writer));
    writer->lesson->introduction =
        g_strconcat(own ? own : "", own ? "\n\n" : "", what, "\n\n", setting(writer), NULL);
}
