/* Diagrams drawn side by side, taken apart so that each can be read as if it stood alone. */
#include <string.h>

#include "base/text.h"
#include "page/formats.h"

#define MOST_CUTS 8
#define MOST_COLUMNS 1024

/* The columns where the second and later boxes of a border line start. */
static unsigned find_box_starts(const char *text, unsigned *starts) {
    unsigned count = 0, column = 0;
    bool seen = false;
    for (const char *at = text; *at && count < MOST_CUTS; at = g_utf8_next_char(at)) {
        bool opens = (at == text || at[-1] == ' ') &&
                     (g_str_has_prefix(at, "┌─") || g_str_has_prefix(at, "+--"));
        if (opens && seen)
            starts[count++] = column;
        seen |= opens;
        column += text_character_width(at);
    }
    return count;
}

typedef struct {
    bool inked[MOST_COLUMNS];
    bool has_address[MOST_COLUMNS];
} Ink;

static void add_ink(Ink *ink, const char *text) {
    unsigned column = 0;
    for (const char *at = text; *at && column < MOST_COLUMNS; at = g_utf8_next_char(at)) {
        ink->inked[column] |= *at != ' ';
        ink->has_address[column] |= at[0] == '0' && at[1] == 'x';
        column += text_character_width(at);
    }
}

/* A box's part starts at the blank column before it, or before the addresses that lean on it. */
static unsigned find_cut(const Ink *ink, unsigned start) {
    if (start < 2 || start >= MOST_COLUMNS || ink->inked[start - 1])
        return 0;
    unsigned left = start - 1 - !ink->inked[start - 2];
    while (left > 0 && ink->inked[left - 1])
        left--;
    return left > 1 && left + 2 < start && ink->has_address[left] && !ink->inked[left - 2] ? left
                                                                                           : start;
}

static unsigned find_cuts(const PageLine *lines, unsigned count, unsigned *cuts) {
    unsigned border = 0, found = 0;
    while (border < count && !(found = find_box_starts(lines[border].text, cuts)))
        border++;
    if (!found)
        return 0;
    Ink ink = {0};
    for (unsigned i = border; i < count; i++)
        add_ink(&ink, lines[i].text);
    unsigned kept = 0;
    for (unsigned i = 0; i < found; i++) {
        unsigned cut = find_cut(&ink, cuts[i]);
        if (cut > (kept ? cuts[kept - 1] : 0))
            cuts[kept++] = cut;
    }
    return kept;
}

static const char *at_column(const char *text, unsigned wanted) {
    for (unsigned column = 0; *text && column < wanted; text = g_utf8_next_char(text))
        column += text_character_width(text);
    return text;
}

static void append_paragraph(GArray *out, const PageLine *lines, unsigned count) {
    unsigned cuts[MOST_CUTS];
    unsigned cut_count = find_cuts(lines, count, cuts);
    for (unsigned part = 0; part <= cut_count; part++) {
        for (unsigned i = 0; i < count; i++) {
            PageLine line = lines[i];
            const char *start = at_column(line.text, part ? cuts[part - 1] : 0);
            const char *end =
                part < cut_count ? at_column(line.text, cuts[part]) : strchr(start, 0);
            line.text = g_strndup(start, end - start);
            line.column = part;
            g_array_append_val(out, line);
        }
    }
}

GArray *columns_unstack(GArray *lines) {
    GArray *out = page_lines_new();
    const PageLine *all = (const PageLine *)lines->data;
    for (unsigned start = 0, end; start < lines->len; start = end) {
        end = start + 1;
        while (end < lines->len && !page_line_is_blank(&all[end - 1]))
            end++;
        append_paragraph(out, all + start, end - start);
    }
    return out;
}
