/* What holds of a frame whichever compiler made it. Most of it needs a machine whose `call` pushes
 * the return address; with a link register, a function saves that where it likes. */
#include <stdlib.h>

#include "audit/check/checks.h"

typedef struct {
    const RowLayout *layout;
    const ClaimedDiagram *diagram;
    Report *report;
    bool is_pushed;     /* the machine is known, and its `call` pushes */
    bool may_be_pushed; /* or nothing says otherwise */
} ConventionCheck;

/* The next row above (-1) or below (1) that is more than words, or NULL. Saved registers are
 * passed over, and counted. */
static const ClaimedRow *neighbour(const RowLayout *layout, const ClaimedRow *row, int way,
                                   unsigned *passed) {
    for (unsigned i = row - layout_row(layout, 0) + way; i < layout->rows->len; i += way) {
        const ClaimedRow *next = layout_row(layout, i);
        bool is_vague = next->kind == ROW_OTHER && !next->name && !next->value.kind;
        if (!is_vague && next->kind != ROW_FILLER && next->kind != ROW_BORDER &&
            next->kind != ROW_SAVED_REGISTER)
            return next;
        *passed += next->kind != ROW_BORDER && (next->position_count || next->kind != ROW_OTHER);
    }
    return NULL;
}

static bool is_kind(const ClaimedRow *row, RowKind kind) {
    return row && row->kind == kind;
}

static bool is_at_frame_pointer(const ClaimedRow *row) {
    const RowPosition *offset = row_position(row, BASE_FRAME);
    return offset && !offset->value;
}

typedef struct {
    const ClaimedRow *row, *other;
} RowPair;

/* Counts a claim about two rows. If it is wrong, gives the finding "row is VERDICT other". */
static Finding *claim_about(const ConventionCheck *check, bool holds, RowPair pair,
                            const PageLine *line, const char *verdict, const char *reason) {
    Report *report = check->report;
    if (report_blames(report, line) || report_blames(report, pair.row->line) ||
        report_blames(report, pair.other->line) || report_claim(report, holds))
        return NULL;
    g_autofree char *title = row_title(pair.row), *other_title = row_title(pair.other);
    Finding *finding =
        report_wrong(report, check->diagram, line, "%s is %s %s", title, verdict, other_title);
    finding_explain(finding, "%s", reason);
    finding->rival = line == pair.other->line ? pair.row->line : pair.other->line;
    return finding;
}

/* That `high` starts one word above `low`. */
static void check_adjacent(const ConventionCheck *check, const ClaimedRow *high,
                           const ClaimedRow *low, const char *reason) {
    int64_t distance = 0;
    const RowPosition *position = rows_distance(high, low, &distance);
    unsigned word = check->diagram->word;
    if (!position || distance == 1 || (distance <= 0 && position->is_on_border))
        return;
    bool holds = word ? distance == word : distance == 2 || distance == 4 || distance == 8;
    g_autofree char *verdict = g_strdup_printf("%" PRId64 " bytes above", distance);
    int64_t upper = 0;
    bool is_low_astray = !is_at_frame_pointer(low) && high > layout_row(check->layout, 0) &&
                         rows_distance(high - 1, high, &upper) && upper == word;
    const PageLine *line =
        (is_low_astray ? row_position(low, position->base) : position)->token.line;
    Finding *finding = claim_about(check, holds, (RowPair){high, low}, line, verdict, reason);
    if (finding && word && position->base == BASE_ADDRESS && !is_low_astray)
        finding->fix =
            (Fix){FIX_ADDRESS, .address = (uint64_t)position->value - (uint64_t)distance + word};
}

#define RECORD_RULE "the return address lies one word above the saved frame pointer"

static void check_frame_record(const ConventionCheck *check, const ClaimedRow *saved) {
    const RowLayout *layout = check->layout;
    unsigned between = 0, others = 0;
    const ClaimedRow *above = neighbour(layout, saved, -1, &between);
    const ClaimedRow *below = neighbour(layout, saved, 1, &others), *culprit = NULL;
    bool is_record = check->is_pushed || is_at_frame_pointer(saved) ||
                     (check->may_be_pushed && !row_position(saved, BASE_UNSAID));
    int64_t distance = 0;
    if (!layout->is_directed || !is_record)
        return;
    if (is_kind(above, ROW_RETURN_ADDRESS) && !between && rows_distance(above, saved, &distance)) {
        check_adjacent(check, above, saved, RECORD_RULE);
    } else if (is_kind(above, ROW_RETURN_ADDRESS)) {
        report_claim(check->report, true);
    } else if (is_kind(below, ROW_RETURN_ADDRESS) && !others) {
        bool is_of_next_call =
            is_kind(neighbour(layout, below, 1, &others), ROW_SAVED_FRAME_POINTER) ||
            (row_marker(below, BASE_STACK) && !row_marker(below, BASE_FRAME) &&
             !is_kind(above, ROW_ARGUMENT));
        culprit = is_of_next_call ? NULL : below;
    } else if (check->is_pushed && above && above->kind != ROW_GAP &&
               (above->kind == ROW_CANARY || is_at_frame_pointer(saved))) {
        const ClaimedRow *further = neighbour(layout, above, -1, &others);
        culprit = is_kind(further, ROW_RETURN_ADDRESS) && !above->value.kind ? further : NULL;
    }
    if (!culprit)
        return;
    const PageLine *line = (is_kind(above, ROW_CANARY) && culprit < saved ? above : culprit)->line;
    claim_about(check, false, (RowPair){culprit, saved}, line,
                culprit > saved ? "drawn below" : "drawn apart from", RECORD_RULE);
}

/* `linkage` is the running frame's saved frame pointer or, if none is drawn, its return address. */
static void check_frame_offset(const ConventionCheck *check, const ClaimedRow *linkage) {
    const RowPosition *offset = row_position(linkage, BASE_FRAME);
    bool is_saved = linkage->kind == ROW_SAVED_FRAME_POINTER;
    int64_t truth = is_saved ? 0 : check->diagram->word;
    if (!offset || (!is_saved && (!truth || offset->is_marker)) ||
        report_blames(check->report, offset->token.line) ||
        report_claim(check->report, offset->value == truth))
        return;
    g_autofree char *title = row_title(linkage);
    g_autofree char *drawn = position_spell(check->diagram, BASE_FRAME, offset->value);
    char *right = position_spell(check->diagram, BASE_FRAME, truth);
    Finding *finding = report_wrong(check->report, check->diagram, offset->token.line,
                                    "%s is drawn at %s, but it is at %s", title, drawn, right);
    finding_explain(finding,
                    "the frame pointer points at its saved value, just below the return address");
    finding_replace(finding, offset->token.span, right);
}

/* Until the prologue sets it, the frame pointer is the caller's, and so lies further up. */
static bool cannot_be_marked(const RowLayout *layout, const ClaimedRow *row,
                             const ClaimedRow *saved) {
    bool is_slot = row_has_contents(row) && row->kind != ROW_CALLERS_FRAME &&
                   (row->kind != ROW_OTHER || row->name);
    bool is_below = layout->is_directed ? row > saved : row == saved + 1 && row->kind != ROW_OTHER;
    return row->frame == saved->frame && is_slot && (is_below || row->kind == ROW_RETURN_ADDRESS);
}

static void check_markers(const ConventionCheck *check, const ClaimedRow *saved) {
    FOR_EACH_ROW (row, check->layout->rows) {
        const RowPosition *frame = row_marker(row, BASE_FRAME),
                          *stack = row_marker(row, BASE_STACK);
        if (frame && cannot_be_marked(check->layout, row, saved))
            claim_about(check, false, (RowPair){row, saved}, frame->token.line,
                        "marked by the frame pointer, in place of",
                        "the frame pointer points at its saved value");
        if (stack && is_at_frame_pointer(saved) && check->layout->is_directed && !row->is_dumped)
            claim_about(check, row >= saved || stack->is_on_border, (RowPair){row, saved},
                        stack->token.line, "marked by the stack pointer, but lies above",
                        "the stack pointer is never above the frame pointer");
    }
}

static void check_running_frame(const ConventionCheck *check) {
    const ClaimedRow *last = NULL;
    unsigned passed = 0, count = 0;
    FOR_EACH_ROW (row, check->layout->rows) {
        /* A lone pair is one frame's, even the wrong way up, unless the call has just been made. */
        bool is_same_frame = count == 1 && is_kind(last, ROW_SAVED_FRAME_POINTER) &&
                             row == last + 1 &&
                             (row_marker(row, BASE_FRAME) || !check->layout->is_directed);
        count += row_is_linkage(row);
        last = row_is_linkage(row) && !is_same_frame ? row : last;
    }
    if (!last)
        return;
    bool is_saved = last->kind == ROW_SAVED_FRAME_POINTER;
    neighbour(check->layout, last, is_saved ? -1 : 1, &passed);
    if (!passed && (is_saved || check->layout->frame_count == 1))
        check_frame_offset(check, last);
    if (is_saved && !passed)
        check_markers(check, last);
}

/* Arguments on the stack start just above the return address, and go up in order. */
static void check_arguments(const ConventionCheck *check, const ClaimedRow *ret) {
    const ClaimedRow *lower = ret;
    unsigned word = check->diagram->word;
    for (unsigned i = ret - layout_row(check->layout, 0); i-- > 0;) {
        const ClaimedRow *row = layout_row(check->layout, i);
        if (row->kind == ROW_GAP)
            continue;
        if (row->kind != ROW_ARGUMENT || !row->ordinal)
            return;
        if (lower != ret &&
            claim_about(check, row->ordinal > lower->ordinal, (RowPair){row, lower}, row->line,
                        "drawn above", "arguments are pushed last first, so the first lies lowest"))
            return;
        bool is_next = lower == ret ? word == 4 && row->ordinal <= 2
                                    : row->ordinal == lower->ordinal + 1 && lower->size <= word &&
                                          lower->least_size <= word;
        if (is_next && row + 1 == lower && word)
            check_adjacent(check, row, lower,
                           "each argument takes the next word above the return address");
        lower = row;
    }
}

/* Among rows that all start at a multiple of 4, so does an argument or an `int`. */
static void check_whole_words(const ConventionCheck *check, PositionBase base) {
    const ClaimedRow *odd = NULL;
    unsigned count = 0, odd_count = 0;
    FOR_EACH_ROW (row, check->layout->rows) {
        const RowPosition *position = row_position(row, base);
        count += position != NULL;
        odd_count += position && position->value % 4;
        odd = position && position->value % 4 ? row : odd;
    }
    const RowPosition *position = odd ? row_position(odd, base) : NULL;
    bool is_word = odd && ((base == BASE_FRAME && position->value > 0 && check->is_pushed) ||
                           row_is_linkage(odd) || (odd->least_size == 4 && !odd->length) ||
                           odd->value.size >= 4 || odd->size == 4 || odd->size == 8);
    if (!is_word || odd_count > 1 || count < 3 || !check->diagram->word ||
        report_blames(check->report, position->token.line) || report_claim(check->report, false))
        return;
    g_autofree char *title = row_title(odd),
                    *drawn = position_spell(check->diagram, base, position->value);
    finding_explain(report_wrong(check->report, check->diagram, position->token.line,
                                 "%s is drawn at %s, which is no multiple of 4", title, drawn),
                    "every other row is at one, as a word on the stack must be");
}

/* What is below the only return address is the callee's, and that is where its locals are. */
static void check_locals(const ConventionCheck *check, const ClaimedRow *ret) {
    const ClaimedRow *local = NULL;
    bool has_arguments_below = false;
    FOR_EACH_ROW (row, check->layout->rows) {
        local = row->kind == ROW_LOCAL ? row : local;
        has_arguments_below |= row > ret && row->kind == ROW_ARGUMENT;
    }
    if (local && (local > ret || (has_arguments_below && check->is_pushed)))
        claim_about(check, local > ret, (RowPair){local, ret}, local->line, "drawn above",
                    "a function's locals lie below its return address");
}

static void check_slot_size(const ConventionCheck *check, const ClaimedRow *row) {
    unsigned word = check->diagram->word;
    if (!row->size || !word || report_blames(check->report, row->line) ||
        report_claim(check->report, row->size == word))
        return;
    g_autofree char *title = row_title(row);
    finding_explain(report_wrong(check->report, check->diagram, row->line,
                                 "%s is given %" PRIu64 " bytes, but it takes %u", title, row->size,
                                 word),
                    "that is the size of an address on %s", check->diagram->arch->name);
}

/* A value that is nowhere near is an overflow's, or the frame of a call that is not drawn. */
static void check_chain(const ConventionCheck *check, const ClaimedRow *inner,
                        const ClaimedRow *outer) {
    const RowPosition *address = row_position(outer, BASE_ADDRESS);
    const WrittenValue *value = &inner->value;
    for (const ClaimedRow *row = outer; row < inner; row++)
        address = row->kind == ROW_GAP ? NULL : address;
    if (!address || value->kind != WRITTEN_NUMBER || outer->frame + 1 != inner->frame ||
        value->token.value - (uint64_t)address->value + 0x100 > 0x200)
        return;
    Finding *finding = claim_about(check, value->token.value == (uint64_t)address->value,
                                   (RowPair){inner, outer}, value->token.line, "not the address of",
                                   "each saved frame pointer points at the caller's");
    if (finding)
        finding_replace(finding, value->token.span, g_strdup_printf(HEX, (uint64_t)address->value));
}

void check_convention(const Claims *claims, const RowLayout *layout, Report *report) {
    const Arch *arch = layout->diagram->arch;
    ConventionCheck check = {layout, layout->diagram, report,
                             .is_pushed = arch && arch->pushed_by_call && arch->fp_tops_frame &&
                                          !claims->moves_frame_pointer};
    check.may_be_pushed = check.is_pushed || (!arch && !claims->votes.links);
    const ClaimedRow *outer = NULL;
    bool has_offsets = false;
    FOR_EACH_ROW (row, layout->rows)
        has_offsets |=
            row_is_linkage(row) && row_position(row, BASE_FRAME) != row_marker(row, BASE_FRAME);
    /* Offsets say best which row is astray; without them, a marker may only have stayed behind. */
    if (check.is_pushed && has_offsets)
        check_running_frame(&check);
    FOR_EACH_ROW (row, layout->rows) {
        if (row_is_linkage(row))
            check_slot_size(&check, row);
        if (row->kind == ROW_SAVED_FRAME_POINTER) {
            check_frame_record(&check, row);
            if (outer && check.is_pushed)
                check_chain(&check, row, outer);
            outer = row;
        }
        if (row->kind != ROW_RETURN_ADDRESS || !layout->is_directed)
            continue;
        if (check.is_pushed && !claims->pushes_first_argument_first)
            check_arguments(&check, row);
        if (check.may_be_pushed && layout->frame_count == 1 && layout->is_surely_directed)
            check_locals(&check, row);
    }
    if (check.is_pushed && !has_offsets)
        check_running_frame(&check);
    for (PositionBase base = 0; base < BASE_COUNT; base++)
        check_whole_words(&check, base);
}
