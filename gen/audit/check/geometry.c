/* Rows as stretches of memory: they come in order, have room, and agree where they meet. */
#include <string.h>

#include "audit/check/checks.h"

typedef struct {
    const ClaimedRow *row;
    const RowPosition *position;
} OrderedRow;

/* The rows from `start` on that count from one base, in one drawing and from one frame pointer. */
static GArray *placed_rows(const RowLayout *layout, PositionBase base, unsigned *start,
                           const Report *report) {
    GArray *placed = g_array_new(FALSE, FALSE, sizeof(OrderedRow));
    const ClaimedRow *first = NULL;
    for (; *start < layout->rows->len; ++*start) {
        const ClaimedRow *row = layout_row(layout, *start);
        const RowPosition *position = row_position(row, base);
        if (!position || report_blames(report, position->token.line))
            continue;
        first = first ? first : row;
        if (row->part != first->part || (base == BASE_FRAME && row->frame != first->frame))
            break;
        if (!row->is_dumped || !position->is_implied)
            g_array_append_val(placed, ((OrderedRow){row, position}));
    }
    return placed;
}

static int64_t step_down(const OrderedRow *high, const OrderedRow *low) {
    return (int64_t)((uint64_t)high->position->value - (uint64_t)low->position->value);
}

/* An array and its first element do, or a label and its second line. */
static bool may_share_position(const OrderedRow *high, const OrderedRow *low) {
    const ClaimedRow *a = high->row, *b = low->row;
    size_t stem = a->name && b->name ? strcspn(a->name, "[.") : 0;
    return a->kind == ROW_BORDER || b->kind == ROW_BORDER || high->position->is_marker ||
           low->position->is_marker ||
           (*a->label && g_str_equal(a->label, b->label) && !a->is_dumped) ||
           (stem && !strncmp(a->name, b->name, stem) && strchr("[.", b->name[stem]) &&
            (!a->name[stem] || !b->name[stem]));
}

static bool is_in_order(const OrderedRow *high, const OrderedRow *low) {
    return step_down(high, low) > 0 || (!step_down(high, low) && may_share_position(high, low));
}

/* Of two rows that are out of order, the one without which all is well; NULL if neither will do. */
static const OrderedRow *find_stray(const OrderedRow *rows, unsigned count, unsigned upper) {
    const OrderedRow *high = &rows[upper], *low = high + 1;
    bool is_first = upper == 0, is_last = upper + 2 == count;
    bool high_will_do = is_first || is_in_order(high - 1, low);
    bool low_will_do = is_last || is_in_order(high, low + 1);
    if (!high_will_do || !low_will_do)
        return high_will_do ? high : low_will_do ? low : NULL;
    if (high->position->is_marker != low->position->is_marker) {
        const OrderedRow *marked = high->position->is_marker ? high : low;
        bool is_sound = marked->row->kind == ROW_SAVED_FRAME_POINTER;
        return (marked == high) == is_sound ? low : high;
    }
    if (!is_first && !is_last)
        return step_down(high - 1, low) > step_down(high, low + 1) ? high : low;
    if (count < 4)
        return is_first ? high : low;
    /* At an end, the inner row is the stray if it leaves a hole. */
    const OrderedRow *inner = is_first ? low : high - 2;
    bool leaves_hole = is_first ? step_down(inner, inner + 1) > step_down(inner + 1, inner + 2)
                                : step_down(inner + 1, inner + 2) > step_down(inner, inner + 1);
    return is_first == leaves_hole ? low : high;
}

static void report_stray(const RowLayout *layout, const OrderedRow *stray, const OrderedRow *other,
                         bool is_sure, Report *report) {
    const ClaimedDiagram *diagram = layout->diagram;
    g_autofree char *title = row_title(stray->row), *other_title = row_title(other->row);
    g_autofree char *own = position_spell(diagram, stray->position->base, stray->position->value);
    g_autofree char *others =
        position_spell(diagram, other->position->base, other->position->value);
    const char *way = stray < other ? "higher" : "lower";
    Finding *finding = report_wrong(report, diagram, stray->position->token.line,
                                    "%s is at %s, but is drawn at a %s address than %s, at %s",
                                    title, own, way, other_title, others);
    finding_explain(finding, "the other rows are in order, and each has an address of its own");
    finding->rival = is_sure ? NULL : other->position->token.line;
}

/* A list may come in any order, so there only a row that leaves its place empty is out of it. */
static bool leaves_hole(const OrderedRow *rows, unsigned count, const OrderedRow *stray) {
    if (stray == rows || stray == rows + count - 1 || count < 4)
        return false;
    const OrderedRow *pair = stray > rows + 1 ? stray - 2 : stray + 1;
    return step_down(stray - 1, stray + 1) == 2 * step_down(pair, pair + 1);
}

static void check_order(const RowLayout *layout, const OrderedRow *rows, unsigned count,
                        Report *report) {
    unsigned breaks = 0;
    for (unsigned i = 0; i + 1 < count; i++)
        breaks += !is_in_order(&rows[i], &rows[i + 1]);
    bool is_free_list = layout->diagram->is_list &&
                        (rows->position->base != BASE_ADDRESS || layout->diagram->is_incidental);
    if (breaks > MAX(1, count / 4) || (count < 3 && !breaks && !layout->diagram->direction))
        return;
    for (unsigned i = 0; i + 1 < count; i++) {
        const OrderedRow *high = &rows[i], *low = high + 1;
        const OrderedRow *stray = is_in_order(high, low) ? NULL : find_stray(rows, count, i);
        bool is_free = stray && step_down(high, low) &&
                       (is_free_list || (layout->diagram->is_list && count < 4)) &&
                       !leaves_hole(rows, count, stray) && !row_is_linkage(high->row) &&
                       !row_is_linkage(low->row);
        if (!is_free && (stray || is_in_order(high, low)) && !report_claim(report, !stray))
            report_stray(layout, stray, stray == high ? low : high, leaves_hole(rows, count, stray),
                         report);
    }
}

/* How many bytes a full line of the dump holds; 0 if it has one word to a line. */
static int64_t line_size(const RowLayout *layout, const ClaimedRow *first) {
    int64_t size = 0;
    for (unsigned i = first - layout_row(layout, 0) + 1;
         i-- > 0 && layout_row(layout, i)->line == first->line;)
        size += layout_row(layout, i)->value.size;
    return size == first->value.size ? 0 : size;
}

/* A debugger's lines are evenly spaced, though an author may leave some out. */
static void check_stride(const RowLayout *layout, const OrderedRow *rows, unsigned count,
                         Report *report) {
    int64_t stride = line_size(layout, rows[count - 1].row);
    for (const OrderedRow *at = rows, *last = rows + count - 1; stride && at <= last; at++) {
        const OrderedRow *near = at < last ? at + 1 : at - 1, *pair = at < last ? at + 1 : at - 2;
        bool is_inner = at > rows && at < last;
        bool others_agree = is_inner     ? step_down(at - 1, at + 1) == 2 * stride
                            : count == 2 ? at == rows
                                         : step_down(pair, pair + 1) == stride;
        int64_t step = step_down(MIN(at, near), MAX(at, near));
        if (!others_agree || report_blames(report, near->position->token.line) ||
            report_claim(report, is_inner ? step == stride : step > 0 && step % stride == 0))
            continue;
        uint64_t truth = (uint64_t)near->position->value + (uint64_t)(at < last ? stride : -stride);
        Finding *finding =
            report_wrong(report, layout->diagram, at->position->token.line,
                         "this line is said to start at " HEX ", but it starts at " HEX,
                         (uint64_t)at->position->value, truth);
        finding_explain(finding, "each line of this dump holds %" PRId64 " bytes", stride);
        finding_replace(finding, at->position->token.span, g_strdup_printf(HEX, truth));
    }
}

static uint64_t least_size(const ClaimedDiagram *diagram, const ClaimedRow *row) {
    if (row->size || row->least_size)
        return row->size ? row->size : row->least_size;
    if (row_is_linkage(row))
        return diagram->word;
    return row->value.kind == WRITTEN_NUMBER && row->value.size && row->value.size <= 4
               ? row->value.size
               : 0;
}

static void check_room(const RowLayout *layout, const OrderedRow *rows, unsigned count,
                       Report *report) {
    const ClaimedDiagram *diagram = layout->diagram;
    for (const OrderedRow *high = rows, *low = high + 1; low < rows + count; high++, low++) {
        uint64_t needed = 0;
        int64_t room = step_down(high, low);
        for (const ClaimedRow *row = high->row + 1; row <= low->row; row++)
            needed +=
                report_blames(report, row->line) ? 0 : MIN(least_size(diagram, row), UINT32_MAX);
        bool is_in_words = room == 1 && diagram->word > 1 && !low->row->size;
        bool may_point_inside =
            low->position->is_marker && !low->position->is_on_border && !row_is_linkage(low->row);
        if (!needed || room <= 0 || is_in_words || low->row->is_dumped || may_point_inside ||
            report_blames(report, high->position->token.line) ||
            report_blames(report, low->position->token.line) ||
            report_claim(report, needed <= (uint64_t)room))
            continue;
        bool high_leaves_hole =
            high > rows && least_size(diagram, high->row) && least_size(diagram, high[-1].row) &&
            step_down(high - 1, high) == (int64_t)(least_size(diagram, high->row) + needed) - room;
        g_autofree char *title = row_title(low->row), *above = row_title(high->row);
        const PageLine *line = high_leaves_hole ? high->position->token.line
                               : low->position->is_on_border && !low->row->size
                                   ? low->position->token.line
                                   : low->row->line;
        Finding *finding = report_wrong(report, diagram, line, "%s overlaps %s", title, above);
        finding->rival = high_leaves_hole ? NULL : high->position->token.line;
        finding_explain(
            finding, "it starts %" PRId64 " bytes below, and what is drawn between takes %" PRIu64,
            room, needed);
    }
}

static void compare_values(const RowLayout *layout, const ClaimedRow *row,
                           const WrittenValue *value, const ClaimedRow *other, Report *report) {
    const WrittenValue *known = other ? &other->value : NULL;
    if (!known || known == value || value->kind != WRITTEN_NUMBER ||
        known->kind != WRITTEN_NUMBER || report_blames(report, value->token.line) ||
        report_blames(report, known->token.line))
        return;
    if (value == &row->value && known->token.line > value->token.line) {
        known = value;
        value = &other->value;
    }
    unsigned size = MIN(value->size ? value->size : 8, known->size ? known->size : 8);
    if (report_claim(report, !bits_truncate(value->token.value ^ known->token.value, size)))
        return;
    Finding *finding = report_wrong(report, layout->diagram, value->token.line,
                                    HEX " is shown to hold %s, but line %u has %s there",
                                    (uint64_t)row_position(other, BASE_ADDRESS)->value, value->text,
                                    known->token.line->number, known->text);
    finding_explain(finding, "at one step, an address has one value");
    finding->rival = known->token.line;
}

static void check_values_agree(const RowLayout *layout, Report *report) {
    g_autoptr(GHashTable) by_address = g_hash_table_new(g_int64_hash, g_int64_equal);
    FOR_EACH_ROW (row, layout->rows) {
        const RowPosition *address = row_position(row, BASE_ADDRESS);
        if (!address || !row->value.kind)
            continue;
        compare_values(layout, row, &row->value, g_hash_table_lookup(by_address, &address->value),
                       report);
        g_hash_table_insert(by_address, (void *)&address->value, row);
    }
    FOR_EACH_ROW (row, layout->rows)
        compare_values(layout, row, &row->pointee,
                       g_hash_table_lookup(by_address, &row->value.token.value), report);
}

static void check_direction(const RowLayout *layout, Report *report) {
    const ClaimedDiagram *diagram = layout->diagram;
    if (!layout->defies_words || report_claim(report, false))
        return;
    finding_explain(report_wrong(report, diagram, diagram->direction_line,
                                 "this has %s addresses come first, but the rows begin with the %s",
                                 diagram->direction < 0 ? "high" : "low",
                                 diagram->direction < 0 ? "lowest" : "highest"),
                    "their positions, markers and contents all run that way");
}

void check_dumps(const RowLayout *layout, Report *report) {
    for (unsigned start = 0; start < layout->rows->len;) {
        g_autoptr(GArray) placed = placed_rows(layout, BASE_ADDRESS, &start, report);
        const OrderedRow *rows = (const OrderedRow *)placed->data;
        if (placed->len >= 2 && rows->row->is_dumped)
            check_stride(layout, rows, placed->len, report);
    }
}

static void check_geometry(const RowLayout *layout, Report *report) {
    for (PositionBase base = 0; base < BASE_COUNT; base++) {
        for (unsigned start = 0; start < layout->rows->len;) {
            g_autoptr(GArray) placed = placed_rows(layout, base, &start, report);
            const OrderedRow *rows = (const OrderedRow *)placed->data;
            if (placed->len < 2)
                continue;
            check_order(layout, rows, placed->len, report);
            check_room(layout, rows, placed->len, report);
        }
    }
    check_values_agree(layout, report);
    check_direction(layout, report);
}

void check_layout(const Claims *claims, const RowLayout *layout, Report *report) {
    check_bases(layout, report);
    check_convention(claims, layout, report);
    check_geometry(layout, report);
}
