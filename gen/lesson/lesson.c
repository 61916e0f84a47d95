#include "lesson/parts.h"
#include "plan/plan.h"

static void source_copy_free(gpointer data) {
    Source *source = data;
    g_free(source->name);
    g_free(source->text);
    g_free(source);
}

static void copy_sources(LessonWriter *writer) {
    writer->lesson->sources = g_ptr_array_new_with_free_func(source_copy_free);
    for (unsigned i = 0; i < writer->image->sources->len; i++) {
        const Source *source = writer->image->sources->pdata[i];
        /* A page has the listing as its disassembly, and need not print it twice. */
        if (source->language == LANGUAGE_LISTING && writer->options->product.part != PART_SOURCE)
            continue;
        Source *copy = g_memdup2(source, sizeof *source);
        copy->name = g_strdup(source->name);
        copy->text = marks_strip(source);
        g_ptr_array_add(writer->lesson->sources, copy);
    }
}

static bool write_story(LessonWriter *writer, GError **error) {
    copy_sources(writer);
    if (!lesson_choose_registers(writer, error) || !lesson_write_scenes(writer, error))
        return false;
    lesson_write_listing(writer);
    lesson_write_introduction(writer);
    lesson_write_primer(writer);
    lesson_write_legend(writer);
    lesson_write_summary(writer);
    return true;
}

Lesson *lesson_new(const Analysis *analysis, GError **error) {
    g_autoptr(Lesson) lesson = g_new0(Lesson, 1);
    g_autoptr(Meanings) meanings = meanings_new(analysis->image);
    g_autoptr(GArray) registers = g_array_new(FALSE, FALSE, sizeof(Register));
    LessonWriter writer = {.lesson = lesson,
                           .analysis = analysis,
                           .image = analysis->image,
                           .arch = analysis->image->arch,
                           .options = analysis->options,
                           .meanings = meanings,
                           .registers = registers};
    lesson->analysis = analysis;
    lesson->strings = pool_new();
    words_init(&writer.words, analysis->templates, analysis->image, analysis->options->view.syntax);
    bool is_written = write_story(&writer, error);
    words_clear(&writer.words);
    return is_written ? g_steal_pointer(&lesson) : NULL;
}

void lesson_free(Lesson *lesson) {
    g_free(lesson->title);
    g_free(lesson->introduction);
    g_clear_pointer(&lesson->primer, g_ptr_array_unref);
    g_clear_pointer(&lesson->sources, g_ptr_array_unref);
    g_clear_pointer(&lesson->listing, g_ptr_array_unref);
    g_free(lesson->legend);
    g_clear_pointer(&lesson->scenes, g_ptr_array_unref);
    g_free(lesson->summary);
    g_clear_pointer(&lesson->hidden_addresses, g_array_unref);
    pool_clear(&lesson->strings);
    g_free(lesson);
}
