#include <string.h>

#include "target/isa/x86/cpu.h"

enum { STACK_ENTRY = 3, DATA_ENTRY = 5, ENTRY_COUNT = 16, USER = 3 };

/* A writable 32-bit segment of 4 GiB. Gives its selector. */
static unsigned set_descriptor(Core *core, unsigned entry, uint64_t base, uint64_t ring) {
    uint64_t descriptor =
        0x00cf93000000ffff | ring << 45 | (base & 0xffffff) << 16 | (base >> 24 & 0xff) << 56;
    memcpy(core->page_bytes + entry * sizeof descriptor, &descriptor, sizeof descriptor);
    return entry << 3 | ring;
}

/* Without a table the first use of gs faults, and with one alone the stack is 16 bits wide. */
static void set_up(Core *core) {
    x86_set_up(core);
    uc_x86_mmr table = {.base = core->page, .limit = ENTRY_COUNT * 8 - 1};
    uc_reg_write(core->engine, UC_X86_REG_GDTR, &table);
    core_write(core, UC_X86_REG_SS, set_descriptor(core, STACK_ENTRY, 0, 0));
    core_write(core, UC_X86_REG_DS, set_descriptor(core, DATA_ENTRY, 0, USER));
    core_write(core, UC_X86_REG_ES, set_descriptor(core, DATA_ENTRY, 0, USER));
}

/* A C library loads gs itself. */
static void set_thread_pointer(Core *core, uint64_t address, bool is_alone) {
    unsigned selector = set_descriptor(core, THREAD_AREA_ENTRY, address, USER);
    if (is_alone)
        core_write(core, UC_X86_REG_GS, selector);
}

static Trap trap_of(unsigned interrupt) {
    return interrupt == X86_SYSCALL_INTERRUPT ? TRAP_SYSCALL : x86_exception(interrupt);
}

const Cpu cpu_i386 = {
    X86_CPU_FIELDS,     .engine_mode = UC_MODE_32,
    .set_up = set_up,   .set_thread_pointer = set_thread_pointer,
    .trap_of = trap_of,
};
