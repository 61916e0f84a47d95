#include "target/cpu.h"

#include <string.h>

#include "target/isa/riscv/riscv.h"

static int register_id(const RegisterInfo *info, unsigned ordinal) {
    (void)ordinal;
    if (info->bank == BANK_PC)
        return UC_RISCV_REG_PC;
    return info->bank == BANK_VECTOR ? UC_RISCV_REG_F0 + info->dwarf - FIRST_FLOAT
                                     : UC_RISCV_REG_X0 + info->dwarf;
}

static void set_up(Core *core) {
    uint64_t floating_point_enabled = 3 << 13;
    core_write(core, UC_RISCV_REG_MSTATUS, floating_point_enabled);
}

static void set_thread_pointer(Core *core, uint64_t address, bool is_alone) {
    (void)is_alone;
    core_write(core, UC_RISCV_REG_TP, address);
}

static Trap trap_of(unsigned interrupt) {
    enum { FETCH_FAULT = 1, MISALIGNED_LOAD = 4, MISALIGNED_STORE = 6, ENVIRONMENT_CALL = 8 };
    switch (interrupt) {
    case ENVIRONMENT_CALL:
        return TRAP_SYSCALL;
    case FETCH_FAULT:
        return TRAP_FETCH;
    case MISALIGNED_LOAD: /* only an atomic one */
    case MISALIGNED_STORE:
        return TRAP_MISALIGNED;
    default:
        return TRAP_INVALID;
    }
}

/* A `float` lies under an upper half of ones, which Unicorn's arithmetic leaves out. */
static bool needs_repair(const Instruction *instruction) {
    const Operand *result = &instruction->dst[0];
    return result->kind == OPERAND_REGISTER && result->reg >= FA && result->size == sizeof(float);
}

static void repair(Core *core, const Instruction *instruction, const Bits *registers,
                   CoreStore store) {
    (void)registers, (void)store;
    int id = core->register_ids[instruction->dst[0].reg];
    if (!needs_repair(instruction))
        return;
    if (!core->floats) {
        core_write(core, id, core_read(core, id) | (uint64_t)UINT32_MAX << 32);
        return;
    }
    uc_context_save(core->engine, core->context);
    memset(core->floats + sizeof(double) * (id - UC_RISCV_REG_F0) + sizeof(float), UINT8_MAX,
           sizeof(float));
    uc_context_restore(core->engine, core->context);
}

#define CPU                                                                                        \
    .engine_arch = UC_ARCH_RISCV, .register_id = register_id, .set_up = set_up,                    \
    .set_thread_pointer = set_thread_pointer, .trap_of = trap_of, .breakpoint = "ebreak",          \
    .needs_repair = needs_repair, .repair = repair

const Cpu cpu_riscv64 = {CPU, .engine_mode = UC_MODE_RISCV64,
                         .engine_model = UC_CPU_RISCV64_SIFIVE_U54};
const Cpu cpu_riscv32 = {CPU, .engine_mode = UC_MODE_RISCV32,
                         .engine_model = UC_CPU_RISCV32_SIFIVE_U34,
                         .first_cut_float = UC_RISCV_REG_F0};
