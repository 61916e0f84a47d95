/* What an example prints belongs to the scene that printed it, or to the next one shown. */
#include "support/story.h"

static const char source[] = "#include <stdio.h>\n"
                             "void quiet(void) {}\n"
                             "int main(void) { puts(\"one\"); quiet(); puts(\"two\"); }\n";

static void assert_printed(const char *flags, const char *shown, const char *skipped) {
    g_autoptr(Run) run = example_run("print.c", source, flags);
    g_autoptr(Lesson) lesson = story_of(run);
    g_autoptr(GString) in_scenes = g_string_new(NULL);
    g_autoptr(GString) between = g_string_new(NULL);
    for (unsigned i = 0; i < lesson->scenes->len; i++) {
        const Scene *scene = lesson->scenes->pdata[i];
        g_string_append(in_scenes, scene->output ? scene->output : "");
        g_string_append(between, scene->skipped_output ? scene->skipped_output : "");
    }
    g_assert_cmpstr(in_scenes->str, ==, shown);
    g_assert_cmpstr(between->str, ==, skipped);
}

static void test_output(void) {
    assert_printed("--steps all", "one\ntwo\n", "");
    assert_printed("--steps quiet:ready", "", "one\n");
    assert_printed("--steps end", "", "one\ntwo\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/output/shown-and-skipped", test_output);
    return g_test_run();
}
