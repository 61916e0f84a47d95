/* The shape of a stack: rows in order, each with room for what it holds, and the return address one
 * word above the saved frame pointer. */
#include <string.h>

#include "audit/check/checks.h"

#define FAR (1 << 20) /* rows this far apart are in different parts of memory */

static bool is_near(const OrderedRow *a, const OrderedRow *b) {
    return (uint64_t)a->position - (uint64_t)b->position + FAR <= 2 * FAR;
}

static uint64_t distance(const OrderedRow *above, const OrderedRow *below) {
    return (uint64_t)above->position - (uint64_t)below->position;
}

/* Two labels at one position may be one slot, as in a union, unless a neighbour shows the hole. */
static bool is_in_order(const OrderedRow *const *rungs, unsigned count, unsigned i) {
    const OrderedRow *above = rungs[i - 1], *below = rungs[i];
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

static void blame_order(const OrderedRows *ordered, const OrderedRow *rung, const OrderedRow *other,
                        Report *report) {
    g_autofree char *title = row_title(rung->row);
    g_autofree char *at = ordered_rows_spell(ordered, rung->position);
    g_autofree char *beside = ordered_rows_spell(ordered, other->position);
    bool follows = rung->row > other->row;
    Finding *finding = rung->position == other->position
                           ? report_wrong(report, ordered->diagram, rung->row->line,
                                          "%s is at %s, but so is the row %s", title, at,
                                          follows ? "above" : "below")
                           : report_wrong(report, ordered->diagram, rung->row->line,
                                          "%s is at %s, but it is drawn %s the row at %s", title,
                                          at, follows ? "below" : "above", beside);
    finding_explain(finding, "rows must be in order, and this diagram's run from %s",
                    ordered->direction > 0 ? "low to high" : "high to low");
    if (ordered->by_address && rung->position != other->position && is_near(rung, other))
        finding->fix = (Fix){.kind = FIX_ADDRESS, .row = rung->row, .address = rung->row->address};
}

/* Of two rows that are out of order, the wrong one is the one whose neighbours agree without it. */
static void check_order(const OrderedRows *ordered, const OrderedRow *const *rungs, unsigned count,
                        Report *report) {
    g_autoptr(Report) found = report_new();
    for (unsigned i = 1; i < count; i++) {
        const OrderedRow *above = rungs[i - 1], *rung = rungs[i];
        const OrderedRow *next = i + 1 < count ? rungs[i + 1] : NULL;
        bool is_stray = !is_near(above, rung) && next && is_near(above, next);
        if ((!is_near(above, rung) && !is_stray) ||
            report_claim(found, !is_stray && is_in_order(rungs, count, i)))
            continue;
        bool upper_is_wrong = !is_stray && (i < 2 || rungs[i - 2]->position > rung->position) &&
                              ((next && above->position <= next->position) ||
                               (rung->row->marker_span.end && !above->row->marker_span.end));
        blame_order(ordered, upper_is_wrong ? above : rung, upper_is_wrong ? rung : above, found);
        i++;
    }
    /* Numbers in no order at all, or in odd steps, are a list of offsets or of values. */
    unsigned wrong = found->findings->len, even_steps = 0;
    for (unsigned i = 1; i < count; i++)
        even_steps +=
            distance(rungs[i - 1], rungs[i]) % 4 == 0 || distance(rungs[i - 1], rungs[i]) <= 2;
    if (!wrong || (wrong <= MAX(1, count / 4) && 2 * even_steps >= count &&
                   (ordered->by_address || count >= 4)))
        report_take(report, found);
}

/* A slot may be drawn as several rows, each with its label. */
static bool continues(const OrderedRow *rung, const OrderedRow *other) {
    return other && other->row->kind == rung->row->kind &&
           (rung->row->kind != ROW_OTHER || !g_strcmp0(rung->row->name, other->row->name));
}

static void check_direction(const OrderedRows *ordered, Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    if (!diagram->direction || !ordered->direction ||
        report_claim(report, diagram->direction == ordered->direction))
        return;
    Finding *finding = report_wrong(report, diagram, diagram->direction_line,
                                    "%s addresses are said to be at the top, but the %s are",
                                    diagram->direction < 0 ? "high" : "low",
                                    diagram->direction < 0 ? "lowest" : "highest");
    finding_explain(finding, "the rows' own %s run the other way",
                    ordered->by_address ? "addresses" : "offsets");
}

static void check_sizes(const OrderedRows *ordered, const OrderedRow *const *rungs, unsigned count,
                        Report *report) {
    for (unsigned i = 1; i < count; i++) {
        const ClaimedRow *row = rungs[i]->row;
        bool is_word = row->kind == ROW_RETURN_ADDRESS || row->kind == ROW_SAVED_FRAME_POINTER;
        uint64_t size = is_word ? ordered->diagram->word : row->size;
        uint64_t room = distance(rungs[i - 1], rungs[i]);
        if (!size || !room || continues(rungs[i], rungs[i - 1]) ||
            (i + 1 < count && continues(rungs[i], rungs[i + 1])) || !*rungs[i - 1]->row->label ||
            rungs[i - 1]->row->kind == ROW_EDGE || row->kind == ROW_EDGE ||
            report_blames(report, row->line) || report_blames(report, rungs[i - 1]->row->line) ||
            report_claim(report, room >= size))
            continue;
        g_autofree char *title = row_title(row);
        g_autofree char *next = ordered_rows_spell(ordered, rungs[i - 1]->position);
        Finding *finding =
            report_wrong(report, ordered->diagram, row->line,
                         "%s is given %" PRIu64 " bytes, but it takes %" PRIu64, title, room, size);
        finding_explain(finding, "rows cannot overlap, and the next one up starts at %s", next);
    }
}

/* The nearest row that is more than a border or the second line of another. */
static const OrderedRow *beside(const OrderedRows *ordered, const OrderedRow *rung, int way) {
    for (rung += way; rung >= ordered->rungs && rung < ordered->rungs + ordered->count;
         rung += way) {
        if (rung->row->kind != ROW_EDGE && (*rung->row->label || rung->has_position))
            return rung;
    }
    return NULL;
}

static void blame_return(const OrderedRows *ordered, const OrderedRow *rung, int64_t saved,
                         Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    int64_t truth = (int64_t)((uint64_t)saved + diagram->word);
    g_autofree char *at = ordered_rows_spell(ordered, rung->position),
                    *right = ordered_rows_spell(ordered, truth);
    Finding *finding =
        report_wrong(report, diagram, rung->row->line,
                     "the return address is drawn at %s, but it belongs at %s", at, right);
    finding_explain(finding, "the return address lies one word, %u bytes, above the saved %s",
                    diagram->word, diagram->arch->registers[diagram->arch->fp].name);
    const Offset *offset = row_offset(rung->row, ordered->base);
    if (ordered->by_address)
        finding->fix = (Fix){.kind = FIX_ADDRESS, .row = rung->row, .address = truth};
    else if (offset)
        finding_replace(finding, offset->span, g_steal_pointer(&right));
}

static unsigned count_kind(const OrderedRows *ordered, RowKind kind) {
    unsigned count = 0;
    for (unsigned i = 0; i < ordered->count; i++)
        count += ordered->rungs[i].row->kind == kind;
    return count;
}

/* A return address just below the saved frame pointer may be that of the next call; it is the
 * frame's own if it is the only one and the frame's locals go on below it. */
static void check_swapped(const OrderedRows *ordered, const OrderedRow *saved, Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    const OrderedRow *below = beside(ordered, saved, 1),
                     *local = below ? beside(ordered, below, 1) : NULL;
    if (!local || below->row->kind != ROW_RETURN_ADDRESS || local->row->kind != ROW_OTHER ||
        !(ordered->direction || diagram->direction) ||
        count_kind(ordered, ROW_RETURN_ADDRESS) > 1 ||
        count_kind(ordered, ROW_SAVED_FRAME_POINTER) > 1 ||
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
static const OrderedRow *find_return_above(const OrderedRows *ordered, const OrderedRow *saved) {
    const OrderedRow *first = beside(ordered, saved, -1), *above = first;
    if (diagram_marked_row(ordered->diagram, ordered->diagram->arch->fp) != saved->row ||
        !saved->has_position || count_kind(ordered, ROW_SAVED_FRAME_POINTER) > 1)
        return first;
    Operand pushed;
    while (above && above->row->name &&
           !arch_register_parse(ordered->diagram->arch, above->row->name, &pushed))
        above = beside(ordered, above, -1);
    return above && above->row->kind == ROW_RETURN_ADDRESS && above->has_position ? above : first;
}

static void check_frame_record(const OrderedRows *ordered, const OrderedRow *saved,
                               Report *report) {
    const OrderedRow *above = find_return_above(ordered, saved);
    if (continues(saved, above) || continues(saved, beside(ordered, saved, 1)))
        return;
    if (!above || above->row->kind != ROW_RETURN_ADDRESS) {
        check_swapped(ordered, saved, report);
    } else if (!above->has_position || !saved->has_position) {
        report->claims += ordered->direction || ordered->diagram->direction;
    } else if (!report_blames(report, above->row->line) &&
               !report_blames(report, saved->row->line) &&
               !report_claim(report, distance(above, saved) == ordered->diagram->word)) {
        blame_return(ordered, above, saved->position, report);
    }
}

static void check_frame_records(const OrderedRows *ordered, Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    bool has_saved = count_kind(ordered, ROW_SAVED_FRAME_POINTER);
    bool from_frame_pointer = !ordered->by_address && ordered->base == diagram->arch->fp;
    for (const OrderedRow *rung = ordered->rungs; rung < ordered->rungs + ordered->count; rung++) {
        if (rung->row->kind == ROW_SAVED_FRAME_POINTER)
            check_frame_record(ordered, rung, report);
        else if (rung->row->kind == ROW_RETURN_ADDRESS && !has_saved && from_frame_pointer &&
                 rung->has_position && rung->position >= 0 && rung->position <= 2 * diagram->word &&
                 !report_claim(report, rung->position == diagram->word))
            blame_return(ordered, rung, 0, report);
    }
}

void check_shape(const OrderedRows *ordered, bool roles_are_checked, Report *report) {
    g_autofree const OrderedRow **rungs = g_new(const OrderedRow *, ordered->count + 1);
    unsigned count = 0, before = report->findings->len;
    for (const OrderedRow *rung = ordered->rungs; rung < ordered->rungs + ordered->count; rung++) {
        if (rung->has_position && rung->row->is_placed && !report_blames(report, rung->row->line))
            rungs[count++] = rung;
    }
    if (!ordered->restarts && ordered->direction) {
        check_order(ordered, rungs, count, report);
        check_direction(ordered, report);
    }
    if (ordered->diagram->word && !roles_are_checked && report->findings->len == before)
        check_frame_records(ordered, report);
    if (!ordered->restarts && report->findings->len == before)
        check_sizes(ordered, rungs, count, report);
}
