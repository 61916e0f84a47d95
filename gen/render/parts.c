#include "render/parts.h"

#include <string.h>

#include "base/buffer.h"
#include "base/limits.h"
#include "base/text.h"
#include "layout/ascii.h"
#include "wording/phrases.h"

enum { WIDEST_ALIGNED = 32 }; /* a longer instruction pushes only its own comment to the right */

static gboolean same_title(const void *first, const void *second) {
    return g_str_equal(((const Section *)first)->title, ((const Section *)second)->title);
}

static gboolean same_body(const void *first, const void *second) {
    return g_str_equal(((const Section *)first)->body, ((const Section *)second)->body);
}

GPtrArray *parts_primer(const Lesson *lesson, const Lesson *other) {
    GPtrArray *sections = g_ptr_array_new();
    g_ptr_array_extend(sections, lesson->primer, NULL, NULL);
    bool differs = other && other->analysis->image->arch != lesson->analysis->image->arch;
    for (unsigned i = 0; other && i < other->primer->len; i++) {
        Section *section = other->primer->pdata[i];
        if (!g_ptr_array_find_with_equal_func(lesson->primer, section,
                                              differs ? same_body : same_title, NULL))
            g_ptr_array_add(sections, section);
    }
    return sections;
}

char *parts_step_name(const Templates *templates, const Scene *scene) {
    return phrase_fill(templates, PHRASE_SCENE_STEP, "number", DECIMAL_TEXT(scene->number), NULL);
}

void parts_append_addresses(GString *out, const Scene *scene) {
    const GArray *addresses = scene->addresses;
    buffer_add(out, "[");
    buffer_add(out, HEX_TEXT(g_array_index(addresses, uint64_t, 0)));
    if (addresses->len > 1) {
        buffer_add(out, addresses->len == 2 ? " / " : "–");
        buffer_add(out, HEX_TEXT(g_array_index(addresses, uint64_t, addresses->len - 1)));
    }
    buffer_add(out, "]");
}

void parts_append_heading(GString *out, const Templates *templates, const Scene *scene) {
    g_autofree char *name = parts_step_name(templates, scene);
    g_string_append(out, name);
    for (unsigned i = 0; i < scene->instructions->len; i++) {
        buffer_add(out, i ? " + " : " — ");
        text_append_code(out, scene->instructions->pdata[i]);
    }
    parts_append_addresses(g_string_append_c(out, ' '), scene);
}

char *parts_statement(const Lesson *lesson, const Scene *scene, bool numbered) {
    if (!scene->statement)
        return NULL;
    const char *line = DECIMAL_TEXT(scene->line.line);
    g_autofree char *statement = text_code(scene->statement);
    bool names_file = lesson->sources->len > 1 && scene->line.source;
    g_autofree char *file = names_file ? text_code(scene->line.source->name) : NULL;
    const char *id = numbered ? (names_file ? "scene.file_line" : "scene.line")
                              : (names_file ? "scene.file_statement" : "scene.statement");
    return templates_fill(lesson->analysis->templates, id, "file", file, "line", line, "statement",
                          statement, NULL);
}

char *parts_event(const Templates *templates, const Event *event) {
    g_autofree char *id = g_strconcat("event_title.", event_kind_name(event->kind), NULL);
    return g_strdup_printf("**%s** %s", templates_text(templates, id), event->text);
}

static char *escape_lines(const Options *options, const char *text, AsciiMode mode) {
    g_autoptr(GString) out = g_string_new(NULL);
    while (*text) {
        size_t length = strcspn(text, "\t\n");
        g_autofree char *piece = g_strndup(text, length);
        g_autofree char *printable = text_printable(piece);
        g_string_append(out, printable);
        text += length;
        if (*text)
            g_string_append_c(out, *text++);
    }
    return options->view.ascii ? ascii_from_utf8(out->str, mode) : g_strdup(out->str);
}

char *parts_verbatim(const Options *options, const char *text) {
    return escape_lines(options, text, ASCII_VERBATIM);
}

char *parts_listing_text(const Options *options, const char *text) {
    return escape_lines(options, text, ASCII_LABEL);
}

static const char *original_text(const Lesson *lesson, const Source *source) {
    const GPtrArray *originals = lesson->analysis->image->sources;
    for (unsigned i = 0; i < originals->len; i++)
        if (g_str_equal(((Source *)originals->pdata[i])->name, source->name))
            return ((Source *)originals->pdata[i])->text;
    return source->text;
}

static bool is_blank_line(const char *line) {
    return strchr("\n", line[strspn(line, " \t")]) != NULL;
}

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return end + (*end != '\0');
}

char *parts_source(const Lesson *lesson, const Source *source, GArray *numbers) {
    g_autoptr(GString) kept = g_string_new(NULL);
    const char *line = source->text, *original = original_text(lesson, source);
    for (unsigned number = 1; *line; number++) {
        if (!is_blank_line(line) || (kept->len && is_blank_line(original))) {
            g_string_append_len(kept, line, next_line(line) - line);
            if (numbers)
                g_array_append_val(numbers, number);
        }
        line = next_line(line);
        original = next_line(original);
    }
    return g_strchomp(parts_verbatim(lesson->analysis->options, kept->str));
}

unsigned parts_listing_width(const ListingFunction *function) {
    unsigned widest = 0;
    for (unsigned i = 0; i < function->lines->len; i++) {
        unsigned width = text_width(g_array_index(function->lines, ListingLine, i).text);
        if (width <= WIDEST_ALIGNED)
            widest = MAX(widest, width);
    }
    return widest;
}

void parts_wrap_body(GString *body, const char *skeleton) {
    const char *mark = strrchr(skeleton, *BODY_MARK);
    if (mark)
        g_string_append(g_string_prepend_len(body, skeleton, mark - skeleton), mark + 1);
    else
        g_string_assign(body, skeleton);
}

bool parts_too_large(const GString *page) {
    return page->len > LIMIT_PAGE_SIZE;
}
