/* From a page's lines to its diagrams and listings, one paragraph at a time. */
#include <string.h>

#include "audit/read/line.h"
#include "target/target.h"

#define MOST_DIAGRAM_LINES 1024 /* a longer drawing is read as several */
#define MOST_CAPTION_BYTES 8192
#define MOST_ARCHES 8

typedef struct {
    Claims *claims;
    const Arch *arch; /* of the paragraph */
    ClaimedDiagram *open;
    Table table;
    Caption caption;
    bool caption_is_used;
    bool speaks_of_stack; /* the words since the last diagram do */
    int direction;
    const PageLine *direction_line;
    const PageLine *last_words; /* the last line that was no part of a diagram */
    const PageLine *title;      /* words in a fence, which the open diagram may go on below */
    const char *label;          /* the paragraph before was just this label */
} ClaimsReader;

/* The architecture whose stack, frame and return registers these lines name most. */
static const Arch *named_arch(const PageLine *lines, unsigned count) {
    unsigned votes[MOST_ARCHES] = {0}, best = 0;
    for (unsigned index = 0; index < count; index++) {
        for (const char *at = lines[index].text; *at;) {
            size_t length = 0;
            while (g_ascii_isalnum(at[length]))
                length++;
            for (unsigned i = 0; length == 3 && i < MOST_ARCHES && target_at(i); i++) {
                const Arch *arch = target_at(i)->arch;
                Register telling[] = {arch->sp, arch->fp,
                                      arch->pushed_by_call ? arch->pc : arch->link};
                for (unsigned r = 0; r < G_N_ELEMENTS(telling); r++)
                    votes[i] += !g_ascii_strncasecmp(at, arch->registers[telling[r]].name, length);
                best = votes[i] > votes[best] ? i : best;
            }
            at += MAX(length, 1);
        }
    }
    return votes[best] ? target_at(best)->arch : NULL;
}

static bool gives_stack_pointer(const ClaimedDiagram *diagram) {
    uint64_t value = 0;
    return diagram_register(diagram, diagram->arch->sp, &value);
}

static bool has_positions(const ClaimedDiagram *diagram) {
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        if (diagram_row(diagram, i)->has_address || diagram_row(diagram, i)->offset_count)
            return true;
    }
    return diagram->markers->len;
}

static void move_all(GArray *to, GArray *from) {
    gsize count = 0;
    g_autofree void *items = g_array_steal(from, &count);
    g_array_append_vals(to, items, count);
}

/* Registers that stand just above or below a stack, with no words between, belong to it. */
static bool join_previous(ClaimsReader *reader, ClaimedDiagram *diagram) {
    GPtrArray *diagrams = reader->claims->diagrams;
    ClaimedDiagram *previous = diagrams->len ? diagrams->pdata[diagrams->len - 1] : NULL;
    if (!previous || previous->is_image || reader->last_words > previous->last ||
        reader->table.is_trace || previous->arch != diagram->arch ||
        diagram->last - previous->first > MOST_DIAGRAM_LINES ||
        previous->first->column != diagram->first->column ||
        has_positions(previous) == has_positions(diagram) ||
        (gives_stack_pointer(previous) && gives_stack_pointer(diagram)))
        return false;
    if (has_positions(diagram)) {
        g_array_set_size(previous->rows, 0);
        move_all(previous->rows, diagram->rows);
        move_all(previous->markers, diagram->markers);
        previous->direction = diagram->direction;
        previous->direction_line = diagram->direction_line;
    }
    move_all(previous->registers, diagram->registers);
    previous->last = diagram->last;
    diagram_finish(previous, true);
    return true;
}

static void close_diagram(ClaimsReader *reader) {
    ClaimedDiagram *diagram = g_steal_pointer(&reader->open);
    reader->title = NULL;
    if (!diagram)
        return;
    if (!reader->caption_is_used)
        diagram->caption = reader->caption;
    diagram->direction = reader->direction;
    diagram->direction_line = reader->direction_line;
    bool is_diagram = diagram_finish(diagram, reader->speaks_of_stack);
    if ((is_diagram || diagram->registers->len) && join_previous(reader, diagram))
        is_diagram = false;
    if (!is_diagram) {
        diagram_free(diagram);
        return;
    }
    g_ptr_array_add(reader->claims->diagrams, diagram);
    reader->caption_is_used = true;
    reader->speaks_of_stack = false;
    reader->direction = 0;
}

/* A bare "After:" goes with the instruction that was named last. */
static bool read_caption(ClaimsReader *reader, const PageLine *line) {
    Caption caption;
    if (strlen(line->text) > MOST_CAPTION_BYTES ||
        !caption_read(&caption, line, reader->arch ? reader->arch : target_default()->arch))
        return false;
    /* `0x7ff8 ret` is a row. */
    bool is_announced =
        line->is_heading || caption.number || caption.when || reader->table.is_trace;
    if (!is_announced && g_str_has_prefix(caption.last.mnemonic, "ret") &&
        (reader->open || caption.last_address))
        return false;
    close_diagram(reader);
    bool is_bare = !caption.instruction_count && !caption.number && !caption.last_address;
    bool is_weaker = !reader->caption_is_used && reader->caption.last_address &&
                     !line->is_heading && !caption.number && !caption.when;
    if (is_bare)
        reader->caption.when = caption.when;
    else if (!is_weaker)
        reader->caption = caption;
    reader->caption_is_used = !reader->caption.line;
    reader->last_words = line;
    return true;
}

static bool is_title(const PageLine *line) {
    const char *word = line->text + strspn(line->text, " *_");
    return strlen(word) < 64 &&
           (!g_ascii_strncasecmp(word, "registers", 9) || !g_ascii_strncasecmp(word, "stack:", 6) ||
            !g_ascii_strncasecmp(word, "stack (", 7) || caption_direction(line));
}

static bool titles_other_memory(const PageLine *line) {
    g_autofree char *word = g_strndup(line->text, strcspn(line->text, " :"));
    return word_is_any(word, "outside globals heap frame-pointer variables");
}

/* After a title, a diagram goes on only with registers, or with rows that carry on its addresses.
 */
static bool goes_on(const ClaimsReader *reader, const PageLine *line) {
    ClaimedDiagram *next = diagram_new(line, reader->arch);
    line_read(next, line, &reader->table);
    const ClaimedRow *row = next->rows->len ? diagram_row(next, 0) : NULL, *last[2] = {0};
    const GArray *rows = reader->open->rows;
    for (unsigned i = rows->len, found = 0; i-- > 0 && found < 2;) {
        if (diagram_row(reader->open, i)->has_address)
            last[found++] = diagram_row(reader->open, i);
    }
    bool is_closed = rows->len && diagram_row(reader->open, rows->len - 1)->kind == ROW_EDGE;
    bool follows =
        !row || reader->open->is_past_stack ||
        (!is_closed && (row->kind == ROW_GAP || !last[0]
                            ? row->is_bracketed
                            : row->has_address && row->address != last[0]->address &&
                                  (!last[1] || (row->address < last[0]->address) ==
                                                   (last[0]->address < last[1]->address))));
    diagram_free(next);
    return follows;
}

static void pass_title(ClaimsReader *reader, const PageLine *line) {
    const PageLine *title = g_steal_pointer(&reader->title);
    if (!goes_on(reader, line)) {
        close_diagram(reader);
        reader->last_words = title;
        reader->direction = caption_direction(title);
        reader->direction_line = title;
    } else if (!reader->open->is_past_stack) {
        ClaimedRow edge = {title, ROW_EDGE, .label = g_strdup(title->text)};
        g_array_append_val(reader->open->rows, edge);
    }
}

static void read_words(ClaimsReader *reader, const PageLine *line) {
    if (reader->open && line->fence) {
        reader->title = line;
        return;
    }
    close_diagram(reader);
    if (line->is_heading && !is_title(line))
        reader->caption = (Caption){0};
    reader->speaks_of_stack |=
        strcasestr(line->text, "stack") || strcasestr(line->text, "frame") || named_arch(line, 1);
    if (!line->fence || caption_direction(line) || reader->direction_line != line - 1) {
        reader->direction = caption_direction(line);
        reader->direction_line = line;
    }
    if (!is_title(line))
        reader->last_words = line;
    const char *text = line->text + strspn(line->text, " ");
    if (g_str_has_prefix(text, "![") && (strcasestr(text, "stack") || strcasestr(text, "frame"))) {
        ClaimedDiagram *image = diagram_new(line, NULL);
        image->is_image = true;
        g_ptr_array_add(reader->claims->diagrams, image);
    }
}

static bool read_drawn(ClaimsReader *reader, const PageLine *line) {
    if (line->is_heading || strlen(line->text) > DIAGRAM_LINE_BYTES)
        return false;
    if (reader->open && line - reader->open->first >= MOST_DIAGRAM_LINES)
        close_diagram(reader);
    if (reader->open && line->fence && titles_other_memory(line))
        reader->open->is_past_stack = true;
    if (reader->title)
        pass_title(reader, line);
    ClaimedDiagram *diagram = reader->open ? reader->open : diagram_new(line, reader->arch);
    bool is_top = !diagram->rows->len ||
                  (diagram->rows->len == 1 && diagram_row(diagram, 0)->kind == ROW_EDGE);
    bool is_drawn = (is_top && table_read_header(&reader->table, line, diagram->arch)) ||
                    line_read(diagram, line, &reader->table);
    if (is_drawn) {
        diagram->last = line;
        reader->open = diagram;
    } else if (!reader->open) {
        diagram_free(diagram);
    }
    return is_drawn;
}

static void read_line(ClaimsReader *reader, const PageLine *line) {
    if (reader->table.is_trace) {
        reader->caption_is_used |= !read_caption(reader, line);
        read_drawn(reader, line);
        close_diagram(reader);
        return;
    }
    bool is_boxed = strstr(line->text, "│") || strchr(line->text, '|');
    if (((is_boxed && !line->is_heading) || !read_caption(reader, line)) &&
        !read_drawn(reader, line))
        read_words(reader, line);
}

static void read_paragraph(ClaimsReader *reader, const PageLine *lines, unsigned count) {
    const Arch *named = named_arch(lines, count);
    reader->arch = named ? named : reader->claims->arch;
    const char *label = g_steal_pointer(&reader->label);
    if (listing_read(reader->claims, lines, count,
                     reader->arch ? reader->arch : target_default()->arch, label)) {
        reader->last_words = lines;
        if (!reader->caption.number)
            reader->caption = (Caption){0};
        return;
    }
    reader->label = count == 1 ? listing_label(reader->claims, lines) : NULL;
    for (unsigned i = 0; i < count; i++)
        read_line(reader, &lines[i]);
    close_diagram(reader);
    reader->table = (Table){0};
}

Claims *claims_read(const char *text) {
    Claims *claims = g_new0(Claims, 1);
    claims->lines = page_lines(text);
    claims->diagrams = g_ptr_array_new_with_free_func((GDestroyNotify)diagram_free);
    claims->listings = g_ptr_array_new_with_free_func((GDestroyNotify)listing_free);
    claims->assembly = listing_new();
    claims->names = g_string_chunk_new(256);
    claims->listed = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    claims->functions = g_hash_table_new(g_str_hash, g_str_equal);
    const PageLine *lines = (const PageLine *)claims->lines->data;
    unsigned count = claims->lines->len;
    claims->arch = named_arch(lines, count);
    ClaimsReader reader = {.claims = claims, .last_words = lines};
    for (unsigned start = 0, end; start < count; start = MAX(end, start + 1)) {
        for (end = start; end < count && !page_line_is_blank(&lines[end]) &&
                          lines[end].column == lines[start].column;)
            end++;
        if (end > start)
            read_paragraph(&reader, lines + start, end - start);
    }
    return claims;
}

void claims_free(Claims *claims) {
    g_ptr_array_unref(claims->diagrams);
    g_ptr_array_unref(claims->listings);
    listing_free(claims->assembly);
    g_string_chunk_free(claims->names);
    g_hash_table_unref(claims->listed);
    g_hash_table_unref(claims->functions);
    g_array_unref(claims->lines);
    g_free(claims);
}
