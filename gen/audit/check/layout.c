#include "audit/check/layout.h"

#include <stdlib.h>

#include "audit/check/checks.h"

const RowPosition *rows_distance(const ClaimedRow *high, const ClaimedRow *low, int64_t *distance) {
    for (PositionBase base = 0; base < BASE_COUNT; base++) {
        const RowPosition *upper = row_position(high, base), *lower = row_position(low, base);
        if (upper && lower && (base != BASE_FRAME || high->frame == low->frame)) {
            *distance = (int64_t)((uint64_t)upper->value - (uint64_t)lower->value);
            return upper;
        }
    }
    return NULL;
}

const char *base_name(const ClaimedDiagram *diagram, PositionBase base) {
    const Arch *arch = diagram->arch;
    if (base == BASE_FRAME)
        return arch ? arch->registers[arch->fp].name : "fp";
    return base != BASE_STACK ? "" : arch ? arch->registers[arch->sp].name : "sp";
}

char *position_spell(const ClaimedDiagram *diagram, PositionBase base, int64_t value) {
    if (base == BASE_ADDRESS)
        return g_strdup_printf(HEX, (uint64_t)value);
    if (!value && base != BASE_UNSAID)
        return g_strdup(base_name(diagram, base));
    return g_strdup_printf("%s%c" HEX, base_name(diagram, base), value < 0 ? '-' : '+',
                           value < 0 ? -(uint64_t)value : (uint64_t)value);
}

static int sign_of(int64_t number) {
    return (number > 0) - (number < 0);
}

/* A sum of votes, each as ClaimedDiagram.direction: the steps from one position to the next. */
static int direction_of_positions(const GArray *rows, PositionBase first, PositionBase last) {
    int steps = 0, overall = 0;
    for (PositionBase base = first; base <= last && !steps && !overall; base++) {
        const RowPosition *start = NULL, *previous = NULL;
        FOR_EACH_ROW (row, rows) {
            const RowPosition *position = row_position(row, base);
            if (position && previous)
                steps += (position->value > previous->value) - (position->value < previous->value);
            start = start ? start : position;
            previous = position ? position : previous;
        }
        overall = start ? (previous->value > start->value) - (previous->value < start->value) : 0;
    }
    return steps ? steps : overall;
}

/* -1 if all such rows come after the pivot, 1 if all come before it; else 0. */
static int side_of_kind(const GArray *rows, const ClaimedRow *pivot, RowKind kind) {
    bool before = false, after = false;
    FOR_EACH_ROW (row, rows) {
        before |= row->kind == kind && row < pivot;
        after |= row->kind == kind && row > pivot;
    }
    return before - after;
}

/* A sum of votes: the stack pointer is lowest, and locals are below what arguments are above. */
static int direction_of_contents(const ClaimedDiagram *diagram) {
    const ClaimedRow *pivot = NULL, *stack = NULL, *frame = NULL;
    unsigned returns = 0;
    FOR_EACH_ROW (row, diagram->rows) {
        returns += row->kind == ROW_RETURN_ADDRESS;
        pivot = row->kind == ROW_RETURN_ADDRESS ? row : pivot;
        stack = row_marker(row, BASE_STACK) ? row : stack;
        frame = row_marker(row, BASE_FRAME) ? row : frame;
    }
    bool are_apart =
        stack && frame &&
        (abs((int)(frame - stack)) > 1 || (frame->kind != ROW_BORDER && stack->kind != ROW_BORDER));
    int votes = are_apart ? 2 * sign_of(frame - stack) : 0;
    if (returns != 1 || (diagram->arch && !diagram->arch->pushed_by_call))
        return votes;
    votes -= side_of_kind(diagram->rows, pivot, ROW_CALLERS_FRAME);
    int locals = side_of_kind(diagram->rows, pivot, ROW_LOCAL);
    int arguments = -side_of_kind(diagram->rows, pivot, ROW_ARGUMENT);
    const ClaimedRow *saved = NULL;
    FOR_EACH_ROW (row, diagram->rows)
        saved = row->kind == ROW_SAVED_FRAME_POINTER ? row : saved;
    votes += saved && locals == sign_of(pivot - saved) ? 2 * locals : 0;
    bool may_be_spilled = diagram->word != 4 && arguments != locals;
    votes += stack && !are_apart && abs((int)(pivot - stack)) > 1 ? sign_of(pivot - stack) : 0;
    return votes + locals + (may_be_spilled || arguments == -locals ? 0 : arguments);
}

/* One way to settle what the drawing leaves open. */
typedef struct {
    int direction;
    bool is_hexadecimal;
    bool labels_row_below; /* a border's label is for the row beneath it, not the one it starts */
    bool drops_unsaid;     /* bare offsets count against the way that addresses go */
} DiagramReading;

static bool is_blank(const ClaimedRow *row) {
    return row->kind == ROW_FILLER && !*row->label && !row->position_count;
}

static ClaimedRow row_as_read(const ClaimedRow *drawn, DiagramReading reading) {
    ClaimedRow row = *drawn;
    row.position_count = 0;
    FOR_EACH_POSITION (given, drawn) {
        RowPosition position = *given;
        position.is_on_border = row.kind == ROW_BORDER;
        position.value = reading.is_hexadecimal ? (int64_t)position.token.as_hex : position.value;
        if (position.base != BASE_UNSAID || !reading.drops_unsaid)
            row_add_position(&row, position);
    }
    return row;
}

static bool take_border(ClaimedRow *row, const ClaimedRow *border) {
    FOR_EACH_POSITION (position, border) {
        const RowPosition *own = row_position(row, position->base);
        if (own && !own->is_marker && !position->is_marker)
            return false;
    }
    bool has_own =
        row->position_count && !row->positions[0].is_marker && !row->positions[0].is_on_border;
    if (row->kind == ROW_BORDER || row->kind == ROW_GAP || (has_own && border->position_count > 1))
        return false;
    FOR_EACH_POSITION (position, border)
        row_add_position(row, *position);
    return true;
}

static GArray *rows_as_read(const GArray *drawn, DiagramReading reading) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(ClaimedRow));
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(ClaimedRow));
    for (unsigned i = 0; i < drawn->len; i++) {
        const ClaimedRow *row =
            &g_array_index(drawn, ClaimedRow, reading.direction < 0 ? i : drawn->len - 1 - i);
        const ClaimedRow *before = row - (row > (const ClaimedRow *)drawn->data);
        const ClaimedRow *after = row + (row + 1 < (const ClaimedRow *)drawn->data + drawn->len);
        ClaimedRow read = row_as_read(row, reading);
        if (!is_blank(row) || (before->kind == ROW_BORDER && after->kind == ROW_BORDER))
            g_array_append_val(all, read);
    }
    ClaimedRow *first = (ClaimedRow *)all->data;
    for (unsigned i = 0; i < all->len; i++) {
        unsigned owner = reading.labels_row_below ? i + 1 : i - 1;
        if (first[i].kind == ROW_BORDER && owner < all->len &&
            take_border(&first[owner], &first[i]))
            first[i].position_count = 0;
    }
    FOR_EACH_ROW (row, all) {
        if (row->kind != ROW_BORDER || row->position_count)
            g_array_append_val(rows, *row);
    }
    return rows;
}

/* A slot that is drawn over several rows, as its bytes or halves, is no one of them. */
static void demote_repeats(GArray *rows) {
    RowKind previous = ROW_OTHER;
    FOR_EACH_ROW (row, rows) {
        RowKind kind = row->kind;
        if (kind == previous && row_is_linkage(row))
            row->kind = row[-1].kind = ROW_OTHER;
        previous = kind;
    }
}

/* A frame starts with its return address, but what lies above that counts from its pointer too. */
static void number_frames(RowLayout *layout) {
    unsigned frame = 0;
    RowKind last = ROW_OTHER;
    FOR_EACH_ROW (row, layout->rows) {
        frame += row_is_linkage(row) && (last != ROW_RETURN_ADDRESS || row->kind == last);
        last = row_is_linkage(row) ? row->kind : last;
        const RowPosition *offset = row_position(row, BASE_FRAME);
        bool is_of_next =
            offset && !row_is_linkage(row) && (offset->value > 0 || row->kind == ROW_ARGUMENT);
        row->frame = frame + is_of_next;
    }
    layout->frame_count = frame;
    const ClaimedRow *marked = NULL, *saved = NULL;
    FOR_EACH_ROW (row, layout->rows) {
        bool is_own = frame <= 1 &&
                      (row->frame || !row_position(row, BASE_FRAME) || row_marker(row, BASE_FRAME));
        row->frame = is_own || !frame ? frame : MIN(row->frame, frame);
        marked = row_marker(row, BASE_FRAME) ? row : marked;
        saved = row->kind == ROW_SAVED_FRAME_POINTER ? row : saved;
    }
    layout->running_frame = marked ? marked->frame : saved ? saved->frame : frame;
}

/* Where the frame pointer points at its saved value, that row has a position though none is
 * written. */
static void imply_frame_offset(RowLayout *layout) {
    const Arch *arch = layout->diagram->arch;
    ClaimedRow *saved = NULL;
    bool has_offsets = false, is_marked = false;
    FOR_EACH_ROW (row, layout->rows) {
        const RowPosition *offset =
            row->frame == layout->running_frame ? row_position(row, BASE_FRAME) : NULL;
        bool is_in_record =
            row > layout_row(layout, 0) ? row[-1].kind == ROW_RETURN_ADDRESS : false;
        saved = row->kind == ROW_SAVED_FRAME_POINTER && row->frame == layout->running_frame &&
                        is_in_record
                    ? row
                    : saved;
        has_offsets |= offset != NULL;
        is_marked |= offset && (!offset->value || row_marker(row, BASE_FRAME));
    }
    Token nowhere = {TOKEN_OFFSET, .line = saved ? saved->line : NULL};
    if (saved && has_offsets && !is_marked && !row_position(saved, BASE_FRAME) && arch &&
        arch->fp_tops_frame)
        row_add_position(
            saved, (RowPosition){BASE_FRAME, 0, nowhere, .is_marker = true, .is_implied = true});
}

static void layout_free(void *layout) {
    g_array_unref(((RowLayout *)layout)->rows);
    g_free(layout);
}

/* How many positions are no multiple of 4; the radix with fewer is meant. */
static int prefers_hexadecimal(const GArray *rows, bool *differs) {
    int odd = 0;
    FOR_EACH_ROW (row, rows) {
        FOR_EACH_POSITION (position, row) {
            *differs |= (uint64_t)position->value != position->token.as_hex;
            odd += (position->value % 4 != 0) - (position->token.as_hex % 4 != 0);
        }
    }
    return odd;
}

static GArray *list_readings(const ClaimedDiagram *diagram, RowLayout *common) {
    int contents = direction_of_contents(diagram), stated = diagram->direction;
    int positions = direction_of_positions(diagram->rows, BASE_ADDRESS, BASE_STACK);
    int unsaid = sign_of(direction_of_positions(diagram->rows, BASE_UNSAID, BASE_UNSAID));
    int direction = sign_of(8 * positions + 5 * stated + 2 * contents);
    common->defies_words = stated && direction == -stated;
    common->is_surely_directed = positions || stated || abs(contents) > 1 || unsaid;
    bool drops_unsaid = unsaid && direction == -unsaid, differs = false, has_labels = false;
    direction = direction ? direction : unsaid;
    common->is_directed = direction;
    int radix = prefers_hexadecimal(diagram->rows, &differs);
    FOR_EACH_ROW (row, diagram->rows)
        has_labels |= row->kind == ROW_BORDER && row->position_count;
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(DiagramReading));
    for (unsigned choice = 0; choice < 8; choice++) {
        DiagramReading reading = {choice & 1 ? 1 : -1, choice & 4, choice & 2, drops_unsaid};
        bool is_radix = reading.is_hexadecimal ? differs && radix >= 0 : radix <= 0;
        if (is_radix && reading.direction != -direction &&
            (has_labels || !reading.labels_row_below))
            g_array_append_val(readings, reading);
    }
    return readings;
}

GPtrArray *layouts_of(const Claims *claims, const ClaimedDiagram *diagram) {
    GPtrArray *layouts = g_ptr_array_new_with_free_func(layout_free);
    RowLayout common = {.diagram = diagram};
    g_autoptr(GArray) readings = list_readings(diagram, &common);
    unsigned fewest = G_MAXUINT;
    for (unsigned i = 0; i < readings->len; i++) {
        RowLayout *layout = g_memdup2(&common, sizeof common);
        layout->rows = rows_as_read(diagram->rows, g_array_index(readings, DiagramReading, i));
        demote_repeats(layout->rows);
        number_frames(layout);
        if (!claims->moves_frame_pointer)
            imply_frame_offset(layout);
        g_autoptr(Report) report = report_new();
        if (readings->len > 1)
            check_layout(claims, layout, report);
        /* Digits are decimal unless that does worse. */
        unsigned faults =
            2 * report->findings->len + g_array_index(readings, DiagramReading, i).is_hexadecimal;
        if (faults < fewest)
            g_ptr_array_set_size(layouts, 0);
        fewest = MIN(fewest, faults);
        if (faults == fewest)
            g_ptr_array_add(layouts, layout);
        else
            layout_free(layout);
    }
    return layouts;
}
