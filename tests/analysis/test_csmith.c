/* Correct programs raise no hazard. STACKSTEP_CSMITH says how many to try; each is built twice. */
#include "support/csmith.h"
#include "support/example.h"
#include "support/recording.h"
#include "support/stack_checks.h"

#define SNAPSHOTS 60

static const char *const PLAIN[] = {"--cc gcc",   "--cc clang",  "--arch i386",   "--arch arm64",
                                    "--arch arm", "--arch mips", "--arch riscv64"};
static const char *const OPTIMIZED[] = {
    "--cc gcc -O2", "--cc clang -O2", "--arch i386 -O2", "--arch arm64 -O2", "--cc gcc -Og",
    "--cc gcc -Os", "--cc clang -O1", "--cc gcc -O3",    "--cc gcc -O1",
};

static void check_program(unsigned seed, const char *text, const char *build) {
    if (!recording_can_build(build))
        return;
    g_autofree char *flags =
        g_strdup_printf("%s --max-steps 300000 --cflags '" CSMITH_CFLAGS "'", build);
    g_autofree char *context = g_strdup_printf("seed %u, %s", seed, build);
    g_autoptr(Run) run = example_run("random.c", text, flags);
    g_assert_cmpint(run->trace->ending.kind, !=, END_SIGNAL);
    if (stack_report_hazards(run, context))
        g_test_fail();
    stack_assert_always_sound(run, SNAPSHOTS);
}

static void test_no_hazard(void) {
    const char *wanted = g_getenv("STACKSTEP_CSMITH");
    unsigned count = wanted ? g_ascii_strtoull(wanted, NULL, 10) : G_N_ELEMENTS(PLAIN);
    if (!csmith_is_installed()) {
        g_test_skip("csmith is not installed");
        return;
    }
    for (unsigned seed = 1; seed <= count; seed++) {
        g_autofree char *text = csmith_program(seed);
        check_program(seed, text, PLAIN[seed % G_N_ELEMENTS(PLAIN)]);
        check_program(seed, text, OPTIMIZED[seed % G_N_ELEMENTS(OPTIMIZED)]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stack/csmith/no-hazard", test_no_hazard);
    return g_test_run();
}
