/* Addresses against offsets, and markers against registers. A register's value has several
 * witnesses: its own line, its marker, the saved frame pointer's row, and every row with an offset.
 * Where they disagree, the one that stands alone is blamed. */
#include <string.h>

#include "audit/check/checks.h"

typedef struct {
    const OrderedRows *ordered;
    Report *report;
    Register reg;
    bool is_known; /* the register's value, on the ladder's scale */
    int64_t value;
} Base;

static int64_t implied_base(const OrderedRow *rung, const Offset *offset) {
    return (int64_t)((uint64_t)rung->position - (uint64_t)offset->value);
}

static const Offset *usable_offset(const OrderedRow *rung, Register reg) {
    return rung->has_position ? row_offset(rung->row, reg) : NULL;
}

static unsigned count_implying(const OrderedRow *start, const OrderedRow *end, Register reg,
                               int64_t value) {
    unsigned count = 0;
    for (const OrderedRow *rung = start; rung < end; rung++) {
        const Offset *offset = usable_offset(rung, reg);
        count += offset && implied_base(rung, offset) == value;
    }
    return count;
}

static const ClaimedPointer *only_marker(const ClaimedDiagram *diagram, Register reg) {
    const ClaimedPointer *found = NULL;
    for (unsigned i = 0; i < diagram->markers->len; i++) {
        const ClaimedPointer *marker = &g_array_index(diagram->markers, ClaimedPointer, i);
        if (marker->reg != reg || marker->owner)
            continue;
        if (found)
            return NULL;
        found = marker;
    }
    return found;
}

static const OrderedRow *rung_of(const OrderedRows *ordered, const ClaimedRow *row) {
    const OrderedRow *rung = ordered->rungs;
    while (rung->row != row)
        rung++;
    return rung;
}

static bool has_rung_at(const OrderedRows *ordered, int64_t position) {
    for (unsigned i = 0; i < ordered->count; i++) {
        if (ordered->rungs[i].has_position && ordered->rungs[i].position == position)
            return true;
    }
    return false;
}

static void blame_marker(const Base *base, const OrderedRow *marked) {
    const ClaimedDiagram *diagram = base->ordered->diagram;
    const char *name = diagram->arch->registers[base->reg].name;
    g_autofree char *title = row_title(marked->row);
    g_autofree char *at =
        marked->has_position ? ordered_rows_spell(base->ordered, marked->position) : NULL;
    g_autofree char *value = ordered_rows_spell(base->ordered, base->value);
    Finding *finding =
        report_wrong(base->report, diagram, marked->row->line,
                     "the %s marker is at %s, but %s is %s", name, at ? at : title, name, value);
    finding_explain(finding, "a marker stands on the row whose address its register holds");
    finding->cause = g_strconcat("marker ", name, NULL);
    if (base->ordered->by_address)
        finding->fix = (Fix){.kind = FIX_MARKER, .reg = base->reg, .address = base->value};
}

static void blame_register(Base *base, const RegisterClaim *claim, int64_t marked) {
    Finding *finding = report_wrong(base->report, base->ordered->diagram, claim->line,
                                    "%s is given as %s, but its marker is at " HEX, claim->name,
                                    claim->value, (uint64_t)marked);
    finding_explain(finding, "a marker stands on the row whose address its register holds");
    finding_replace(finding, claim->value_span, g_strdup_printf(HEX, (uint64_t)marked));
    base->value = marked;
}

static bool register_is_wrong(const Base *base, const OrderedRow *marked, int64_t at) {
    const OrderedRows *ordered = base->ordered;
    const OrderedRow *start = ordered->rungs, *end = start + ordered->count;
    const OrderedRow *above = ordered_rows_neighbour(ordered, marked, -1);
    bool is_saved = marked->row->kind == ROW_SAVED_FRAME_POINTER;
    if (is_saved && above && above->row->kind == ROW_RETURN_ADDRESS &&
        (uint64_t)above->position - (uint64_t)base->value == ordered->diagram->word)
        return false;
    unsigned for_marker = count_implying(start, end, base->reg, at) +
                          (is_saved && base->reg == ordered->diagram->arch->fp);
    unsigned for_register = count_implying(start, end, base->reg, base->value);
    return for_marker > for_register || (!for_register && !has_rung_at(ordered, base->value));
}

static void settle_register(Base *base) {
    const OrderedRows *ordered = base->ordered;
    const OrderedRow *start = ordered->rungs, *end = start + ordered->count;
    uint64_t stated = 0;
    const RegisterClaim *claim =
        ordered->by_address ? diagram_register(ordered->diagram, base->reg, &stated) : NULL;
    base->is_known = claim || (!ordered->by_address && ordered->base == base->reg);
    base->value = (int64_t)stated;
    const ClaimedPointer *marker = only_marker(ordered->diagram, base->reg);
    if (!marker)
        return;
    const OrderedRow *marked = rung_of(ordered, diagram_row(ordered->diagram, marker->row));
    int64_t at = (int64_t)((uint64_t)marked->position + marker->inside);
    if (!base->is_known) {
        base->is_known = marked->has_position;
        base->value = at;
        return;
    }
    if (!ordered->direction && !marked->has_position)
        return;
    const Offset *own = usable_offset(marked, base->reg);
    if (report_claim(base->report, marker_fits(ordered, marker, base->value)) ||
        (own && !own->value && ordered->by_address &&
         count_implying(start, end, base->reg, base->value)))
        return;
    if (claim && marked->has_position && register_is_wrong(base, marked, at))
        blame_register(base, claim, at);
    else
        blame_marker(base, marked);
}

/* The base that most of these rows imply. False unless at least two rows have one. */
static bool majority_base(const OrderedRow *start, const OrderedRow *end, Register reg,
                          int64_t *base) {
    unsigned lead = 0, count = 0;
    for (const OrderedRow *rung = start; rung < end; rung++) {
        const Offset *offset = usable_offset(rung, reg);
        if (!offset)
            continue;
        count++;
        *base = lead ? *base : implied_base(rung, offset);
        lead += *base == implied_base(rung, offset) ? 1 : -1;
    }
    return count >= 2 && (count == 2 || 2 * count_implying(start, end, reg, *base) > count);
}

/* It is the offset that is wrong if it would take the row past neighbours that are in no doubt. */
static bool offset_is_wrong(const OrderedRows *ordered, const OrderedRow *rung,
                            const Offset *offset, int64_t base) {
    int64_t target = (int64_t)((uint64_t)base + (uint64_t)offset->value);
    bool passes = false;
    for (int way = -1; way <= 1; way += 2) {
        const OrderedRow *other = ordered_rows_neighbour(ordered, rung, way);
        const Offset *its = other ? usable_offset(other, offset->base) : NULL;
        if (its && implied_base(other, its) != base)
            return false;
        if (other && other->row->kind != ROW_FILLER)
            passes |= way < 0 ? target >= other->position : target <= other->position;
    }
    return passes || !ordered->by_address;
}

static void check_frame(const Base *base, const OrderedRow *start, const OrderedRow *end,
                        bool is_current) {
    const OrderedRows *ordered = base->ordered;
    const Arch *arch = ordered->diagram->arch;
    int64_t value = base->value;
    bool is_known = is_current;
    for (const OrderedRow *rung = start; rung < end && !is_known && base->reg == arch->fp; rung++) {
        is_known =
            rung->has_position && rung->row->kind == ROW_SAVED_FRAME_POINTER && arch->fp_tops_frame;
        value = rung->position;
    }
    if (!is_known && !majority_base(start, end, base->reg, &value))
        return;
    for (const OrderedRow *rung = start; rung < end; rung++) {
        const Offset *offset = usable_offset(rung, base->reg);
        if (!offset || report_blames(base->report, rung->row->line))
            continue;
        int64_t implied = implied_base(rung, offset);
        if (!report_claim(base->report,
                          implied == value || (base->is_known && implied == base->value)))
            report_misplaced(base->report, ordered, rung, offset, value,
                             offset_is_wrong(ordered, rung, offset, value));
    }
}

static bool spans(const OrderedRow *start, const OrderedRow *end, int64_t position) {
    bool above = false, below = false;
    for (const OrderedRow *rung = start; rung < end; rung++) {
        above |= rung->has_position && rung->position >= position;
        below |= rung->has_position && rung->position <= position;
    }
    return above && below;
}

/* Each frame counts from its own register. A frame starts at its return address, with the arguments
 * above that; or at a title or a gap, unless that lies among the running function's locals. */
static bool starts_frame(const Base *base, const OrderedRow *rung, const OrderedRow *start) {
    const OrderedRows *ordered = base->ordered;
    const Arch *arch = ordered->diagram->arch;
    const ClaimedRow *row = rung->row;
    if (row->kind == ROW_GAP || (row->kind == ROW_EDGE && *row->label))
        return base->reg != arch->fp || !base->is_known || !spans(start, rung, base->value) ||
               strstr(row->label, "stale");
    if (!arch->pushed_by_call || base->reg == NO_REGISTER)
        return false;
    if (base->reg == arch->sp)
        return row->kind == ROW_RETURN_ADDRESS && ordered->return_rows > 1;
    const Offset *offset = usable_offset(rung, base->reg);
    if (row->kind != ROW_RETURN_ADDRESS && !(offset && offset->value > 0))
        return false;
    for (const OrderedRow *above = start; above < rung; above++) {
        const Offset *its = usable_offset(above, base->reg);
        if (above->row->kind == ROW_SAVED_FRAME_POINTER || (its && its->value < 0))
            return row->kind == ROW_RETURN_ADDRESS || !base->is_known ||
                   rung->position > base->value;
    }
    return false;
}

/* With one frame drawn, the register is that frame's unless the frame has been popped. */
static bool is_current_frame(const Base *base, const OrderedRow *start, const OrderedRow *end) {
    const OrderedRows *ordered = base->ordered;
    if (!base->is_known || spans(start, end, base->value))
        return base->is_known;
    bool is_only = start == ordered->rungs && end == start + ordered->count;
    for (const OrderedRow *rung = start; rung < end && is_only; rung++)
        is_only = rung->row->kind != ROW_RETURN_ADDRESS || base->reg != ordered->diagram->arch->fp;
    return is_only && count_implying(start, end, base->reg, base->value);
}

static void check_base(const OrderedRows *ordered, Register reg, Report *report) {
    Base base = {ordered, report, reg, false, 0};
    if (reg != NO_REGISTER)
        settle_register(&base);
    bool frames_are_unclear =
        ordered->return_rows > 1 && (reg == NO_REGISTER || !ordered->diagram->arch->fp_tops_frame);
    if (frames_are_unclear || (!ordered->by_address && ordered->base == reg))
        return;
    const OrderedRow *start = ordered->rungs, *end = start + ordered->count;
    for (const OrderedRow *rung = start + 1; rung <= end; rung++) {
        if (rung < end && !starts_frame(&base, rung, start))
            continue;
        check_frame(&base, start, rung, is_current_frame(&base, start, rung));
        start = rung;
    }
}

void check_pointers(const OrderedRows *ordered, Report *report) {
    if (ordered->restarts)
        return;
    check_base(ordered, ordered->diagram->arch->fp, report);
    check_base(ordered, ordered->diagram->arch->sp, report);
    check_base(ordered, NO_REGISTER, report);
    check_displaced_filler(ordered, report);
}

void check_displaced_filler(const OrderedRows *ordered, Report *report) {
    for (unsigned i = 0, count = report->findings->len; i < count; i++) {
        const Finding *moved = report->findings->pdata[i];
        for (unsigned r = 0; moved->fix.kind == FIX_ADDRESS && r < ordered->count; r++) {
            const ClaimedRow *row = ordered->rungs[r].row;
            if (row->kind != ROW_FILLER || !row->has_address ||
                row->address != moved->fix.address || report_blames(report, row->line))
                continue;
            g_autofree char *title = row_title(row), *owner = row_title(moved->fix.row);
            report_claim(report, false);
            Finding *finding =
                report_wrong(report, ordered->diagram, row->line,
                             "%s is drawn at " HEX ", but %s is there", title, row->address, owner);
            finding->reason = g_strdup(moved->reason);
            finding->cause = g_strdup(moved->cause);
        }
    }
}
