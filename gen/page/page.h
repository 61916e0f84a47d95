/* A page as its reader sees it: lines of plain text, whether it was saved as Markdown, text or
 * HTML. Each line remembers where it stands in the file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *text;
    unsigned number; /* in the file; the lines of saved HTML may share one */
    bool is_heading;
    unsigned fence;  /* which fence or `pre` holds it, counted from 1; 0 in prose */
    unsigned column; /* 1 or more in the right-hand parts of diagrams drawn side by side */
} PageLine;

/* Bytes of a line. The end is excluded. */
typedef struct {
    unsigned start, end;
} Span;

/* An array of PageLine. Diagrams that stand side by side come out one below the other. */
GArray *page_lines(const char *text);

/* For the readers of each format. The array takes the line's text. */
GArray *page_lines_new(void);
bool html_detect(const char *text);
void html_read_lines(const char *text, GArray *lines);
GArray *columns_unstack(GArray *lines);

static inline bool page_line_is_blank(const PageLine *line) {
    const char *at = line->text;
    while (g_ascii_isspace(*at))
        at++;
    return !*at;
}

static inline char *span_text(const PageLine *line, Span span) {
    return g_strndup(line->text + span.start, span.end - span.start);
}
