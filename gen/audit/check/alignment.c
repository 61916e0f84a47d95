/* The stack's alignment, where the ABI leaves no choice: on entry to `main`, and at a call into a
 * library. A compiler may call its own functions with any alignment, and 32-bit programs were long
 * built with less, so neither is held to it. */
#include <string.h>

#include "audit/check/checks.h"
#include "audit/read/line.h"

#define LIBRARY_FUNCTIONS                                                                          \
    "printf fprintf sprintf snprintf puts putchar fputs scanf sscanf gets fgets getchar malloc "   \
    "calloc realloc free memcpy memset strcpy strncpy strcat strlen strcmp atoi qsort exit system"

/* The listing's function for each address; a page with several listings is not consulted. */
static GHashTable *functions_by_address(const Claims *claims) {
    GHashTable *functions = g_hash_table_new(g_int64_hash, g_int64_equal);
    const Listing *listing = claims->listings->len == 1 ? claims->listings->pdata[0] : NULL;
    for (unsigned i = 0; listing && i < listing->lines->len; i++) {
        ListedLine *line = &g_array_index(listing->lines, ListedLine, i);
        g_hash_table_insert(functions, &line->address, (void *)line->function);
    }
    return functions;
}

static MainEntry entry_shown(const ClaimedDiagram *diagram, GHashTable *functions) {
    const Arch *arch = diagram->arch;
    bool in_main =
        !g_strcmp0(g_hash_table_lookup(functions, &diagram->caption.last_address), "main");
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        const ClaimedRow *row = diagram_row(diagram, i);
        bool to_runtime = strstr(row->label, "libc_start") || strstr(row->label, "_start)");
        if (row->kind == ROW_RETURN_ADDRESS && row->has_address && to_runtime)
            return (MainEntry){diagram, row->line, row->address};
    }
    for (unsigned i = 0; i < diagram->markers->len; i++) {
        const ClaimedPointer *marker = &g_array_index(diagram->markers, ClaimedPointer, i);
        const ClaimedRow *row = diagram_row(diagram, marker->row);
        bool is_mains = marker->owner ? word_is_any(marker->owner, "main main's") : in_main;
        if (is_mains && marker->reg == arch->fp && row->has_address &&
            row->kind == ROW_SAVED_FRAME_POINTER)
            return (MainEntry){diagram, row->line, row->address + arch->word};
    }
    return (MainEntry){0};
}

static bool is_held_to_alignment(const ClaimedDiagram *diagram) {
    return diagram->word == 8;
}

/* What most diagrams say, so that one slip of the pen is not taken for the page's choice. */
static MainEntry find_entry(const Claims *claims) {
    g_autoptr(GHashTable) functions = functions_by_address(claims);
    MainEntry entry = {0};
    unsigned lead = 0;
    for (unsigned i = 0; i < claims->diagrams->len; i++) {
        const ClaimedDiagram *diagram = claims->diagrams->pdata[i];
        MainEntry shown = is_held_to_alignment(diagram) && diagram->arch->pushed_by_call
                              ? entry_shown(diagram, functions)
                              : (MainEntry){0};
        if (!shown.diagram)
            continue;
        entry = lead ? entry : shown;
        lead += entry.pointer == shown.pointer ? 1 : -1;
    }
    return lead ? entry : (MainEntry){0};
}

/* The stack pointer as the call found it. The diagram may show the return address already pushed.
 */
static const PageLine *pointer_at_call(const ClaimedDiagram *diagram, uint64_t *pointer) {
    const PageLine *line = diagram_pointer(diagram, diagram->arch->sp, pointer);
    if (!line || diagram->caption.when == WHEN_BEFORE || !diagram->arch->pushed_by_call)
        return line;
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        const ClaimedRow *row = diagram_row(diagram, i);
        if (!row->has_address || row->address != *pointer)
            continue;
        if (row->kind == ROW_RETURN_ADDRESS)
            *pointer += diagram->word;
        bool may_be_return = row->kind == ROW_OTHER && row->value && !row->name;
        return may_be_return ? NULL : line;
    }
    return NULL;
}

static bool names_library(const Claims *claims, const WrittenInstruction *call) {
    if (g_hash_table_contains(claims->functions, call->operands))
        return false;
    return strstr(call->operands, "@plt") || strstr(call->operands, "@PLT") ||
           word_is_any(call->operands, LIBRARY_FUNCTIONS);
}

static void explain_entry(Finding *finding, MainEntry entry) {
    const Arch *arch = entry.diagram->arch;
    uint64_t extra = (entry.pointer + arch->pushed_by_call) % arch->stack_alignment;
    finding_explain(
        finding,
        "the page enters main with %s = " HEX ", which breaks the %u-byte "
        "alignment rule: the C runtime calls main with an aligned stack, so it could be " HEX,
        arch->registers[arch->sp].name, entry.pointer, arch->stack_alignment,
        entry.pointer - extra);
    finding->cause = g_strdup("entry");
}

/* True if the call is misaligned because the page's whole stack is. */
static bool check_call(const ClaimedDiagram *diagram, bool to_library, const MainEntry *bad_entry,
                       Report *report) {
    const Arch *arch = diagram->arch;
    unsigned alignment = arch->stack_alignment;
    uint64_t pointer = 0;
    const PageLine *line = pointer_at_call(diagram, &pointer);
    bool inherits =
        bad_entry && (pointer - bad_entry->pointer - arch->pushed_by_call) % alignment == 0;
    if (!line || !(to_library || inherits) || report_claim(report, pointer % alignment == 0))
        return false;
    Finding *finding =
        report_wrong(report, diagram, line,
                     "the call is made with %s = " HEX ", but it must be a multiple of %u",
                     arch->registers[arch->sp].name, pointer, alignment);
    if (inherits)
        explain_entry(finding, *bad_entry);
    else
        finding_explain(finding, "a library function relies on the ABI's %u-byte stack alignment",
                        alignment);
    return inherits;
}

void check_alignment(const Claims *claims, MainEntry entry, GHashTable *library_calls,
                     Report *report) {
    entry = entry.diagram ? entry : find_entry(claims);
    const Arch *arch =
        entry.diagram && is_held_to_alignment(entry.diagram) ? entry.diagram->arch : NULL;
    bool is_bad =
        arch &&
        !report_claim(report, (entry.pointer + arch->pushed_by_call) % arch->stack_alignment == 0);
    bool is_told = false;
    for (unsigned i = 0; i < claims->diagrams->len; i++) {
        const ClaimedDiagram *diagram = claims->diagrams->pdata[i];
        const WrittenInstruction *call = &diagram->caption.last;
        if (!is_held_to_alignment(diagram) || !spelling_is_call(call))
            continue;
        bool to_library =
            g_hash_table_contains(library_calls, diagram) || names_library(claims, call);
        is_told |= check_call(diagram, to_library, is_bad ? &entry : NULL, report);
    }
    if (!is_bad || is_told)
        return;
    explain_entry(report_wrong(report, entry.diagram, entry.line,
                               "this stack has main entered with %s = " HEX ", but no run can",
                               arch->registers[arch->sp].name, entry.pointer),
                  entry);
}
