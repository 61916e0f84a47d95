/* What an instruction set supplies to the decoder, and the pieces that all of them build with.
 * Private to this folder.
 *
 * Capstone only splits bytes into a mnemonic and its written operands. What they mean comes from
 * our tables, which are keyed by mnemonic because Capstone's numbering changes between versions. */
#pragma once

#include <capstone.h>

#include "base/text.h"
#include "target/arch.h"

typedef struct {
    const Arch *arch;
    csh capstone;
    const cs_insn *raw;
} Disassembly;

typedef struct {
    Syntax syntax;
    SymbolNamer *namer; /* may be NULL */
    const void *context;
} Spelling;

/* Masks in the flags register. */
typedef struct {
    uint64_t zero, negative, overflow, carry, parity;
    bool carry_is_borrow; /* else a subtraction sets it when it does not borrow */
} FlagBits;

typedef struct InstructionSet {
    cs_arch capstone_arch;
    bool has_att_syntax;
    FlagBits flags;
    void (*decode)(const Disassembly *code, Instruction *instruction);
    char *(*format)(const Disassembly *code, const Spelling *spelling);
} InstructionSet;

extern const Arch arch_x86_64, arch_i386, arch_arm64;
extern const char *const syscall_names_x86_64[SYSCALL_LIMIT];
extern const char *const syscall_names_i386[SYSCALL_LIMIT];
extern const char *const syscall_names_arm64[SYSCALL_LIMIT];

/* `count` registers in a row, for a constant RegisterSet. */
#define REGISTER_RUN(first, count) ((((RegisterSet)1 << (count)) - 1) << (first))

Operand operand_register(Register reg, unsigned size);
Operand operand_immediate(int64_t value, unsigned size);
Operand operand_memory(Register base, int64_t displacement, unsigned size);

/* " <add>" for an address that has a name, or "". Sets `hide_number` if the name stands alone. */
char *spelling_symbol(const Spelling *spelling, uint64_t address, bool *hide_number);

/* "0x401000 <add>", "<printf>" or "0x401000". */
char *spelling_address(const Spelling *spelling, uint64_t address);

/* "0x10" or "-0x10"; `plus` goes before one that is not negative. */
char *spelling_signed(int64_t value, const char *plus);
