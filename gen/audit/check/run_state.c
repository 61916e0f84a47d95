/* A diagram's registers and markers against a run. */
#include <string.h>

#include "audit/check/run_state.h"

static void check_program_counter(const RunState *state, const ClaimedDiagram *diagram,
                                  const RegisterClaim *claim, Report *report) {
    uint64_t claimed = 0;
    if (!state->pc || !number_parse(claim->value, &claimed) ||
        report_claim(report, claimed == state->pc))
        return;
    Finding *finding =
        report_wrong(report, diagram, claim->line, "%s is given as %s, but it is " HEX, claim->name,
                     claim->value, state->pc);
    finding_explain(finding, "on this page %s is %s", claim->name, state->pc_convention);
    finding->cause = g_strdup("program counter");
    finding_replace(finding, claim->value_span, g_strdup_printf(HEX, state->pc));
}

static bool is_set_by_run(const RunState *state, Register reg) {
    const Arch *arch = state->run->image->arch;
    RegisterState written = replay_register(state->replay, reg);
    if (register_in(state->unknown_registers, reg))
        return false;
    if (reg == arch->fp)
        return run_state_register(state, reg) != state->entry_frame_pointer;
    return reg == arch->sp || (written.is_set && written.is_defined);
}

/* `rax : -5` is a fair way to show what was put in eax. */
static void check_register(const RunState *state, const ClaimedDiagram *diagram,
                           const RegisterClaim *claim, Report *report) {
    const Arch *arch = state->run->image->arch;
    Operand operand = claim->operand;
    if (arch->registers[operand.reg].bank != BANK_GENERAL || !is_set_by_run(state, operand.reg))
        return;
    uint64_t bits =
        bits_truncate(run_state_register(state, operand.reg) >> 8 * operand.offset, operand.size);
    unsigned set = operand.reg == arch->sp || operand.reg == arch->fp
                       ? 0
                       : replay_register(state->replay, operand.reg).size;
    unsigned size = set && set < operand.size ? set : operand.size;
    Value typed = inspect_register(&state->inspector, operand.reg, operand.offset, size, NULL);
    FitScore verdict = value_judge(state, claim->value, bits, operand.size, &typed);
    if (verdict == VERDICT_WRONG && operand.size > 4 && bits <= UINT32_MAX && *claim->value == '-')
        size = MIN(size, 4);
    bits = bits_truncate(bits, size);
    if (verdict == VERDICT_WRONG)
        verdict = value_judge(state, claim->value, bits, size, &typed);
    if (verdict == VERDICT_UNKNOWN || report_claim(report, verdict == VERDICT_RIGHT))
        return;
    char *truth = value_spell(state, claim->value, bits, size, &typed);
    Finding *finding =
        report_wrong(report, diagram, claim->line, "%s is given as %s, but it holds %s",
                     claim->name, claim->value, truth);
    finding_explain(finding, "that is its value in the run %s", state->when);
    finding_replace(finding, claim->value_span, truth);
    uint64_t claimed = 0, actual = 0;
    if (number_parse(claim->value, &claimed) && number_parse(truth, &actual))
        finding->cause = g_strdup_printf("%s off by " HEX, claim->name, claimed - actual);
}

static void blame_marker(const RunState *state, const OrderedRows *ordered,
                         const ClaimedPointer *marker, uint64_t truth, Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    const ClaimedRow *row = diagram_row(diagram, marker->row);
    g_autofree char *name = span_text(row->line, marker->span);
    g_autofree char *title =
        row->has_address ? g_strdup_printf(HEX, row->address + marker->inside) : row_title(row);
    const MemorySlot *slot = run_state_slot_at(state, truth - state->shift, NULL);
    g_autofree char *label = slot && !ordered->by_address ? run_state_label(state, slot) : NULL;
    g_autofree char *value =
        label ? g_strdup_printf("at `%s`", label) : g_strdup_printf(HEX, truth);
    Finding *finding = report_wrong(
        report, diagram, row->line, "the marker `%s` is at %s, but %s is %s", name, title,
        marker->owner ? "that frame pointer" : diagram->arch->registers[marker->reg].name, value);
    finding_explain(finding, "that is where it points in the run %s", state->when);
    if (ordered->by_address)
        finding->fix = (Fix){.kind = FIX_MARKER, .reg = marker->reg, .address = truth};
}

/* `← main rbp`, where the run has a frame of that name. */
static void check_owned_marker(const RunState *state, const OrderedRows *ordered,
                               const ClaimedPointer *marker, Report *report) {
    const ClaimedRow *row = diagram_row(ordered->diagram, marker->row);
    uint64_t truth = 0;
    for (unsigned i = 0; i < state->stack->frames->len; i++) {
        const MemoryFrame *frame = memory_frame(state->stack, i);
        if (frame->frame_pointer && frame->name && truth != row->address &&
            g_str_has_prefix(marker->owner, frame->name) &&
            strchr("'", marker->owner[strlen(frame->name)]))
            truth = frame->frame_pointer + state->shift;
    }
    if (truth && row->has_address && marker->reg == ordered->diagram->arch->fp &&
        !report_claim(report, truth == row->address))
        blame_marker(state, ordered, marker, truth, report);
}

static FitScore judge_marker(const RunState *state, const OrderedRows *ordered,
                             const ClaimedPointer *marker) {
    const ClaimedRow *row = diagram_row(ordered->diagram, marker->row);
    uint64_t value = run_state_register(state, marker->reg);
    if (ordered->by_address)
        return marker_fits(ordered, marker, (int64_t)(value + state->shift)) ? VERDICT_RIGHT
                                                                             : VERDICT_WRONG;
    if (ordered->base != NO_REGISTER && row_offset(row, ordered->base) && !ordered->restarts &&
        is_set_by_run(state, ordered->base))
        return marker_fits(ordered, marker,
                           (int64_t)(value - run_state_register(state, ordered->base)))
                   ? VERDICT_RIGHT
                   : VERDICT_WRONG;
    const MemorySlot *slot = run_state_slot_at(state, value, NULL);
    if (!slot || (row->kind != ROW_RETURN_ADDRESS && row->kind != ROW_SAVED_FRAME_POINTER))
        return VERDICT_UNKNOWN;
    return slot->role ==
                   (row->kind == ROW_RETURN_ADDRESS ? ROLE_RETURN_ADDRESS : ROLE_SAVED_REGISTER)
               ? VERDICT_RIGHT
               : VERDICT_WRONG;
}

/* A register that is marked twice is being shown at two moments, and one of them will do. */
static bool is_marked_rightly(const RunState *state, const OrderedRows *ordered, Register reg) {
    const GArray *markers = ordered->diagram->markers;
    for (unsigned i = 0; i < markers->len; i++) {
        const ClaimedPointer *marker = &g_array_index(markers, ClaimedPointer, i);
        if (marker->reg == reg && !marker->owner &&
            judge_marker(state, ordered, marker) == VERDICT_RIGHT)
            return true;
    }
    return false;
}

static void check_markers(const RunState *state, const OrderedRows *ordered, Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    bool sp_is_right = is_marked_rightly(state, ordered, diagram->arch->sp);
    bool fp_is_right = is_marked_rightly(state, ordered, diagram->arch->fp);
    for (unsigned i = 0; i < diagram->markers->len; i++) {
        const ClaimedPointer *marker = &g_array_index(diagram->markers, ClaimedPointer, i);
        if (report_blames(report, diagram_row(diagram, marker->row)->line))
            continue;
        if (marker->owner)
            check_owned_marker(state, ordered, marker, report);
        else if (is_set_by_run(state, marker->reg) &&
                 judge_marker(state, ordered, marker) != VERDICT_UNKNOWN &&
                 !report_claim(report,
                               marker->reg == diagram->arch->sp ? sp_is_right : fp_is_right))
            blame_marker(state, ordered, marker,
                         run_state_register(state, marker->reg) + state->shift, report);
    }
}

void run_state_check(const RunState *state, const OrderedRows *ordered, Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    run_state_check_rows(state, ordered, report);
    check_markers(state, ordered, report);
    for (unsigned i = 0; i < diagram->registers->len; i++) {
        const RegisterClaim *claim = &g_array_index(diagram->registers, RegisterClaim, i);
        if (claim->operand.reg == diagram->arch->pc)
            check_program_counter(state, diagram, claim, report);
        else
            check_register(state, diagram, claim, report);
    }
}
