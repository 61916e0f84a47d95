/* Prose as plain text for a terminal. */
#include <string.h>

#include "base/text.h"
#include "layout/prose.h"
#include "render/formats.h"

enum { LEAST_WIDTH = 20, COLUMN_GAP = 2, MOST_COLUMNS = 32, MOST_NESTING = 16 };

/* Stands for a space inside a code span, where a line should not break. */
#define KEPT_SPACE "\x1f"

static void append_blocks(GString *out, cmark_node *parent, unsigned width, unsigned nesting);

static void append_wrapped(GString *out, const char *text, unsigned width) {
    size_t start = out->len;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    unsigned column = 0;
    for (char **word = words; *word; word++) {
        unsigned needed = text_width(*word);
        if (!**word)
            continue;
        bool fits = column + 1 + needed <= width;
        if (column)
            g_string_append_c(out, fits ? ' ' : '\n');
        column = (column && fits ? column + 1 : 0) + needed;
        g_string_append(out, *word);
    }
    g_strdelimit(out->str + start, KEPT_SPACE, ' ');
    g_string_append_c(out, '\n');
}

static void append_paragraph(GString *out, cmark_node *node, unsigned width) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (cmark_node *child = cmark_node_first_child(node); child; child = cmark_node_next(child)) {
        size_t start = text->len;
        prose_append_plain(text, child);
        if (cmark_node_get_type(child) == CMARK_NODE_CODE && text->len - start < width)
            g_strdelimit(text->str + start, " ", *KEPT_SPACE);
    }
    append_wrapped(out, text->str, width);
}

static void append_rule(GString *out, char character, unsigned width) {
    g_autofree char *rule = g_strnfill(width, character);
    g_string_append(out, rule);
}

static void append_heading(GString *out, cmark_node *node, unsigned width) {
    size_t start = out->len;
    append_paragraph(out, node, width);
    unsigned length = text_width(out->str + start) - 1;
    append_rule(out, cmark_node_get_heading_level(node) <= 2 ? '=' : '-', MIN(length, width));
    g_string_append_c(out, '\n');
}

/* `first` goes before the first line, and `rest`, which is as wide, before the others. */
static void append_nested(GString *out, cmark_node *node, unsigned width, unsigned nesting,
                          const char *first, const char *rest) {
    g_autoptr(GString) inner = g_string_new(NULL);
    append_blocks(inner, node, MAX(width - strlen(first), LEAST_WIDTH), nesting + 1);
    for (const char *line = inner->str; *line; line = strchr(line, '\n') + 1) {
        const char *prefix = line == inner->str ? first : rest;
        g_string_append_len(out, prefix, *line == '\n' ? (gssize)strcspn(prefix, " ") : -1);
        g_string_append_len(out, line, (gssize)strcspn(line, "\n") + 1);
    }
}

static void append_list(GString *out, cmark_node *list, unsigned width, unsigned nesting) {
    bool is_ordered = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST;
    int number = cmark_node_get_list_start(list);
    for (cmark_node *item = cmark_node_first_child(list); item; item = cmark_node_next(item)) {
        g_autofree char *bullet = is_ordered ? g_strdup_printf("%d. ", number++) : g_strdup("- ");
        g_autofree char *indent = g_strnfill(strlen(bullet), ' ');
        append_nested(out, item, width, nesting, bullet, indent);
    }
}

static char *cell_text(cmark_node *cell) {
    GString *text = g_string_new(NULL);
    prose_append_plain(text, cell);
    return g_string_free(text, FALSE);
}

static unsigned measure_table(cmark_node *table, unsigned widths[MOST_COLUMNS]) {
    unsigned count = 0;
    for (cmark_node *row = cmark_node_first_child(table); row; row = cmark_node_next(row)) {
        cmark_node *cell = cmark_node_first_child(row);
        for (unsigned i = 0; cell && i < MOST_COLUMNS; cell = cmark_node_next(cell), i++) {
            g_autofree char *text = cell_text(cell);
            widths[i] = MAX(widths[i], text_width(text));
            count = MAX(count, i + 1);
        }
    }
    return count;
}

/* Takes from the widest column until the table fits. */
static void narrow_table(unsigned *widths, unsigned count, unsigned width) {
    for (;;) {
        unsigned total = 0, widest = 0;
        for (unsigned i = 0; i < count; i++) {
            total += widths[i] + (i ? COLUMN_GAP : 0);
            widest = widths[i] > widths[widest] ? i : widest;
        }
        if (total <= width || widths[widest] <= LEAST_WIDTH / 2)
            return;
        widths[widest]--;
    }
}

static void end_trimmed_line(GString *out) {
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void append_table_row(GString *out, cmark_node *row, const unsigned *widths) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    unsigned height = 0;
    for (cmark_node *cell = cmark_node_first_child(row); cell; cell = cmark_node_next(cell)) {
        g_autofree char *text = cell_text(cell);
        g_autoptr(GString) wrapped = g_string_new(NULL);
        append_wrapped(wrapped, text, widths[MIN(cells->len, MOST_COLUMNS - 1)]);
        char **lines = g_strsplit(wrapped->str, "\n", -1);
        height = MAX(height, g_strv_length(lines) - 1);
        g_ptr_array_add(cells, lines);
    }
    for (unsigned line = 0; line < height; line++) {
        for (unsigned i = 0; i < cells->len; i++) {
            char **lines = cells->pdata[i];
            const char *text = line < g_strv_length(lines) ? lines[line] : "";
            unsigned width = widths[MIN(i, MOST_COLUMNS - 1)];
            g_string_append(out, text);
            text_append_spaces(out, width - MIN(text_width(text), width) + COLUMN_GAP);
        }
        end_trimmed_line(out);
    }
}

static void append_table(GString *out, cmark_node *table, unsigned width) {
    unsigned widths[MOST_COLUMNS] = {0};
    unsigned count = measure_table(table, widths);
    narrow_table(widths, count, width);
    for (cmark_node *row = cmark_node_first_child(table); row; row = cmark_node_next(row)) {
        append_table_row(out, row, widths);
        if (cmark_node_previous(row))
            continue;
        for (unsigned i = 0; i < count; i++) {
            append_rule(out, '-', widths[i]);
            text_append_spaces(out, COLUMN_GAP);
        }
        end_trimmed_line(out);
    }
}

static void append_block(GString *out, cmark_node *node, unsigned width, unsigned nesting) {
    switch (nesting < MOST_NESTING ? cmark_node_get_type(node) : CMARK_NODE_PARAGRAPH) {
    case CMARK_NODE_HEADING:
        append_heading(out, node, width);
        break;
    case CMARK_NODE_CODE_BLOCK:
        g_string_append(out, cmark_node_get_literal(node));
        break;
    case CMARK_NODE_BLOCK_QUOTE:
        append_nested(out, node, width, nesting, "> ", "> ");
        break;
    case CMARK_NODE_LIST:
        append_list(out, node, width, nesting);
        break;
    case CMARK_NODE_CUSTOM_BLOCK:
        append_table(out, node, width);
        break;
    case CMARK_NODE_THEMATIC_BREAK:
        g_string_append(out, "* * *\n");
        break;
    default:
        append_paragraph(out, node, width);
    }
}

static void append_blocks(GString *out, cmark_node *parent, unsigned width, unsigned nesting) {
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node)) {
        if (cmark_node_previous(node))
            g_string_append_c(out, '\n');
        append_block(out, node, width, nesting);
    }
}

void prose_append_text(GString *out, const char *prose, unsigned width) {
    g_autoptr(cmark_node) root = prose_parse(prose);
    append_blocks(out, root, width, 0);
}
