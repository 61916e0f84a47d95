/* Asked to stop before an instruction, Unicorn may run on to the end of its block (see
 * Cpu.overshoots). What it does there is taken back. */
#include "machine/process.h"

typedef struct {
    uint8_t *place;
    uint8_t old[sizeof(uint64_t)], size;
} LateStore;

void overshoot_expect(Machine *machine) {
    Overshoot *overshoot = &machine->overshoot;
    if (!machine->cpu->overshoots)
        return;
    uc_context_alloc(machine->core.engine, &overshoot->context);
    uc_context_save(machine->core.engine, overshoot->context);
    overshoot->stores = g_array_new(false, false, sizeof(LateStore));
}

void overshoot_note_store(Machine *machine, uint64_t address, unsigned size) {
    LateStore store = {memory_span(&machine->memory, address, size, 0),
                       .size = MIN(size, sizeof store.old)};
    if (!machine->overshoot.stores || !store.place)
        return;
    memcpy(store.old, store.place, store.size);
    g_array_append_val(machine->overshoot.stores, store);
}

void overshoot_undo(Machine *machine) {
    Overshoot *overshoot = &machine->overshoot;
    if (!overshoot->stores)
        return;
    for (unsigned i = overshoot->stores->len; i-- > 0;) {
        const LateStore *store = &g_array_index(overshoot->stores, LateStore, i);
        memcpy(store->place, store->old, store->size);
    }
    uc_context_restore(machine->core.engine, overshoot->context);
    g_clear_pointer(&overshoot->context, uc_context_free);
    g_clear_pointer(&overshoot->stores, g_array_unref);
}
