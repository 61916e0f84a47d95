#include "page/page.h"

#include <string.h>

#include "base/text.h"

static void page_line_clear(void *line) {
    g_free(((PageLine *)line)->text);
}

GArray *page_lines_new(void) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(PageLine));
    g_array_set_clear_func(lines, page_line_clear);
    return lines;
}

typedef struct {
    unsigned fences;
    char fence_character; /* 0 outside a fence */
    size_t fence_length;
    unsigned quote_depth; /* of the block quote that holds the fence */
    bool in_comment;
} Markdown;

static const char *skip_quotes(const char *text, unsigned most, unsigned *depth) {
    for (*depth = 0; *depth < most && text[strspn(text, " ")] == '>'; ++*depth) {
        text += strspn(text, " ") + 1;
        text += *text == ' ';
    }
    return text;
}

/* True if the line opens or closes a fence. */
static bool follow_fence(Markdown *markdown, const char *text) {
    text += strspn(text, " \t");
    size_t length = *text == '`' ? strspn(text, "`") : strspn(text, "~");
    const char *rest = text + length;
    if (markdown->fence_character) {
        if (*text != markdown->fence_character || length < markdown->fence_length ||
            rest[strspn(rest, " \t")])
            return false;
        markdown->fence_character = 0;
        return true;
    }
    if (length < 3 || strchr(rest, '`'))
        return false;
    markdown->fence_character = *text;
    markdown->fence_length = length;
    markdown->fences++;
    return true;
}

static bool follow_comment(Markdown *markdown, const char *text) {
    if (!markdown->in_comment && !g_str_has_prefix(text, "<!--"))
        return false;
    markdown->in_comment = !strstr(text, "-->");
    return true;
}

static PageLine read_markdown_line(Markdown *markdown, const char *text) {
    bool fenced = markdown->fence_character;
    unsigned depth = 0;
    text = skip_quotes(text, fenced ? markdown->quote_depth : G_MAXUINT, &depth);
    if (!fenced)
        markdown->quote_depth = depth;
    if ((!fenced && follow_comment(markdown, text)) || follow_fence(markdown, text))
        return (PageLine){.text = g_strdup("")};
    size_t hashes = fenced ? 0 : strspn(text, "#");
    bool is_heading = hashes && text[hashes] == ' ';
    return (PageLine){.text = g_strdup(is_heading ? text + hashes + 1 : text),
                      .is_heading = is_heading,
                      .fence = fenced ? markdown->fences : 0};
}

static void markdown_read_lines(const char *text, GArray *lines) {
    Markdown markdown = {0};
    for (unsigned number = 1; *text; number++) {
        const char *end = strchrnul(text, '\n');
        g_autofree char *raw = g_strndup(text, end - text);
        PageLine line = read_markdown_line(&markdown, raw);
        line.number = number;
        g_array_append_val(lines, line);
        text = end + (*end == '\n');
    }
}

/* Tabs, and what comes along when text is pasted, become what they look like. */
static void expand_spaces(PageLine *line) {
    if (!strpbrk(line->text, "\t\033" NO_BREAK_SPACE))
        return;
    g_autofree char *seen = text_as_seen(line->text);
    GString *out = g_string_new(NULL);
    unsigned column = 0;
    for (const char *at = seen; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        unsigned width = character == '\t' ? 8 - column % 8 : 1;
        for (unsigned i = 0; i < width; i++)
            g_string_append_unichar(out, character == '\t' ? ' ' : character);
        column += width;
    }
    g_free(line->text);
    line->text = g_string_free(out, FALSE);
}

static bool is_blank_at(const GArray *lines, unsigned index) {
    return index >= lines->len || page_line_is_blank(&g_array_index(lines, PageLine, index));
}

static bool is_lone_box_line(const GArray *lines, unsigned index) {
    if (is_blank_at(lines, index) || !is_blank_at(lines, index - 1) ||
        !is_blank_at(lines, index + 1))
        return false;
    const char *text = g_array_index(lines, PageLine, index).text;
    return strchr(text, '|') || strstr(text, "│") || strstr(text, "+--") || strstr(text, "──");
}

/* Copying from a browser may make a paragraph of each line of a box. */
static GArray *close_up_boxes(const GArray *lines) {
    GArray *out = page_lines_new();
    for (unsigned i = 0; i < lines->len; i++) {
        PageLine line = g_array_index(lines, PageLine, i);
        if (is_lone_box_line(lines, i - 1) && is_lone_box_line(lines, i + 1))
            continue;
        line.text = g_strdup(line.text);
        g_array_append_val(out, line);
    }
    return out;
}

GArray *page_lines(const char *text) {
    g_autoptr(GArray) lines = page_lines_new();
    if (html_detect(text))
        html_read_lines(text, lines);
    else
        markdown_read_lines(text, lines);
    for (unsigned i = 0; i < lines->len; i++)
        expand_spaces(&g_array_index(lines, PageLine, i));
    g_autoptr(GArray) closed = close_up_boxes(lines);
    return columns_unstack(closed);
}
