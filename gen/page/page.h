/* A page as its reader sees it: lines of plain text, whether it was saved as Markdown, text or
 * HTML. Each line remembers where it stands in the file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *text;
    unsigned number; /* in the file; the lines of saved HTML may share one */
    bool is_heading;
    bool is_picture; /* a label of an SVG picture, which counts as a fence */
    unsigned fence;  /* which fence or `pre` holds it, counted from 1; 0 in prose */
    unsigned column; /* 1 or more in the right-hand parts of diagrams drawn side by side */
} PageLine;

/* Bytes of a line. The end is excluded. */
typedef struct {
    unsigned start, end;
} Span;

/* An array of PageLine. Diagrams that stand side by side come out one below the other. */
GArray *page_lines(const char *text);

/* The same for a page that is known to be HTML or SVG, or known not to be. */
GArray *page_lines_as(const char *text, bool is_html);

bool html_detect(const char *text);

static inline bool page_line_is_blank(const PageLine *line) {
    const char *at = line->text;
    while (g_ascii_isspace(*at))
        at++;
    return !*at;
}

static inline char *span_text(const PageLine *line, Span span) {
    return g_strndup(line->text + span.start, span.end - span.start);
}
