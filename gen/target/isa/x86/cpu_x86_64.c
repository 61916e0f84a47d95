#include <elf.h>

#include "target/isa/x86/cpu.h"
#include "machine/syscalls.h"

static void on_syscall(uc_engine *engine, void *data) {
    (void)engine;
    Machine *machine = data;
    uint64_t next = cpu_read_id(machine, UC_X86_REG_RIP) + machine->cpu->syscall_size;
    cpu_write_id(machine, UC_X86_REG_RCX, next);
    cpu_write_id(machine, UC_X86_REG_R11, cpu_read_id(machine, UC_X86_REG_EFLAGS));
    syscall_serve(machine, next);
}

static void set_up(Machine *machine) {
    x86_set_up(machine);
    uc_hook hook;
    uc_hook_add(machine->engine, &hook, UC_HOOK_INSN, HOOK(on_syscall), machine, 1, 0,
                UC_X86_INS_SYSCALL);
}

static void set_thread_pointer(Machine *machine, uint64_t address) {
    cpu_write_id(machine, UC_X86_REG_FS_BASE, address);
}

static void interrupt(Machine *machine, unsigned number) {
    if (number == X86_SYSCALL_INTERRUPT)
        machine_cut_short(machine, (Cut){.cause = CUT_FOREIGN_SYSCALL});
    else
        x86_exception(machine, number);
}

const Cpu cpu_x86_64 = {
    X86_CPU_FIELDS,
    .elf_machine = EM_X86_64,
    .engine_mode = UC_MODE_64,
    .set_up = set_up,
    .set_thread_pointer = set_thread_pointer,
    .interrupt = interrupt,
    .syscall_code = 0x050f,
    .mmap_number = 9,
    .canonical_bits = 48,
    .address_end = 0x7ffffffff000,
    .library_end = 0x7ffff8000000,
    .aslr_range = 1ULL << 40,
    .platform = "x86_64",
    .stat = {144, .inode = 8, .links = 16, .mode = 24, .special_device = 40, .size = 48,
             .block_size = 56},
};
