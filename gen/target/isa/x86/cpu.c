#include "target/isa/x86/cpu.h"

#include <string.h>

#include "target/isa/x86/x86.h"

enum { FLAG_CF = 1, FLAG_PF = 4, FLAG_AF = 0x10, FLAG_ZF = 0x40, FLAG_SF = 0x80, FLAG_OF = 0x800 };

static int general_register_id(const char *name) {
    static const struct {
        const char *name;
        int wide, narrow;
    } named[] = {
        {"ax", UC_X86_REG_RAX, UC_X86_REG_EAX}, {"bx", UC_X86_REG_RBX, UC_X86_REG_EBX},
        {"cx", UC_X86_REG_RCX, UC_X86_REG_ECX}, {"dx", UC_X86_REG_RDX, UC_X86_REG_EDX},
        {"si", UC_X86_REG_RSI, UC_X86_REG_ESI}, {"di", UC_X86_REG_RDI, UC_X86_REG_EDI},
        {"bp", UC_X86_REG_RBP, UC_X86_REG_EBP}, {"sp", UC_X86_REG_RSP, UC_X86_REG_ESP},
        {"ip", UC_X86_REG_RIP, UC_X86_REG_EIP},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(named); i++)
        if (g_str_equal(name + 1, named[i].name))
            return name[0] == 'r' ? named[i].wide : named[i].narrow;
    return UC_X86_REG_R8 + (int)g_ascii_strtoull(name + 1, NULL, 10) - 8;
}

int x86_register_id(const RegisterInfo *info, unsigned ordinal) {
    switch (info->bank) {
    case BANK_VECTOR:
        return UC_X86_REG_XMM0 + ordinal;
    case BANK_X87:
        return UC_X86_REG_ST0 + ordinal;
    case BANK_FLAGS:
        return UC_X86_REG_EFLAGS;
    default:
        return general_register_id(info->name);
    }
}

/* An AMD processor at the x86-64-v2 level, whatever the host is. */
static int on_cpuid(uc_engine *engine, void *data) {
    (void)engine;
    static const struct {
        uint32_t leaf, eax, ebx, ecx, edx;
    } leaves[] = {
        {0, 1, 0x68747541, 0x444d4163, 0x69746e65}, /* "AuthenticAMD" */
        {1, 0x663, 0x800, 0x00982201, X86_FEATURES},
        {0x80000000, 0x80000001, 0, 0, 0},
        {0x80000001, 0, 0, 1, 0x20100800}, /* LAHF; SYSCALL, NX, long mode */
        {0, 0, 0, 0, 0},
    };
    Core *core = data;
    uint32_t leaf = core_read(core, UC_X86_REG_EAX);
    unsigned i = 0;
    while (i + 1 < G_N_ELEMENTS(leaves) && leaves[i].leaf != leaf)
        i++;
    bool is_wide = core->arch->word == 8;
    core_write(core, is_wide ? UC_X86_REG_RAX : UC_X86_REG_EAX, leaves[i].eax);
    core_write(core, is_wide ? UC_X86_REG_RBX : UC_X86_REG_EBX, leaves[i].ebx);
    core_write(core, is_wide ? UC_X86_REG_RCX : UC_X86_REG_ECX, leaves[i].ecx);
    core_write(core, is_wide ? UC_X86_REG_RDX : UC_X86_REG_EDX, leaves[i].edx);
    return 1;
}

void x86_set_up(Core *core) {
    /* Without OSFXSR and OSXMMEXCPT, fxsave leaves the xmm registers out. */
    core_write(core, UC_X86_REG_CR4, core_read(core, UC_X86_REG_CR4) | 0x600);
    core_write(core, UC_X86_REG_FPCW, 0x37f);
    core_write(core, UC_X86_REG_FPTAG, 0xffff);
    core_write(core, UC_X86_REG_MXCSR, 0x1f80);
    core_write(core, UC_X86_REG_EFLAGS, X86_ENTRY_FLAGS);
    uc_hook hook;
    uc_hook_add(core->engine, &hook, UC_HOOK_INSN, HOOK(on_cpuid), core, 1, 0, UC_X86_INS_CPUID);
}

Trap x86_exception(unsigned interrupt) {
    enum { DIVIDE = 0, DEBUG = 1, BREAKPOINT = 3, INVALID = 6, X87 = 16, SIMD = 19 };
    if (interrupt == DIVIDE)
        return TRAP_DIVIDE;
    if (interrupt == X87 || interrupt == SIMD)
        return TRAP_FLOATING_POINT;
    if (interrupt == DEBUG || interrupt == BREAKPOINT)
        return TRAP_AFTER_BREAKPOINT;
    return interrupt == INVALID ? TRAP_INVALID : TRAP_PRIVILEGED;
}

static bool is_left_shift(const Instruction *instruction) {
    return g_str_has_prefix(instruction->mnemonic, "shl") ||
           g_str_equal(instruction->mnemonic, "sal");
}

/* With a write hook, Unicorn 2.0 loses the flags of a shift of memory by `cl`. */
bool x86_needs_repair(const Instruction *instruction) {
    bool is_shift = is_left_shift(instruction) || g_str_has_prefix(instruction->mnemonic, "shr") ||
                    g_str_equal(instruction->mnemonic, "sar");
    return is_shift && instruction->dst_count && instruction->dst[0].kind == OPERAND_MEMORY;
}

static unsigned shift_count(const Core *core, const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->src_count; i++)
        if (instruction->src[i].kind == OPERAND_IMMEDIATE)
            return instruction->src[i].value;
    return core_read(core, UC_X86_REG_CL);
}

void x86_repair(Core *core, const Instruction *instruction, const Bits *registers,
                CoreStore store) {
    unsigned bits = 8 * store.size;
    unsigned count = shift_count(core, instruction) & (bits == 64 ? 63 : 31);
    uint64_t flags = (uint64_t)registers[core->arch->flags], before = 0, after = 0;
    if (count) {
        memcpy(&before, store.before, store.size);
        memcpy(&after, store.after, store.size);
        if (g_str_equal(instruction->mnemonic, "sar"))
            before = bits_signed(before, store.size);
        unsigned last_out = is_left_shift(instruction) ? bits - count : count - 1;
        flags &= ~(uint64_t)(FLAG_CF | FLAG_PF | FLAG_ZF | FLAG_SF | FLAG_OF);
        flags |= (last_out < 64 && before >> last_out & 1 ? FLAG_CF : 0) |
                 (__builtin_parity(after & 0xff) ? 0 : FLAG_PF) | (after ? 0 : FLAG_ZF) |
                 (after >> (bits - 1) & 1 ? FLAG_SF : 0) |
                 ((before ^ after) >> (bits - 1) & 1 ? FLAG_OF : 0);
    }
    core_write(core, core->register_ids[core->arch->flags], flags);
}

/* Unicorn 2.0 lacks `popcnt`, which comes with `-msse4.2`. */
bool x86_is_lacking(const Instruction *instruction) {
    return g_str_equal(instruction->mnemonic, "popcnt") && !instruction->src[0].thread_local;
}

void x86_stand_in(Core *core, const Instruction *instruction, const Bits *registers,
                  uint64_t source) {
    const Operand *result = &instruction->dst[0];
    uint64_t kept = result->size == 2 ? (uint64_t)registers[result->reg] & ~0xffffULL : 0;
    uint64_t flags = (uint64_t)registers[core->arch->flags];
    flags &= ~(uint64_t)(FLAG_CF | FLAG_PF | FLAG_AF | FLAG_ZF | FLAG_SF | FLAG_OF);
    core_write(core, core->register_ids[result->reg], kept | __builtin_popcountll(source));
    core_write(core, core->register_ids[core->arch->flags], flags | (source ? 0 : FLAG_ZF));
}
