/* The stack's alignment at a call, where the ABI leaves no choice: into a library, or on a stack
 * that `main` was already entered with wrongly. A compiler may call its own functions with any
 * alignment, and 32-bit programs were long built with less, so neither is held to it. */
#include <string.h>

#include "audit/check/checks.h"
#include "libc/functions.h"

#define MISALIGNED "the call is made with %s = " HEX ", but it must be a multiple of %u" WHY

/* False if the diagram leaves in doubt whether the return address is pushed yet. */
static bool undo_call(const RowLayout *layout, uint64_t *pointer) {
    const ClaimedDiagram *diagram = layout->diagram;
    if (diagram->caption.when == WHEN_BEFORE || !diagram->arch->pushed_by_call)
        return true;
    FOR_EACH_ROW (row, layout->rows) {
        const RowPosition *address = row_position(row, BASE_ADDRESS);
        if (!address || (uint64_t)address->value != *pointer)
            continue;
        *pointer += row->kind == ROW_RETURN_ADDRESS ? diagram->word : 0;
        return row->kind != ROW_OTHER || row->name;
    }
    return false;
}

void check_alignment(const RowLayout *layout, bool to_library, uint64_t main_entry,
                     Report *report) {
    const ClaimedDiagram *diagram = layout->diagram;
    const WrittenInstruction *call = &diagram->caption.instruction;
    uint64_t pointer = 0;
    const PageLine *line = layout_stack_pointer(layout, &pointer);
    if (!line || diagram->word != 8 || !spelling_is_call(call) || diagram->caption.is_mention ||
        !undo_call(layout, &pointer))
        return;
    const Arch *arch = diagram->arch;
    const char *name = arch->registers[arch->sp].name;
    unsigned alignment = arch->stack_alignment;
    uint64_t excess = main_entry ? (main_entry + arch->pushed_by_call) % alignment : 0;
    bool inherits = excess && pointer % alignment == excess;
    to_library |=
        strstr(call->operands, "@plt") || libc_function(call->operands) != libc_function(NULL);
    if (inherits && report_fails(report, line, false)) {
        Finding *finding = report_wrong(
            report, line,
            MISALIGNED "the page enters main with %s = " HEX ", which breaks the %u-byte alignment "
                       "rule: the C runtime calls main with an aligned stack, so it could be " HEX,
            name, pointer, alignment, name, main_entry, alignment, main_entry - excess);
        finding->cause = finding->reason;
    } else if (to_library && report_fails(report, line, pointer % alignment == 0)) {
        report_wrong(report, line, MISALIGNED "a library function relies on that alignment", name,
                     pointer, alignment);
    }
}
