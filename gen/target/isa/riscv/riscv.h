/* The RV32GC and RV64GC instruction sets. Private to this folder.
 *
 * A compressed instruction is first expanded to the 32-bit one that it stands for. One table then
 * says how each is written and what it means. */
#pragma once

#include "target/instruction_set.h"

/* The order in which a page lists registers. */
enum { PC, SP, S0, RA, A, T = A + 8, S1 = T + 7, GP = S1 + 11, TP, FA, FT = FA + 8, FS = FT + 12 };

#define FIRST_FLOAT 32 /* DWARF numbers f0 to f31 from here, and x0 to x31 from 0 */

enum {
    RISCV_ONLY_64 = 1 << 0,
    RISCV_NARROW = 1 << 1, /* its general registers take part with 32 bits */
    RISCV_PRIVILEGED = 1 << 2,
    RISCV_UNSUPPORTED = 1 << 3,
};

/* One instruction or pseudo-instruction. In its name, `?` is the precision (s or d) and `%` the
 * width and ordering of an atomic access. Each character of the three lists is one operand:
 *
 *   d s t    rd, rs1, rs2                   j  the immediate    > a shift count     z  the number 0
 *   D S T R  the same and rs3, as floats    u  the upper one    U the same plus pc
 *   O        rs1 in the other precision     p  a branch's target                    a  a jump's
 *   b w      the low 1 or 4 bytes of rs1    J  rs1 plus the immediate, as a target
 *   o q A    memory: of a load, of a store, and at rs1 alone
 *   m        the rounding mode              P Q  what a fence orders
 *   E Z      a control register, and a constant for it */
typedef struct {
    const char *name;
    uint64_t pattern; /* a mask in the upper half, and in the lower what those bits must be */
    const char *written;
    Operation operation;
    const char *dst, *src;
    unsigned traits;
    Number number, source_number;
    Condition condition;
} RiscvRule;

/* An instruction in its 32-bit form. */
typedef struct {
    const Arch *arch;
    uint64_t address;
    uint32_t word;
    const RiscvRule *rule;
} RiscvCode;

static inline uint32_t riscv_field(uint32_t word, unsigned at, unsigned width) {
    return word >> at & ((1U << width) - 1);
}

static inline int32_t riscv_signed(uint32_t value, unsigned width) {
    return (int32_t)(value << (32 - width)) >> (32 - width);
}

/* 0 if it is no instruction. */
uint32_t riscv_expand(uint16_t half, bool is_64);

/* NULL if the table lacks it. */
const RiscvRule *riscv_rule_find(uint32_t word, bool is_64);

/* The instruction's size in bytes, or 0 if they are none. */
unsigned riscv_read(const Arch *arch, const uint8_t *bytes, size_t size, uint64_t address,
                    RiscvCode *code);
Operand riscv_operand(const RiscvCode *code, char letter);

/* Their state is the Arch. */
bool riscv_decode(void *state, const uint8_t *bytes, size_t size, Instruction *instruction);
char *riscv_format(void *state, const Instruction *instruction, const Spelling *spelling);

extern const struct Cpu cpu_riscv32, cpu_riscv64;
extern const struct Simulator *const riscv_simulators[];
