/* The x86 instruction set, for both word sizes. Private to this folder. */
#pragma once

#include "target/isa/disassembly.h"

#define X86_FEATURES 0x07808111 /* CPUID leaf 1, edx: x87, TSC, CX8, CMOV, MMX, FXSR, SSE, SSE2 */

enum {
    X86_SETS_FLAGS = 1 << 0,
    X86_USES_FLAGS = 1 << 1,
    X86_CLEARS = 1 << 2,    /* it zeroes the rest of a vector destination */
    X86_SELF_ZERO = 1 << 3, /* with one register twice, the result is 0 */
    X86_PRIVILEGED = 1 << 4,
    X86_UNSUPPORTED = 1 << 5,
    X86_COUNTER = 1 << 6,
    X86_PUSHES = 1 << 7, /* onto the x87 stack */
    X86_POPS = 1 << 8,
    X86_POPS_TWICE = 1 << 9,
};

/* What some mnemonics mean. Each character of `dst` and `src` is one operand:
 *
 *   0 1 2  as written, in Intel's order     L H  the upper halves of operands 0 and 1
 *   a      the accumulator                  h    its lower half
 *   d      what extends it: edx, or ah      c    the count register
 *   z i    the numbers 0 and 1              f    the flags
 *   s      the top of the stack             p    the slot that a push fills
 *   b      the frame pointer                B    what it points to
 *   S D    a string's source and target     x    xmm0
 *   t u    st(0) and st(1)
 *
 * An x87 instruction always has two written operands, one of which is st(0). */
typedef struct {
    const char *names;
    Operation operation;
    const char *dst, *src;
    unsigned traits;
    Number number;
    uint8_t size;        /* of operand 0 and the implicit ones, where Capstone's will not do */
    uint8_t source_size; /* of the others, if they are vector registers or memory */
    Number source_number;
    const char *also_reads, *also_writes; /* registers, by their 32-bit names */
} X86Rule;

/* NULL if the table lacks it. */
const X86Rule *x86_rule_find(const char *name);

/* Splits "setne" into "setcc" and its condition. NULL if the mnemonic has none. */
const char *x86_condition_family(const char *name, Condition *condition);

/* The mnemonic without prefixes, spelled as objdump does: "stos", "fcomip". */
char *x86_name(const Disassembly *code);

bool x86_is_string(const cs_x86 *detail);
bool x86_is_x87(const cs_x86 *detail);

/* For an x87 instruction on registers: which st(i) it names, and whether that is written first. */
unsigned x86_x87_index(const Disassembly *code);
bool x86_x87_is_reversed(const cs_x86 *detail);

bool x86_decode(void *state, const uint8_t *bytes, size_t size, Instruction *instruction);
char *x86_format(void *state, const Instruction *instruction, const Spelling *spelling);

extern const InstructionSet x86_instruction_set;
