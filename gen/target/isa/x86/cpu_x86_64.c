#include "target/isa/x86/cpu.h"

static uint64_t enter_syscall(Core *core) {
    uint64_t next = core_read(core, UC_X86_REG_RIP) + core->arch->syscall_size;
    core_write(core, UC_X86_REG_RCX, next);
    core_write(core, UC_X86_REG_R11, core_read(core, UC_X86_REG_EFLAGS));
    return next;
}

static void set_thread_pointer(Core *core, uint64_t address, bool is_alone) {
    (void)is_alone;
    core_write(core, UC_X86_REG_FS_BASE, address);
}

static Trap trap_of(unsigned interrupt) {
    return interrupt == X86_SYSCALL_INTERRUPT ? TRAP_FOREIGN_SYSCALL : x86_exception(interrupt);
}

const Cpu cpu_x86_64 = {
    X86_CPU_FIELDS,
    .engine_mode = UC_MODE_64,
    .set_up = x86_set_up,
    .syscall_instruction = UC_X86_INS_SYSCALL,
    .enter_syscall = enter_syscall,
    .set_thread_pointer = set_thread_pointer,
    .trap_of = trap_of,
    .canonical_bits = 48,
};
