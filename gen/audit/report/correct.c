/* A diagram redrawn in its author's own layout, with what is known to be wrong put right. */
#include <stdlib.h>
#include <string.h>

#include "audit/report/report.h"
#include "base/text.h"

typedef struct {
    Span span;
    char *text;
} Edit;

/* A row that has an address. Rows change places by exchanging their bodies. */
typedef struct {
    const ClaimedRow *row;
    uint64_t address;
    bool moved;
} PlacedEdit;

typedef struct {
    const ClaimedDiagram *diagram;
    const GPtrArray *findings;
    GArray *placed; /* PlacedEdit */
    GArray **edits; /* Edit, for each line */
} Correction;

/* NULL unless the row has its own address, on its own line. */
static const RowPosition *own_address(const ClaimedRow *row) {
    const RowPosition *address = row_position(row, BASE_ADDRESS);
    return address && !row->is_dumped && row->kind != ROW_BORDER && address->token.line == row->line
               ? address
               : NULL;
}

static uint64_t address_of(const ClaimedRow *row) {
    return own_address(row) ? (uint64_t)own_address(row)->value : 0;
}

static void edit_clear(void *edit) {
    g_free(((Edit *)edit)->text);
}

static GArray *edits_at(const Correction *correction, const PageLine *line) {
    return correction->edits[line - correction->diagram->first];
}

static void add_edit(const Correction *correction, const PageLine *line, Span span, char *text) {
    g_array_append_val(edits_at(correction, line), ((Edit){span, text}));
}

static int compare_edits(const void *a, const void *b) {
    return (int)((const Edit *)a)->span.start - (int)((const Edit *)b)->span.start;
}

/* Copies text. The first run of spaces gives or takes `*extra` columns, to keep what follows in
 * line. */
static void append_aligned(GString *out, const char *at, const char *end, int *extra) {
    while (at < end) {
        int spaces = (int)MIN(strspn(at, " "), (size_t)(end - at));
        int kept = *extra < 0 ? spaces - *extra : MAX(spaces - *extra, 1);
        if (!spaces) {
            g_string_append_c(out, *at++);
            continue;
        }
        g_string_append_printf(out, "%*s", kept, "");
        *extra -= spaces - kept;
        at += spaces;
    }
}

/* The part of a line within `span`, with the edits that lie in it. */
static char *apply_edits(const PageLine *line, Span span, GArray *edits) {
    GString *out = g_string_new(NULL);
    int extra = 0;
    g_array_sort(edits, compare_edits);
    for (unsigned i = 0; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);
        if (edit->span.start < span.start || edit->span.end > span.end)
            continue;
        g_autofree char *old = span_text(line, edit->span);
        append_aligned(out, line->text + span.start, line->text + edit->span.start, &extra);
        g_string_append(out, edit->text);
        extra += (int)text_width(edit->text) - (int)text_width(old);
        span.start = edit->span.end;
    }
    extra = strstr(line->text, "  ") ? extra : 0;
    append_aligned(out, line->text + span.start, line->text + span.end, &extra);
    return g_string_free(out, FALSE);
}

static PlacedEdit *placed_at(const Correction *correction, unsigned index) {
    return &g_array_index(correction->placed, PlacedEdit, index);
}

static unsigned count_at(const Correction *correction, uint64_t address) {
    unsigned count = 0;
    for (unsigned i = 0; i < correction->placed->len; i++)
        count += placed_at(correction, i)->address == address;
    return count;
}

static void move_row(Correction *correction, const Finding *finding) {
    for (unsigned i = 0; i < correction->placed->len; i++) {
        PlacedEdit *placed = placed_at(correction, i);
        if (placed->row->line == finding->line)
            *placed = (PlacedEdit){placed->row, finding->fix.address, true};
    }
}

/* Padding that a moved row has landed on takes an address that some row has left. */
static void move_displaced_filler(Correction *correction) {
    for (unsigned i = 0; i < correction->placed->len; i++) {
        PlacedEdit *filler = placed_at(correction, i);
        if (filler->row->kind != ROW_FILLER || count_at(correction, filler->address) < 2)
            continue;
        for (unsigned j = 0; j < correction->placed->len && !filler->moved; j++) {
            uint64_t left = address_of(placed_at(correction, j)->row);
            if (!count_at(correction, left))
                *filler = (PlacedEdit){filler->row, left, true};
        }
    }
}

/* In the author's own style: as many digits, the same prefix and letter case. */
static char *spell_address(const ClaimedRow *row, uint64_t address) {
    g_autofree char *old = span_text(row->line, own_address(row)->token.span);
    bool prefixed = old[0] == '0' && g_ascii_tolower(old[1]) == 'x';
    bool suffixed = g_ascii_tolower(old[strlen(old) - 1]) == 'h';
    int digits = (int)strlen(old) - 2 * prefixed - suffixed;
    if (!prefixed && !suffixed && g_ascii_strtoull(old, NULL, 16) != address_of(row))
        return g_strdup_printf("%" PRIu64, address);
    return g_strdup_printf(strpbrk(old, "ABCDEF") ? "%s%0*" PRIX64 "%s" : "%s%0*" PRIx64 "%s",
                           prefixed ? "0x" : "", digits, address, suffixed ? "h" : "");
}

static int compare_placed(const void *a, const void *b, void *rising) {
    uint64_t left = ((const PlacedEdit *)a)->address, right = ((const PlacedEdit *)b)->address;
    return ((left > right) - (left < right)) * (rising ? 1 : -1);
}

/* Afterwards `placed` gives the address that each line shows. */
static void reorder_rows(Correction *correction) {
    unsigned count = correction->placed->len, rising = 0;
    for (unsigned i = 1; i < count; i++)
        rising += address_of(placed_at(correction, i)->row) >
                  address_of(placed_at(correction, i - 1)->row);
    g_autoptr(GArray) sorted = g_array_copy(correction->placed);
    g_array_sort_with_data(sorted, compare_placed, GUINT_TO_POINTER(2 * rising >= count));
    g_autofree char **bodies = g_new0(char *, count + 1);
    for (unsigned i = 0; i < count; i++) {
        const PlacedEdit *placed = &g_array_index(sorted, PlacedEdit, i);
        const ClaimedRow *row = placed->row;
        if (placed->moved)
            add_edit(correction, row->line, own_address(row)->token.span,
                     spell_address(row, placed->address));
        bodies[i] = apply_edits(row->line, row->body, edits_at(correction, row->line));
    }
    for (unsigned i = 0; i < count; i++) {
        const ClaimedRow *row = placed_at(correction, i)->row;
        GArray *edits = edits_at(correction, row->line);
        for (unsigned j = edits->len; j-- > 0;) {
            Span span = g_array_index(edits, Edit, j).span;
            if (span.start >= row->body.start && span.end <= row->body.end)
                g_array_remove_index(edits, j);
        }
        add_edit(correction, row->line, row->body, bodies[i]);
        placed_at(correction, i)->address = g_array_index(sorted, PlacedEdit, i).address;
    }
}

/* Where a marker belongs: as a finding says, or with its row if that has left a place empty. */
static uint64_t marker_target(const Correction *correction, const ClaimedRow *row,
                              PositionBase base) {
    uint64_t address = address_of(row);
    for (unsigned i = 0; i < correction->findings->len; i++) {
        const Finding *finding = correction->findings->pdata[i];
        if (finding->line == row->line && finding->fix.kind == FIX_MARKER &&
            finding->fix.base == base)
            return finding->fix.address;
        if (finding->line == row->line && finding->fix.kind == FIX_ADDRESS &&
            !count_at(correction, address_of(row)))
            address = finding->fix.address;
    }
    return address;
}

/* The markers that belong on a line, or NULL if they are the ones that it has. */
static char *markers_for(const Correction *correction, const PlacedEdit *placed) {
    g_autoptr(GString) names = g_string_new(NULL);
    bool changed = false;
    FOR_EACH_ROW (row, correction->diagram->rows) {
        FOR_EACH_POSITION (marker, row) {
            if (!marker->is_marker || !row->marker_span.end)
                continue;
            bool is_here = marker_target(correction, row, marker->base) == placed->address;
            changed |= is_here != (row == placed->row);
            g_autofree char *name = tokens_text(&marker->token, &marker->token);
            if (is_here)
                g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
        }
    }
    return changed ? g_string_free(g_steal_pointer(&names), FALSE) : NULL;
}

/* `model` has a marker, whose style the others take. */
static void redraw_markers(Correction *correction, const ClaimedRow *model) {
    g_autofree char *drawn = span_text(model->line, model->marker_span);
    bool on_left = model->marker_span.start < model->body.start, is_ascii = g_str_is_ascii(drawn);
    for (unsigned i = 0; i < correction->placed->len; i++) {
        const ClaimedRow *row = placed_at(correction, i)->row;
        g_autofree char *names = markers_for(correction, placed_at(correction, i));
        if (!names)
            continue;
        unsigned at = on_left ? 0 : row->body.end;
        Span span = row->marker_span.end ? row->marker_span : (Span){at, at};
        const char *pad = row->marker_span.end ? "" : " ";
        add_edit(correction, row->line, span,
                 !*names   ? g_strdup("")
                 : on_left ? g_strdup_printf("%s %s", names, is_ascii ? "->" : "→")
                           : g_strdup_printf("%s%s %s", pad, is_ascii ? "<-" : "←", names));
    }
}

static bool gather_fixes(Correction *correction) {
    const ClaimedDiagram *diagram = correction->diagram;
    bool any = false;
    FOR_EACH_ROW (row, diagram->rows) {
        if (own_address(row) && !diagram->is_sideways)
            g_array_append_val(correction->placed, ((PlacedEdit){row, address_of(row), false}));
    }
    for (unsigned i = 0; i < correction->findings->len; i++) {
        const Finding *finding = correction->findings->pdata[i];
        if (finding->line < diagram->first || finding->line > diagram->last)
            continue;
        any |= finding->fix.kind == FIX_TEXT || (finding->fix.kind && correction->placed->len);
        if (finding->fix.kind == FIX_TEXT)
            add_edit(correction, finding->line, finding->fix.span, g_strdup(finding->fix.text));
        else if (finding->fix.kind == FIX_ADDRESS)
            move_row(correction, finding);
    }
    return any;
}

static char *redraw(Correction *correction) {
    const ClaimedDiagram *diagram = correction->diagram;
    move_displaced_filler(correction);
    reorder_rows(correction);
    const ClaimedRow *model = NULL;
    FOR_EACH_ROW (row, diagram->rows)
        model = row->marker_span.end && own_address(row) ? row : model;
    if (model)
        redraw_markers(correction, model);
    GString *out = g_string_new(NULL);
    for (const PageLine *line = diagram->first; line <= diagram->last; line++) {
        Span whole = {0, strlen(line->text)};
        g_autofree char *text = apply_edits(line, whole, edits_at(correction, line));
        g_autofree char *printable = text_printable(g_strchomp(text));
        g_string_append_printf(out, "%s\n", printable);
    }
    return g_string_free(out, FALSE);
}

char *correct_diagram(const ClaimedDiagram *diagram, const GPtrArray *findings) {
    g_autoptr(GPtrArray) edits = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (const PageLine *line = diagram->first; line <= diagram->last; line++) {
        g_ptr_array_add(edits, g_array_new(FALSE, FALSE, sizeof(Edit)));
        g_array_set_clear_func(edits->pdata[edits->len - 1], edit_clear);
    }
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(PlacedEdit));
    Correction correction = {diagram, findings, placed, (GArray **)edits->pdata};
    return gather_fixes(&correction) ? redraw(&correction) : NULL;
}
