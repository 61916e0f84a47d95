/* Rows that say where they are: each is held to whatever the run has there. */
#include "audit/check/checks.h"
#include "audit/run/judge.h"

/* Where each base of the diagram is in the run; 0 if that is not known. */
typedef struct {
    uint64_t at[BASE_COUNT];
    bool is_known[BASE_COUNT];
} BaseOrigins;

static bool address_by(const Overlay *overlay, const BaseOrigins *origins, const ClaimedRow *row,
                       const RowPosition *position, uint64_t *address) {
    if (!position || !origins->is_known[position->base] ||
        (position->base == BASE_FRAME && row->frame != overlay->layout->running_frame))
        return false;
    *address = origins->at[position->base] + (uint64_t)position->value;
    return true;
}

static BaseOrigins find_origins(const Overlay *overlay) {
    BaseOrigins origins = {{[BASE_ADDRESS] = -overlay->shift},
                           {[BASE_ADDRESS] = overlay->has_shift}};
    for (PositionBase base = BASE_FRAME; base <= BASE_STACK; base++) {
        origins.at[base] = overlay_pointer(overlay, base).bits;
        origins.is_known[base] = overlay_pointer(overlay, base).kind == KNOWN_STACK;
    }
    /* What the run does not know is wherever a row that has two positions puts it. */
    FOR_EACH_ROW (row, overlay->layout->rows) {
        FOR_EACH_POSITION (known, row) {
            const RowPosition *unsaid = row_position(row, BASE_UNSAID),
                              *frame = row_position(row, BASE_FRAME);
            const RowPosition *other = unsaid && !origins.is_known[BASE_UNSAID]             ? unsaid
                                       : overlay->is_start && !origins.is_known[BASE_FRAME] ? frame
                                                                                            : NULL;
            uint64_t address = 0;
            if (!other || !address_by(overlay, &origins, row, known, &address))
                continue;
            origins.at[other->base] = address - (uint64_t)other->value;
            origins.is_known[other->base] = true;
        }
    }
    return origins;
}

/* False if it has no position that the run knows, or two that disagree. */
static bool locate(Overlay *overlay, const BaseOrigins *origins, const ClaimedRow *row,
                   uint64_t *address) {
    const RowPosition *first = NULL;
    for (PositionBase base = 0; base < BASE_COUNT; base++) {
        const RowPosition *position = row_position(row, base);
        uint64_t other = 0;
        if (!position || position->is_marker ||
            !address_by(overlay, origins, row, position, first ? &other : address))
            continue;
        if (first && base != BASE_UNSAID && overlay_claim(overlay, other == *address, 0))
            report_misplaced(overlay->report, overlay->layout, row, first, position,
                             (int64_t)(origins->at[base] - origins->at[first->base]));
        if (first && other != *address)
            return false;
        first = first ? first : position;
    }
    return first ||
           (row_is_linkage(row) &&
            address_by(overlay, origins, row, row_marker(row, BASE_FRAME), address)) ||
           (row->value.kind &&
            address_by(overlay, origins, row, row_marker(row, BASE_STACK), address));
}

static void report_elsewhere(Overlay *overlay, const ClaimedRow *row, uint64_t address,
                             const KnownSlot *truth) {
    const RowPosition *position = row_position(row, BASE_ADDRESS);
    for (PositionBase base = BASE_FRAME; base < BASE_COUNT && !position; base++)
        position = row_position(row, base);
    const ClaimedDiagram *diagram = overlay->layout->diagram;
    int64_t right = (int64_t)((uint64_t)position->value + (truth ? truth->address - address : 0));
    g_autofree char *title = row_title(row),
                    *drawn = position_spell(diagram, position->base, position->value);
    g_autofree char *place = position_spell(diagram, position->base, right);
    Finding *finding = report_wrong(overlay->report, diagram,
                                    position->is_marker ? row->line : position->token.line,
                                    "%s is drawn at %s, but %s%s", title, drawn,
                                    truth ? "it is at " : "there is none", truth ? place : "");
    finding_explain(finding, "that is how the stack is in the run %s", overlay->when);
    if (truth && position->base == BASE_ADDRESS && !position->is_implied)
        finding->fix = (Fix){FIX_ADDRESS, .address = (uint64_t)right};
}

static const KnownSlot *nearest_of_kind(const RunState *state, RowKind kind, uint64_t address) {
    const KnownSlot *nearest = NULL;
    FOR_EACH_SLOT (slot, state->slots) {
        uint64_t distance = MIN(slot->address - address, address - slot->address);
        if (slot_is_kind(slot, kind) &&
            (!nearest || distance < MIN(nearest->address - address, address - nearest->address)))
            nearest = slot;
    }
    return nearest;
}

/* False if the row is not what it is said to be. A row below the stack pointer may be one to come.
 */
static bool judge_linkage(Overlay *overlay, const ClaimedRow *row, const KnownSlot *slot,
                          uint64_t address) {
    const Timeline *timeline = overlay->timeline;
    bool holds = slot && slot->address == address && slot_is_kind(slot, row->kind);
    const KnownSlot *nearest = nearest_of_kind(overlay->state, row->kind, address);
    /* Above the run's own frames are its callers', unless the diagram has just the one. */
    bool is_own =
        address < timeline->top || (nearest && overlay->layout->frame_count == 1 &&
                                    address - nearest->address <= 2ULL * timeline->arch->word);
    bool is_live = is_own && address >= overlay_pointer(overlay, BASE_STACK).bits;
    bool is_other = slot ? slot->role != ROLE_TEMPORARY || slot->address != address ||
                               (slot->value.kind == KNOWN_NUMBER && slot->value.bits < 0x100)
                         : timeline->is_function;
    overlay->tally.linked += holds;
    if ((holds || (is_live && is_other)) && overlay_claim(overlay, holds, 0))
        report_elsewhere(overlay, row, address, nearest);
    return holds || !is_live || !is_other;
}

static void learn_slot(Overlay *overlay, const ClaimedRow *row, uint64_t address) {
    unsigned word = overlay->timeline->arch->word;
    int64_t room = word;
    if (row > layout_row(overlay->layout, 0) && (!rows_distance(row - 1, row, &room) || room <= 0))
        room = word;
    bool has_value = row->value.kind == WRITTEN_NUMBER && !row->value.may_be_size;
    KnownSlot slot = {address, row->value.size ? row->value.size : MIN((uint64_t)room, word),
                      has_value ? value_learned(overlay, &row->value) : (KnownValue){0},
                      row->kind == ROW_RETURN_ADDRESS ? ROLE_RETURN_ADDRESS : ROLE_TEMPORARY,
                      .holds_frame_pointer = row->kind == ROW_SAVED_FRAME_POINTER};
    slot.value =
        slot.value.kind == KNOWN_NUMBER ? known_number(slot.value.bits, slot.size) : slot.value;
    if (!has_value && !(overlay->is_start && row_is_linkage(row)))
        return;
    g_array_append_val(overlay->start->slots, slot);
    overlay->tally.learned++;
}

/* The one slot that holds the row's value, if no row shows it. */
static const KnownSlot *find_undrawn(const Overlay *overlay, const ClaimedRow *row,
                                     uint64_t address) {
    const KnownSlot *found = NULL;
    FOR_EACH_ROW (other, overlay->layout->rows) {
        if (other != row && other->value.kind && other->value.token.value == row->value.token.value)
            return NULL;
    }
    FOR_EACH_SLOT (slot, overlay->state->slots) {
        bool shares_word = slot->address - address < overlay->timeline->arch->word && !row->name;
        if (slot->value.kind != KNOWN_NUMBER || slot->value.bits != row->value.token.value)
            continue;
        if (found || shares_word)
            return NULL;
        found = slot;
    }
    return found;
}

static void judge_contents(Overlay *overlay, const ClaimedRow *row, uint64_t address) {
    const KnownSlot *slot = slots_find(overlay->state->slots, address);
    const KnownSlot *named = state_slot_named(overlay->state, row->name);
    bool is_unwritten = !slot && address < overlay->timeline->top && overlay->timeline->is_function;
    if (overlay->start && !slot && (overlay->is_start || address >= overlay->timeline->top)) {
        learn_slot(overlay, row, address);
    } else if (named) {
        bool holds =
            slot && (slot_has_name(slot, row->name)
                         ? slot->address == address || slot->is_text
                         : row->length && !g_strcmp0(slot->variable.name, named->variable.name));
        if (overlay_claim(overlay, holds, 1))
            report_elsewhere(overlay, row, address, named);
        else if (holds && slot_has_name(slot, row->name))
            judge_variable(overlay, row, slot);
    } else if (is_unwritten && row->value.kind == WRITTEN_NUMBER && row->value.token.value &&
               !row->is_dumped && !row->value.may_be_size &&
               (named = find_undrawn(overlay, row, address))) {
        if (overlay_claim(overlay, false, 0))
            report_elsewhere(overlay, row, address, named);
    } else if (!row_is_linkage(row) || judge_linkage(overlay, row, slot, address)) {
        judge_value(overlay, row, slot, address);
    }
}

/* Before the first step, rows that have no position are taken to be a word each. */
static bool locate_by_count(const Overlay *overlay, const ClaimedRow *row, uint64_t *address) {
    FOR_EACH_ROW (marked, overlay->layout->rows) {
        if (!row_marker(marked, BASE_STACK))
            continue;
        for (const ClaimedRow *other = MIN(row, marked); other <= MAX(row, marked); other++) {
            if (!other->value.kind && !row_is_linkage(other) && other->kind != ROW_SAVED_REGISTER)
                return false;
        }
        *address = overlay_pointer(overlay, BASE_STACK).bits +
                   (uint64_t)(marked - row) * overlay->timeline->arch->word;
        return overlay->layout->is_directed || row == marked ||
               marked == layout_row(overlay->layout, overlay->layout->rows->len - 1);
    }
    return false;
}

void judge_placed_rows(Overlay *overlay) {
    BaseOrigins origins = find_origins(overlay);
    FOR_EACH_ROW (row, overlay->layout->rows) {
        uint64_t address = 0;
        if (!locate(overlay, &origins, row, &address) &&
            !(overlay->is_start && locate_by_count(overlay, row, &address)))
            continue;
        unsigned misplaced = overlay->tally.wrong - overlay->tally.wrong_values;
        if (row_has_contents(row))
            judge_contents(overlay, row, address);
        FOR_EACH_POSITION (marker, row) {
            uint64_t above = overlay_pointer(overlay, marker->base).bits - address;
            int64_t room = 0;
            bool is_within = !row_has_contents(row) && above &&
                             row > layout_row(overlay->layout, 0) &&
                             rows_distance(row - 1, row, &room) && above < (uint64_t)room;
            if (marker->is_marker && !is_within &&
                overlay->tally.wrong - overlay->tally.wrong_values == misplaced)
                judge_marker(overlay, row, marker, address);
        }
    }
}
