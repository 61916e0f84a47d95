/* A listing does not name its slots, so a run cannot say where `total` is. But if a diagram draws
 * just the offsets that a function uses, bar one, then that one is wrong. */
#include "audit/run/programs.h"

#define MOST_OFFSETS 64

/* Those below the frame pointer. */
typedef struct {
    unsigned count;
    int64_t at[MOST_OFFSETS];
} UsedOffsets;

static void add_operands(UsedOffsets *used, const Arch *arch, const Operand *operands,
                         unsigned count) {
    for (const Operand *operand = operands; operand < operands + count; operand++) {
        bool is_new =
            operand->kind == OPERAND_MEMORY && operand->reg == arch->fp && operand->value < 0;
        for (unsigned i = 0; i < used->count; i++)
            is_new &= used->at[i] != operand->value;
        if (is_new && used->count < MOST_OFFSETS)
            used->at[used->count++] = operand->value;
    }
}

static const RowPosition *local_offset(const RowLayout *layout, const ClaimedRow *row) {
    const RowPosition *offset = row_position(row, BASE_FRAME);
    return offset && offset->value < 0 && row->frame == layout->running_frame &&
                   row_has_contents(row) && row->kind != ROW_SAVED_REGISTER
               ? offset
               : NULL;
}

/* How many offsets are in only one of the two; 0 if they are alike. Gives one of each. */
static unsigned compare_offsets(const RowLayout *layout, UsedOffsets used, const ClaimedRow **stray,
                                int64_t *undrawn) {
    unsigned strays = 0;
    FOR_EACH_ROW (row, layout->rows) {
        const RowPosition *offset = local_offset(layout, row);
        unsigned i = 0;
        while (offset && i < used.count && used.at[i] != offset->value)
            i++;
        if (offset && i < used.count)
            used.at[i] = used.at[--used.count];
        else if (offset && ++strays)
            *stray = row;
    }
    *undrawn = used.at[0];
    return strays == used.count ? strays : G_MAXUINT;
}

void hold_to_offsets(const MachineCode *code, DiagramAudit *audit) {
    const ClaimedRow *stray = NULL;
    int64_t truth = 0;
    UsedOffsets used = {0}, all = {0};
    for (unsigned i = 0; i < code->lines->len; i++) {
        const Instruction *instruction = &machine_code_line(code, i)->instruction;
        add_operands(&used, code->arch, instruction->src, instruction->src_count);
        add_operands(&used, code->arch, instruction->dst, instruction->dst_count);
        add_operands(&all, code->arch, instruction->src, instruction->src_count);
        add_operands(&all, code->arch, instruction->dst, instruction->dst_count);
        if (instruction->operation != OP_RETURN && i + 1 < code->lines->len)
            continue;
        const ClaimedRow *row = NULL;
        int64_t undrawn = 0;
        unsigned differing =
            used.count >= 2 ? compare_offsets(audit->layout, used, &row, &undrawn) : G_MAXUINT;
        if (!differing) {
            audit->report->claims += used.count;
            return;
        }
        bool is_named = row && row->name && (row->kind != ROW_LOCAL || used.count > 2);
        stray = differing == 1 && is_named ? row : stray;
        truth = differing == 1 && is_named ? undrawn : truth;
        used.count = 0;
    }
    const RowPosition *offset = stray ? row_position(stray, BASE_FRAME) : NULL;
    for (unsigned i = 0; offset && i < all.count; i++)
        offset = all.at[i] == offset->value ? NULL : offset;
    if (!offset || audit->contradicts_itself || audit->report->findings->len ||
        report_claim(audit->report, false))
        return;
    g_autofree char *drawn = position_spell(audit->diagram, BASE_FRAME, offset->value);
    char *right = position_spell(audit->diagram, BASE_FRAME, truth);
    Finding *finding =
        report_wrong(audit->report, audit->diagram, offset->token.line,
                     "`%s` is drawn at %s, which the code never uses", stray->name, drawn);
    finding_explain(finding, "the other rows are at its other offsets, and none is at %s", right);
    finding_replace(finding, offset->token.span, right);
}
