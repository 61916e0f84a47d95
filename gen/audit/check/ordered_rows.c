/* A diagram's rows on one scale, whichever way up it is drawn and however it says where they are.
 */
#include <stdlib.h>
#include <string.h>

#include "audit/check/checks.h"

static void choose_scale(Ladder *ladder) {
    const Diagram *diagram = ladder->diagram;
    Register bases[] = {diagram->arch->fp, diagram->arch->sp, NO_REGISTER};
    unsigned addresses = 0, counts[G_N_ELEMENTS(bases)] = {0}, best = 0;
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        addresses += diagram_row(diagram, i)->has_address;
        for (unsigned b = 0; b < G_N_ELEMENTS(bases); b++)
            counts[b] += row_offset(diagram_row(diagram, i), bases[b]) != NULL;
    }
    for (unsigned b = 1; b < G_N_ELEMENTS(bases); b++)
        best = counts[b] > counts[best] ? b : best;
    ladder->by_address = addresses && 2 * addresses >= counts[best];
    ladder->base = bases[best];
}

static Rung place_row(const Ladder *ladder, const Row *row) {
    const Diagram *diagram = ladder->diagram;
    const Offset *offset = row_offset(row, ladder->base);
    if (ladder->by_address)
        return (Rung){row, (int64_t)row->address, row->has_address};
    /* In a list of offsets, the row that the register marks often goes without its zero. */
    bool is_origin = !offset && ladder->base != NO_REGISTER &&
                     row->kind == ROW_SAVED_FRAME_POINTER && ladder->base == diagram->arch->fp &&
                     diagram_marked_row(diagram, ladder->base) == row;
    return (Rung){row, offset ? offset->value : 0, offset || is_origin};
}

Ladder ladder_new(const Diagram *diagram) {
    Ladder ladder = {diagram, g_new(Rung, diagram->rows->len + 1), .count = diagram->rows->len};
    choose_scale(&ladder);
    int trend = 0;
    unsigned saved_rows = 0, titles = 0;
    const Rung *previous = NULL;
    for (unsigned i = 0; i < ladder.count; i++) {
        Rung *rung = &ladder.rungs[i];
        *rung = place_row(&ladder, diagram_row(diagram, i));
        titles += rung->row->kind == ROW_EDGE && *rung->row->label;
        if (!rung->has_position)
            continue;
        ladder.return_rows += rung->row->kind == ROW_RETURN_ADDRESS;
        saved_rows += rung->row->kind == ROW_SAVED_FRAME_POINTER;
        if (previous)
            trend += (rung->position > previous->position) - (rung->position < previous->position);
        previous = rung;
    }
    ladder.restarts =
        !ladder.by_address && (ladder.return_rows > 1 || saved_rows > 1 || titles > 1);
    ladder.direction = (trend > 0) - (trend < 0);
    bool rises = (ladder.direction ? ladder.direction : diagram->direction) > 0;
    for (unsigned i = 0; rises && i < ladder.count / 2; i++) {
        Rung top = ladder.rungs[i];
        ladder.rungs[i] = ladder.rungs[ladder.count - 1 - i];
        ladder.rungs[ladder.count - 1 - i] = top;
    }
    return ladder;
}

void ladder_clear(Ladder *ladder) {
    g_free(ladder->rungs);
}

static char *spell_signed(const char *before, int64_t value, bool in_hex, const char *after) {
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    const char *sign = value < 0 ? "-" : *after == '(' ? "" : "+";
    return g_strdup_printf(in_hex ? "%s%s" HEX "%s" : "%s%s%" PRIu64 "%s", before, sign, size,
                           after);
}

/* An offset in the syntax and the number base of the one drawn. */
static char *offset_respell(const Diagram *diagram, const Row *row, const Offset *offset,
                            int64_t value) {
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

char *ladder_spell(const Ladder *ladder, int64_t position) {
    if (ladder->by_address)
        return g_strdup_printf(HEX, (uint64_t)position);
    for (unsigned i = 0; i < ladder->count; i++) {
        const Row *row = ladder->rungs[i].row;
        const Offset *offset = row_offset(row, ladder->base);
        if (offset && offset->value)
            return offset_respell(ladder->diagram, row, offset, position);
    }
    return spell_signed("", position, false, "");
}

const Rung *ladder_neighbour(const Ladder *ladder, const Rung *rung, int way) {
    for (rung += way; rung >= ladder->rungs && rung < ladder->rungs + ladder->count; rung += way) {
        if (rung->has_position)
            return rung;
    }
    return NULL;
}

/* On a row with no position of its own, a marker only says that the register lies between that
 * row's neighbours. In a row that spans several words, it may point anywhere. */
bool marker_fits(const Ladder *ladder, const Arrow *marker, int64_t position) {
    const Row *row = diagram_row(ladder->diagram, marker->row);
    const Rung *rung = &ladder->rungs[marker->row];
    if (rung->row != row)
        rung = &ladder->rungs[ladder->count - 1 - marker->row];
    const Rung *above = ladder_neighbour(ladder, rung, -1),
               *below = ladder_neighbour(ladder, rung, 1);
    uint64_t inside = (uint64_t)position - (uint64_t)rung->position;
    if (rung->has_position) {
        uint64_t room = above ? (uint64_t)above->position - (uint64_t)rung->position : 0;
        bool is_wide = row->kind == ROW_OTHER && !row->value && above == rung - 1 && room > 8 &&
                       room <= INT32_MAX && !marker->inside;
        return inside == marker->inside || (is_wide && inside < room) ||
               (inside < ROW_BYTES && inside % 4 == 0 && !*row->label &&
                row->bytes_known >> inside);
    }
    if (!ladder->direction && !ladder->diagram->direction)
        return true;
    bool is_open = row->kind == ROW_GAP;
    return (!above || position < above->position || (!is_open && position == above->position)) &&
           (!below || position > below->position || (!is_open && position == below->position));
}

void report_misplaced(Report *report, const Ladder *ladder, const Rung *rung, const Offset *offset,
                      int64_t base, bool by_offset) {
    const Diagram *diagram = ladder->diagram;
    const Row *row = rung->row;
    uint64_t target = (uint64_t)base + (uint64_t)offset->value;
    g_autofree char *title = row_title(row), *drawn = span_text(row->line, offset->span);
    g_autofree char *at = ladder_spell(ladder, rung->position);
    g_autofree char *truth = ladder_spell(ladder, (int64_t)target);
    g_autofree char *origin = ladder_spell(ladder, base);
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
    if (by_offset || !ladder->by_address)
        finding_replace(finding, offset->span, g_steal_pointer(&actual));
    else
        finding->fix = (Fix){.kind = FIX_ADDRESS, .row = row, .address = target};
}
