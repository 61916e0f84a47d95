#include "base/digits.h"
#include "base/text.h"
#include "target/instruction_set.h"

unsigned register_list_position(const RegisterList *list, Register reg) {
    for (unsigned i = 0; i < list->count; i++)
        if (list->at[i] == reg)
            return i + 1;
    return 0;
}

RegisterSet register_list_set(const RegisterList *list) {
    RegisterSet set = 0;
    for (unsigned i = 0; i < list->count; i++)
        set |= register_bit(list->at[i]);
    return set;
}

const char *arch_register_name(const Arch *arch, Register reg, unsigned size, unsigned offset) {
    const RegisterInfo *info = &arch->registers[reg];
    if (offset && offset == size && info->second_byte)
        return info->second_byte;
    for (unsigned i = 0; (1U << i) < info->size; i++)
        if (info->parts[i] && (1U << i) >= offset + size)
            return info->parts[i];
    return info->name;
}

static bool same_name(const char *known_name, const char *name) {
    return known_name && g_ascii_strcasecmp(known_name, name) == 0;
}

/* How many bytes of a register the name stands for; 0 if it is another's. */
static unsigned named_size(const RegisterInfo *info, const char *name) {
    if (same_name(info->name, name))
        return info->size;
    for (unsigned i = 0; i < G_N_ELEMENTS(info->parts); i++)
        if (same_name(info->parts[i], name))
            return MIN(1U << i, info->size);
    return !same_name(info->second_byte, name) ? 0 : info->bank == BANK_VECTOR ? info->size / 2 : 1;
}

unsigned arch_register_named_size(const Arch *arch, Register reg, unsigned size) {
    return named_size(&arch->registers[reg], arch_register_name(arch, reg, size, 0));
}

bool arch_register_parse(const Arch *arch, const char *name, Operand *operand) {
    char x87_name[] = "st0";
    name += *name == '%';
    if (g_ascii_strncasecmp(name, "st(", 3) == 0 && name[3] && g_str_equal(name + 4, ")")) {
        x87_name[2] = name[3];
        name = x87_name;
    } else if (same_name("st", name)) {
        name = x87_name;
    }
    for (unsigned reg = 0; reg < arch->register_count; reg++) {
        unsigned size = named_size(&arch->registers[reg], name);
        if (size) {
            *operand = operand_register(reg, size);
            operand->offset = same_name(arch->registers[reg].second_byte, name) ? size : 0;
            return true;
        }
    }
    return false;
}

Register arch_register_by_dwarf(const Arch *arch, unsigned number) {
    for (unsigned reg = 0; reg < arch->register_count; reg++)
        if (arch->registers[reg].dwarf == (int64_t)number)
            return reg;
    return NO_REGISTER;
}

bool arch_condition_holds(const Arch *arch, Condition condition, uint64_t flags) {
    const FlagBits *bits = &arch->instruction_set->flags;
    bool zero = flags & bits->zero, negative = flags & bits->negative;
    bool overflow = flags & bits->overflow, parity = flags & bits->parity;
    bool below = ((flags & bits->carry) != 0) == bits->carry_is_borrow;
    bool less = negative != overflow;
    const bool holds[] = {
        [CONDITION_NONE] = true,
        [CONDITION_EQUAL] = zero,
        [CONDITION_NOT_EQUAL] = !zero,
        [CONDITION_LESS] = less,
        [CONDITION_LESS_EQUAL] = less || zero,
        [CONDITION_GREATER] = !less && !zero,
        [CONDITION_GREATER_EQUAL] = !less,
        [CONDITION_BELOW] = below,
        [CONDITION_BELOW_EQUAL] = below || zero,
        [CONDITION_ABOVE] = !below && !zero,
        [CONDITION_ABOVE_EQUAL] = !below,
        [CONDITION_NEGATIVE] = negative,
        [CONDITION_NOT_NEGATIVE] = !negative,
        [CONDITION_OVERFLOW] = overflow,
        [CONDITION_NO_OVERFLOW] = !overflow,
        [CONDITION_PARITY] = parity,
        [CONDITION_NO_PARITY] = !parity,
    };
    return holds[condition];
}

bool arch_spells_att(const Arch *arch, Syntax syntax) {
    return syntax == SYNTAX_ATT && arch->instruction_set->has_att_syntax;
}

const char *arch_spell_register(Pool *pool, const Arch *arch, Syntax syntax, Register reg,
                                unsigned size, unsigned offset) {
    const char *name = arch_register_name(arch, reg, size, offset);
    return arch_spells_att(arch, syntax) ? pool_join(pool, "%", name, "") : name;
}

const char *arch_spell_offset(Pool *pool, const Arch *arch, Syntax syntax, Register base,
                              int64_t offset) {
    const char *name = arch->registers[base].name;
    const char *distance =
        offset ? HEX_TEXT(offset < 0 ? -(uint64_t)offset : (uint64_t)offset) : "";
    if (!arch_spells_att(arch, syntax))
        return pool_join(pool, name, offset < 0 ? "-" : offset ? "+" : "", distance);
    return pool_join(pool, offset < 0 ? "-" : "", distance, pool_join(pool, "(%", name, ")"));
}

void instruction_use_syscall_abi(Instruction *instruction, const Arch *arch,
                                 const SyscallAbi *abi) {
    instruction->src[0] = operand_register(abi->number, arch->word);
    instruction->dst[0] = operand_register(abi->result, arch->word);
    instruction->src_count = instruction->dst_count = 1;
    instruction->reads = register_bit(abi->number);
    instruction->writes = register_bit(abi->result);
}

static bool mnemonic_matches(const Instruction *instruction, const char *pattern) {
    g_autofree char *whole = g_strconcat("^(", pattern, ")$", NULL);
    return g_regex_match_simple(whole, instruction->mnemonic, 0, 0);
}

Ordering arch_ordering(const Arch *arch, const Instruction *instruction) {
    const InstructionSet *set = arch->instruction_set;
    const uint8_t *bytes = instruction->bytes;
    bool is_locked = set->lock_prefix && bytes[bytes[0] == 0x66] == set->lock_prefix;
    if (is_locked || mnemonic_matches(instruction, set->atomics))
        return ORDERING_ATOMIC;
    return mnemonic_matches(instruction, set->fences) ? ORDERING_FENCE : ORDERING_NONE;
}
