#include "support/story.h"
#include "pipeline/lesson_inputs.h"
#include "support/example.h"

#include <string.h>

Lesson *story_of(const Run *run) {
    g_autoptr(GError) error = NULL;
    LessonInputs inputs = lesson_inputs(run->analysis, builtin_templates(), options_of(run));
    Lesson *story = lesson_new(&inputs, &error);
    g_assert_no_error(error);
    return story;
}

const Scene *story_expect(const Lesson *story, const char *text) {
    for (unsigned i = 0; i < story->scenes->len; i++) {
        const Scene *scene = story->scenes->pdata[i];
        if (strstr(scene->text, text))
            return scene;
    }
    for (unsigned i = 0; i < story->scenes->len; i++)
        g_test_message("%s", ((const Scene *)story->scenes->pdata[i])->text);
    g_error("no step says: %s", text);
    return NULL;
}

unsigned story_count(const Lesson *story, const char *text) {
    unsigned count = 0;
    for (unsigned i = 0; i < story->scenes->len; i++)
        count += strstr(((const Scene *)story->scenes->pdata[i])->text, text) != NULL;
    return count;
}

unsigned story_count_notes(const Lesson *story, const char *text) {
    unsigned count = 0;
    for (unsigned i = 0; i < story->scenes->len; i++) {
        const Scene *scene = story->scenes->pdata[i];
        for (unsigned j = 0; j < scene->notes->len; j++)
            count += strstr(scene->notes->pdata[j], text) != NULL;
    }
    return count;
}

char *story_register(const Lesson *story, const Scene *scene, const char *name) {
    Operand operand;
    g_assert_true(arch_register_parse(target_by_name(story->run.arch, NULL)->arch, name, &operand));
    for (unsigned i = 0; i < scene->registers->len; i++) {
        const RegisterRow *row = &g_array_index(scene->registers, RegisterRow, i);
        if (row->reg == operand.reg)
            return g_strdup_printf("%s : %s", row->name, row->value ? row->value : "-");
    }
    return NULL;
}
