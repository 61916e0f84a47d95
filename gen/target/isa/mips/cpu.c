#include "target/cpu.h"

#include <string.h>

#include "target/isa/mips/mips.h"

/* Unicorn gives only the general registers. The others are found in its copy of the state, which
 * is QEMU's CPUMIPSState: hi and lo from $at, and the floats from the FPU's identity. */
#define FPU_IDENTITY 0x739300
enum { AT_TO_HI = 128, AT_TO_LO = 144 };
enum { FLOAT_STRIDE = 16, IDENTITY_TO_FLOATS = -8 - 32 * FLOAT_STRIDE, IDENTITY_TO_STATUS = 8 };

static int register_id(const RegisterInfo *info, unsigned ordinal) {
    (void)ordinal;
    if (info->bank == BANK_PC)
        return UC_MIPS_REG_PC;
    return info->dwarf >= 0 && info->dwarf < MIPS_FIRST_FLOAT ? UC_MIPS_REG_0 + info->dwarf
                                                              : HIDDEN_REGISTER;
}

static uint8_t *find_word(const Core *core, uint32_t word) {
    return memmem(core->context, uc_context_size(core->engine), &word, sizeof word);
}

static void set_up(Core *core) {
    const uint32_t fpu_enabled = 1 << 29, mark = 0x5ca1ab1e;
    core_write(core, UC_MIPS_REG_CP0_STATUS, core_read(core, UC_MIPS_REG_CP0_STATUS) | fpu_enabled);
    core_write(core, UC_MIPS_REG_AT, mark);
    uc_context_alloc(core->engine, &core->context);
    uc_context_save(core->engine, core->context);
    core->generals = find_word(core, mark);
    core->floats = find_word(core, FPU_IDENTITY) + IDENTITY_TO_FLOATS;
    core_write(core, UC_MIPS_REG_AT, 0);
}

static void copy_word(uint8_t *place, void *value, bool is_write) {
    memcpy(is_write ? place : value, is_write ? value : place, sizeof(uint32_t));
}

static void copy_hidden(const Core *core, Register reg, Bits *value, bool is_write) {
    if (reg == MIPS_HI || reg == MIPS_LO) {
        copy_word(core->generals + (reg == MIPS_HI ? AT_TO_HI : AT_TO_LO), value, is_write);
    } else if (reg < MIPS_FCC) {
        uint8_t *even = core->floats + (ptrdiff_t)(reg - MIPS_F) * 2 * FLOAT_STRIDE;
        copy_word(even, value, is_write);
        copy_word(even + FLOAT_STRIDE, (uint8_t *)value + sizeof(uint32_t), is_write);
    } else {
        uint8_t *place = core->floats - IDENTITY_TO_FLOATS + IDENTITY_TO_STATUS;
        uint32_t status = 0, bit = 1U << (reg == MIPS_FCC ? 23 : 24 + reg - MIPS_FCC);
        copy_word(place, &status, false);
        if (is_write)
            status = *value ? status | bit : status & ~bit;
        else
            *value = (status & bit) != 0;
        copy_word(place, &status, true);
    }
}

static void set_thread_pointer(Core *core, uint64_t address, bool is_alone) {
    (void)is_alone;
    core_write(core, UC_MIPS_REG_CP0_USERLOCAL, address);
}

static Trap trap_of(unsigned interrupt) {
    enum { BAD_LOAD = 12, BAD_STORE = 13, SYSCALL = 17, BREAK = 18, OVERFLOW = 21, TRAP = 22 };
    switch (interrupt) {
    case SYSCALL:
        return TRAP_SYSCALL;
    case BAD_LOAD:
    case BAD_STORE:
        return TRAP_MISALIGNED;
    case BREAK:
        return TRAP_BREAKPOINT;
    case OVERFLOW: /* of `add`, `addi` or `sub`, which has the same signal */
        return TRAP_FLOATING_POINT;
    case TRAP: /* compilers guard each division with one */
        return TRAP_DIVIDE;
    default:
        return TRAP_INVALID;
    }
}

const Cpu cpu_mips = {
    .engine_arch = UC_ARCH_MIPS,
    .engine_mode = UC_MODE_MIPS32,
    .engine_model = UC_CPU_MIPS32_24KF,
    .register_id = register_id,
    .set_up = set_up,
    .set_thread_pointer = set_thread_pointer,
    .trap_of = trap_of,
    .copy_hidden = copy_hidden,
};
