/* A row that has two positions says how far apart their bases are: `0x7fe8 … rbp-8` puts rbp at
 * 0x7ff0. So does a marker on a row, and a register's own line. All such votes must agree, and
 * where they do not, those that stand alone are blamed. */
#include <string.h>

#include "audit/check/checks.h"

typedef struct {
    const ClaimedRow *row; /* NULL for a register's line */
    const RowPosition *position, *offset;
    int64_t base;
    unsigned frame, weight, support;
} BaseVote;

/* Whether the row would be in order with its neighbours at that address. */
static bool is_in_order_at(const RowLayout *layout, const ClaimedRow *row, int64_t address) {
    const ClaimedRow *first = layout_row(layout, 0), *last = first + layout->rows->len - 1;
    const RowPosition *above = row > first ? row_position(row - 1, BASE_ADDRESS) : NULL;
    const RowPosition *below = row < last ? row_position(row + 1, BASE_ADDRESS) : NULL;
    return (!above || above->value > address) && (!below || below->value < address);
}

/* The offset is the likelier slip, unless the row fits where it would go or takes another's place.
 */
static bool should_move(const RowLayout *layout, const ClaimedRow *row, const RowPosition *offset,
                        int64_t truth) {
    bool is_drawn = false;
    FOR_EACH_ROW (other, layout->rows) {
        const RowPosition *address = row_position(other, BASE_ADDRESS);
        const RowPosition *twin = row_position(other, offset->base);
        if (other != row && twin && twin->value == offset->value && other->frame == row->frame)
            return false;
        is_drawn |= address && address->value == truth;
    }
    return is_drawn || is_in_order_at(layout, row, truth);
}

static char *respell_offset(const ClaimedDiagram *diagram, const RowPosition *offset,
                            int64_t value) {
    g_autofree char *written = tokens_text(&offset->token, &offset->token);
    const char *base = strchr(written, '(');
    return base ? g_strdup_printf("%" PRId64 "%s", value, base)
                : position_spell(diagram, offset->base, value);
}

static void report_marker(Report *report, const RowLayout *layout, const RowPosition *position,
                          const RowPosition *marker, int64_t base) {
    const ClaimedDiagram *diagram = layout->diagram;
    const char *name = base_name(diagram, marker->base);
    g_autofree char *drawn = position_spell(diagram, position->base, position->value);
    g_autofree char *truth = position_spell(diagram, position->base, base);
    const PageLine *line = marker->is_implied ? position->token.line : marker->token.line;
    Finding *finding =
        report_wrong(report, diagram, line, "%s is marked at %s, but it is %s", name, drawn, truth);
    finding_explain(finding, "a marker stands on the row whose address its register holds");
    if (position->base == BASE_ADDRESS && !marker->is_implied)
        finding->fix = (Fix){FIX_MARKER, .base = marker->base, .address = (uint64_t)base};
}

void report_misplaced(Report *report, const RowLayout *layout, const ClaimedRow *row,
                      const RowPosition *position, const RowPosition *offset, int64_t base) {
    if (offset->is_marker) {
        report_marker(report, layout, position, offset, base);
        return;
    }
    const ClaimedDiagram *diagram = layout->diagram;
    int64_t truth = (int64_t)((uint64_t)base + (uint64_t)offset->value);
    g_autofree char *title = row_title(row), *written = tokens_text(&offset->token, &offset->token);
    g_autofree char *drawn = position_spell(diagram, position->base, position->value);
    g_autofree char *right = position_spell(diagram, position->base, truth);
    g_autofree char *origin = position_spell(diagram, position->base, base);
    bool moves = position->base == BASE_ADDRESS && should_move(layout, row, offset, truth);
    Finding *finding =
        report_wrong(report, diagram, (moves ? position : offset)->token.line,
                     "%s is drawn at %s, but %s is %s", title, drawn, written, right);
    if (offset->base == BASE_UNSAID)
        finding_explain(finding, "the other offsets count from %s", origin);
    else
        finding_explain(finding, "%s is %s in this frame, and a row starts at %s plus its offset",
                        base_name(diagram, offset->base), origin, base_name(diagram, offset->base));
    finding->cause = g_strdup(finding->reason);
    if (moves)
        finding->fix = (Fix){FIX_ADDRESS, .address = (uint64_t)truth};
    else if (!offset->is_implied)
        finding_replace(
            finding, offset->token.span,
            respell_offset(diagram, offset, (int64_t)((uint64_t)position->value - (uint64_t)base)));
}

static void report_register(Report *report, const RowLayout *layout, const RegisterClaim *claim,
                            int64_t truth) {
    Finding *finding = report_wrong(report, layout->diagram, claim->value.token.line,
                                    "%s is given as %s, but the rows put it at " HEX, claim->name,
                                    claim->value.text, (uint64_t)truth);
    finding_explain(finding, "a register, its marker and the offsets from it show one address");
    finding_replace(finding, claim->value.token.span, g_strdup_printf(HEX, (uint64_t)truth));
}

/* In a tie, the saved frame pointer is believed first, then a marker, an offset, a register's line,
 * and last a row that is out of order. */
enum { WEIGHT_ASTRAY = 7, WEIGHT_REGISTER, WEIGHT_OFFSET };

static unsigned weight_of(const ClaimedRow *row, const RowPosition *offset) {
    return WEIGHT_OFFSET + offset->is_marker + 2 * (row->kind == ROW_SAVED_FRAME_POINTER);
}

static GArray *gather_votes(const RowLayout *layout, PositionBase first, PositionBase second,
                            const Report *report) {
    GArray *votes = g_array_new(FALSE, FALSE, sizeof(BaseVote));
    bool is_by_frame = first == BASE_FRAME || second == BASE_FRAME;
    FOR_EACH_ROW (row, layout->rows) {
        const RowPosition *position = row_position(row, first);
        FOR_EACH_POSITION (offset, row) {
            if (!position || offset->base != second || report_blames(report, offset->token.line) ||
                report_blames(report, position->token.line))
                continue;
            bool is_astray = first == BASE_ADDRESS && !is_in_order_at(layout, row, position->value);
            BaseVote vote = {row,
                             position,
                             offset,
                             (int64_t)((uint64_t)position->value - (uint64_t)offset->value),
                             .weight = is_astray ? WEIGHT_ASTRAY : weight_of(row, offset),
                             .frame = second == BASE_UNSAID && row->is_dumped ? row->part
                                      : is_by_frame                           ? row->frame
                                                                              : 0};
            g_array_append_val(votes, vote);
        }
    }
    return votes;
}

static const BaseVote *winner_in(const GArray *votes, unsigned frame, unsigned *count) {
    const BaseVote *winner = NULL;
    for (unsigned i = 0; i < votes->len; i++) {
        const BaseVote *vote = &g_array_index(votes, BaseVote, i);
        *count += vote->frame == frame;
        if (vote->frame == frame && (!winner || vote->support > winner->support))
            winner = vote;
    }
    return winner;
}

static void count_support(GArray *votes) {
    for (unsigned i = 0; i < votes->len; i++) {
        BaseVote *vote = &g_array_index(votes, BaseVote, i);
        for (unsigned j = 0; j < votes->len; j++) {
            const BaseVote *other = &g_array_index(votes, BaseVote, j);
            vote->support += other->base == vote->base ? other->weight : 0;
        }
    }
}

/* A row of an outer frame may still be counted from the running one's pointer, or the reverse. */
static bool is_of_other_frame(const GArray *votes, const BaseVote *vote) {
    for (unsigned i = 0; i < votes->len; i++) {
        const BaseVote *other = &g_array_index(votes, BaseVote, i);
        if (other->frame != vote->frame && other->base == vote->base &&
            !(vote->offset && vote->offset->is_marker))
            return true;
    }
    return false;
}

static void check_pair(const RowLayout *layout, PositionBase first, PositionBase second,
                       Report *report) {
    g_autoptr(GArray) votes = gather_votes(layout, first, second, report);
    const RegisterClaim *claim =
        first != BASE_ADDRESS || second == BASE_UNSAID
            ? NULL
            : diagram_register(layout->diagram, second == BASE_STACK ? USE_STACK : USE_FRAME);
    if (claim && !report_blames(report, claim->value.token.line) && votes->len) {
        const Token *given = &claim->value.token;
        const RowPosition *model = g_array_index(votes, BaseVote, 0).position;
        bool is_hex = model->token.digits || (uint64_t)model->value != model->token.value;
        BaseVote vote = {.base = (int64_t)(is_hex ? given->as_hex : given->value),
                         .weight = WEIGHT_REGISTER,
                         .frame = second == BASE_FRAME ? layout->running_frame : 0};
        g_array_append_val(votes, vote);
    }
    count_support(votes);
    for (unsigned i = 0; i < votes->len; i++) {
        const BaseVote *vote = &g_array_index(votes, BaseVote, i);
        unsigned count = 0;
        const BaseVote *winner = winner_in(votes, vote->frame, &count);
        if (count < 2 || vote == winner ||
            report_claim(report, vote->base == winner->base || is_of_other_frame(votes, vote)))
            continue;
        if (!vote->row)
            report_register(report, layout, claim, winner->base);
        else if (vote->position->is_marker)
            report_marker(report, layout, vote->offset, vote->position, -winner->base);
        else if (!report_blames(report, vote->offset->token.line))
            report_misplaced(report, layout, vote->row, vote->position, vote->offset, winner->base);
        if (count == 2 && report->findings->len)
            ((Finding *)report->findings->pdata[report->findings->len - 1])->rival =
                winner->row ? winner->offset->token.line : claim->value.token.line;
    }
}

void check_bases(const RowLayout *layout, Report *report) {
    FOR_EACH_ROW (row, layout->rows) {
        for (PositionBase base = BASE_FRAME; base <= BASE_STACK; base++) {
            const RowPosition *marker = row_marker(row, base), *offset = row_position(row, base);
            if (marker && marker != offset && !row_position(row, BASE_ADDRESS) &&
                !report_blames(report, marker->token.line) && !report_claim(report, !offset->value))
                report_marker(report, layout, offset, marker, 0);
        }
    }
    for (PositionBase first = 0; first < BASE_COUNT; first++) {
        for (PositionBase second = first + 1; second < BASE_COUNT; second++)
            check_pair(layout, first, second, report);
    }
}
