#include "support/recording.h"

#include "base/text.h"
#include "explain/cut_reason.h"
#include "machine/machine.h"
#include "support/example.h"

Run *recording_try(const Options *options, GError **error) {
    g_autoptr(Run) run = g_new0(Run, 1);
    remember_options(run, options);
    if (!(run->program = compile_program(&options->build, &options->paths, error)) ||
        !(run->image = image_load(run->program, &options->build, error)) ||
        !(run->trace =
              machine_run(run->image, &options->build, &options->run, &options->paths, error)) ||
        !run_reached_example(builtin_templates(), run->trace, error))
        return NULL;
    return g_steal_pointer(&run);
}

Run *recording_of_file(const char *path, const char *flags) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Options) options = example_options(path, flags);
    Run *run = recording_try(options, &error);
    g_assert_no_error(error);
    return run;
}

Run *recording_of(const char *name, const char *text, const char *flags) {
    return example_run_saved(name, text, flags, recording_of_file);
}

bool recording_needs(const char *program) {
    g_autofree char *path = g_find_program_in_path(program);
    if (!path)
        g_test_skip_printf("%s is not installed", program);
    return path;
}

const char *recording_triple(const Arch *arch) {
    return target_by_name(arch->name, NULL)->toolchain.triple;
}

bool recording_needs_compiler(const char *arch) {
    g_autofree char *compiler =
        g_strconcat(target_by_name(arch, NULL)->toolchain.triple, "-gcc", NULL);
    return recording_needs(compiler);
}

bool recording_can_build(const char *flags) {
    for (unsigned i = 0; target_at(i); i++)
        if (word_in(flags, target_at(i)->arch->name) &&
            !recording_needs_compiler(target_at(i)->arch->name))
            return false;
    return recording_needs(strstr(flags, "clang") ? "clang" : "gcc");
}

bool recording_mips_lacks(const char *flags, const char *what) {
    if (strstr(flags, "mips"))
        g_test_skip_printf("MIPS lacks %s", what);
    return strstr(flags, "mips") != NULL;
}

typedef struct {
    const char *arch;
    void (*test)(const char *flags);
} ArchTest;

static void run_arch_test(const void *data) {
    const ArchTest *test = data;
    g_autofree char *flags = g_strconcat("--arch ", test->arch, NULL);
    if (recording_needs_compiler(test->arch))
        test->test(flags);
}

void recording_add_for_each_arch(const char *path, void (*test)(const char *flags)) {
    for (unsigned i = 0; target_at(i); i++) {
        if (target_at(i)->toolchain.picolibc) /* it has less of Linux: see test_picolibc.c */
            continue;
        g_autofree char *full_path = g_strconcat(path, "/", target_at(i)->arch->name, NULL);
        ArchTest data = {target_at(i)->arch->name, test};
        g_test_add_data_func_full(full_path, g_memdup2(&data, sizeof data), run_arch_test, g_free);
    }
}

static void outline_record(GString *outline, const Record *record) {
    static const char *const causes[] = {"start",  "constructor", "callback", "exit-handler",
                                         "signal", "resume",      "thread",   "switch"};
    static const char *const outcomes[] = {
        [OUTCOME_DONE] = "",    [OUTCOME_CALLED_BACK] = "(", [OUTCOME_BLOCKED] = "?",
        [OUTCOME_FORKED] = "+", [OUTCOME_JUMPED] = "~",      [OUTCOME_FAULTED] = "!",
        [OUTCOME_ENDED] = "."};
    const RecordDetail *detail = record->detail;
    if (outline->len)
        g_string_append_c(outline, ' ');
    if (record->kind == RECORD_ENTRY)
        g_string_append(outline, causes[detail->cause]);
    else
        g_string_append_printf(outline, "%s%s%s", record->kind == RECORD_LIBRARY_RETURN ? ")" : "",
                               detail->name ? detail->name : "", outcomes[record->outcome]);
}

char *recording_outline(const Run *run) {
    GString *outline = g_string_new(NULL);
    g_autoptr(Cursor) cursor = cursor_new(run->trace);
    for (const Record *record; (record = cursor_peek(cursor)); cursor_skip(cursor))
        if (record->detail)
            outline_record(outline, record);
    return g_string_free(outline, false);
}

Cursor *recording_find(const Run *run, const char *name, unsigned ordinal) {
    Cursor *cursor = cursor_new(run->trace);
    for (const Record *record; (record = cursor_peek(cursor)); cursor_apply(cursor))
        if (record->detail && !g_strcmp0(record->detail->name, name) && !--ordinal)
            return cursor;
    g_error("no such record of %s in: %s", name, recording_outline(run));
}

void recording_assert_exit(const Run *run, int status) {
    const Ending *ending = &run->trace->ending;
    g_assert_cmpint(ending->cut.cause, ==, CUT_NONE);
    g_assert_cmpint(ending->signal, ==, 0);
    g_assert_cmpint(ending->kind, ==, END_EXIT);
    g_assert_cmpint(ending->status, ==, status);
}

void recording_assert_signal(const Run *run, int signal, Fault fault) {
    const Ending *ending = &run->trace->ending;
    g_assert_cmpint(ending->cut.cause, ==, CUT_NONE);
    g_assert_cmpint(ending->kind, ==, END_SIGNAL);
    g_assert_cmpint(ending->signal, ==, signal);
    g_assert_cmpint(ending->fault, ==, fault);
}

void recording_assert_cut_short(const Run *run, const char *part_of_reason, bool at_limit) {
    const Ending *ending = &run->trace->ending;
    g_assert_cmpint(ending->kind, ==, END_CUT_SHORT);
    g_autofree char *reason = cut_reason_text(builtin_templates(), run->image, &ending->cut);
    if (!strstr(reason, part_of_reason))
        g_assert_cmpstr(reason, ==, part_of_reason);
    g_assert_cmpint(ending->at_limit, ==, at_limit);
}
