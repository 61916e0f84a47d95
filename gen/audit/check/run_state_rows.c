/* A diagram's rows against a run: where each is, what it is, and what it holds. */
#include <string.h>

#include "audit/check/run_state.h"
#include "inspect/format.h"

#define LOOKAHEAD_STEPS 32
#define SMALL 10000

/* One row on its way through the checks. */
typedef struct {
    const RunState *state;
    const OrderedRows *ordered;
    const OrderedRow *rung;
    Report *report;
    bool is_located;
    uint64_t address; /* in the run; once the row is found misplaced, where it belongs */
} RowCheck;

static const MemoryFrame *running_frame(const RunState *state) {
    for (unsigned i = state->stack->frames->len; i-- > 0;) {
        const MemoryFrame *frame = memory_frame(state->stack, i);
        if (frame->kind == FRAME_LIVE)
            return frame;
    }
    return NULL;
}

static bool slot_is_row(const RunState *state, const MemorySlot *slot, const ClaimedRow *row) {
    const Arch *arch = state->run->image->arch;
    if (row->kind == ROW_SAVED_FRAME_POINTER)
        return slot->role == ROLE_SAVED_REGISTER && slot->label.reg == arch->fp;
    if (row->kind == ROW_RETURN_ADDRESS)
        return slot->role == ROLE_RETURN_ADDRESS;
    return row->name && slot_is_named(state, slot, row->name);
}

/* The frame's lowest slot that is what the row says it is, or NULL. */
static const MemorySlot *find_in_frame(const RunState *state, const MemoryFrame *frame,
                                       const ClaimedRow *row) {
    FOR_EACH_INDEX (i, frame->slots) {
        const MemorySlot *slot = memory_slot(state->memory, i);
        if (slot_is_row(state, slot, row))
            return slot;
    }
    return NULL;
}

/* An offset may count from any frame's pointer, or from where the running frame is about to set it.
 */
static bool is_frame_base(const RunState *state, uint64_t base) {
    for (unsigned i = 0; i < state->stack->frames->len; i++) {
        if (memory_frame(state->stack, i)->frame_pointer == base)
            return true;
    }
    const MemorySlot *above = run_state_slot_at(state, base + state->run->image->arch->word, NULL);
    return above && above->role == ROLE_RETURN_ADDRESS && above->address - base == above->size;
}

/* What an offset at this address must count from. False if the page is free to choose. */
static bool true_base(const RowCheck *check, const Offset *offset, uint64_t *base) {
    const RunState *state = check->state;
    const MemoryFrame *frame = NULL, *running = running_frame(state);
    const MemorySlot *slot = run_state_slot_at(state, check->address, &frame);
    *base = run_state_register(state, offset->base);
    if (slot ? slot->stale
             : check->address < state->stack->stack_pointer &&
                   *base != (running ? running->frame_pointer : 0))
        return false;
    if (offset->base == state->run->image->arch->sp)
        return frame == running;
    bool is_callers =
        slot && frame != running && (offset->value <= 0 || !state->run->image->arch->fp_tops_frame);
    const MemoryFrame *owner = is_callers ? frame : running;
    *base = owner ? owner->frame_pointer : 0;
    return *base;
}

static void check_offset(RowCheck *check, const Offset *offset) {
    const RunState *state = check->state;
    uint64_t implied = check->address - (uint64_t)offset->value, base = 0;
    if (implied == run_state_register(state, offset->base) ||
        (offset->base == state->run->image->arch->fp && is_frame_base(state, implied))) {
        report_claim(check->report, true);
        return;
    }
    if (!true_base(check, offset, &base))
        return;
    report_claim(check->report, false);
    const MemorySlot *slot = run_state_slot_at(state, check->address, NULL);
    bool by_offset =
        slot && slot->address == check->address && slot_is_row(state, slot, check->rung->row);
    report_misplaced(check->report, check->ordered, check->rung, offset,
                     (int64_t)(base + state->shift), by_offset);
    if (!by_offset)
        check->address = base + (uint64_t)offset->value;
}

/* A row with no position can still be found by a name that only one slot has. */
static void locate_by_name(RowCheck *check) {
    const ClaimedRow *row = check->rung->row;
    const GArray *frames = check->state->stack->frames;
    unsigned count = 0;
    for (unsigned i = 0; row->name && i < frames->len; i++) {
        const MemorySlot *slot =
            find_in_frame(check->state, memory_frame(check->state->stack, i), row);
        count += slot != NULL;
        check->address = slot ? slot->address : check->address;
    }
    check->is_located = count == 1 && frames->len == 1;
}

static void locate(RowCheck *check) {
    const RunState *state = check->state;
    const OrderedRows *ordered = check->ordered;
    const ClaimedRow *row = check->rung->row;
    const MemoryFrame *running = running_frame(state);
    if (ordered->by_address && row->has_address) {
        check->address = row->address - state->shift;
        check->is_located = trace_area(state->run->trace, check->address) == AREA_STACK;
        for (unsigned i = 0; check->is_located && i < row->offset_count; i++) {
            if (row->offsets[i].base != NO_REGISTER && !report_blames(check->report, row->line))
                check_offset(check, &row->offsets[i]);
        }
    } else if (!ordered->by_address && check->rung->has_position && ordered->base != NO_REGISTER) {
        uint64_t base = run_state_register(state, ordered->base);
        check->address = base + (uint64_t)check->rung->position;
        check->is_located =
            !ordered->restarts && running &&
            (ordered->base == ordered->diagram->arch->sp || running->frame_pointer == base);
    } else if (!ordered->by_address) {
        locate_by_name(check);
    }
}

static char *spell_place(const RowCheck *check, uint64_t address) {
    const OrderedRows *ordered = check->ordered;
    uint64_t origin = ordered->by_address ? -check->state->shift
                                          : run_state_register(check->state, ordered->base);
    return ordered_rows_spell(ordered, (int64_t)(address - origin));
}

static void blame_place(RowCheck *check, const MemorySlot *truth) {
    const ClaimedRow *row = check->rung->row;
    g_autofree char *title = row_title(row), *at = spell_place(check, check->address);
    char *right = spell_place(check, truth->address);
    Finding *finding = report_wrong(check->report, check->ordered->diagram, row->line,
                                    "%s is drawn at %s, but it is at %s", title, at, right);
    finding_explain(finding, "that is where the run has it %s", check->state->when);
    finding->cause = g_strdup("place");
    check->address = truth->address;
    if (!check->ordered->by_address && row_offset(row, check->ordered->base)) {
        finding_replace(finding, row_offset(row, check->ordered->base)->span, right);
        return;
    }
    finding->fix =
        (Fix){.kind = FIX_ADDRESS, .row = row, .address = truth->address + check->state->shift};
    g_free(right);
}

static void blame_kind(RowCheck *check, const MemorySlot *slot) {
    const ClaimedRow *row = check->rung->row;
    g_autofree char *title = row_title(row), *at = spell_place(check, check->address);
    char *label = run_state_label(check->state, slot);
    g_autofree char *name = slot->role == ROLE_VARIABLE
                                ? path_to_text(check->state->style.templates, slot->path)
                                : NULL;
    Finding *finding =
        report_wrong(check->report, check->ordered->diagram, row->line,
                     "%s is drawn at %s, but that is `%s`", title, at, name ? name : label);
    finding_explain(finding, "that is what the run has there %s", check->state->when);
    finding->cause = g_strdup("place");
    finding_replace(finding, row->label_span, label);
    check->is_located = false;
}

static bool is_in_use(const MemorySlot *slot) {
    return slot->role == ROLE_VARIABLE || slot->role == ROLE_RETURN_ADDRESS ||
           slot->role == ROLE_SAVED_REGISTER || slot->role == ROLE_CANARY;
}

/* A name is held only to the variables of the frame that its row lies in. */
static void check_identity(RowCheck *check) {
    const ClaimedRow *row = check->rung->row;
    const MemoryFrame *frame = NULL;
    const MemorySlot *slot = run_state_slot_at(check->state, check->address, &frame);
    if (!slot || slot->stale || slot->damaged || slot->role == ROLE_FOLDED ||
        !check->rung->has_position)
        return;
    if (row->kind == ROW_FILLER) {
        if (!slot_is_named(check->state, slot, row->label) &&
            !report_claim(check->report, !is_in_use(slot)))
            blame_kind(check, slot);
        return;
    }
    const MemorySlot *truth = find_in_frame(check->state, frame, row);
    bool is_word = row->kind == ROW_RETURN_ADDRESS || row->kind == ROW_SAVED_FRAME_POINTER;
    bool is_there =
        slot_is_row(check->state, slot, row) && (slot->address == check->address || slot->size > 8);
    if ((!truth && !is_word) || (is_word && slot->role == ROLE_TEMPORARY) ||
        report_claim(check->report, is_there))
        return;
    if (truth)
        blame_place(check, truth);
    else
        blame_kind(check, slot);
}

/* Leftover bytes could be anything, but not by chance the very value that is about to be stored. */
static bool is_stored_soon(const RowCheck *check, const char *claim) {
    g_autoptr(Cursor) ahead = cursor_copy(replay_cursor(check->state->replay));
    const Record *record = NULL;
    for (unsigned step = 0; step < LOOKAHEAD_STEPS && (record = cursor_peek(ahead)); step++) {
        for (unsigned i = 0; i < record->access_count; i++) {
            const Access *access = &record->accesses[i];
            uint64_t bits = 0;
            if (!access->is_write || access->address != check->address ||
                access->size > sizeof bits)
                continue;
            memcpy(&bits, access->bytes, access->size);
            return bits && value_judge(check->state, claim, GUINT64_FROM_LE(bits), access->size,
                                       NULL) == VERDICT_RIGHT;
        }
        cursor_apply(ahead);
    }
    return false;
}

static bool is_unknown(const RunState *state, uint64_t address) {
    return state->unknowns && unknowns_touch(state->unknowns, address);
}

static void check_unwritten(RowCheck *check, const MemorySlot *slot) {
    const ClaimedRow *row = check->rung->row;
    uint64_t value = 0;
    if (!slot || slot->stale || is_unknown(check->state, check->address))
        return;
    if (!is_stored_soon(check, row->value)) {
        check->report->doubts +=
            number_parse(row->value, &value) && value && value + SMALL < 2 * SMALL;
        return;
    }
    report_claim(check->report, false);
    g_autofree char *title = row_title(row);
    Finding *finding =
        report_wrong(check->report, check->ordered->diagram, row->line,
                     "%s is given as %s, but it has not been written yet", title, row->value);
    finding_explain(finding, "this diagram shows the state %s, and the store comes later",
                    check->state->when);
    finding_replace(finding, row->value_span, g_strdup("?"));
}

static bool is_defined(const RunState *state, uint64_t address, unsigned size) {
    return inspect_place(&state->inspector, address, size).is_defined &&
           !is_unknown(state, address);
}

/* Without a C type, or without a name, a row may mean more or fewer bytes than the slot has. */
static FitScore judge_other_sizes(const RowCheck *check) {
    const RunState *state = check->state;
    const ClaimedRow *row = check->rung->row;
    const Function *start = state->run->image->start;
    bool is_typed = start && start->type;
    FitScore verdict = VERDICT_WRONG;
    for (unsigned size = is_typed ? 4 : 1;
         size <= state->run->image->arch->word && !(is_typed && row->name); size *= 2) {
        if (!is_defined(state, check->address, size) && g_str_has_prefix(row->value, "0x") &&
            strlen(row->value) > 2 + size)
            return VERDICT_UNKNOWN;
        verdict =
            value_judge(state, row->value, run_state_read(state, check->address, size), size, NULL);
        if (verdict != VERDICT_WRONG)
            break;
    }
    return verdict;
}

static void check_value(RowCheck *check) {
    const RunState *state = check->state;
    const ClaimedRow *row = check->rung->row;
    const MemorySlot *slot = run_state_slot_at(state, check->address, NULL);
    bool starts_slot = slot && slot->address == check->address;
    bool is_large = slot && slot->size > sizeof(uint64_t);
    unsigned size = starts_slot && !is_large ? slot->size : 4;
    const Value *typed = starts_slot ? &slot->value : NULL;
    if (!is_defined(state, check->address, size)) {
        check_unwritten(check, slot);
        return;
    }
    uint64_t bits = run_state_read(state, check->address, size);
    FitScore verdict = is_large && value_is_spelled(state, typed, row->value)
                           ? VERDICT_RIGHT
                           : value_judge(state, row->value, bits, size, typed);
    if (verdict == VERDICT_WRONG)
        verdict = is_large ? VERDICT_UNKNOWN : judge_other_sizes(check);
    bool is_callers =
        slot && slot->role == ROLE_SAVED_REGISTER && bits == state->entry_frame_pointer;
    if (verdict == VERDICT_UNKNOWN || is_callers ||
        report_claim(check->report, verdict == VERDICT_RIGHT))
        return;
    g_autofree char *title = row->kind == ROW_RETURN_ADDRESS       ? g_strdup("the return address")
                             : g_str_equal(row->label, row->value) ? g_strdup("this row")
                                                                   : row_title(row);
    char *truth = value_spell(state, row->value, bits, size, typed);
    Finding *finding = report_wrong(check->report, check->ordered->diagram, row->line,
                                    "%s is given as %s, but it holds %s", title, row->value, truth);
    finding_explain(finding, "that is its value in the run %s", state->when);
    finding_replace(finding, row->value_span, truth);
}

/* The bytes of a word that holds an address are the page's own, like the address. */
static bool page_byte(const RunState *state, uint64_t address, uint8_t *byte) {
    unsigned word = state->run->image->arch->word, index = address % word;
    uint64_t bits = run_state_read(state, address - index, word);
    Area area =
        is_defined(state, address - index, word) ? trace_area(state->run->trace, bits) : AREA_NONE;
    *byte = (uint8_t)((area == AREA_STACK ? bits + state->shift : bits) >> 8 * index);
    return is_defined(state, address, 1) &&
           (!bits || (bits != state->run->trace->canary && bits != state->entry_frame_pointer)) &&
           (area == AREA_NONE || area == AREA_STACK ||
            (area == AREA_IMAGE && !state->code && image_instruction_at(state->run->image, bits)));
}

static void check_bytes(const RunState *state, const ClaimedDiagram *diagram, const ClaimedRow *row,
                        uint64_t address, Report *report) {
    for (unsigned i = 0; i < ROW_BYTES; i++) {
        uint8_t truth = 0;
        if (!(row->bytes_known >> i & 1) || !page_byte(state, address + i, &truth) ||
            report_claim(report, row->bytes[i] == truth))
            continue;
        Finding *finding = report_wrong(report, diagram, row->line,
                                        "the byte at " HEX " is given as %02x, but it is %02x",
                                        address + i + state->shift, row->bytes[i], truth);
        finding_explain(finding, "that is its value in the run %s", state->when);
        unsigned start = row->bytes_span.start + 3 * i;
        if (row->bytes_span.end)
            finding_replace(finding, (Span){start, start + 2}, g_strdup_printf("%02x", truth));
        return;
    }
}

void run_state_check_rows(const RunState *state, const OrderedRows *ordered, Report *report) {
    g_autofree RowCheck *checks = g_new(RowCheck, ordered->count + 1);
    for (unsigned i = 0; i < ordered->count; i++) {
        checks[i] = (RowCheck){state, ordered, &ordered->rungs[i], report, false, 0};
        locate(&checks[i]);
    }
    check_displaced_filler(ordered, report);
    for (RowCheck *check = checks; check < checks + ordered->count; check++) {
        const ClaimedRow *row = check->rung->row;
        if (!check->is_located || row->kind == ROW_EDGE)
            continue;
        if (!report_blames(report, row->line))
            check_identity(check);
        if (check->is_located && row->value)
            check_value(check);
        if (check->is_located && row->bytes_known)
            check_bytes(state, ordered->diagram, row, check->address, report);
    }
}
