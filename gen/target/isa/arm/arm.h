/* The A32 and Thumb instruction sets, with VFP. Private to this folder.
 *
 * As for A64, operands are read from Capstone's text. Capstone never sees an `it`, because it would
 * carry that instruction's state over to whatever it was asked next. */
#pragma once

#include "target/isa/disassembly.h"

/* A `d` register and the two `s` registers that are its halves are three registers that overlap. */
enum {
    ARM_PC,
    ARM_SP,
    ARM_R,
    ARM_LR = ARM_R + 13,
    ARM_D,
    ARM_S = ARM_D + 16,
    ARM_FLAGS = ARM_S + 32,
};

enum { ARM_THUMB = 1, ARM_WORD = 4 };

typedef struct {
    Disassembly *code[2]; /* by Instruction.mode */

    /* What the last instruction says of the one that follows it. */
    uint64_t next;
    uint8_t it_state; /* as the processor keeps it: the condition, then the rest of the block */
    bool follows_comparison;
} ArmDecoder;

/* An instruction as objdump spells it, without its condition if an `it` gives that. */
typedef struct {
    char mnemonic[24];
    GStrv operands; /* a memory operand or a register list stays whole */
    unsigned size;
} ArmText;

void arm_text_clear(ArmText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArmText, arm_text_clear)

/* `where` gives the address and the mode. False if the bytes are no instruction. */
bool arm_text_read(const ArmDecoder *decoder, const Instruction *where, const uint8_t *bytes,
                   size_t size, ArmText *text);

/* What some mnemonics mean. Each character of `dst` and `src` is one operand:
 *
 *   0 1 2 3  as written                l  the link register
 *   m n      memory, and what follows  z  the number 0
 *   r s      a system call's result and number
 *
 * One that lacks a written source, as Thumb's `adds r0, #1` does, repeats its first operand. */
typedef struct {
    const char *names;
    Operation operation;
    const char *dst, *src;
    Number number;
    uint8_t size; /* of the data, where it is narrower than its register */
    bool sets_flags, uses_flags;
    bool is_list;       /* it moves a register list, from its base upward unless it... */
    bool descends;      /* ...goes downward */
    bool starts_beyond; /* the list leaves out the word at its base */
} ArmRule;

/* A mnemonic taken apart: `addseq`, `vcvt.s32.f64`. */
typedef struct {
    const ArmRule *rule; /* NULL if the table lacks it */
    char stem[24];
    bool has_s;
    Condition condition;
    const char *types; /* from the first dot on, within the mnemonic */
} ArmMnemonic;

ArmMnemonic arm_mnemonic_read(const char *mnemonic);

/* By its four bits in an instruction. */
const char *arm_condition_name(unsigned code);

/* The written operands. The program counter is the constant that it reads as. */
typedef struct {
    Operand at[6];
    unsigned count;
    bool sets_pc;      /* it is the first */
    bool has_other;    /* something else is named: a system register, or one of NEON */
    bool shifts_oddly; /* by a register, which follows in `at`, or through the carry */
    Operand list[MOST_OPERANDS];
    unsigned list_count;
    bool lists_pc;
    Operand memory; /* without its size */
    bool writes_back;
    int64_t step;
    Register step_register;
} ArmOperands;

void arm_operands_read(const Arch *arch, GStrv texts, uint64_t pc, ArmOperands *operands);

bool arm_decode(void *state, const uint8_t *bytes, size_t size, Instruction *instruction);
char *arm_format(void *state, const Instruction *instruction, const Spelling *spelling);
