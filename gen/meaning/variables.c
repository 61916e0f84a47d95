/* Where the debug information puts a function's variables, in the make-believe frame. */
#include "image/location.h"
#include "meaning/algebra.h"
#include "meaning/function_analysis.h"

static bool read_frame_register(const FrameState *frame, Register reg, Bits *value) {
    const Study *study = frame->context;
    const Term *term = object_fixed_address(&study->finder, study->facts.registers[reg]);
    if (term_is(term, TERM_FRAME))
        *value = (uint64_t)term->value;
    return term_is(term, TERM_FRAME);
}

static bool read_no_register(const FrameState *frame, Register reg, Bits *value) {
    (void)frame, (void)reg, (void)value;
    return false;
}

static bool read_no_memory(const FrameState *frame, uint64_t address, size_t size, void *out) {
    (void)frame, (void)address, (void)size, (void)out;
    return false;
}

/* A variable that is out of scope, or in several pieces, counts as missing. */
static Piece locate(const Study *study, const Variable *variable, uint64_t pc) {
    FrameState frame = {.pc = pc,
                        .cfa = FRAME_ORIGIN,
                        .read_register = read_frame_register,
                        .read_entry_register = read_no_register,
                        .read_memory = read_no_memory,
                        .context = study};
    Piece missing = {.kind = PIECE_MISSING};
    if (!variable->type || variable->is_artificial || !scope_covers(variable->scope, pc))
        return missing;
    Location location;
    location_find(study->image, study->function, variable, &frame, &location);
    bool whole = location.count == 1 && location.pieces[0].bit_offset == 0;
    return whole ? location.pieces[0] : missing;
}

const Term *study_frame_variable(void *context, uint64_t address, int64_t *offset) {
    Study *study = context;
    const GPtrArray *variables = study->function->variables;
    for (unsigned i = variables->len; i-- > 0;) {
        const Variable *variable = variables->pdata[i];
        Piece piece = locate(study, variable, study->instruction->address);
        if (piece.kind == PIECE_MEMORY && address - piece.address < variable->type->size) {
            *offset = (int64_t)(address - piece.address);
            return term_variable(study->terms, variable);
        }
    }
    const char *name = g_hash_table_lookup(study->slot_names, &address);
    *offset = 0;
    return name ? term_make(study->terms, (Term){.kind = TERM_NAME, .text = name}) : NULL;
}

const Term *study_register_variable(Study *study, Register reg, uint64_t pc) {
    const GPtrArray *variables = study->function->variables;
    for (unsigned i = 0; study->finder.optimized && i < variables->len; i++) {
        const Variable *variable = variables->pdata[i];
        Piece piece = locate(study, variable, pc);
        if (piece.kind == PIECE_REGISTER && piece.reg == reg && !type_is_aggregate(variable->type))
            return term_variable(study->terms, variable);
    }
    return NULL;
}

/* An optimized variable can change with no store, or with no instruction at all. So what was said
 * of it stands only while it is in memory, or in a register that has held it all along. */
void study_bind_registers(Study *study) {
    const GPtrArray *variables = study->function->variables;
    const Term *bound[REGISTER_LIMIT] = {0};
    for (unsigned i = 0; study->finder.optimized && i < variables->len; i++) {
        const Variable *variable = variables->pdata[i];
        Piece piece = locate(study, variable, study->instruction->address);
        if (piece.kind == PIECE_MEMORY)
            continue;
        const Term *term = term_variable(study->terms, variable);
        bool in_register = piece.kind == PIECE_REGISTER && !type_is_aggregate(variable->type);
        bool unchanged = in_register && term_unwidened(study->facts.registers[piece.reg]) == term;
        if (!unchanged)
            facts_forget(study->terms, &study->facts,
                         (Change){.object = term, .escaped = study->escaped, .is_moved = true});
        if (in_register && (unchanged || !bound[piece.reg]))
            bound[piece.reg] = term;
    }
    for (unsigned reg = 0; reg < study->arch->register_count; reg++)
        if (bound[reg] && !term_is(study->facts.registers[reg], TERM_FRAME))
            study->facts.registers[reg] = bound[reg];
}
