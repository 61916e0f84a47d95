/* Programs that fork or switch stacks, on every target. Each must print and return what it does on
 * the host, keep its rows in order, and raise no hazard that it does not have. */
#include "base/limits.h"
#include "base/text.h"
#include "machine/machine.h"
#include "support/example.h"
#include "support/native.h"
#include "support/recording.h"
#include "support/stack_checks.h"

#define DATA "tests/process/data/"
#define SEEDS 3
#define STEPS_CHECKED 200

static void assert_as_on_host(const char *path, const Trace *trace) {
    g_assert_cmpint(trace->ending.kind, ==, END_EXIT);
    g_assert_cmpint(trace->ending.status, ==, native_run(path)->status);
    g_assert_cmpstr(trace->out->str, ==, native_run(path)->out);
}

static void check_program(const char *path, const char *flags) {
    g_test_message("%s %s", path, flags);
    g_autoptr(Run) run = example_run_file(path, flags);
    g_autoptr(Options) options = example_options(path, flags);
    assert_as_on_host(path, run->trace);
    stack_assert_always_sound(run, STEPS_CHECKED);
    g_assert_cmpuint(stack_report_hazards(run, path), ==, g_str_has_suffix(path, "killed.c"));
    options->run.has_schedule_seed = true;
    for (unsigned seed = 1; seed <= SEEDS && trace_has_processes(run->trace); seed++) {
        options->run.schedule_seed = seed;
        g_autoptr(Trace) trace =
            machine_run(run->image, &options->build, &options->run, &options->paths, NULL);
        assert_as_on_host(path, trace);
    }
}

static void check_folder(const char *folder, const char *flags) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        check_program(path, flags);
    }
}

static void test_processes(const char *flags) {
    check_folder(DATA "processes", flags);
}

static void test_stacks(const char *flags) {
    check_folder(DATA "stacks", flags);
}

static void test_optimized(void) {
    check_folder(DATA "stacks", "-O2");
    check_program(DATA "processes/heap_copy.c", "-O2");
}

static void test_by_hand(const void *flags) {
    if (recording_can_build(flags))
        check_program(DATA "by_hand.c", flags);
    else
        g_test_skip("its compiler is not installed");
}

static void test_preempted(void) {
    g_autoptr(Run) run = example_run_file(DATA "preempted.c", "");
    recording_assert_exit(run, 0);
    g_assert_cmpstr(run->trace->out->str, ==, "done\n");
    g_assert_cmpuint(stack_report_hazards(run, "preempted.c"), ==, 0);
}

static void test_fork_loop(void) {
    g_autoptr(Run) run =
        recording_of("a.c", "#include <unistd.h>\nint main(void) { for (;;) fork(); }", "");
    recording_assert_cut_short(run, "64 processes", true);
    g_assert_cmpuint(run->trace->processes->len, ==, LIMIT_GUEST_PROCESSES);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    recording_add_for_each_arch("/process/processes", test_processes);
    recording_add_for_each_arch("/process/stacks", test_stacks);
    g_test_add_func("/process/optimized", test_optimized);
    g_test_add_data_func("/process/by-hand/x86-64", "", test_by_hand);
    g_test_add_data_func("/process/by-hand/arm64", "--arch arm64", test_by_hand);
    g_test_add_data_func("/process/by-hand/riscv64", "--arch riscv64", test_by_hand);
    g_test_add_func("/process/preempted", test_preempted);
    g_test_add_func("/process/fork-loop", test_fork_loop);
    int status = g_test_run();
    native_forget();
    return status;
}
