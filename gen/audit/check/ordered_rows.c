/* A diagram's rows on one scale, whichever way up it is drawn and however it says where they are.
 */
#include <stdlib.h>
#include <string.h>

#include "audit/check/checks.h"

static void choose_scale(OrderedRows *ordered) {
    const ClaimedDiagram *diagram = ordered->diagram;
    Register bases[] = {diagram->arch->fp, diagram->arch->sp, NO_REGISTER};
    unsigned addresses = 0, counts[G_N_ELEMENTS(bases)] = {0}, best = 0;
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        addresses += diagram_row(diagram, i)->has_address;
        for (unsigned b = 0; b < G_N_ELEMENTS(bases); b++)
            counts[b] += row_offset(diagram_row(diagram, i), bases[b]) != NULL;
    }
    for (unsigned b = 1; b < G_N_ELEMENTS(bases); b++)
        best = counts[b] > counts[best] ? b : best;
    ordered->by_address = addresses && 2 * addresses >= counts[best];
    ordered->base = bases[best];
}

static OrderedRow place_row(const OrderedRows *ordered, const ClaimedRow *row) {
    const ClaimedDiagram *diagram = ordered->diagram;
    const Offset *offset = row_offset(row, ordered->base);
    if (ordered->by_address)
        return (OrderedRow){row, (int64_t)row->address, row->has_address};
    /* In a list of offsets, the row that the register marks often goes without its zero. */
    bool is_origin = !offset && ordered->base != NO_REGISTER &&
                     row->kind == ROW_SAVED_FRAME_POINTER && ordered->base == diagram->arch->fp &&
                     diagram_marked_row(diagram, ordered->base) == row;
    return (OrderedRow){row, offset ? offset->value : 0, offset || is_origin};
}

OrderedRows ordered_rows_new(const ClaimedDiagram *diagram) {
    OrderedRows ordered = {diagram, g_new(OrderedRow, diagram->rows->len + 1),
                           .count = diagram->rows->len};
    choose_scale(&ordered);
    int trend = 0;
    unsigned saved_rows = 0, titles = 0;
    const OrderedRow *previous = NULL;
    for (unsigned i = 0; i < ordered.count; i++) {
        OrderedRow *rung = &ordered.rungs[i];
        *rung = place_row(&ordered, diagram_row(diagram, i));
        titles += rung->row->kind == ROW_EDGE && *rung->row->label;
        if (!rung->has_position)
            continue;
        ordered.return_rows += rung->row->kind == ROW_RETURN_ADDRESS;
        saved_rows += rung->row->kind == ROW_SAVED_FRAME_POINTER;
        if (previous)
            trend += (rung->position > previous->position) - (rung->position < previous->position);
        previous = rung;
    }
    ordered.restarts =
        !ordered.by_address && (ordered.return_rows > 1 || saved_rows > 1 || titles > 1);
    ordered.direction = (trend > 0) - (trend < 0);
    bool rises = (ordered.direction ? ordered.direction : diagram->direction) > 0;
    for (unsigned i = 0; rises && i < ordered.count / 2; i++) {
        OrderedRow top = ordered.rungs[i];
        ordered.rungs[i] = ordered.rungs[ordered.count - 1 - i];
        ordered.rungs[ordered.count - 1 - i] = top;
    }
    return ordered;
}

void ordered_rows_clear(OrderedRows *ordered) {
    g_free(ordered->rungs);
}

static char *spell_signed(const char *before, int64_t value, bool in_hex, const char *after) {
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    const char *sign = value < 0 ? "-" : *after == '(' ? "" : "+";
    return g_strdup_printf(in_hex ? "%s%s" HEX "%s" : "%s%s%" PRIu64 "%s", before, sign, size,
                           after);
}

/* An offset in the syntax and the number base of the one drawn. */
static char *offset_respell(const ClaimedDiagram *diagram, const ClaimedRow *row,
                            const Offset *offset, int64_t value) {
    g_autofree char *drawn = span_text(row->line, offset->span);
    bool in_hex = strstr(drawn, "0x") || strstr(drawn, "0X");
    const char *bracket = strchr(drawn, '(');
    if (bracket)
        return spell_signed("", value, in_hex, bracket);
    if (offset->base == NO_REGISTER || !g_ascii_isalpha(drawn[strspn(drawn, "[%$")]))
        return spell_signed("", value, in_hex, "");
    g_autofree char *before =
        g_strconcat(*drawn == '[' ? "[" : "", diagram->arch->registers[offset->base].name, NULL);
    return spell_signed(before, value, in_hex, *drawn == '[' ? "]" : "");
}

char *ordered_rows_spell(const OrderedRows *ordered, int64_t position) {
    if (ordered->by_address)
        return g_strdup_printf(HEX, (uint64_t)position);
    for (unsigned i = 0; i < ordered->count; i++) {
        const ClaimedRow *row = ordered->rungs[i].row;
        const Offset *offset = row_offset(row, ordered->base);
        if (offset && offset->value)
            return offset_respell(ordered->diagram, row, offset, position);
    }
    return spell_signed("", position, false, "");
}

const OrderedRow *ordered_rows_neighbour(const OrderedRows *ordered, const OrderedRow *rung,
                                         int way) {
    for (rung += way; rung >= ordered->rungs && rung < ordered->rungs + ordered->count;
         rung += way) {
        if (rung->has_position)
            return rung;
    }
    return NULL;
}

/* On a row with no position of its own, a marker only says that the register lies between that
 * row's neighbours. In a row that spans several words, it may point anywhere. */
bool marker_fits(const OrderedRows *ordered, const ClaimedPointer *marker, int64_t position) {
    const ClaimedRow *row = diagram_row(ordered->diagram, marker->row);
    const OrderedRow *rung = &ordered->rungs[marker->row];
    if (rung->row != row)
        rung = &ordered->rungs[ordered->count - 1 - marker->row];
    const OrderedRow *above = ordered_rows_neighbour(ordered, rung, -1),
                     *below = ordered_rows_neighbour(ordered, rung, 1);
    uint64_t inside = (uint64_t)position - (uint64_t)rung->position;
    if (rung->has_position) {
        uint64_t room = above ? (uint64_t)above->position - (uint64_t)rung->position : 0;
        bool is_wide = row->kind == ROW_OTHER && !row->value && above == rung - 1 && room > 8 &&
                       room <= INT32_MAX && !marker->inside;
        return inside == marker->inside || (is_wide && inside < room) ||
               (inside < ROW_BYTES && inside % 4 == 0 && !*row->label &&
                row->bytes_known >> inside);
    }
    if (!ordered->direction && !ordered->diagram->direction)
        return true;
    bool is_open = row->kind == ROW_GAP;
    return (!above || position < above->position || (!is_open && position == above->position)) &&
           (!below || position > below->position || (!is_open && position == below->position));
}

void report_misplaced(Report *report, const OrderedRows *ordered, const OrderedRow *rung,
                      const Offset *offset, int64_t base, bool by_offset) {
    const ClaimedDiagram *diagram = ordered->diagram;
    const ClaimedRow *row = rung->row;
    uint64_t target = (uint64_t)base + (uint64_t)offset->value;
    g_autofree char *title = row_title(row), *drawn = span_text(row->line, offset->span);
    g_autofree char *at = ordered_rows_spell(ordered, rung->position);
    g_autofree char *truth = ordered_rows_spell(ordered, (int64_t)target);
    g_autofree char *origin = ordered_rows_spell(ordered, base);
    g_autofree char *actual =
        offset_respell(diagram, row, offset, (int64_t)((uint64_t)rung->position - (uint64_t)base));
    Finding *finding =
        by_offset ? report_wrong(report, diagram, row->line, "%s is labelled %s, but %s is %s",
                                 title, drawn, at, actual)
                  : report_wrong(report, diagram, row->line, "%s is drawn at %s, but %s is %s",
                                 title, at, drawn, truth);
    const char *name =
        offset->base == NO_REGISTER ? "the base" : diagram->arch->registers[offset->base].name;
    finding_explain(finding, "%s is %s in this frame, and a row starts at %s plus its offset", name,
                    origin, name);
    finding->cause = g_strdup(finding->reason);
    if (by_offset || !ordered->by_address)
        finding_replace(finding, offset->span, g_steal_pointer(&actual));
    else
        finding->fix = (Fix){.kind = FIX_ADDRESS, .row = row, .address = target};
}
