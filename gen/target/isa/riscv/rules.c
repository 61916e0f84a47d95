/* Every instruction of RV32G and RV64G. riscv.h explains the operand letters. The first row that
 * matches counts, so a pseudo-instruction stands before the instruction that it abbreviates. */
#include "target/isa/riscv/riscv.h"

#define FIELD(at, width, value) ((((1ULL << (width)) - 1) << 32 | (value)) << (at))
#define OPCODE(value) FIELD(0, 7, value)
#define RD(value) FIELD(7, 5, value)
#define F3(value) FIELD(12, 3, value)
#define RS1(value) FIELD(15, 5, value)
#define RS2(value) FIELD(20, 5, value)
#define IMM(value) FIELD(20, 12, value)
#define F7(value) FIELD(25, 7, value)
#define F5(value) FIELD(27, 5, value)

#define LOAD(f3) (OPCODE(0x03) | F3(f3))
#define STORE(f3) (OPCODE(0x23) | F3(f3))
#define BRANCH(f3) (OPCODE(0x63) | F3(f3))
#define JALR (OPCODE(0x67) | F3(0))
#define WITH_IMM(f3) (OPCODE(0x13) | F3(f3))
#define WITH_IMM_W(f3) (OPCODE(0x1b) | F3(f3))
#define SHIFT(f6, f3) (WITH_IMM(f3) | FIELD(26, 6, f6))
#define INT(f7, f3) (OPCODE(0x33) | F3(f3) | F7(f7))
#define INT_W(f7, f3) (OPCODE(0x3b) | F3(f3) | F7(f7))
#define ATOMIC(f5) (OPCODE(0x2f) | FIELD(13, 2, 1) | F5(f5))
#define FUSED(opcode) (OPCODE(opcode) | FIELD(26, 1, 0))
#define FP(f5) (FUSED(0x53) | F5(f5))
#define DOUBLE(is) FIELD(25, 1, is)
#define SYSTEM(f3) (OPCODE(0x73) | F3(f3))
#define WHOLE(word) FIELD(0, 32, word)

#define PLAIN .traits = 0
#define RV64 .traits = RISCV_ONLY_64
#define NARROW .traits = RISCV_NARROW
#define WORD .traits = (RISCV_ONLY_64 | RISCV_NARROW)
#define KERNEL .traits = RISCV_PRIVILEGED
#define SIGNED .number = NUMBER_SIGNED
#define UNSIGNED .number = NUMBER_UNSIGNED
#define FLOAT .number = NUMBER_FLOAT
#define FROM(kind) .source_number = NUMBER_##kind
#define IF(name) .condition = CONDITION_##name

// clang-format off
static const RiscvRule rules[] = {
    /* Loads and stores. */
    {"lb", LOAD(0), "do", OP_SIGN_EXTEND, "d", "o", SIGNED},
    {"lh", LOAD(1), "do", OP_SIGN_EXTEND, "d", "o", SIGNED},
    {"lw", LOAD(2), "do", OP_MOVE, "d", "o", NARROW},
    {"ld", LOAD(3), "do", OP_MOVE, "d", "o", RV64},
    {"lbu", LOAD(4), "do", OP_ZERO_EXTEND, "d", "o", UNSIGNED},
    {"lhu", LOAD(5), "do", OP_ZERO_EXTEND, "d", "o", UNSIGNED},
    {"lwu", LOAD(6), "do", OP_ZERO_EXTEND, "d", "o", RV64, UNSIGNED},
    {"sb", STORE(0), "tq", OP_MOVE, "q", "t", PLAIN},
    {"sh", STORE(1), "tq", OP_MOVE, "q", "t", PLAIN},
    {"sw", STORE(2), "tq", OP_MOVE, "q", "t", PLAIN},
    {"sd", STORE(3), "tq", OP_MOVE, "q", "t", RV64},
    {"flw", OPCODE(0x07) | F3(2), "Do", OP_MOVE, "D", "o", FLOAT},
    {"fld", OPCODE(0x07) | F3(3), "Do", OP_MOVE, "D", "o", FLOAT},
    {"fsw", OPCODE(0x27) | F3(2), "Tq", OP_MOVE, "q", "T", FLOAT},
    {"fsd", OPCODE(0x27) | F3(3), "Tq", OP_MOVE, "q", "T", FLOAT},

    /* Control. A jump that links through another register than ra is no call. */
    {"j", OPCODE(0x6f) | RD(0), "a", OP_JUMP, "", "a", PLAIN},
    {"jal", OPCODE(0x6f) | RD(1), "a", OP_CALL, "d", "a", PLAIN},
    {"jal", OPCODE(0x6f), "da", OP_JUMP, "", "a", PLAIN},
    {"ret", JALR | RD(0) | RS1(1) | IMM(0), "", OP_RETURN, "", "s", PLAIN},
    {"jr", JALR | RD(0), "J", OP_JUMP, "", "J", PLAIN},
    {"jalr", JALR | RD(1), "J", OP_CALL, "d", "J", PLAIN},
    {"jalr", JALR, "dJ", OP_JUMP, "", "J", PLAIN},
    {"beqz", BRANCH(0) | RS2(0), "sp", OP_BRANCH, "", "psz", IF(EQUAL)},
    {"bnez", BRANCH(1) | RS2(0), "sp", OP_BRANCH, "", "psz", IF(NOT_EQUAL)},
    {"bltz", BRANCH(4) | RS2(0), "sp", OP_BRANCH, "", "psz", IF(LESS)},
    {"bgtz", BRANCH(4) | RS1(0), "tp", OP_BRANCH, "", "ptz", IF(GREATER)},
    {"blez", BRANCH(5) | RS1(0), "tp", OP_BRANCH, "", "ptz", IF(LESS_EQUAL)},
    {"bgez", BRANCH(5) | RS2(0), "sp", OP_BRANCH, "", "psz", IF(GREATER_EQUAL)},
    {"beq", BRANCH(0), "stp", OP_BRANCH, "", "pst", IF(EQUAL)},
    {"bne", BRANCH(1), "stp", OP_BRANCH, "", "pst", IF(NOT_EQUAL)},
    {"blt", BRANCH(4), "stp", OP_BRANCH, "", "pst", IF(LESS)},
    {"bge", BRANCH(5), "stp", OP_BRANCH, "", "pst", IF(GREATER_EQUAL)},
    {"bltu", BRANCH(6), "stp", OP_BRANCH, "", "pst", IF(BELOW)},
    {"bgeu", BRANCH(7), "stp", OP_BRANCH, "", "pst", IF(ABOVE_EQUAL)},

    /* Integers, with a constant. */
    {"lui", OPCODE(0x37), "du", OP_MOVE, "d", "u", PLAIN},
    {"auipc", OPCODE(0x17), "du", OP_MOVE, "d", "U", PLAIN},
    {"nop", WHOLE(0x13), "", OP_NOP, "", "", PLAIN},
    {"li", WITH_IMM(0) | RS1(0), "dj", OP_MOVE, "d", "j", PLAIN},
    {"mv", WITH_IMM(0) | IMM(0), "ds", OP_MOVE, "d", "s", PLAIN},
    {"addi", WITH_IMM(0), "dsj", OP_ADD, "d", "sj", PLAIN},
    {"slti", WITH_IMM(2), "dsj", OP_SET, "d", "sj", IF(LESS)},
    {"seqz", WITH_IMM(3) | IMM(1), "ds", OP_SET, "d", "sz", IF(EQUAL)},
    {"sltiu", WITH_IMM(3), "dsj", OP_SET, "d", "sj", IF(BELOW)},
    {"not", WITH_IMM(4) | IMM(0xfff), "ds", OP_NOT, "d", "s", PLAIN},
    {"xori", WITH_IMM(4), "dsj", OP_XOR, "d", "sj", PLAIN},
    {"ori", WITH_IMM(6), "dsj", OP_OR, "d", "sj", PLAIN},
    {"zext.b", WITH_IMM(7) | IMM(0xff), "ds", OP_ZERO_EXTEND, "d", "b", UNSIGNED},
    {"andi", WITH_IMM(7), "dsj", OP_AND, "d", "sj", PLAIN},
    {"slli", SHIFT(0, 1), "ds>", OP_SHIFT_LEFT, "d", "s>", PLAIN},
    {"srli", SHIFT(0, 5), "ds>", OP_SHIFT_RIGHT, "d", "s>", UNSIGNED},
    {"srai", SHIFT(0x10, 5), "ds>", OP_SHIFT_RIGHT, "d", "s>", SIGNED},
    {"sext.w", WITH_IMM_W(0) | IMM(0), "ds", OP_SIGN_EXTEND, "d", "w", RV64, SIGNED},
    {"addiw", WITH_IMM_W(0), "dsj", OP_ADD, "d", "sj", WORD},
    {"slliw", WITH_IMM_W(1) | F7(0), "ds>", OP_SHIFT_LEFT, "d", "s>", WORD},
    {"srliw", WITH_IMM_W(5) | F7(0), "ds>", OP_SHIFT_RIGHT, "d", "s>", WORD, UNSIGNED},
    {"sraiw", WITH_IMM_W(5) | F7(0x20), "ds>", OP_SHIFT_RIGHT, "d", "s>", WORD, SIGNED},

    /* Integers, between registers. */
    {"add", INT(0, 0), "dst", OP_ADD, "d", "st", PLAIN},
    {"neg", INT(0x20, 0) | RS1(0), "dt", OP_NEGATE, "d", "t", PLAIN},
    {"sub", INT(0x20, 0), "dst", OP_SUBTRACT, "d", "st", PLAIN},
    {"sll", INT(0, 1), "dst", OP_SHIFT_LEFT, "d", "st", PLAIN},
    {"sltz", INT(0, 2) | RS2(0), "ds", OP_SET, "d", "sz", IF(LESS)},
    {"sgtz", INT(0, 2) | RS1(0), "dt", OP_SET, "d", "tz", IF(GREATER)},
    {"slt", INT(0, 2), "dst", OP_SET, "d", "st", IF(LESS)},
    {"snez", INT(0, 3) | RS1(0), "dt", OP_SET, "d", "tz", IF(NOT_EQUAL)},
    {"sltu", INT(0, 3), "dst", OP_SET, "d", "st", IF(BELOW)},
    {"xor", INT(0, 4), "dst", OP_XOR, "d", "st", PLAIN},
    {"srl", INT(0, 5), "dst", OP_SHIFT_RIGHT, "d", "st", UNSIGNED},
    {"sra", INT(0x20, 5), "dst", OP_SHIFT_RIGHT, "d", "st", SIGNED},
    {"or", INT(0, 6), "dst", OP_OR, "d", "st", PLAIN},
    {"and", INT(0, 7), "dst", OP_AND, "d", "st", PLAIN},
    {"mul", INT(1, 0), "dst", OP_MULTIPLY, "d", "st", PLAIN},
    {"mulh", INT(1, 1), "dst", OP_MULTIPLY_HIGH, "d", "st", SIGNED},
    {"mulhsu", INT(1, 2), "dst", OP_OTHER, "d", "st", PLAIN},
    {"mulhu", INT(1, 3), "dst", OP_MULTIPLY_HIGH, "d", "st", UNSIGNED},
    {"div", INT(1, 4), "dst", OP_DIVIDE, "d", "st", SIGNED},
    {"divu", INT(1, 5), "dst", OP_DIVIDE, "d", "st", UNSIGNED},
    {"rem", INT(1, 6), "dst", OP_REMAINDER, "d", "st", SIGNED},
    {"remu", INT(1, 7), "dst", OP_REMAINDER, "d", "st", UNSIGNED},
    {"addw", INT_W(0, 0), "dst", OP_ADD, "d", "st", WORD},
    {"negw", INT_W(0x20, 0) | RS1(0), "dt", OP_NEGATE, "d", "t", WORD},
    {"subw", INT_W(0x20, 0), "dst", OP_SUBTRACT, "d", "st", WORD},
    {"sllw", INT_W(0, 1), "dst", OP_SHIFT_LEFT, "d", "st", WORD},
    {"srlw", INT_W(0, 5), "dst", OP_SHIFT_RIGHT, "d", "st", WORD, UNSIGNED},
    {"sraw", INT_W(0x20, 5), "dst", OP_SHIFT_RIGHT, "d", "st", WORD, SIGNED},
    {"mulw", INT_W(1, 0), "dst", OP_MULTIPLY, "d", "st", WORD},
    {"divw", INT_W(1, 4), "dst", OP_DIVIDE, "d", "st", WORD, SIGNED},
    {"divuw", INT_W(1, 5), "dst", OP_DIVIDE, "d", "st", WORD, UNSIGNED},
    {"remw", INT_W(1, 6), "dst", OP_REMAINDER, "d", "st", WORD, SIGNED},
    {"remuw", INT_W(1, 7), "dst", OP_REMAINDER, "d", "st", WORD, UNSIGNED},

    /* Floats. */
    {"fadd.?", FP(0x00), "DSTm", OP_ADD, "D", "ST", FLOAT},
    {"fsub.?", FP(0x01), "DSTm", OP_SUBTRACT, "D", "ST", FLOAT},
    {"fmul.?", FP(0x02), "DSTm", OP_MULTIPLY, "D", "ST", FLOAT},
    {"fdiv.?", FP(0x03), "DSTm", OP_DIVIDE, "D", "ST", FLOAT},
    {"fsqrt.?", FP(0x0b) | RS2(0), "DSm", OP_SQUARE_ROOT, "D", "S", FLOAT},
    {"fsgnj.?", FP(0x04) | F3(0), "DST", OP_OTHER, "D", "ST", FLOAT},
    {"fsgnjn.?", FP(0x04) | F3(1), "DST", OP_OTHER, "D", "ST", FLOAT},
    {"fsgnjx.?", FP(0x04) | F3(2), "DST", OP_OTHER, "D", "ST", FLOAT},
    {"fmin.?", FP(0x05) | F3(0), "DST", OP_OTHER, "D", "ST", FLOAT},
    {"fmax.?", FP(0x05) | F3(1), "DST", OP_OTHER, "D", "ST", FLOAT},
    {"fmadd.?", FUSED(0x43), "DSTRm", OP_MULTIPLY_ADD, "D", "STR", FLOAT},
    {"fmsub.?", FUSED(0x47), "DSTRm", OP_OTHER, "D", "STR", FLOAT},
    {"fnmsub.?", FUSED(0x4b), "DSTRm", OP_MULTIPLY_SUBTRACT, "D", "STR", FLOAT},
    {"fnmadd.?", FUSED(0x4f), "DSTRm", OP_OTHER, "D", "STR", FLOAT},
    {"fle.?", FP(0x14) | F3(0), "dST", OP_SET, "d", "ST", FROM(FLOAT), IF(LESS_EQUAL)},
    {"flt.?", FP(0x14) | F3(1), "dST", OP_SET, "d", "ST", FROM(FLOAT), IF(LESS)},
    {"feq.?", FP(0x14) | F3(2), "dST", OP_SET, "d", "ST", FROM(FLOAT), IF(EQUAL)},
    {"fclass.?", FP(0x1c) | F3(1) | RS2(0), "dS", OP_OTHER, "d", "S", PLAIN},
    {"fcvt.s.d", FP(0x08) | DOUBLE(0) | RS2(1), "DOm", OP_CONVERT, "D", "O", FLOAT, FROM(FLOAT)},
    {"fcvt.d.s", FP(0x08) | DOUBLE(1) | RS2(0), "DO", OP_CONVERT, "D", "O", FLOAT, FROM(FLOAT)},
    {"fcvt.w.?", FP(0x18) | RS2(0), "dSm", OP_CONVERT, "d", "S", NARROW, SIGNED, FROM(FLOAT)},
    {"fcvt.wu.?", FP(0x18) | RS2(1), "dSm", OP_CONVERT, "d", "S", NARROW, UNSIGNED, FROM(FLOAT)},
    {"fcvt.l.?", FP(0x18) | RS2(2), "dSm", OP_CONVERT, "d", "S", RV64, SIGNED, FROM(FLOAT)},
    {"fcvt.lu.?", FP(0x18) | RS2(3), "dSm", OP_CONVERT, "d", "S", RV64, UNSIGNED, FROM(FLOAT)},
    {"fcvt.d.w", FP(0x1a) | DOUBLE(1) | RS2(0), "Ds", OP_CONVERT, "D", "w", FLOAT, FROM(SIGNED)},
    {"fcvt.d.wu", FP(0x1a) | DOUBLE(1) | RS2(1), "Ds", OP_CONVERT, "D", "w", FLOAT, FROM(UNSIGNED)},
    {"fcvt.s.w", FP(0x1a) | RS2(0), "Dsm", OP_CONVERT, "D", "w", FLOAT, FROM(SIGNED)},
    {"fcvt.s.wu", FP(0x1a) | RS2(1), "Dsm", OP_CONVERT, "D", "w", FLOAT, FROM(UNSIGNED)},
    {"fcvt.?.l", FP(0x1a) | RS2(2), "Dsm", OP_CONVERT, "D", "s", RV64, FLOAT, FROM(SIGNED)},
    {"fcvt.?.lu", FP(0x1a) | RS2(3), "Dsm", OP_CONVERT, "D", "s", RV64, FLOAT, FROM(UNSIGNED)},
    {"fmv.x.w", FP(0x1c) | DOUBLE(0) | F3(0) | RS2(0), "dS", OP_MOVE, "d", "S", NARROW},
    {"fmv.x.d", FP(0x1c) | DOUBLE(1) | F3(0) | RS2(0), "dS", OP_MOVE, "d", "S", RV64},
    {"fmv.w.x", FP(0x1e) | DOUBLE(0) | F3(0) | RS2(0), "Ds", OP_MOVE, "D", "w", PLAIN},
    {"fmv.d.x", FP(0x1e) | DOUBLE(1) | F3(0) | RS2(0), "Ds", OP_MOVE, "D", "s", RV64},

    /* Atomic accesses. */
    {"lr.%", ATOMIC(0x02) | RS2(0), "dA", OP_MOVE, "d", "A", PLAIN},
    {"sc.%", ATOMIC(0x03), "dtA", OP_OTHER, "Ad", "t", PLAIN},
    {"amoadd.%", ATOMIC(0x00), "dtA", OP_OTHER, "Ad", "At", PLAIN},
    {"amoswap.%", ATOMIC(0x01), "dtA", OP_OTHER, "Ad", "At", PLAIN},
    {"amoxor.%", ATOMIC(0x04), "dtA", OP_OTHER, "Ad", "At", PLAIN},
    {"amoor.%", ATOMIC(0x08), "dtA", OP_OTHER, "Ad", "At", PLAIN},
    {"amoand.%", ATOMIC(0x0c), "dtA", OP_OTHER, "Ad", "At", PLAIN},
    {"amomin.%", ATOMIC(0x10), "dtA", OP_OTHER, "Ad", "At", PLAIN},
    {"amomax.%", ATOMIC(0x14), "dtA", OP_OTHER, "Ad", "At", PLAIN},
    {"amominu.%", ATOMIC(0x18), "dtA", OP_OTHER, "Ad", "At", PLAIN},
    {"amomaxu.%", ATOMIC(0x1c), "dtA", OP_OTHER, "Ad", "At", PLAIN},
    {"fence", WHOLE(0x0ff0000f), "", OP_NOP, "", "", PLAIN},
    {"fence.tso", WHOLE(0x8330000f), "", OP_NOP, "", "", PLAIN},
    {"fence", OPCODE(0x0f) | F3(0), "PQ", OP_NOP, "", "", PLAIN},
    {"fence.i", OPCODE(0x0f) | F3(1), "", OP_NOP, "", "", PLAIN},

    /* The system. Of the control registers, a program may use those of floats and the counters. */
    {"ecall", WHOLE(0x73), "", OP_SYSCALL, "", "", PLAIN},
    {"ebreak", WHOLE(0x100073), "", OP_TRAP, "", "", PLAIN},
    {"unimp", WHOLE(0xc0001073), "", OP_TRAP, "", "", PLAIN},
    {"sret", WHOLE(0x10200073), "", OP_OTHER, "", "", KERNEL},
    {"mret", WHOLE(0x30200073), "", OP_OTHER, "", "", KERNEL},
    {"wfi", WHOLE(0x10500073), "", OP_OTHER, "", "", KERNEL},
    {"frflags", SYSTEM(2) | IMM(1) | RS1(0), "d", OP_OTHER, "d", "", PLAIN},
    {"frrm", SYSTEM(2) | IMM(2) | RS1(0), "d", OP_OTHER, "d", "", PLAIN},
    {"frcsr", SYSTEM(2) | IMM(3) | RS1(0), "d", OP_OTHER, "d", "", PLAIN},
    {"fsflags", SYSTEM(1) | IMM(1) | RD(0), "s", OP_OTHER, "", "s", PLAIN},
    {"fsflags", SYSTEM(1) | IMM(1), "ds", OP_OTHER, "d", "s", PLAIN},
    {"fsrm", SYSTEM(1) | IMM(2) | RD(0), "s", OP_OTHER, "", "s", PLAIN},
    {"fsrm", SYSTEM(1) | IMM(2), "ds", OP_OTHER, "d", "s", PLAIN},
    {"fscsr", SYSTEM(1) | IMM(3) | RD(0), "s", OP_OTHER, "", "s", PLAIN},
    {"fscsr", SYSTEM(1) | IMM(3), "ds", OP_OTHER, "d", "s", PLAIN},
    {"fsflagsi", SYSTEM(5) | IMM(1), "dZ", OP_OTHER, "d", "", PLAIN},
    {"fsrmi", SYSTEM(5) | IMM(2), "dZ", OP_OTHER, "d", "", PLAIN},
    {"rdcycle", SYSTEM(2) | IMM(0xc00) | RS1(0), "d", OP_OTHER, "d", "", .traits = RISCV_UNSUPPORTED},
    {"rdtime", SYSTEM(2) | IMM(0xc01) | RS1(0), "d", OP_OTHER, "d", "", .traits = RISCV_UNSUPPORTED},
    {"rdinstret", SYSTEM(2) | IMM(0xc02) | RS1(0), "d", OP_OTHER, "d", "", .traits = RISCV_UNSUPPORTED},
    {"csrr", SYSTEM(2) | RS1(0), "dE", OP_OTHER, "d", "", PLAIN},
    {"csrw", SYSTEM(1) | RD(0), "Es", OP_OTHER, "", "s", PLAIN},
    {"csrs", SYSTEM(2) | RD(0), "Es", OP_OTHER, "", "s", PLAIN},
    {"csrc", SYSTEM(3) | RD(0), "Es", OP_OTHER, "", "s", PLAIN},
    {"csrwi", SYSTEM(5) | RD(0), "EZ", OP_OTHER, "", "", PLAIN},
    {"csrsi", SYSTEM(6) | RD(0), "EZ", OP_OTHER, "", "", PLAIN},
    {"csrci", SYSTEM(7) | RD(0), "EZ", OP_OTHER, "", "", PLAIN},
    {"csrrw", SYSTEM(1), "dEs", OP_OTHER, "d", "s", PLAIN},
    {"csrrs", SYSTEM(2), "dEs", OP_OTHER, "d", "s", PLAIN},
    {"csrrc", SYSTEM(3), "dEs", OP_OTHER, "d", "s", PLAIN},
    {"csrrwi", SYSTEM(5), "dEZ", OP_OTHER, "d", "", PLAIN},
    {"csrrsi", SYSTEM(6), "dEZ", OP_OTHER, "d", "", PLAIN},
    {"csrrci", SYSTEM(7), "dEZ", OP_OTHER, "d", "", PLAIN},
};

/* These apply where rs1 and rs2 are one register. */
static const RiscvRule sign_rules[] = {
    {"fmv.?", FP(0x04) | F3(0), "DS", OP_MOVE, "D", "S", FLOAT},
    {"fneg.?", FP(0x04) | F3(1), "DS", OP_NEGATE, "D", "S", FLOAT},
    {"fabs.?", FP(0x04) | F3(2), "DS", OP_ABSOLUTE, "D", "S", FLOAT},
};
// clang-format on

static const RiscvRule *first_match(const RiscvRule *table, size_t count, uint32_t word) {
    for (const RiscvRule *rule = table; rule < table + count; rule++)
        if ((word & rule->pattern >> 32) == (uint32_t)rule->pattern)
            return rule;
    return NULL;
}

static bool needs_64(const RiscvRule *rule, uint32_t word) {
    bool shifts_far = strchr(rule->written, '>') && riscv_field(word, 25, 1);
    bool is_wide_atomic = strchr(rule->name, '%') && riscv_field(word, 12, 1);
    return rule->traits & RISCV_ONLY_64 || shifts_far || is_wide_atomic;
}

const RiscvRule *riscv_rule_find(uint32_t word, bool is_64) {
    const RiscvRule *rule = NULL;
    if (riscv_field(word, 15, 5) == riscv_field(word, 20, 5))
        rule = first_match(sign_rules, G_N_ELEMENTS(sign_rules), word);
    if (!rule)
        rule = first_match(rules, G_N_ELEMENTS(rules), word);
    return rule && (is_64 || !needs_64(rule, word)) ? rule : NULL;
}
