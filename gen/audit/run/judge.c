/* What rows have in common however they are found, and the diagram as a whole. */
#include "audit/run/judge.h"

#include <string.h>

bool overlay_claim(Overlay *overlay, bool holds, unsigned telling) {
    overlay->tally.right += holds;
    overlay->tally.wrong += !holds;
    overlay->tally.telling += holds ? telling : 0;
    return !holds && overlay->report;
}

/* `buf[64]` may be the array, and `buf[3]` a part of one that is a single slot. */
bool slot_has_name(const KnownSlot *slot, const char *name) {
    const char *variable = slot->variable.name;
    if (!slot->name || !name)
        return false;
    if (g_str_equal(slot->name, name) || !variable || !g_str_has_prefix(name, variable))
        return g_str_equal(slot->name, name);
    const char *rest = name + strlen(variable);
    bool is_whole = *rest == '[' &&
                    (slot->is_text || g_ascii_strtoull(rest + 1, NULL, 0) >= slot->variable.length);
    return (!*rest || is_whole) && slot->address == slot->variable.address;
}

const KnownSlot *state_slot_named(const RunState *state, const char *name) {
    const KnownSlot *found = NULL;
    FOR_EACH_SLOT (slot, state->slots)
        found = slot_has_name(slot, name) ? slot : found;
    return found;
}

bool slot_is_kind(const KnownSlot *slot, RowKind kind) {
    return (kind == ROW_RETURN_ADDRESS && slot->role == ROLE_RETURN_ADDRESS) ||
           (kind == ROW_SAVED_FRAME_POINTER && slot->holds_frame_pointer);
}

static bool is_only_mention(const RowLayout *layout, const ClaimedRow *row, const char *variable) {
    FOR_EACH_ROW (other, layout->rows) {
        if (other != row && other->name && g_str_has_prefix(other->name, variable))
            return false;
    }
    return true;
}

static void judge_size(Overlay *overlay, const ClaimedRow *row, const KnownSlot *slot) {
    const KnownVariable *variable = &slot->variable;
    bool is_part = g_str_equal(row->name, slot->name) && slot->size != variable->size;
    uint64_t size = is_part ? slot->size : variable->size;
    uint64_t room = variable->length || size < 4 ? (size + 15) / 16 * 16 : size;
    const ClaimedDiagram *diagram = overlay->layout->diagram;
    if (row->size && variable->name &&
        (overlay->timeline->knows_machine || !variable->size_varies) &&
        (!strchr(row->name, '[') || is_part || row->length == variable->length) &&
        overlay_claim(overlay, row->size >= size && row->size <= room, 1))
        finding_explain(report_wrong(overlay->report, diagram, row->line,
                                     "`%s` is given %" PRIu64 " bytes, but it takes %" PRIu64,
                                     row->name, row->size, size),
                        "that is the size of its type in the program");
    bool is_declared = row->length > 1 && variable->length && row->length + 1 != variable->length &&
                       (row->least_size || row->length >= variable->length ||
                        is_only_mention(overlay->layout, row, variable->name));
    if (is_declared && overlay_claim(overlay, row->length == variable->length, 1))
        finding_explain(report_wrong(overlay->report, diagram, row->line,
                                     "`%s` is drawn, but the array has %" PRIu64 " elements",
                                     row->name, variable->length),
                        "that is how the program declares it");
}

void judge_variable(Overlay *overlay, const ClaimedRow *row, const KnownSlot *slot) {
    judge_size(overlay, row, slot);
    bool is_all =
        g_str_equal(row->name, slot->name) || (slot->is_text && row->value.kind == WRITTEN_STRING);
    if (is_all)
        judge_value(overlay, row, slot, slot->address);
}

void judge_marker(Overlay *overlay, const ClaimedRow *row, const RowPosition *marker,
                  uint64_t address) {
    const Timeline *timeline = overlay->timeline;
    const ClaimedDiagram *diagram = overlay->layout->diagram;
    KnownValue pointer = overlay_pointer(overlay, marker->base);
    bool is_callers =
        pointer.kind == KNOWN_ENTRY && timeline->is_function && address < timeline->top;
    if (overlay->start && pointer.kind == KNOWN_ENTRY && !is_callers) {
        overlay->start->registers[pointer.origin] = (KnownValue){address, .kind = KNOWN_STACK};
        overlay->tally.learned++;
    }
    if ((pointer.kind != KNOWN_STACK && !is_callers) ||
        !overlay_claim(overlay, !is_callers && pointer.bits == address, 0))
        return;
    g_autofree char *title = row_title(row);
    int64_t distance = (int64_t)(pointer.bits - address);
    g_autofree char *truth =
        is_callers ? g_strdup("is still the caller's")
        : overlay->has_shift
            ? g_strdup_printf("is " HEX, pointer.bits + overlay->shift)
            : g_strdup_printf("is %" PRId64 " bytes %s", distance < 0 ? -distance : distance,
                              distance < 0 ? "lower" : "higher");
    Finding *finding = report_wrong(
        overlay->report, diagram, marker->is_implied ? row->line : marker->token.line,
        "%s is marked at %s, but it %s", base_name(diagram, marker->base), title, truth);
    finding_explain(finding, "that is where it points in the run %s", overlay->when);
    if (overlay->has_shift && !is_callers && !marker->is_implied)
        finding->fix =
            (Fix){FIX_MARKER, .base = marker->base, .address = pointer.bits + overlay->shift};
}

static void add_shift(uint64_t *shifts, unsigned *count, uint64_t shift) {
    for (unsigned i = 0; i < *count; i++) {
        if (shifts[i] == shift)
            return;
    }
    if (*count < MOST_SHIFTS)
        shifts[(*count)++] = shift;
}

static bool identifies(const ClaimedRow *row, const KnownSlot *slot) {
    const WrittenValue *value = &row->value;
    bool is_number = slot->value.kind == KNOWN_NUMBER || slot->value.kind == KNOWN_CODE;
    return slot_is_kind(slot, row->kind) || slot_has_name(slot, row->name) ||
           (value->kind == WRITTEN_NUMBER && value->token.value && is_number &&
            value->token.value == slot->value.bits);
}

unsigned overlay_shifts(const Overlay *overlay, uint64_t *shifts) {
    unsigned count = 0;
    for (PositionBase base = BASE_STACK; base >= BASE_FRAME; base--) {
        KnownValue pointer = overlay_pointer(overlay, base);
        const RegisterClaim *claim =
            diagram_register(overlay->layout->diagram, base == BASE_STACK ? USE_STACK : USE_FRAME);

        FOR_EACH_ROW (row, overlay->layout->rows) {
            const RowPosition *address = row_position(row, BASE_ADDRESS),
                              *offset = row_position(row, base);
            if (address && offset && pointer.kind == KNOWN_STACK && (offset->is_marker || !count))
                add_shift(shifts, &count,
                          (uint64_t)address->value - (uint64_t)offset->value - pointer.bits);
        }
        if (claim && pointer.kind == KNOWN_STACK)
            add_shift(shifts, &count, claim->value.token.value - pointer.bits);
    }
    FOR_EACH_ROW (row, overlay->layout->rows) {
        const RowPosition *address = row_position(row, BASE_ADDRESS);
        for (unsigned i = overlay->state->slots->len; address && count < MOST_SHIFTS && i-- > 0;) {
            const KnownSlot *slot = &g_array_index(overlay->state->slots, KnownSlot, i);
            if (identifies(row, slot))
                add_shift(shifts, &count, (uint64_t)address->value - slot->address);
        }
    }
    return count;
}

/* Once the code has rounded the stack pointer, a page's addresses are no longer free. */
static void judge_rounding(Overlay *overlay) {
    const ClaimedDiagram *diagram = overlay->layout->diagram;
    unsigned rounding = overlay->state->rounding;
    if (!rounding || !overlay->has_shift || overlay->shift % rounding == 0 ||
        !overlay_claim(overlay, false, 0))
        return;
    const RegisterClaim *claim = diagram_register(diagram, USE_STACK);
    const PageLine *line = claim ? claim->value.token.line : diagram->first;
    FOR_EACH_ROW (row, overlay->layout->rows)
        line = !claim && row_marker(row, BASE_STACK) ? row->line : line;
    uint64_t pointer = overlay_pointer(overlay, BASE_STACK).bits;
    finding_explain(report_wrong(overlay->report, diagram, line,
                                 "%s is " HEX
                                 " here, but it can only be %u more than a multiple of %u",
                                 base_name(diagram, BASE_STACK), pointer + overlay->shift,
                                 (unsigned)(pointer % rounding), rounding),
                    "the code rounds it down to such a multiple, and this is %s", overlay->when);
}

static bool has_placed_rows(const Overlay *overlay) {
    unsigned placed = 0, unplaced = 0;
    FOR_EACH_ROW (row, overlay->layout->rows) {
        bool is_placed = false;
        FOR_EACH_POSITION (position, row)
            is_placed |= !position->is_marker;
        placed += is_placed;
        unplaced += !is_placed && row_has_contents(row);
    }
    return placed && 2 * placed >= unplaced;
}

void overlay_judge(Overlay *overlay) {
    overlay->tally = (FitTally){0};
    if (!overlay->timeline->is_loose && (overlay->is_start || has_placed_rows(overlay)))
        judge_placed_rows(overlay);
    else
        judge_ordered_rows(overlay);
    judge_registers(overlay);
    judge_rounding(overlay);
}
