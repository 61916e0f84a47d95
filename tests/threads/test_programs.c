/* Programs in the style of a textbook, on every target and under several schedules. Those in
 * data/sound/ must print what they print on the host. */
#include <glib/gstdio.h>

#include "machine/machine.h"
#include "support/example.h"
#include "support/recording.h"

#define DATA "tests/threads/data/"
#define SEEDS 3

static char *native_output(const char *path) {
    g_autofree char *program = NULL;
    g_close(g_file_open_tmp("stackstep-native-XXXXXX", &program, NULL), NULL);
    char *command[] = {"sh",         "-c",    "gcc -pthread \"$0\" -o \"$1\" && \"$1\"",
                       (char *)path, program, NULL};
    char *out = NULL;
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL,
                               &status, NULL));
    g_remove(program);
    g_assert_cmpint(status, ==, 0);
    return out;
}

static GHashTable *native_outputs; /* by path */

static const char *expected_output(const char *path) {
    if (!g_hash_table_contains(native_outputs, path))
        g_hash_table_insert(native_outputs, g_strdup(path), native_output(path));
    return g_hash_table_lookup(native_outputs, path);
}

typedef void Check(const char *path, const Trace *trace);

/* The default schedule comes first. */
static void check_schedules(const char *path, const char *flags, Check *check) {
    g_autoptr(Options) options = example_options(path, flags);
    g_autoptr(Run) run = recording_of_file(path, flags);
    for (unsigned seed = 0; seed <= SEEDS; seed++) {
        g_test_message("%s %s, seed %u", path, flags, seed);
        options->run.has_schedule_seed = seed;
        options->run.schedule_seed = seed;
        g_autoptr(Trace) trace =
            machine_run(run->image, &options->build, &options->run, &options->paths, NULL);
        check(path, trace);
    }
}

static void check_folder(const char *folder, const char *flags, Check *check) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        check_schedules(path, flags, check);
    }
}

static void check_sound(const char *path, const Trace *trace) {
    g_assert_cmpint(trace->ending.cut.cause, ==, CUT_NONE);
    g_assert_cmpint(trace->ending.signal, ==, 0);
    g_assert_cmpint(trace->ending.status, ==, 0);
    g_assert_cmpstr(trace->out->str, ==, expected_output(path));
}

static void check_stuck(G_GNUC_UNUSED const char *path, const Trace *trace) {
    g_assert_cmpint(trace->ending.cut.cause, ==, CUT_WAITS);
}

static void test_sound(const char *flags) {
    check_folder(DATA "sound", flags, check_sound);
}

static void test_stuck(const char *flags) {
    check_folder(DATA "stuck", flags, check_stuck);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    native_outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    recording_add_for_each_arch("/threads/sound", test_sound);
    recording_add_for_each_arch("/threads/stuck", test_stuck);
    int status = g_test_run();
    g_hash_table_unref(native_outputs);
    return status;
}
