/* A listing does not name its slots, so a run cannot say where `total` is. But if a diagram draws
 * just the offsets that a function uses, bar one, then that one is wrong. */
#include "audit/run/programs.h"

#define MOST_OFFSETS 64

/* Those below the frame pointer. */
typedef struct {
    unsigned count;
    int64_t at[MOST_OFFSETS];
} UsedOffsets;

static unsigned find_offset(const UsedOffsets *used, int64_t offset) {
    unsigned i = 0;
    while (i < used->count && used->at[i] != offset)
        i++;
    return i;
}

static void add_offsets(UsedOffsets *used, const Arch *arch, const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->src_count + instruction->dst_count; i++) {
        const Operand *operand = i < instruction->src_count
                                     ? &instruction->src[i]
                                     : &instruction->dst[i - instruction->src_count];
        if (operand->kind == OPERAND_MEMORY && operand->reg == arch->fp && operand->value < 0 &&
            find_offset(used, operand->value) == used->count && used->count < MOST_OFFSETS)
            used->at[used->count++] = operand->value;
    }
}

/* Takes away the offsets that are drawn. Gives how many rows are at none, and one of them. */
static unsigned take_drawn(const RowLayout *layout, UsedOffsets *used, const ClaimedRow **stray) {
    unsigned strays = 0;
    FOR_EACH_ROW (row, layout->rows) {
        const RowPosition *offset = row_position(row, BASE_FRAME);
        if (!offset || offset->value >= 0 || row->frame != layout->running_frame ||
            !row_has_contents(row) || row->kind == ROW_SAVED_REGISTER)
            continue;
        unsigned i = find_offset(used, offset->value);
        *stray = i == used->count ? row : *stray;
        if (i == used->count)
            strays++;
        else
            used->at[i] = used->at[--used->count];
    }
    return strays;
}

void hold_to_offsets(const MachineCode *code, DiagramAudit *audit) {
    const ClaimedRow *stray = NULL;
    int64_t truth = 0;
    UsedOffsets used = {0}, all = {0};
    FOR_EACH_IN (const AssembledLine, line, code->lines) {
        add_offsets(&used, code->arch, &line->instruction);
        add_offsets(&all, code->arch, &line->instruction);
        bool is_last = line == machine_code_line(code, code->lines->len - 1);
        if (line->instruction.operation != OP_RETURN && !is_last)
            continue;
        const ClaimedRow *row = NULL;
        unsigned count = used.count, strays = take_drawn(audit->layout, &used, &row);
        if (count >= 2 && !strays && !used.count) {
            audit->report->claims += count;
            return;
        }
        if (strays == 1 && used.count == 1 && row->name && count > 1U + (row->kind == ROW_LOCAL)) {
            stray = row;
            truth = used.at[0];
        }
        used.count = 0;
    }
    const RowPosition *offset = stray ? row_position(stray, BASE_FRAME) : NULL;
    if (offset && find_offset(&all, offset->value) == all.count &&
        !audit->layout->contradicts_itself && !audit->report->findings->len &&
        report_fails(audit->report, offset->token.line, false))
        report_misplaced(audit->report, audit->layout, stray, offset, truth,
                         "the code never uses that offset, and this is the one that no row has");
}
