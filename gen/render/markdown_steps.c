#include "render/markdown_steps.h"

#include "base/parallel.h"
#include "base/text.h"
#include "layout/grid.h"
#include "layout/prose.h"
#include "render/parts.h"
#include "wording/phrases.h"

void markdown_append_block(GString *out, const char *prose) {
    size_t length = prose ? strlen(prose) : 0;
    while (length && g_ascii_isspace(prose[length - 1]))
        length--;
    if (!length)
        return;
    buffer_add_bytes(out, prose, length);
    buffer_add(out, "\n\n");
}

void markdown_append_fence(GString *out, const char *tag, const char *text) {
    text_append_fence(out, tag, text);
    buffer_add(out, "\n\n");
}

static void append_quote(GString *out, const char *prose) {
    g_auto(GStrv) lines = g_strsplit(prose, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line || line[1])
            g_string_append_printf(out, **line ? "> %s\n" : ">%s\n", *line);
    g_string_append_c(out, '\n');
}

static void append_prose(GString *out, const Sheet *sheet, const Scene *scene) {
    if (scene->folded)
        g_string_append_printf(out, "*%s*\n\n", scene->folded);
    parts_append_heading(g_string_append(out, "### "), sheet->templates, scene);
    g_string_append(out, "\n\n");
    g_autofree char *statement = parts_statement(sheet->lesson, scene, false);
    markdown_append_block(out, statement);
    g_autofree char *author_text = scene->author_text ? prose_confine(scene->author_text) : NULL;
    markdown_append_block(out, author_text);
    markdown_append_block(out, scene->text);
    for (unsigned i = 0; i < scene->events->len; i++) {
        g_autofree char *event = parts_event(sheet->templates, scene->events->pdata[i]);
        markdown_append_block(out, event);
    }
    if (scene->output) {
        g_autofree char *output = parts_verbatim(sheet->options, scene->output);
        markdown_append_block(out, phrase_text(sheet->templates, PHRASE_SCENE_OUTPUT));
        markdown_append_fence(out, "text", output);
    }
    for (unsigned i = 0; i < scene->notes->len; i++)
        append_quote(out, scene->notes->pdata[i]);
}

typedef struct {
    GString *page;
    const Sheet *sheet;
    bool only_diagrams;
    GString *texts[MOST_WORKERS];
    gint is_full; /* atomic */
} Steps;

static void write_batch(void *data, unsigned worker, Range scenes) {
    Steps *steps = data;
    g_autoptr(Sheet) sheet = sheet_copy(steps->sheet);
    g_autoptr(GString) drawing = g_string_new(NULL);
    GString *out = buffer_empty(steps->texts[worker]);
    for (uint64_t i = scenes.start;
         i < scenes.end && !g_atomic_int_get(&steps->is_full) && !parts_too_large(out); i++) {
        const Scene *scene = sheet->lesson->scenes->pdata[i];
        if (!steps->only_diagrams)
            append_prose(out, sheet, scene);
        grid_append_diagram(buffer_empty(drawing), sheet, sheet_diagram(sheet, scene));
        markdown_append_fence(out, "text", drawing->str);
    }
}

static void deliver_batch(void *data, unsigned worker) {
    Steps *steps = data;
    buffer_add_bytes(steps->page, steps->texts[worker]->str, steps->texts[worker]->len);
    g_atomic_int_set(&steps->is_full, parts_too_large(steps->page));
}

void markdown_append_steps(GString *out, const Lesson *lesson, bool only_diagrams) {
    g_autoptr(Sheet) sheet = sheet_new(lesson, DETAIL_TEXT);
    Steps steps = {.page = out, .sheet = sheet, .only_diagrams = only_diagrams};
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        steps.texts[i] = g_string_new(NULL);
    parallel_run((Task){write_batch, deliver_batch, &steps}, lesson->scenes->len);
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        g_string_free(steps.texts[i], TRUE);
}
