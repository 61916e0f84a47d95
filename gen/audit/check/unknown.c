#include "audit/check/unknown.h"

#define CELL 4

static void *cell_key(uint64_t address) {
    return GSIZE_TO_POINTER(address / CELL);
}

Unknowns *unknowns_new(const Trace *trace, uint64_t entry_stack_pointer) {
    const Arch *arch = trace->image->arch;
    uint64_t above = entry_stack_pointer + arch->pushed_by_call;
    Unknowns *unknowns = g_new(Unknowns, 1);
    *unknowns = (Unknowns){arch,
                           0,
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL),
                           {above, trace_main_stack(trace).end}};
    const RegisterList *lists[] = {&trace->image->target->convention->integer_arguments,
                                   &trace->image->target->convention->float_arguments};
    for (unsigned l = 0; l < G_N_ELEMENTS(lists); l++) {
        for (unsigned i = 0; i < lists[l]->count; i++)
            unknowns->registers |= register_bit(lists[l]->at[i]);
    }
    return unknowns;
}

void unknowns_free(Unknowns *unknowns) {
    g_hash_table_unref(unknowns->now);
    g_hash_table_unref(unknowns->ever);
    g_free(unknowns);
}

static bool is_callers(const Unknowns *unknowns, uint64_t address) {
    return address >= unknowns->callers.start && address < unknowns->callers.end;
}

static bool reads_unknown(const Unknowns *unknowns, const Record *record) {
    bool found = record->instruction->reads & unknowns->registers;
    for (const Access *access = record->accesses; access < record->accesses + record->access_count;
         access++) {
        for (uint32_t i = 0; !access->is_write && i < access->size; i += CELL)
            found |= is_callers(unknowns, access->address + i) ||
                     g_hash_table_contains(unknowns->now, cell_key(access->address + i));
    }
    return found;
}

static void write_cell(Unknowns *unknowns, uint64_t address, bool is_unknown) {
    if (!is_unknown) {
        g_hash_table_remove(unknowns->now, cell_key(address));
        return;
    }
    g_hash_table_add(unknowns->now, cell_key(address));
    g_hash_table_add(unknowns->ever, cell_key(address));
}

bool unknowns_follow(Unknowns *unknowns, const Record *record) {
    const Instruction *instruction = record->instruction;
    bool is_unknown = reads_unknown(unknowns, record);
    for (unsigned a = 0; a < record->access_count; a++) {
        const Access *access = &record->accesses[a];
        for (uint32_t i = 0; access->is_write && i < access->size; i += CELL)
            write_cell(unknowns, access->address + i, is_unknown);
    }
    RegisterSet written = instruction->writes & ~register_bit(unknowns->arch->sp);
    unknowns->registers =
        is_unknown ? unknowns->registers | written : unknowns->registers & ~written;
    return !is_unknown ||
           (instruction->operation != OP_BRANCH && instruction->operation != OP_JUMP);
}

bool unknowns_touch(const Unknowns *unknowns, uint64_t address) {
    return is_callers(unknowns, address) ||
           g_hash_table_contains(unknowns->ever, cell_key(address));
}
