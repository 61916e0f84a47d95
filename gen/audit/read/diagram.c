/* What a diagram says as a whole. */
#include <string.h>

#include "audit/read/claims.h"
#include "target/target.h"

#define NEAR 4096 /* neighbouring rows of one stack are rarely further apart */

static void row_clear(void *data) {
    ClaimedRow *row = data;
    g_free(row->label);
    g_free(row->name);
    g_free(row->value);
}

static void marker_clear(void *marker) {
    g_free(((ClaimedPointer *)marker)->owner);
}

static void register_claim_clear(void *data) {
    RegisterClaim *claim = data;
    g_free(claim->name);
    g_free(claim->value);
    g_free(claim->remark);
}

static GArray *array_of(size_t size, GDestroyNotify clear) {
    GArray *array = g_array_new(FALSE, TRUE, size);
    g_array_set_clear_func(array, clear);
    return array;
}

ClaimedDiagram *diagram_new(const PageLine *first, const Arch *arch) {
    ClaimedDiagram *diagram = g_new0(ClaimedDiagram, 1);
    diagram->first = diagram->last = first;
    diagram->arch = arch ? arch : target_default()->arch;
    diagram->word = arch ? arch->word : 0;
    diagram->rows = array_of(sizeof(ClaimedRow), row_clear);
    diagram->markers = array_of(sizeof(ClaimedPointer), marker_clear);
    diagram->registers = array_of(sizeof(RegisterClaim), register_claim_clear);
    return diagram;
}

void diagram_free(ClaimedDiagram *diagram) {
    g_array_unref(diagram->rows);
    g_array_unref(diagram->markers);
    g_array_unref(diagram->registers);
    g_free(diagram);
}

const Offset *row_offset(const ClaimedRow *row, Register base) {
    for (unsigned i = 0; i < row->offset_count; i++) {
        if (row->offsets[i].base == base)
            return &row->offsets[i];
    }
    return NULL;
}

const RegisterClaim *diagram_register(const ClaimedDiagram *diagram, Register reg,
                                      uint64_t *value) {
    const RegisterClaim *found = NULL;
    for (unsigned i = 0; i < diagram->registers->len; i++) {
        const RegisterClaim *claim = &g_array_index(diagram->registers, RegisterClaim, i);
        uint64_t number = 0;
        if (claim->operand.reg != reg || !number_parse(claim->value, &number))
            continue;
        if (found && number != *value)
            return NULL;
        found = found ? found : claim;
        *value = number;
    }
    return found;
}

const ClaimedRow *diagram_marked_row(const ClaimedDiagram *diagram, Register reg) {
    for (unsigned i = 0; i < diagram->markers->len; i++) {
        const ClaimedPointer *marker = &g_array_index(diagram->markers, ClaimedPointer, i);
        if (marker->reg == reg && !marker->owner)
            return diagram_row(diagram, marker->row);
    }
    return NULL;
}

const PageLine *diagram_pointer(const ClaimedDiagram *diagram, Register reg, uint64_t *value) {
    const RegisterClaim *claim = diagram_register(diagram, reg, value);
    if (claim)
        return claim->line;
    const ClaimedRow *row = diagram_marked_row(diagram, reg);
    if (!row || !row->has_address)
        return NULL;
    *value = row->address;
    return row->line;
}

/* A column of numbers holds addresses if most rows have one, and they run in small steps. */
static bool doubted_addresses_hold(const ClaimedDiagram *diagram) {
    unsigned filled = 0, doubted = 0, near = 0;
    uint64_t previous = 0;
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        const ClaimedRow *row = diagram_row(diagram, i);
        filled += row->kind < ROW_GAP && *row->label;
        if (!row->address_in_doubt)
            continue;
        near += doubted && row->address >= 0x100 && row->address != previous &&
                row->address % 2 == 0 && row->address - previous + NEAR <= 2 * NEAR;
        previous = row->address;
        doubted++;
    }
    return near && 2 * near + 1 >= doubted && 3 * doubted >= 2 * filled;
}

static void settle_doubted_addresses(ClaimedDiagram *diagram) {
    if (doubted_addresses_hold(diagram))
        return;
    for (unsigned i = 0; i < diagram->rows->len; i++)
        diagram_row(diagram, i)->has_address &= !diagram_row(diagram, i)->address_in_doubt;
}

/* Numbers far shorter than the stack pointer, or that pass through zero, count from somewhere. */
static bool addresses_are_offsets(const ClaimedDiagram *diagram) {
    uint64_t least = UINT64_MAX, most = 0, pointer = 0;
    bool has_bare = false;
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        const ClaimedRow *row = diagram_row(diagram, i);
        has_bare |= !row->has_address && row_offset(row, NO_REGISTER);
        least = row->has_address ? MIN(least, row->address) : least;
        most = row->has_address ? MAX(most, row->address) : most;
    }
    if (!diagram_register(diagram, diagram->arch->sp, &pointer))
        diagram_register(diagram, diagram->arch->fp, &pointer);
    return most < pointer >> 8 || (most < NEAR && (has_bare || least == 0));
}

static void settle_short_addresses(ClaimedDiagram *diagram) {
    if (!addresses_are_offsets(diagram))
        return;
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        ClaimedRow *row = diagram_row(diagram, i);
        if (row->has_address && row->offset_count < 2 && !row_offset(row, NO_REGISTER))
            row->offsets[row->offset_count++] =
                (Offset){NO_REGISTER, (int64_t)row->address, row->address_span};
        row->has_address = false;
    }
}

/* `rbp = 0x…` in a box is a saved copy, unless the box also holds the stack pointer. */
static void settle_boxed_registers(ClaimedDiagram *diagram) {
    GArray *all = diagram->registers;
    bool is_register_box = false;
    for (unsigned i = 0; i < all->len; i++) {
        const RegisterClaim *claim = &g_array_index(all, RegisterClaim, i);
        is_register_box |= claim->is_boxed && claim->operand.reg == diagram->arch->sp;
    }
    for (unsigned i = all->len; !is_register_box && i-- > 0;) {
        if (g_array_index(all, RegisterClaim, i).is_boxed)
            g_array_remove_index(all, i);
    }
}

/* A label that goes on in the next line cannot be read from either. */
static void settle_wrapped_labels(ClaimedDiagram *diagram) {
    for (unsigned i = 1; i < diagram->rows->len; i++) {
        ClaimedRow *row = diagram_row(diagram, i), *above = row - 1;
        if (!row->is_bracketed || !above->is_bracketed || row->has_address || row->offset_count ||
            row->kind == ROW_GAP || !(above->has_address || above->is_wrapped))
            continue;
        for (ClaimedRow *part = above; part <= row; part++) {
            g_clear_pointer(&part->name, g_free);
            g_clear_pointer(&part->value, g_free);
            part->kind = ROW_OTHER;
            part->size = 0;
            part->is_wrapped = true;
        }
    }
}

bool diagram_finish(ClaimedDiagram *diagram, bool speaks_of_stack) {
    settle_boxed_registers(diagram);
    settle_doubted_addresses(diagram);
    settle_short_addresses(diagram);
    settle_wrapped_labels(diagram);
    unsigned placed = 0, edges = 0;
    bool is_stack = speaks_of_stack || diagram->markers->len;
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        const ClaimedRow *row = diagram_row(diagram, i);
        placed += row->has_address || row->offset_count;
        edges += row->kind == ROW_EDGE;
        is_stack |= row->kind == ROW_RETURN_ADDRESS || row->kind == ROW_SAVED_FRAME_POINTER ||
                    (row->offset_count && row->offsets[0].base != NO_REGISTER);
    }
    uint64_t pointer = 0;
    if (diagram_register(diagram, diagram->arch->sp, &pointer) ||
        (diagram->registers->len && (diagram->caption.line || placed)))
        return true;
    bool is_drawn = (edges >= 2 && diagram->rows->len > edges) ||
                    (diagram->markers->len && diagram->rows->len + placed >= 2);
    return is_stack && (placed >= 2 || is_drawn);
}
