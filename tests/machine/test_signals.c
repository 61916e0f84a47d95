/* Signal handlers, and time. */
#include <signal.h>

#include "support/recording.h"

static Run *run_program(const char *text, const char *flags) {
    g_autofree char *whole = g_strconcat(
        "#include <setjmp.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
        "#include <sys/mman.h>\n#include <time.h>\n#include <unistd.h>\n"
        "volatile int count; sigjmp_buf place; void note(int n) { count++; }\n",
        text, NULL);
    return recording_of("a.c", whole, flags);
}

static void assert_outline_ends(const Run *run, const char *expected) {
    g_autofree char *outline = recording_outline(run);
    g_assert_cmpstr(outline + strlen(outline) - MIN(strlen(expected), strlen(outline)), ==,
                    expected);
}

static void test_raise_and_jump_out(const char *flags) {
    g_autoptr(Run) run = recording_of_file("tests/machine/data/signals.c", flags);
    recording_assert_exit(run, 3);
    assert_outline_ends(run,
                        "raise( signal )raise sigsetjmp ! signal siglongjmp~ ! signal siglongjmp~");
}

static void test_fault_is_retried(const char *flags) {
    g_autoptr(Run) run = run_program(
        "void mend(int n, siginfo_t *info, void *context) { mprotect(info->si_addr, 1, 3); }"
        "int main(void) { struct sigaction action = {.sa_sigaction = mend, .sa_flags = SA_SIGINFO};"
        "sigaction(SIGSEGV, &action, 0); int *p = mmap(0, 4096, 1, MAP_PRIVATE | MAP_ANON, -1, 0);"
        "*p += 6; return *p; }",
        flags);
    recording_assert_exit(run, 6);
    assert_outline_ends(run, "mmap ! signal mprotect resume");
}

static void test_repeated_division(void) {
    g_autoptr(Run) run = run_program("void out(int n) { count++; siglongjmp(place, 1); } int zero;"
                                     "int main(void) { signal(SIGFPE, out); sigsetjmp(place, 1);"
                                     "return count < 4 ? count / zero : count; }",
                                     "");
    recording_assert_exit(run, 4);
}

static void test_overflow(const char *flags) {
    const char *text =
        "char room[65536]; void out(int n) { _exit(9); }"
        "int f(int n) { char a[60000]; a[0] = n; return f(n + 1) + a[0]; }"
        "int main(int n, char **v) { sigaltstack(&(stack_t){.ss_sp = room, .ss_size = 65536}, 0);"
        "sigaction(SIGSEGV, &(struct sigaction){.sa_handler = out,"
        ".sa_flags = n > 1 ? SA_ONSTACK : 0}, 0);"
        "f(0); }";
    g_autoptr(Run) without_room = run_program(text, flags);
    recording_assert_signal(without_room, SIGSEGV, FAULT_STACK_OVERFLOW);
    g_autofree char *all_flags = g_strconcat(flags, " -- alternate", NULL);
    g_autoptr(Run) with_room = run_program(text, all_flags);
    recording_assert_exit(with_room, 9);
}

static void test_mask(const char *flags) {
    g_autoptr(Run) run = run_program(
        "int main(void) { sigset_t set; sigemptyset(&set); sigaddset(&set, SIGINT);"
        "signal(SIGINT, note); sigprocmask(SIG_BLOCK, &set, 0); raise(SIGINT); printf(\"%d\", "
        "count);"
        "sigprocmask(SIG_UNBLOCK, &set, 0); printf(\"%d\\n\", count); raise(SIGTERM); }",
        flags);
    g_assert_cmpstr(run->trace->out->str, ==, "01\n");
    recording_assert_signal(run, SIGTERM, FAULT_NONE);
}

static void test_time(const char *flags) {
    g_autoptr(Run) run = run_program(
        "int main(void) { long start = time(0); signal(SIGALRM, note); sleep(100);"
        "alarm(2); pause(); alarm(3); int left = sleep(10); ualarm(500, 0);"
        "int sum = 0, rounds = 0; while (count < 3) sum += 2, rounds++;"
        "long taken = time(0) - start;"
        "printf(\"%ld %ld %d %d %d\\n\", start, taken, left, sum == 2 * rounds, getpid());"
        "pause(); }",
        flags);
    g_assert_cmpstr(run->trace->out->str, ==, "1704067200 105 7 1 1000\n");
    recording_assert_cut_short(run, "never happen", false);
    assert_outline_ends(run, "sleep( signal )sleep ualarm signal resume time getpid printf pause.");
}

static void test_processor_time(void) {
    g_autoptr(Run) run =
        run_program("#include <sys/resource.h>\nint main(void) { struct rusage u; sleep(9);"
                    "getrusage(RUSAGE_SELF, &u); return clock() - u.ru_utime.tv_usec; }",
                    "");
    g_autoptr(Cursor) first = recording_find(run, "getrusage", 1);
    g_autoptr(Cursor) second = recording_find(run, "clock", 1);
    recording_assert_exit(run, (int)(cursor_peek(second)->step - cursor_peek(first)->step));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    recording_add_for_each_arch("/signals/raise-and-jump-out", test_raise_and_jump_out);
    recording_add_for_each_arch("/signals/fault-is-retried", test_fault_is_retried);
    g_test_add_func("/signals/repeated-division", test_repeated_division);
    recording_add_for_each_arch("/signals/overflow", test_overflow);
    recording_add_for_each_arch("/signals/mask", test_mask);
    recording_add_for_each_arch("/signals/time", test_time);
    g_test_add_func("/signals/processor-time", test_processor_time);
    return g_test_run();
}
