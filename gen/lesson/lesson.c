#include "lesson/parts.h"
#include "plan/plan.h"

static void source_copy_free(gpointer data) {
    Source *source = data;
    g_free(source->name);
    g_free(source->text);
    g_free(source);
}

static void copy_sources(Author *author) {
    author->story->sources = g_ptr_array_new_with_free_func(source_copy_free);
    for (unsigned i = 0; i < author->image->sources->len; i++) {
        const Source *source = author->image->sources->pdata[i];
        /* A page has the listing as its disassembly, and need not print it twice. */
        if (source->language == LANGUAGE_LISTING && author->options->part != PART_SOURCE)
            continue;
        Source *copy = g_memdup2(source, sizeof *source);
        copy->name = g_strdup(source->name);
        copy->text = marks_strip(source);
        g_ptr_array_add(author->story->sources, copy);
    }
}

static bool write_story(Author *author, GError **error) {
    copy_sources(author);
    if (!author_choose_registers(author, error) || !author_write_scenes(author, error))
        return false;
    author_write_listing(author);
    author_write_introduction(author);
    author_write_primer(author);
    author_write_legend(author);
    author_write_summary(author);
    return true;
}

Story *story_tell(const Analysis *analysis, GError **error) {
    g_autoptr(Story) story = g_new0(Story, 1);
    g_autoptr(Meanings) meanings = meanings_new(analysis->image);
    g_autoptr(GArray) registers = g_array_new(FALSE, FALSE, sizeof(Register));
    Author author = {.story = story,
                     .analysis = analysis,
                     .image = analysis->image,
                     .arch = analysis->image->arch,
                     .options = analysis->options,
                     .meanings = meanings,
                     .registers = registers};
    story->analysis = analysis;
    story->strings = pool_new();
    words_init(&author.words, analysis->templates, analysis->image, analysis->options->syntax);
    bool is_written = write_story(&author, error);
    words_clear(&author.words);
    return is_written ? g_steal_pointer(&story) : NULL;
}

void story_free(Story *story) {
    g_free(story->title);
    g_free(story->introduction);
    g_clear_pointer(&story->primer, g_ptr_array_unref);
    g_clear_pointer(&story->sources, g_ptr_array_unref);
    g_clear_pointer(&story->listing, g_ptr_array_unref);
    g_free(story->legend);
    g_clear_pointer(&story->scenes, g_ptr_array_unref);
    g_free(story->summary);
    g_clear_pointer(&story->hidden_addresses, g_array_unref);
    pool_clear(&story->strings);
    g_free(story);
}
