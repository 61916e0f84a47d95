/* The A64 instruction set. Private to this folder.
 *
 * Operands are read from Capstone's text, which follows Arm's manual in every version; its detail
 * structures lose extensions and lanes, and differently in each. */
#pragma once

#include "target/isa/disassembly.h"

enum {
    ARM64_SETS_FLAGS = 1 << 0,
    ARM64_USES_FLAGS = 1 << 1,
    ARM64_PRIVILEGED = 1 << 2,
    ARM64_UNSUPPORTED = 1 << 3,
};

/* What some mnemonics mean. Each character of `dst` and `src` is one operand:
 *
 *   0 1 2 3  as written                l  the link register
 *   m n      memory, and what follows  z  the number 0
 *   r s      a system call's result and number */
typedef struct {
    const char *names;
    Operation operation;
    const char *dst, *src;
    unsigned traits;
    Number number, source_number;
    uint8_t size; /* of the data, where it is narrower than its register */
} Arm64Rule;

/* NULL if the table lacks it. */
const Arm64Rule *arm64_rule_find(const char *name);

/* The mnemonic as objdump spells it, and the written operands split at their commas. A memory
 * operand or a register list stays whole. */
char *arm64_split(const Disassembly *code, GStrv *operands);

bool arm64_decode(void *state, const uint8_t *bytes, size_t size, Instruction *instruction);
char *arm64_format(void *state, const Instruction *instruction, const Spelling *spelling);
