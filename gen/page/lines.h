/* A page as its file holds it: lines, each with its place in the original bytes and whether it is
 * code. All that reads an author's page starts from these. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    PAGE_PLAIN, /* every line is prose */
    PAGE_MARKDOWN,
    PAGE_TEX,
    PAGE_RST,
} PageKind;

typedef enum {
    LINE_PROSE,
    LINE_FENCE_OPENING,
    LINE_FENCED,
    LINE_FENCE_CLOSING,
    LINE_INDENTED,
} LineKind;

typedef struct {
    const char *text;  /* without its line end */
    size_t start, end; /* of that text in the page */
    size_t next;       /* where the next line starts */
    LineKind kind;
    bool in_table;  /* a row of one, where `|` ends a cell even in a code span */
    char *c_source; /* on the opening line of a `c` fence, what the fence holds */
} Line;

typedef struct {
    Line *at;
    unsigned count;
    char *storage;
} Lines;

Lines *lines_split(const char *text, PageKind kind);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

/* The length of the indentation, `>` signs and list bullets that a line starts with. */
size_t line_margin(const char *text);

/* Past the code span that starts here, or past these backticks if they start none. */
const char *line_skip_code_span(const char *at);

/* Whether it is part of a fenced block, the fences included. */
bool line_is_fenced(const Line *line);

/* Whether it holds nothing but spaces and `>` signs. */
bool line_is_blank(const Line *line);

/* tex_lines.c: the `%` that starts a line's comment, or NULL. */
const char *line_tex_comment(const char *text);

/* rst_lines.c: whether it has text, and that starts to the right of the other's margin. */
bool line_is_indented_under(const Line *line, const Line *above);
