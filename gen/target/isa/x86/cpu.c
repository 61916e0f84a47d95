#include "target/isa/x86/cpu.h"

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
    Machine *machine = data;
    uint32_t leaf = cpu_read_id(machine, UC_X86_REG_EAX);
    unsigned i = 0;
    while (i + 1 < G_N_ELEMENTS(leaves) && leaves[i].leaf != leaf)
        i++;
    bool is_wide = machine->arch->word == 8;
    cpu_write_id(machine, is_wide ? UC_X86_REG_RAX : UC_X86_REG_EAX, leaves[i].eax);
    cpu_write_id(machine, is_wide ? UC_X86_REG_RBX : UC_X86_REG_EBX, leaves[i].ebx);
    cpu_write_id(machine, is_wide ? UC_X86_REG_RCX : UC_X86_REG_ECX, leaves[i].ecx);
    cpu_write_id(machine, is_wide ? UC_X86_REG_RDX : UC_X86_REG_EDX, leaves[i].edx);
    return 1;
}

void x86_set_up(Machine *machine) {
    /* Without OSFXSR and OSXMMEXCPT, fxsave leaves the xmm registers out. */
    cpu_write_id(machine, UC_X86_REG_CR4, cpu_read_id(machine, UC_X86_REG_CR4) | 0x600);
    cpu_write_id(machine, UC_X86_REG_FPCW, 0x37f);
    cpu_write_id(machine, UC_X86_REG_FPTAG, 0xffff);
    cpu_write_id(machine, UC_X86_REG_MXCSR, 0x1f80);
    cpu_write_id(machine, UC_X86_REG_EFLAGS, X86_ENTRY_FLAGS);
    uc_hook hook;
    uc_hook_add(machine->engine, &hook, UC_HOOK_INSN, HOOK(on_cpuid), machine, 1, 0,
                UC_X86_INS_CPUID);
}

void x86_exception(Machine *machine, unsigned number) {
    enum { DIVIDE = 0, DEBUG = 1, BREAKPOINT = 3, INVALID = 6, X87 = 16, SIMD = 19 };
    if (number == DIVIDE)
        fault_raise(machine, SIGFPE, FAULT_DIVIDE, 0);
    else if (number == X87 || number == SIMD)
        fault_raise(machine, SIGFPE, FAULT_NONE, 0);
    else if (number == DEBUG || number == BREAKPOINT)
        fault_trap(machine, cpu_read(machine, machine->arch->pc));
    else if (number == INVALID)
        fault_invalid_instruction(machine);
    else
        fault_raise(machine, SIGSEGV, FAULT_PRIVILEGED, 0);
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

static unsigned shift_count(const Machine *machine, const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->src_count; i++)
        if (instruction->src[i].kind == OPERAND_IMMEDIATE)
            return instruction->src[i].value;
    return cpu_read_id(machine, UC_X86_REG_CL);
}

void x86_repair(Machine *machine, const Instruction *instruction) {
    const PendingAccess *store = &machine->step.touches[machine->step.touch_count - 1];
    unsigned bits = 8 * store->size;
    unsigned count = shift_count(machine, instruction) & (bits == 64 ? 63 : 31);
    uint64_t flags = (uint64_t)machine->registers[machine->arch->flags], before = 0, after = 0;
    if (count) {
        memcpy(&before, store->old, store->size);
        memcpy(&after, store->bytes, store->size);
        if (g_str_equal(instruction->mnemonic, "sar"))
            before = bits_signed(before, store->size);
        unsigned last_out = is_left_shift(instruction) ? bits - count : count - 1;
        flags &= ~(uint64_t)(FLAG_CF | FLAG_PF | FLAG_ZF | FLAG_SF | FLAG_OF);
        flags |= (last_out < 64 && before >> last_out & 1 ? FLAG_CF : 0) |
                 (__builtin_parity(after & 0xff) ? 0 : FLAG_PF) | (after ? 0 : FLAG_ZF) |
                 (after >> (bits - 1) & 1 ? FLAG_SF : 0) |
                 ((before ^ after) >> (bits - 1) & 1 ? FLAG_OF : 0);
    }
    cpu_write(machine, machine->arch->flags, flags);
}

/* Unicorn 2.0 lacks `popcnt`, which comes with `-msse4.2`. */
bool x86_stand_in(Machine *machine, const Instruction *instruction) {
    const Operand *source = &instruction->src[0], *result = &instruction->dst[0];
    if (!g_str_equal(instruction->mnemonic, "popcnt") || source->thread_local)
        return false;
    uint64_t value = 0;
    if (source->kind == OPERAND_REGISTER)
        value = (uint64_t)bits_truncate(machine->registers[source->reg], source->size);
    else if (!step_load(machine, step_address_of(machine, source, machine->registers), source->size,
                        &value))
        return true;
    uint64_t kept = result->size == 2 ? (uint64_t)machine->registers[result->reg] & ~0xffffULL : 0;
    uint64_t flags = (uint64_t)machine->registers[machine->arch->flags];
    flags &= ~(uint64_t)(FLAG_CF | FLAG_PF | FLAG_AF | FLAG_ZF | FLAG_SF | FLAG_OF);
    cpu_write(machine, result->reg, kept | __builtin_popcountll(value));
    cpu_write(machine, machine->arch->flags, flags | (value ? 0 : FLAG_ZF));
    return true;
}
