/* The stack's alignment at a call, where the ABI leaves no choice: into a library, or on a stack
 * that `main` was already entered with wrongly. A compiler may call its own functions with any
 * alignment, and 32-bit programs were long built with less, so neither is held to it. */
#include <string.h>

#include "audit/check/checks.h"

#define LIBRARY_FUNCTIONS                                                                          \
    "printf fprintf sprintf snprintf puts putchar fputs scanf sscanf gets fgets getchar malloc "   \
    "calloc realloc free memcpy memset strcpy strncpy strcat strlen strcmp atoi qsort exit system"

/* The stack pointer as the call found it. The diagram may show the return address already pushed.
 */
static const PageLine *pointer_at_call(const RowLayout *layout, uint64_t *pointer) {
    const ClaimedDiagram *diagram = layout->diagram;
    const RegisterClaim *claim = diagram_register(diagram, USE_STACK);
    const PageLine *line = claim ? claim->value.token.line : NULL;
    const ClaimedRow *top = NULL;
    *pointer = claim ? claim->value.token.value : 0;
    FOR_EACH_ROW (row, layout->rows) {
        const RowPosition *address = row_position(row, BASE_ADDRESS);
        if (address &&
            (claim ? (uint64_t)address->value == *pointer : row_marker(row, BASE_STACK) != NULL)) {
            top = row;
            *pointer = (uint64_t)address->value;
            line = line ? line : row->line;
        }
    }
    if (diagram->caption.when == WHEN_BEFORE || !diagram->arch->pushed_by_call)
        return line;
    if (top && top->kind == ROW_RETURN_ADDRESS)
        *pointer += diagram->word;
    return top && (top->kind != ROW_OTHER || top->name) ? line : NULL;
}

void check_alignment(const RowLayout *layout, bool to_library, uint64_t main_entry,
                     Report *report) {
    const ClaimedDiagram *diagram = layout->diagram;
    const WrittenInstruction *call = &diagram->caption.instruction;
    if (diagram->word != 8 || !spelling_is_call(call) || diagram->caption.is_mention)
        return;
    const Arch *arch = diagram->arch;
    unsigned alignment = arch->stack_alignment;
    uint64_t pointer = 0, excess = main_entry ? (main_entry + arch->pushed_by_call) % alignment : 0;
    const PageLine *line = pointer_at_call(layout, &pointer);
    bool inherits = excess && pointer % alignment == excess;
    to_library |= strstr(call->operands, "@plt") || word_is_any(call->operands, LIBRARY_FUNCTIONS);
    if (!line || !(to_library || inherits) || report_claim(report, pointer % alignment == 0))
        return;
    const char *name = arch->registers[arch->sp].name;
    Finding *finding =
        report_wrong(report, diagram, line,
                     "the call is made with %s = " HEX ", but it must be a multiple of %u", name,
                     pointer, alignment);
    if (!inherits) {
        finding_explain(finding, "a library function relies on the ABI's %u-byte stack alignment",
                        alignment);
        return;
    }
    finding_explain(finding,
                    "the page enters main with %s = " HEX ", which breaks the %u-byte alignment "
                    "rule: the C runtime calls main with an aligned stack, so it could be " HEX,
                    name, main_entry, alignment, main_entry - excess);
    finding->cause = g_strdup("entry");
}
