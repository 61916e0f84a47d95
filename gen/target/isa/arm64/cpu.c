#include <elf.h>
#include <signal.h>

#include "machine/syscalls.h"

static int register_id(const RegisterInfo *info, unsigned ordinal) {
    if (info->bank == BANK_VECTOR)
        return UC_ARM64_REG_Q0 + ordinal;
    if (info->bank == BANK_FLAGS)
        return UC_ARM64_REG_NZCV;
    if (info->bank == BANK_PC)
        return UC_ARM64_REG_PC;
    if (g_str_equal(info->name, "sp"))
        return UC_ARM64_REG_SP;
    int number = (int)g_ascii_strtoull(info->name + 1, NULL, 10);
    return number < 29 ? UC_ARM64_REG_X0 + number : UC_ARM64_REG_X29 + number - 29;
}

static void set_up(Machine *machine) {
    uint64_t floating_point_enabled = 3 << 20;
    cpu_write_id(machine, UC_ARM64_REG_CPACR_EL1, floating_point_enabled);
    cpu_write_id(machine, UC_ARM64_REG_NZCV, 0);
}

static void set_thread_pointer(Machine *machine, uint64_t address) {
    cpu_write_id(machine, UC_ARM64_REG_TPIDR_EL0, address);
}

static void interrupt(Machine *machine, unsigned number) {
    enum { SUPERVISOR_CALL = 2, FETCH_ABORT = 3, DATA_ABORT = 4, BREAKPOINT = 7 };
    uint64_t pc = cpu_read_id(machine, UC_ARM64_REG_PC);
    if (number == SUPERVISOR_CALL)
        syscall_serve(machine, pc);
    else if (number == FETCH_ABORT)
        fault_fetch(machine, pc);
    else if (number == DATA_ABORT) /* with no MMU, only for a misaligned exclusive access */
        fault_raise(machine, SIGBUS, FAULT_MISALIGNED, 0);
    else if (number == BREAKPOINT)
        fault_raise(machine, SIGTRAP, FAULT_NONE, 0);
    else
        fault_invalid_instruction(machine);
}

const Cpu cpu_arm64 = {
    .elf_machine = EM_AARCH64,
    .engine_arch = UC_ARCH_ARM64,
    .engine_mode = UC_MODE_ARM,
    .engine_model = UC_CPU_ARM64_A72,
    .register_id = register_id,
    .set_up = set_up,
    .set_thread_pointer = set_thread_pointer,
    .interrupt = interrupt,
    .return_code = {0xc0, 0x03, 0x5f, 0xd6},
    .syscall_code = 0xd4000001,
    .syscall_size = 4,
    .mmap_number = 222,
    .code_alignment = 4,
    .checks_stack_alignment = true,
    .privileged_signal = SIGILL,
    .address_end = 1ULL << 48,
    .library_end = 0x7ff8000000,
    .aslr_range = 1ULL << 30,
    .capabilities = 3, /* FP and ASIMD, so that libc picks no routine that needs more */
    .platform = "aarch64",
    .gdb_flags_name = "cpsr",
    .stat = {128, .inode = 8, .mode = 16, .links = 20, .special_device = 32, .size = 48,
             .block_size = 56},
};
