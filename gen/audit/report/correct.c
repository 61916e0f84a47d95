/* A diagram redrawn in its author's own layout, with what is known to be wrong put right. */
#include <string.h>

#include "audit/report/report.h"
#include "base/text.h"

typedef struct {
    const PageLine *line;
    Span span;
    const char *text;
} Edit;

/* A row that has an address on its own line. Rows change places by exchanging their bodies. */
typedef struct {
    const ClaimedRow *row;
    const Token *written;
    uint64_t drawn_at, address;
    uint64_t shown; /* the address that its line has in the end */
} MovableRow;

typedef struct {
    const ClaimedDiagram *diagram;
    GArray *rows;  /* MovableRow */
    GArray *edits; /* Edit */
    Pool pool;
} Correction;

static void add_edit(Correction *correction, const PageLine *line, Span span, const char *text) {
    g_array_append_val(correction->edits, ((Edit){line, span, text}));
}

/* One that holds others comes before them, and so stands for them. */
static int compare_edits(const void *a, const void *b) {
    Span left = ((const Edit *)a)->span, right = ((const Edit *)b)->span;
    return left.start != right.start ? (int)(left.start - right.start)
                                     : (int)(right.end - left.end);
}

/* The next run of spaces gives or takes `*extra` columns, to keep what follows in line. */
static void append_aligned(GString *out, const PageLine *line, Span span, int *extra) {
    for (const char *at = line->text + span.start; at < line->text + span.end; at++) {
        bool is_dropped = *extra > 0 && at[0] == ' ' && at[1] == ' ';
        for (; *extra < 0 && *at == ' '; ++*extra)
            g_string_append_c(out, ' ');
        *extra -= is_dropped;
        g_string_append_len(out, at, !is_dropped);
    }
}

/* A part of a line, with the edits that lie in it. */
static const char *apply_edits(Correction *correction, const PageLine *line, Span span) {
    GString *out = g_string_new(NULL);
    int extra = 0;
    g_array_sort(correction->edits, compare_edits);
    FOR_EACH_IN (const Edit, edit, correction->edits) {
        if (edit->line != line || edit->span.start < span.start || edit->span.end > span.end)
            continue;
        g_autofree char *old = span_text(line, edit->span);
        append_aligned(out, line, (Span){span.start, edit->span.start}, &extra);
        g_string_append(out, edit->text);
        extra += strstr(line->text, "  ") ? (int)text_width(edit->text) - (int)text_width(old) : 0;
        span.start = edit->span.end;
    }
    append_aligned(out, line, span, &extra);
    return pool_take(&correction->pool, g_string_free(out, FALSE));
}

static unsigned count_at(const Correction *correction, uint64_t address) {
    unsigned count = 0;
    FOR_EACH_IN (const MovableRow, row, correction->rows)
        count += row->address == address;
    return count;
}

/* In the author's own style: as many digits, the same prefix and letter case. */
static char *spell_address(const MovableRow *row) {
    g_autofree char *old = tokens_text(row->written, row->written);
    bool prefixed = old[0] == '0' && g_ascii_tolower(old[1]) == 'x';
    bool suffixed = g_ascii_tolower(old[strlen(old) - 1]) == 'h';
    if (row->written->as_hex != row->drawn_at)
        return g_strdup_printf("%" PRIu64, row->address);
    return g_strdup_printf(strpbrk(old, "ABCDEF") ? "%s%0*" PRIX64 "%s" : "%s%0*" PRIx64 "%s",
                           prefixed ? "0x" : "", (int)strlen(old) - 2 * prefixed - suffixed,
                           row->address, suffixed ? "h" : "");
}

static int compare_addresses(const void *a, const void *b, void *is_rising) {
    uint64_t left = ((const MovableRow *)a)->address, right = ((const MovableRow *)b)->address;
    return ((left > right) - (left < right)) * (is_rising ? 1 : -1);
}

static void move_rows(Correction *correction) {
    unsigned count = correction->rows->len, rising = 0;
    MovableRow *rows = (MovableRow *)correction->rows->data;
    FOR_EACH_IN (MovableRow, row, correction->rows) {
        /* Padding that a row has landed on takes an address that some row has left. */
        for (unsigned i = 0; row->row->kind == ROW_FILLER && i < count; i++) {
            if (count_at(correction, row->address) > 1 && !count_at(correction, rows[i].drawn_at))
                row->address = rows[i].drawn_at;
        }
        if (row->address != row->drawn_at)
            add_edit(correction, row->row->line, row->written->span,
                     pool_take(&correction->pool, spell_address(row)));
        rising += row > rows && row->drawn_at > row[-1].drawn_at;
    }
    g_autoptr(GArray) sorted = g_array_copy(correction->rows);
    g_array_sort_with_data(sorted, compare_addresses, GUINT_TO_POINTER(2 * rising >= count));
    g_autofree const char **bodies = g_new0(const char *, count + 1);
    for (unsigned i = 0; i < count; i++) {
        const MovableRow *comer = &g_array_index(sorted, MovableRow, i);
        bodies[i] = apply_edits(correction, comer->row->line, comer->row->body);
        rows[i].shown = comer->address;
    }
    for (unsigned i = 0; i < count; i++)
        add_edit(correction, rows[i].row->line, rows[i].row->body, bodies[i]);
}

/* As a finding or its register says; or with its row, if that has left a place empty. */
static uint64_t marker_target(const Correction *correction, const GPtrArray *findings,
                              const MovableRow *row, PositionBase base) {
    FOR_EACH_POINTER (const Finding, finding, findings) {
        if (finding->fix.kind == FIX_MARKER && finding->fix.base == base)
            return finding->fix.address;
    }
    const RegisterClaim *pointer = diagram_pointer(correction->diagram, base);
    bool follows_row =
        pointer ? pointer->value.token.value == row->address : !count_at(correction, row->drawn_at);
    return follows_row ? row->address : row->drawn_at;
}

/* If one of a row's markers moves, each is drawn anew after the row that it belongs to. */
static void move_markers(Correction *correction, const GPtrArray *findings, const MovableRow *row) {
    bool is_moved = false;
    FOR_EACH_POSITION (marker, row->row)
        is_moved |= marker->is_marker && row->row->marker_span.end &&
                    marker_target(correction, findings, row, marker->base) != row->shown;
    if (!is_moved)
        return;
    add_edit(correction, row->row->line, row->row->marker_span, "");
    const char *arrow = g_str_is_ascii(row->row->line->text) ? " <- " : " ← ";
    FOR_EACH_POSITION (marker, row->row) {
        g_autofree char *name = tokens_text(&marker->token, &marker->token);
        FOR_EACH_IN (const MovableRow, other, correction->rows) {
            unsigned end = other->row->body.end;
            if (marker->is_marker &&
                other->shown == marker_target(correction, findings, row, marker->base))
                add_edit(correction, other->row->line, (Span){end, end},
                         pool_join(&correction->pool, arrow, name, ""));
        }
    }
}

/* False if none of the findings has a fix that can be made. */
static bool gather_fixes(Correction *correction, const GPtrArray *findings) {
    const ClaimedDiagram *diagram = correction->diagram;
    FOR_EACH_ROW (row, diagram->rows) {
        const RowPosition *at = row_position(row, BASE_ADDRESS);
        if (at && !row->is_dumped && row->kind != ROW_BORDER && !diagram->is_sideways)
            g_array_append_val(correction->rows,
                               ((MovableRow){row, &at->token, at->value, .address = at->value}));
    }
    bool any = false;
    FOR_EACH_POINTER (const Finding, finding, findings) {
        const Fix *fix = &finding->fix;
        if (fix->kind == FIX_TEXT && finding->line >= diagram->first)
            add_edit(correction, finding->line, fix->span, fix->text);
        FOR_EACH_IN (MovableRow, row, correction->rows) {
            bool is_meant = row->row->line == finding->line;
            row->address = is_meant && fix->kind == FIX_ADDRESS ? fix->address : row->address;
            any |= is_meant && fix->kind;
        }
    }
    return any || correction->edits->len;
}

char *correct_diagram(const ClaimedDiagram *diagram, const GPtrArray *findings) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(MovableRow));
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    Correction correction = {diagram, rows, edits, pool_new()};
    GString *out = gather_fixes(&correction, findings) ? g_string_new(NULL) : NULL;
    move_rows(&correction);
    FOR_EACH_IN (const MovableRow, row, rows)
        move_markers(&correction, findings, row);
    for (const PageLine *line = diagram->first; out && line <= diagram->last; line++) {
        g_autofree char *text =
            text_printable(apply_edits(&correction, line, (Span){0, strlen(line->text)}));
        g_string_append_printf(out, "%s\n", g_strchomp(text));
    }
    pool_clear(&correction.pool);
    return out ? g_string_free(out, FALSE) : NULL;
}
