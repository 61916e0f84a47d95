/* The MIPS32 instruction set, release 2, little-endian. Private to this folder.
 *
 * The instruction after a branch or a jump is in its delay slot, and runs before control leaves.
 * A `nop` there is decoded as part of the branch. For anything else, see SlotOrder. */
#pragma once

#include "target/instruction_set.h"
#include "target/linux.h"

/* The order in which a page lists registers. Each MIPS_F is an even float register with the odd one
 * after it, as a `double` uses them. */
enum {
    MIPS_PC,
    MIPS_SP,
    MIPS_FP,
    MIPS_RA,
    MIPS_V,
    MIPS_A = MIPS_V + 2,
    MIPS_T = MIPS_A + 4,
    MIPS_S = MIPS_T + 10,
    MIPS_AT = MIPS_S + 8,
    MIPS_GP,
    MIPS_K,
    MIPS_HI = MIPS_K + 2,
    MIPS_LO,
    MIPS_F,
    MIPS_FCC = MIPS_F + 16,
};

#define MIPS_FIRST_FLOAT 32 /* DWARF numbers $f0 to $f31 from here, and $0 to $31 from 0 */

/* One instruction or pseudo-instruction. In its name, `?` is the precision (s or d). Each character
 * of the three lists is one operand:
 *
 *   d s t    rd, rs, rt              n  as many bytes of rt as `size`      r H L  $ra, hi and lo
 *   D S T R  fd, fs, ft, fr          E F  fd as 4 bytes and as 8           U  the upper half of fs
 *   j i u    the immediate: signed, unsigned, and as an upper half         z  the number 0
 *   p a      a branch's target, and a jump's                               >  a shift count
 *   o x      memory: at an offset, and at an index                         h  a hardware register
 *   w W      the width of a bit field to extract, and of one to insert
 *   B C      the condition bit that is tested, and the one that is set */
typedef struct {
    const char *name;
    uint64_t pattern; /* a mask in the upper half, and in the lower what those bits must be */
    const char *written;
    Operation operation;
    const char *dst, *src;
    unsigned size; /* of what it loads, stores or narrows, and of its floats; 0 if `?` tells */
    Number number, source_number;
    Condition condition;
    bool is_likely; /* a branch that skips its delay slot unless it is taken */
} MipsRule;

typedef struct {
    const Arch *arch;
    uint64_t address;
    uint32_t word;
    const MipsRule *rule;
} MipsCode;

/* NULL if the table lacks it. */
const MipsRule *mips_rule_find(uint32_t word);

/* False if the bytes are no instruction. */
bool mips_read(const Arch *arch, const uint8_t *bytes, size_t size, uint64_t address,
               MipsCode *code);
Operand mips_operand(const MipsCode *code, char letter);

/* Their state is the Arch. */
bool mips_decode(void *state, const uint8_t *bytes, size_t size, Instruction *instruction);
char *mips_format(void *state, const Instruction *instruction, const Spelling *spelling);

extern const struct Cpu cpu_mips;
extern const struct Simulator *const mips_simulators[];
extern const SyscallNames syscalls_mips;
extern const KernelVariant kernel_mips;
