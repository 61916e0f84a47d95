/* Programs in the style of a textbook, on every target and under several schedules.
 *
 * Those in data/sound/ must print what they print on the host, and raise no warning. Races must be
 * those of data/verdicts.txt, which ThreadSanitizer wrote. What the analysis says of a mutex or a
 * semaphore must be what the C library has in its bytes. */
#include "analysis/threads/sync.h"
#include "base/arrays.h"
#include "machine/machine.h"
#include "support/example.h"
#include "support/native.h"
#include "support/recording.h"

#define DATA "tests/threads/data/"
#define SEEDS 2

static char *verdicts;

static unsigned line_of(const Analysis *analysis, const Instruction *instruction) {
    return image_line_at(analysis->image, instruction->address).line;
}

/* Each of these programs has at most one pair of lines that race. */
static void check_verdict(const char *path, const Analysis *analysis) {
    g_autofree char *none = g_strdup_printf("%s: none\n", path + strlen(DATA));
    g_assert_cmpint(analysis->event_counts[EVENT_DATA_RACE] == 0, ==, !!strstr(verdicts, none));
    FOR_EACH_IN (const Event, event, analysis->events) {
        if (!event_kind_is_hazard(event->kind))
            continue;
        g_assert_cmpstr(event_kind_name(event->kind), ==, "data-race");
        unsigned a = line_of(analysis, event->instruction);
        unsigned b = line_of(analysis, event->rival.instruction);
        g_autofree char *verdict =
            g_strdup_printf("%s: %u-%u\n", path + strlen(DATA), MIN(a, b), MAX(a, b));
        g_assert_nonnull(strstr(verdicts, verdict));
        g_assert_cmpuint(event->thread, !=, event->rival.thread);
    }
}

/* glibc keeps the owner's ID in a mutex's third int, and a semaphore's value in its first. */
static void check_object(const Analysis *analysis, const Cursor *cursor, const Record *record,
                         uint64_t address) {
    SyncState state = sync_state_at(analysis->sync, address, record->step);
    uint32_t words[3];
    cursor_read(cursor, address, sizeof words, words);
    if (g_str_has_prefix(record->detail->name, "sem_"))
        g_assert_cmpuint(words[0] >> (analysis->image->arch->word == 4), ==, state.count);
    else
        g_assert_cmpuint(words[2], ==, state.holders ? FIRST_PID + thread_first(state.holders) : 0);
}

static void check_states(const Analysis *analysis) {
    g_autoptr(Cursor) cursor = cursor_new(analysis->trace);
    for (const Record *record; (record = cursor_peek(cursor));) {
        cursor_apply(cursor);
        const SyncCall *call =
            record->kind == RECORD_ENTRY ? NULL : sync_call_at(analysis->sync, record->step);
        if (call && call->mutex)
            check_object(analysis, cursor, record, call->mutex);
        else if (call &&
                 g_regex_match_simple("^(pthread_mutex|mtx|sem)_", record->detail->name, 0, 0))
            check_object(analysis, cursor, record, call->object);
    }
}

typedef void Check(const char *path, const Analysis *analysis);

/* The default schedule comes first. */
static void check_schedules(const char *path, const char *flags, Check *check) {
    g_autoptr(Options) options = example_options(path, flags);
    g_autoptr(Run) run = recording_of_file(path, flags);
    for (unsigned seed = 0; seed <= SEEDS; seed++) {
        g_test_message("%s %s, seed %u", path, flags, seed);
        options->run.has_schedule_seed = true;
        options->run.schedule_seed = seed;
        g_autoptr(Trace) trace =
            seed ? machine_run(run->image, &options->build, &options->run, &options->paths, NULL)
                 : NULL;
        g_autoptr(Analysis) analysis = analysis_new(seed ? trace : run->trace, NULL);
        check(path, analysis);
        check_states(analysis);
    }
}

static void check_folder(const char *folder, const char *flags, Check *check) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        check_schedules(path, flags, check);
    }
}

static void check_sound(const char *path, const Analysis *analysis) {
    const Trace *trace = analysis->trace;
    g_assert_cmpint(trace->ending.cut.cause, ==, CUT_NONE);
    g_assert_cmpint(trace->ending.signal, ==, 0);
    g_assert_cmpint(trace->ending.status, ==, 0);
    g_assert_cmpstr(trace->out->str, ==, native_run(path)->out);
    check_verdict(path, analysis);
}

static void check_stuck(G_GNUC_UNUSED const char *path, const Analysis *analysis) {
    g_assert_cmpint(analysis->trace->ending.cut.cause, ==, CUT_WAITS);
    g_assert_cmpuint(analysis->event_counts[EVENT_DEADLOCK], ==, 1);
    g_assert_cmpuint(analysis->events->len, ==, 1);
}

static void test_sound(const char *flags) {
    check_folder(DATA "sound", flags, check_sound);
}

static void test_racy(const char *flags) {
    check_folder(DATA "racy", flags, check_verdict);
}

static void test_stuck(const char *flags) {
    check_folder(DATA "stuck", flags, check_stuck);
}

static void test_other_builds(void) {
    if (!recording_needs("clang"))
        return;
    test_sound("-O2");
    test_sound("--cc clang");
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_assert_true(g_file_get_contents(DATA "verdicts.txt", &verdicts, NULL, NULL));
    recording_add_for_each_arch("/threads/sound", test_sound);
    recording_add_for_each_arch("/threads/racy", test_racy);
    recording_add_for_each_arch("/threads/stuck", test_stuck);
    g_test_add_func("/threads/other-builds", test_other_builds);
    int status = g_test_run();
    native_forget();
    g_free(verdicts);
    return status;
}
