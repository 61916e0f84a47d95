/* The shape of a stack: rows in order, each with room for what it holds, and the return address one
 * word above the saved frame pointer. */
#include <string.h>

#include "audit/check/checks.h"

#define FAR (1 << 20) /* rows this far apart are in different parts of memory */

static bool is_near(const Rung *a, const Rung *b) {
    return (uint64_t)a->position - (uint64_t)b->position + FAR <= 2 * FAR;
}

static uint64_t distance(const Rung *above, const Rung *below) {
    return (uint64_t)above->position - (uint64_t)below->position;
}

/* Two labels at one position may be one slot, as in a union, unless a neighbour shows the hole. */
static bool is_in_order(const Rung *const *rungs, unsigned count, unsigned i) {
    const Rung *above = rungs[i - 1], *below = rungs[i];
    if (above->position != below->position)
        return above->position > below->position;
    if (above->row->kind == ROW_EDGE || below->row->kind == ROW_EDGE)
        return true;
    if (above->row->kind != below->row->kind)
        return false;
    uint64_t over = i >= 2 ? distance(rungs[i - 2], above) : 0;
    uint64_t under = i + 1 < count ? distance(below, rungs[i + 1]) : 0;
    return !over || !under || (over != 2 * under && under != 2 * over);
}

static void blame_order(const Ladder *ladder, const Rung *rung, const Rung *other, Report *report) {
    g_autofree char *title = row_title(rung->row);
    g_autofree char *at = ladder_spell(ladder, rung->position);
    g_autofree char *beside = ladder_spell(ladder, other->position);
    bool follows = rung->row > other->row;
    Finding *finding = rung->position == other->position
                           ? report_wrong(report, ladder->diagram, rung->row->line,
                                          "%s is at %s, but so is the row %s", title, at,
                                          follows ? "above" : "below")
                           : report_wrong(report, ladder->diagram, rung->row->line,
                                          "%s is at %s, but it is drawn %s the row at %s", title,
                                          at, follows ? "below" : "above", beside);
    finding_explain(finding, "rows must be in order, and this diagram's run from %s",
                    ladder->direction > 0 ? "low to high" : "high to low");
    if (ladder->by_address && rung->position != other->position && is_near(rung, other))
        finding->fix = (Fix){.kind = FIX_ADDRESS, .row = rung->row, .address = rung->row->address};
}

/* Of two rows that are out of order, the wrong one is the one whose neighbours agree without it. */
static void check_order(const Ladder *ladder, const Rung *const *rungs, unsigned count,
                        Report *report) {
    g_autoptr(Report) found = report_new();
    for (unsigned i = 1; i < count; i++) {
        const Rung *above = rungs[i - 1], *rung = rungs[i];
        const Rung *next = i + 1 < count ? rungs[i + 1] : NULL;
        bool is_stray = !is_near(above, rung) && next && is_near(above, next);
        if ((!is_near(above, rung) && !is_stray) ||
            report_claim(found, !is_stray && is_in_order(rungs, count, i)))
            continue;
        bool upper_is_wrong = !is_stray && (i < 2 || rungs[i - 2]->position > rung->position) &&
                              ((next && above->position <= next->position) ||
                               (rung->row->marker_span.end && !above->row->marker_span.end));
        blame_order(ladder, upper_is_wrong ? above : rung, upper_is_wrong ? rung : above, found);
        i++;
    }
    /* Numbers in no order at all, or in odd steps, are a list of offsets or of values. */
    unsigned wrong = found->findings->len, even_steps = 0;
    for (unsigned i = 1; i < count; i++)
        even_steps +=
            distance(rungs[i - 1], rungs[i]) % 4 == 0 || distance(rungs[i - 1], rungs[i]) <= 2;
    if (!wrong || (wrong <= MAX(1, count / 4) && 2 * even_steps >= count &&
                   (ladder->by_address || count >= 4)))
        report_take(report, found);
}

/* A slot may be drawn as several rows, each with its label. */
static bool continues(const Rung *rung, const Rung *other) {
    return other && other->row->kind == rung->row->kind &&
           (rung->row->kind != ROW_OTHER || !g_strcmp0(rung->row->name, other->row->name));
}

static void check_direction(const Ladder *ladder, Report *report) {
    const Diagram *diagram = ladder->diagram;
    if (!diagram->direction || !ladder->direction ||
        report_claim(report, diagram->direction == ladder->direction))
        return;
    Finding *finding = report_wrong(report, diagram, diagram->direction_line,
                                    "%s addresses are said to be at the top, but the %s are",
                                    diagram->direction < 0 ? "high" : "low",
                                    diagram->direction < 0 ? "lowest" : "highest");
    finding_explain(finding, "the rows' own %s run the other way",
                    ladder->by_address ? "addresses" : "offsets");
}

static void check_sizes(const Ladder *ladder, const Rung *const *rungs, unsigned count,
                        Report *report) {
    for (unsigned i = 1; i < count; i++) {
        const Row *row = rungs[i]->row;
        bool is_word = row->kind == ROW_RETURN_ADDRESS || row->kind == ROW_SAVED_FRAME_POINTER;
        uint64_t size = is_word ? ladder->diagram->word : row->size;
        uint64_t room = distance(rungs[i - 1], rungs[i]);
        if (!size || !room || continues(rungs[i], rungs[i - 1]) ||
            (i + 1 < count && continues(rungs[i], rungs[i + 1])) || !*rungs[i - 1]->row->label ||
            rungs[i - 1]->row->kind == ROW_EDGE || row->kind == ROW_EDGE ||
            report_blames(report, row->line) || report_blames(report, rungs[i - 1]->row->line) ||
            report_claim(report, room >= size))
            continue;
        g_autofree char *title = row_title(row);
        g_autofree char *next = ladder_spell(ladder, rungs[i - 1]->position);
        Finding *finding =
            report_wrong(report, ladder->diagram, row->line,
                         "%s is given %" PRIu64 " bytes, but it takes %" PRIu64, title, room, size);
        finding_explain(finding, "rows cannot overlap, and the next one up starts at %s", next);
    }
}

/* The nearest row that is more than a border or the second line of another. */
static const Rung *beside(const Ladder *ladder, const Rung *rung, int way) {
    for (rung += way; rung >= ladder->rungs && rung < ladder->rungs + ladder->count; rung += way) {
        if (rung->row->kind != ROW_EDGE && (*rung->row->label || rung->has_position))
            return rung;
    }
    return NULL;
}

static void blame_return(const Ladder *ladder, const Rung *rung, int64_t saved, Report *report) {
    const Diagram *diagram = ladder->diagram;
    int64_t truth = (int64_t)((uint64_t)saved + diagram->word);
    g_autofree char *at = ladder_spell(ladder, rung->position),
                    *right = ladder_spell(ladder, truth);
    Finding *finding =
        report_wrong(report, diagram, rung->row->line,
                     "the return address is drawn at %s, but it belongs at %s", at, right);
    finding_explain(finding, "the return address lies one word, %u bytes, above the saved %s",
                    diagram->word, diagram->arch->registers[diagram->arch->fp].name);
    const Offset *offset = row_offset(rung->row, ladder->base);
    if (ladder->by_address)
        finding->fix = (Fix){.kind = FIX_ADDRESS, .row = rung->row, .address = truth};
    else if (offset)
        finding_replace(finding, offset->span, g_steal_pointer(&right));
}

static unsigned count_kind(const Ladder *ladder, RowKind kind) {
    unsigned count = 0;
    for (unsigned i = 0; i < ladder->count; i++)
        count += ladder->rungs[i].row->kind == kind;
    return count;
}

/* A return address just below the saved frame pointer may be that of the next call; it is the
 * frame's own if it is the only one and the frame's locals go on below it. */
static void check_swapped(const Ladder *ladder, const Rung *saved, Report *report) {
    const Diagram *diagram = ladder->diagram;
    const Rung *below = beside(ladder, saved, 1), *local = below ? beside(ladder, below, 1) : NULL;
    if (!local || below->row->kind != ROW_RETURN_ADDRESS || local->row->kind != ROW_OTHER ||
        !(ladder->direction || diagram->direction) || count_kind(ladder, ROW_RETURN_ADDRESS) > 1 ||
        count_kind(ladder, ROW_SAVED_FRAME_POINTER) > 1 ||
        diagram_marked_row(diagram, diagram->arch->sp) == below->row ||
        (!strcasestr(local->row->label, "local") && !row_offset(local->row, diagram->arch->fp) &&
         diagram_marked_row(diagram, diagram->arch->fp) != saved->row))
        return;
    report_claim(report, false);
    Finding *finding =
        report_wrong(report, diagram, below->row->line,
                     "the return address is drawn on the low side of the saved frame "
                     "pointer, but it belongs one word above it");
    finding_explain(finding, "the return address is stored first, and the stack grows down");
}

/* What stands above the saved frame pointer. Where the frame pointer is known to point at it, no
 * variable can come before the return address, though registers that were pushed first may. */
static const Rung *find_return_above(const Ladder *ladder, const Rung *saved) {
    const Rung *first = beside(ladder, saved, -1), *above = first;
    if (diagram_marked_row(ladder->diagram, ladder->diagram->arch->fp) != saved->row ||
        !saved->has_position || count_kind(ladder, ROW_SAVED_FRAME_POINTER) > 1)
        return first;
    Operand pushed;
    while (above && above->row->name &&
           !arch_register_parse(ladder->diagram->arch, above->row->name, &pushed))
        above = beside(ladder, above, -1);
    return above && above->row->kind == ROW_RETURN_ADDRESS && above->has_position ? above : first;
}

static void check_frame_record(const Ladder *ladder, const Rung *saved, Report *report) {
    const Rung *above = find_return_above(ladder, saved);
    if (continues(saved, above) || continues(saved, beside(ladder, saved, 1)))
        return;
    if (!above || above->row->kind != ROW_RETURN_ADDRESS) {
        check_swapped(ladder, saved, report);
    } else if (!above->has_position || !saved->has_position) {
        report->claims += ladder->direction || ladder->diagram->direction;
    } else if (!report_blames(report, above->row->line) &&
               !report_blames(report, saved->row->line) &&
               !report_claim(report, distance(above, saved) == ladder->diagram->word)) {
        blame_return(ladder, above, saved->position, report);
    }
}

static void check_frame_records(const Ladder *ladder, Report *report) {
    const Diagram *diagram = ladder->diagram;
    bool has_saved = count_kind(ladder, ROW_SAVED_FRAME_POINTER);
    bool from_frame_pointer = !ladder->by_address && ladder->base == diagram->arch->fp;
    for (const Rung *rung = ladder->rungs; rung < ladder->rungs + ladder->count; rung++) {
        if (rung->row->kind == ROW_SAVED_FRAME_POINTER)
            check_frame_record(ladder, rung, report);
        else if (rung->row->kind == ROW_RETURN_ADDRESS && !has_saved && from_frame_pointer &&
                 rung->has_position && rung->position >= 0 && rung->position <= 2 * diagram->word &&
                 !report_claim(report, rung->position == diagram->word))
            blame_return(ladder, rung, 0, report);
    }
}

void check_shape(const Ladder *ladder, bool roles_are_checked, Report *report) {
    g_autofree const Rung **rungs = g_new(const Rung *, ladder->count + 1);
    unsigned count = 0, before = report->findings->len;
    for (const Rung *rung = ladder->rungs; rung < ladder->rungs + ladder->count; rung++) {
        if (rung->has_position && rung->row->is_placed && !report_blames(report, rung->row->line))
            rungs[count++] = rung;
    }
    if (!ladder->restarts && ladder->direction) {
        check_order(ladder, rungs, count, report);
        check_direction(ladder, report);
    }
    if (ladder->diagram->word && !roles_are_checked && report->findings->len == before)
        check_frame_records(ladder, report);
    if (!ladder->restarts && report->findings->len == before)
        check_sizes(ladder, rungs, count, report);
}
