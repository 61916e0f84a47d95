/* A diagram's registers and markers against a run. */
#include <string.h>

#include "audit/check/run_state.h"

static void check_program_counter(const RunState *moment, const ClaimedDiagram *diagram,
                                  const RegisterClaim *claim, Report *report) {
    uint64_t claimed = 0;
    if (!moment->pc || !number_parse(claim->value, &claimed) ||
        report_claim(report, claimed == moment->pc))
        return;
    Finding *finding =
        report_wrong(report, diagram, claim->line, "%s is given as %s, but it is " HEX, claim->name,
                     claim->value, moment->pc);
    finding_explain(finding, "on this page %s is %s", claim->name, moment->pc_convention);
    finding->cause = g_strdup("program counter");
    finding_replace(finding, claim->value_span, g_strdup_printf(HEX, moment->pc));
}

static bool is_set_by_run(const RunState *moment, Register reg) {
    const Arch *arch = moment->run->image->arch;
    RegisterState state = replay_register(moment->replay, reg);
    if (register_in(moment->unknown_registers, reg))
        return false;
    if (reg == arch->fp)
        return run_state_register(moment, reg) != moment->entry_frame_pointer;
    return reg == arch->sp || (state.is_set && state.is_defined);
}

/* `rax : -5` is a fair way to show what was put in eax. */
static void check_register(const RunState *moment, const ClaimedDiagram *diagram,
                           const RegisterClaim *claim, Report *report) {
    const Arch *arch = moment->run->image->arch;
    Operand operand = claim->operand;
    if (arch->registers[operand.reg].bank != BANK_GENERAL || !is_set_by_run(moment, operand.reg))
        return;
    uint64_t bits =
        bits_truncate(run_state_register(moment, operand.reg) >> 8 * operand.offset, operand.size);
    unsigned set = operand.reg == arch->sp || operand.reg == arch->fp
                       ? 0
                       : replay_register(moment->replay, operand.reg).size;
    unsigned size = set && set < operand.size ? set : operand.size;
    g_autofree char *typed =
        replay_register_text(moment->replay, operand.reg, operand.offset, size, NULL);
    FitScore verdict = value_judge(moment, claim->value, bits, operand.size, typed);
    if (verdict == VERDICT_WRONG && operand.size > 4 && bits <= UINT32_MAX && *claim->value == '-')
        size = MIN(size, 4);
    bits = bits_truncate(bits, size);
    if (verdict == VERDICT_WRONG)
        verdict = value_judge(moment, claim->value, bits, size, typed);
    if (verdict == VERDICT_UNKNOWN || report_claim(report, verdict == VERDICT_RIGHT))
        return;
    char *truth = value_spell(moment, claim->value, bits, size, typed);
    Finding *finding =
        report_wrong(report, diagram, claim->line, "%s is given as %s, but it holds %s",
                     claim->name, claim->value, truth);
    finding_explain(finding, "that is its value in the run %s", moment->when);
    finding_replace(finding, claim->value_span, truth);
    uint64_t claimed = 0, actual = 0;
    if (number_parse(claim->value, &claimed) && number_parse(truth, &actual))
        finding->cause = g_strdup_printf("%s off by " HEX, claim->name, claimed - actual);
}

static void blame_marker(const RunState *moment, const OrderedRows *ordered,
                         const ClaimedPointer *marker, uint64_t truth, Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    const ClaimedRow *row = diagram_row(diagram, marker->row);
    g_autofree char *name = span_text(row->line, marker->span);
    g_autofree char *title =
        row->has_address ? g_strdup_printf(HEX, row->address + marker->inside) : row_title(row);
    const Slot *slot = run_state_slot_at(moment, truth - moment->shift, NULL);
    g_autofree char *value = ordered->by_address || !slot ? g_strdup_printf(HEX, truth)
                                                          : g_strdup_printf("at `%s`", slot->label);
    Finding *finding = report_wrong(
        report, diagram, row->line, "the marker `%s` is at %s, but %s is %s", name, title,
        marker->owner ? "that frame pointer" : diagram->arch->registers[marker->reg].name, value);
    finding_explain(finding, "that is where it points in the run %s", moment->when);
    if (ordered->by_address)
        finding->fix = (Fix){.kind = FIX_MARKER, .reg = marker->reg, .address = truth};
}

/* `← main rbp`, where the run has a frame of that name. */
static void check_owned_marker(const RunState *moment, const OrderedRows *ordered,
                               const ClaimedPointer *marker, Report *report) {
    const ClaimedRow *row = diagram_row(ordered->diagram, marker->row);
    uint64_t truth = 0;
    for (unsigned i = 0; i < moment->stack->frames->len; i++) {
        const FrameView *frame = moment->stack->frames->pdata[i];
        if (frame->frame_pointer && frame->function && truth != row->address &&
            g_str_has_prefix(marker->owner, frame->function) &&
            strchr("'", marker->owner[strlen(frame->function)]))
            truth = frame->frame_pointer + moment->shift;
    }
    if (truth && row->has_address && marker->reg == ordered->diagram->arch->fp &&
        !report_claim(report, truth == row->address))
        blame_marker(moment, ordered, marker, truth, report);
}

static FitScore judge_marker(const RunState *moment, const OrderedRows *ordered,
                             const ClaimedPointer *marker) {
    const ClaimedRow *row = diagram_row(ordered->diagram, marker->row);
    uint64_t value = run_state_register(moment, marker->reg);
    if (ordered->by_address)
        return marker_fits(ordered, marker, (int64_t)(value + moment->shift)) ? VERDICT_RIGHT
                                                                              : VERDICT_WRONG;
    if (ordered->base != NO_REGISTER && row_offset(row, ordered->base) && !ordered->restarts &&
        is_set_by_run(moment, ordered->base))
        return marker_fits(ordered, marker,
                           (int64_t)(value - run_state_register(moment, ordered->base)))
                   ? VERDICT_RIGHT
                   : VERDICT_WRONG;
    const Slot *slot = run_state_slot_at(moment, value, NULL);
    if (!slot || (row->kind != ROW_RETURN_ADDRESS && row->kind != ROW_SAVED_FRAME_POINTER))
        return VERDICT_UNKNOWN;
    return slot->role ==
                   (row->kind == ROW_RETURN_ADDRESS ? ROLE_RETURN_ADDRESS : ROLE_SAVED_REGISTER)
               ? VERDICT_RIGHT
               : VERDICT_WRONG;
}

/* A register that is marked twice is being shown at two moments, and one of them will do. */
static bool is_marked_rightly(const RunState *moment, const OrderedRows *ordered, Register reg) {
    const GArray *markers = ordered->diagram->markers;
    for (unsigned i = 0; i < markers->len; i++) {
        const ClaimedPointer *marker = &g_array_index(markers, ClaimedPointer, i);
        if (marker->reg == reg && !marker->owner &&
            judge_marker(moment, ordered, marker) == VERDICT_RIGHT)
            return true;
    }
    return false;
}

static void check_markers(const RunState *moment, const OrderedRows *ordered, Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    bool sp_is_right = is_marked_rightly(moment, ordered, diagram->arch->sp);
    bool fp_is_right = is_marked_rightly(moment, ordered, diagram->arch->fp);
    for (unsigned i = 0; i < diagram->markers->len; i++) {
        const ClaimedPointer *marker = &g_array_index(diagram->markers, ClaimedPointer, i);
        if (report_blames(report, diagram_row(diagram, marker->row)->line))
            continue;
        if (marker->owner)
            check_owned_marker(moment, ordered, marker, report);
        else if (is_set_by_run(moment, marker->reg) &&
                 judge_marker(moment, ordered, marker) != VERDICT_UNKNOWN &&
                 !report_claim(report,
                               marker->reg == diagram->arch->sp ? sp_is_right : fp_is_right))
            blame_marker(moment, ordered, marker,
                         run_state_register(moment, marker->reg) + moment->shift, report);
    }
}

void run_state_check(const RunState *moment, const OrderedRows *ordered, Report *report) {
    const ClaimedDiagram *diagram = ordered->diagram;
    run_state_check_rows(moment, ordered, report);
    check_markers(moment, ordered, report);
    for (unsigned i = 0; i < diagram->registers->len; i++) {
        const RegisterClaim *claim = &g_array_index(diagram->registers, RegisterClaim, i);
        if (claim->operand.reg == diagram->arch->pc)
            check_program_counter(moment, diagram, claim, report);
        else
            check_register(moment, diagram, claim, report);
    }
}
