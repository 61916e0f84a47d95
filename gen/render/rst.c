#include "render/rst.h"

#include <string.h>

#include "base/text.h"
#include "layout/prose.h"

enum { MOST_NESTING = 16 };

#define INDENT "   "
#define UNSEEN_SPACE "\\ " /* sets markup off from a word that it touches */

static void append_blocks(GString *out, cmark_node *parent, unsigned nesting);

/* docutils also ends a line at each of Unicode's two separators. */
static char *on_one_line(const char *text) {
    GString *line = g_string_new(NULL);
    text_append_printable(line, text);
    g_string_replace(line, "\u2028", "\\u2028", 0);
    g_string_replace(line, "\u2029", "\\u2029", 0);
    return g_string_free(line, FALSE);
}

static void append_escaped(GString *out, const char *text) {
    g_autofree char *line = on_one_line(text);
    for (const char *at = line; *at; at++) {
        if (strchr("\\*`_|", *at) || (*at == ':' && strchr(":", at[1])))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

/* Markup may not be empty, nor start or end with a space, so one with no width stands there. */
void rst_append_code(GString *out, const char *code) {
    g_autofree char *line = on_one_line(code);
    bool has_open_end = !*line || g_unichar_isspace(g_utf8_get_char(line)) ||
                        g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(strchr(line, '\0'))));
    const char *guard = has_open_end ? "\u200b" : "";
    if (strchr(line, '`')) {
        append_escaped(g_string_append(g_string_append(out, ":literal:`"), guard), code);
        g_string_append_printf(out, "%s`", guard);
    } else {
        g_string_append_printf(out, "``%s%s%s``", guard, line, guard);
    }
}

/* Markup does not nest, so each piece of text takes the strongest that is around it. */
static const char *marks_around(cmark_node *node) {
    const char *marks = "";
    for (unsigned i = 0; i < MOST_NESTING && (node = cmark_node_parent(node)); i++) {
        if (cmark_node_get_type(node) == CMARK_NODE_STRONG)
            return "**";
        marks = cmark_node_get_type(node) == CMARK_NODE_EMPH ? "*" : marks;
    }
    return marks;
}

/* A line of text with its markup. */
typedef struct {
    GString *text;
    bool ends_in_markup;
} RstLine;

static void add_words(RstLine *line, const char *words) {
    if (!*words)
        return;
    if (line->ends_in_markup && !strchr(" .,;!?)'", *words))
        g_string_append(line->text, UNSEEN_SPACE);
    append_escaped(line->text, words);
    line->ends_in_markup = false;
}

static GString *start_markup(RstLine *line) {
    GString *text = line->text;
    bool is_set_off = !text->len || text->str[text->len - 1] == ' ';
    line->ends_in_markup = true;
    return g_string_append(text, is_set_off ? "" : UNSEEN_SPACE);
}

static void add_text(RstLine *line, const char *text, const char *marks) {
    g_autofree char *inner = g_strstrip(g_strdup(text));
    if (!*marks || !*inner) {
        add_words(line, text);
        return;
    }
    add_words(line, *text == ' ' ? " " : "");
    append_escaped(g_string_append(start_markup(line), marks), inner);
    g_string_append(line->text, marks);
    add_words(line, g_str_has_suffix(text, " ") ? " " : "");
}

static char *line_of(cmark_node *block) {
    RstLine line = {g_string_new(NULL), false};
    cmark_iter *iter = cmark_iter_new(block);
    for (cmark_event_type event; (event = cmark_iter_next(iter)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(iter);
        cmark_node_type type = cmark_node_get_type(node);
        g_autofree char *address = type == CMARK_NODE_LINK && event == CMARK_EVENT_EXIT
                                       ? g_strdup_printf(" (%s)", cmark_node_get_url(node))
                                       : NULL;
        if (type == CMARK_NODE_TEXT)
            add_text(&line, cmark_node_get_literal(node), marks_around(node));
        else if (type == CMARK_NODE_CODE)
            rst_append_code(start_markup(&line), cmark_node_get_literal(node));
        else if (address || type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
            add_words(&line, address ? address : " ");
    }
    cmark_iter_free(iter);
    return g_strstrip(g_string_free(line.text, FALSE));
}

/* Its start must not read as a directive, a field, a bullet or a number in a list. */
static void append_paragraph(GString *out, cmark_node *node) {
    g_autofree char *line = line_of(node);
    size_t word = strspn(line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
    bool is_safe = word ? !strchr(".)", line[word]) || !line[word] : strchr("*`\\", *line) != NULL;
    g_string_append_printf(out, "%s%s\n\n", is_safe ? "" : UNSEEN_SPACE, line);
}

/* `first` goes before the first line, and as many spaces before the others. */
static void append_indented(GString *out, const char *first, const char *text) {
    g_autofree char *trimmed = g_strchomp(g_strdup(text + strspn(text, "\n")));
    g_auto(GStrv) lines = g_strsplit(*trimmed ? trimmed : " ", "\n", -1);
    for (char **line = lines; *line; line++) {
        if (line == lines)
            g_string_append(out, first);
        else if (**line)
            text_append_spaces(out, strlen(first));
        g_auto(GStrv) pieces = g_strsplit(*line, "\t", -1);
        for (char **piece = pieces; *piece; piece++) {
            g_autofree char *shown = on_one_line(*piece);
            g_string_append_printf(out, "%s%s", shown, piece[1] ? "    " : "");
        }
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

void rst_append_directive(GString *out, const char *directive, const char *content) {
    if (!content[strspn(content, " \t\n")])
        return;
    g_string_append_printf(out, ".. %s\n\n", directive);
    append_indented(out, INDENT, content);
}

static void append_list(GString *out, cmark_node *list, unsigned nesting) {
    bool is_ordered = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST;
    for (cmark_node *item = cmark_node_first_child(list); item; item = cmark_node_next(item)) {
        g_autoptr(GString) inner = g_string_new(NULL);
        append_blocks(inner, item, nesting + 1);
        append_indented(out, is_ordered ? "#. " : "- ", inner->str);
    }
}

/* Every row gets as many cells as the first, as in Markdown. */
static void append_table(GString *out, cmark_node *table) {
    g_autoptr(GString) rows = g_string_new(NULL);
    cmark_node *head = cmark_node_first_child(table);
    for (cmark_node *row = head; row; row = cmark_node_next(row)) {
        cmark_node *cell = cmark_node_first_child(row), *first = cmark_node_first_child(head);
        for (cmark_node *above = first; above; above = cmark_node_next(above)) {
            g_autoptr(GString) text = g_string_new(NULL);
            if (cell)
                append_paragraph(text, cell);
            append_indented(rows, above == first ? "* - " : "  - ", text->str);
            cell = cmark_node_next(cell);
        }
    }
    rst_append_directive(
        out, cmark_node_next(head) ? "list-table::\n" INDENT ":header-rows: 1" : "list-table::",
        rows->str);
}

static void append_block(GString *out, cmark_node *node, unsigned nesting) {
    g_autoptr(GString) inner = g_string_new(NULL);
    g_autofree char *line = NULL;
    switch (nesting < MOST_NESTING ? cmark_node_get_type(node) : CMARK_NODE_PARAGRAPH) {
    case CMARK_NODE_HEADING: /* a section would upset the levels of the page's own */
        line = line_of(node);
        if (*line)
            g_string_append_printf(out, ".. rubric:: %s\n\n", line);
        break;
    case CMARK_NODE_CODE_BLOCK:
        rst_append_directive(
            out, g_str_equal(cmark_node_get_fence_info(node), "c") ? "code:: c" : "code:: text",
            cmark_node_get_literal(node));
        break;
    case CMARK_NODE_BLOCK_QUOTE:
        append_blocks(inner, node, nesting + 1);
        rst_append_directive(out, "note::", inner->str);
        break;
    case CMARK_NODE_LIST:
        append_list(out, node, nesting);
        break;
    case CMARK_NODE_CUSTOM_BLOCK:
        append_table(out, node);
        break;
    case CMARK_NODE_THEMATIC_BREAK:
        break;
    default:
        append_paragraph(out, node);
    }
}

static void append_blocks(GString *out, cmark_node *parent, unsigned nesting) {
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node))
        append_block(out, node, nesting);
}

void rst_append_prose(GString *out, const char *prose) {
    g_autoptr(cmark_node) root = prose_parse(prose);
    append_blocks(out, root, 0);
}
