/* Selecting and grouping. Most cases use assembly, whose steps no compiler can renumber. */
#include "plan/plan.h"
#include "support/example.h"

#define COUNTDOWN "tests/lesson/data/countdown.s"

static GArray *plan(Run *run, const char *steps, Grouping group, GError **error) {
    g_free(options_of(run)->plan.steps);
    options_of(run)->plan.steps = g_strdup(steps);
    options_of(run)->plan.group = group;
    g_autoptr(Route) route = route_new(run->analysis, options_of(run)->plan.group);
    return plan_beats(route, options_of(run)->plan.steps, error);
}

/* The steps shown, as "1-3 7"; or the error. */
static char *selected(Run *run, const char *steps, Grouping group) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) beats = plan(run, steps, group, &error);
    if (!beats)
        return g_strdup(error->message);
    GString *text = g_string_new(NULL);
    const Beat *all = (const Beat *)beats->data;
    for (unsigned start = 0, end = 0; start < beats->len; start = ++end) {
        while (end + 1 < beats->len && all[end + 1].first == all[end].last + 1)
            end++;
        g_assert_null(all[start].fold);
        g_string_append_printf(text, "%s%u", start ? " " : "", all[start].first);
        if (all[end].last != all[start].first)
            g_string_append_printf(text, "-%u", all[end].last);
    }
    return g_string_free(text, false);
}

/* The groups of more than one step, as "heading:first-last". */
static char *groups(Run *run, Grouping group) {
    g_autoptr(GArray) beats = plan(run, NULL, group, NULL);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < beats->len; i++) {
        const Beat *beat = &g_array_index(beats, Beat, i);
        g_assert_cmpuint(beat->number, ==, i + 1);
        if (beat->last > beat->first)
            g_string_append_printf(text, "%u:%u-%u ", beat->number, beat->first, beat->last);
    }
    return g_strchomp(g_string_free(text, false));
}

static void test_selectors(void) {
    static const char *const cases[][2] = {
        {NULL, "1-42"},
        {"ALL", "1-42"},
        {" 7 , 3-5,4,", "3-5 7"},
        {"3–4", "3-4"},
        {"down", "5-40"},
        {"down#2", "15-38"},
        {"down:enter", "5 15 25"},
        {"down#3:ready", "30"},
        {"down:return", "36 38 40"},
        {"main:enter,end", "1 42"},
        {"line:17", "9 19 29"},
        {"line:countdown.s:9", "5"},
        {"@test", "14 24 34"},
        {"deepest", "28"},
        {"down#3:enter..down#2:return", "25-38"},
        {"40 .. end", "40-42"},
        {"@test..@test", "14-34"},
    };
    g_autoptr(Run) run = example_run_file(COUNTDOWN, "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = selected(run, cases[i][0], GROUP_NONE);
        g_assert_cmpstr(text, ==, cases[i][1]);
    }
}

static void test_refusals_suggest(void) {
    static const char *const cases[][2] = {
        {"43", "steps 1-42"},
        {"0", "steps 1-42"},
        {"99999999999999999999999", "steps 1-42"},
        {"9-3", "write 3-9"},
        {"3-", "write 7 or 3-9"},
        {"Down", "no such function; this run calls down, main"},
        {"unused", "never called"},
        {"down#4", "called 3 times"},
        {"down#0", "write #1"},
        {"down:leave", ":enter, :ready or :return"},
        {"line:4", "the nearest that runs is line 5"},
        {"line:other.c:4", "it has countdown.s"},
        {"@tset", "the marks are @test"},
        {"tail-call", "no events"},
        {"tale-call", "no events"},
        {"end..3", "swap"},
        {"3..", "one end is missing"},
        {",", "empty"},
    };
    g_autoptr(Run) run = example_run_file(COUNTDOWN, "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = selected(run, cases[i][0], GROUP_NONE);
        if (!strstr(text, cases[i][1]))
            g_test_fail_printf("%s gave: %s", cases[i][0], text);
    }
}

static void test_event_selector(void) {
    g_autoptr(Run) run =
        example_run("a.c", "int main(void) {\n int x;\n if (x) return 1;\n return 0;\n}\n", "");
    g_autoptr(GArray) beats = plan(run, "uninitialized-read", GROUP_NONE, NULL);
    g_assert_cmpuint(beats->len, ==, 1);
    g_assert_cmpuint(g_array_index(beats, Beat, 0).first, ==,
                     g_array_index(run->analysis->events, Event, 0).step);
}

static void test_group_auto(void) {
    g_autoptr(Run) run = example_run_file(COUNTDOWN, "");
    g_autofree char *spills = groups(run, GROUP_AUTO);
    g_assert_cmpstr(spills, ==, "9:9-10 18:19-20 27:29-30"); /* `sub` does not use the last load */
    g_autofree char *by_heading = selected(run, "9,18-19", GROUP_AUTO);
    g_assert_cmpstr(by_heading, ==, "9-10 19-21");
    g_autofree char *by_member = selected(run, "down#1:ready", GROUP_AUTO);
    g_assert_cmpstr(by_member, ==, "9-10");

    g_autoptr(Run) loads = example_run("a.s",
                                       ".globl main\nmain: push $3\n"
                                       "mov (%rsp), %eax; mov %eax, %edi\n"
                                       "mov (%rsp), %ecx\n"
                                       "mov (%rsp), %edx; mov (%rsp), %eax; add %edx, %eax\n"
                                       "mov %eax, (%rsp); mov %edi, 4(%rsp)\n"
                                       "mov (%rsp), %eax; cltd; idivl 4(%rsp)\n"
                                       "flds (%rsp); flds (%rsp); faddp; fstp %st(0)\n"
                                       "pop %rdx; ret\n",
                                       "");
    g_autofree char *arithmetic = groups(loads, GROUP_AUTO);
    g_assert_cmpstr(arithmetic, ==, "5:5-7 8:10-12 9:13-15");
}

static void test_group_line(void) {
    g_autoptr(Run) run = example_run("a.s",
                                     ".globl main\nmain: push %rbx; mov $2, %ebx\n"
                                     "1: nop; dec %ebx; jnz 1b; nop\n"
                                     "nop; call f; nop; call getpid; nop; pop %rbx\n"
                                     "ret\n"
                                     "f: nop; ret\n",
                                     "");
    g_autofree char *text = groups(run, GROUP_LINE);
    g_assert_cmpstr(text, ==, "1:1-2 2:3-5 3:6-9 4:10-11 5:12-13 6:14-15 7:16-17");
}

static void test_a_callback_splits_a_line(void) {
    g_autoptr(Run) run = example_run(
        "a.c",
        "#include <stdlib.h>\nint same(const void *a, const void *b) { return a == b; } "
        "int main(void) { int a[2] = {0}; qsort(a, 2, sizeof *a, same); return a[0]; }\n",
        "");
    const Call *callback = &g_array_index(run->analysis->calls, Call, 1);
    g_autoptr(GArray) beats = plan(run, NULL, GROUP_LINE, NULL);
    unsigned boundaries = 0;
    for (unsigned i = 0; i < beats->len; i++) {
        const Beat *beat = &g_array_index(beats, Beat, i);
        boundaries += beat->first == callback->enter;
        boundaries += beat->first == callback->leave + 1 && beat->last == beat->first;
    }
    g_assert_cmpuint(boundaries, ==, 2);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plan/selectors", test_selectors);
    g_test_add_func("/plan/refusals", test_refusals_suggest);
    g_test_add_func("/plan/event-selector", test_event_selector);
    g_test_add_func("/plan/group-auto", test_group_auto);
    g_test_add_func("/plan/group-line", test_group_line);
    g_test_add_func("/plan/group-callback", test_a_callback_splits_a_line);
    return g_test_run();
}
