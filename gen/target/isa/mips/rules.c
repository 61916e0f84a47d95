/* The instructions of MIPS32 that a user's program runs. mips.h explains the operand letters. The
 * first row that matches counts, so a pseudo-instruction stands before the one that it abbreviates.
 */
#include "target/isa/mips/mips.h"

#define FIELD(at, width, value) ((((1ULL << (width)) - 1) << 32 | (value)) << (at))
#define OPCODE(value) FIELD(26, 6, value)
#define RS(value) FIELD(21, 5, value)
#define RT(value) FIELD(16, 5, value)
#define RD(value) FIELD(11, 5, value)
#define SA(value) FIELD(6, 5, value)
#define FUNCTION(opcode, value) (OPCODE(opcode) | FIELD(0, 6, value))
#define SPECIAL(value) FUNCTION(0, value)
#define SPECIAL2(value) FUNCTION(0x1c, value)
#define SPECIAL3(value) FUNCTION(0x1f, value)
#define REGIMM(value) (OPCODE(1) | RT(value))
#define COP1(value) (OPCODE(0x11) | RS(value))
#define COP1X(value) FUNCTION(0x13, value)
#define FPU(value) (FUNCTION(0x11, value) | FIELD(22, 4, 8))
#define FROM_WORD(value) (FUNCTION(0x11, value) | RS(20))
#define IF_BIT(value) FIELD(16, 1, value)

#define PLAIN .size = 0
#define SIGNED .number = NUMBER_SIGNED
#define UNSIGNED .number = NUMBER_UNSIGNED
#define FLOAT .number = NUMBER_FLOAT
#define FROM(kind) .source_number = NUMBER_##kind
#define LIKELY .is_likely = true
#define IF(name) .condition = CONDITION_##name

// clang-format off
static const MipsRule rules[] = {
    /* Loads and stores. `lwl` comes first of its pair, so what it keeps does not matter. */
    {"lb", OPCODE(0x20), "to", OP_SIGN_EXTEND, "t", "o", .size = 1, SIGNED},
    {"lh", OPCODE(0x21), "to", OP_SIGN_EXTEND, "t", "o", .size = 2, SIGNED},
    {"lw", OPCODE(0x23), "to", OP_MOVE, "t", "o", .size = 4},
    {"lbu", OPCODE(0x24), "to", OP_ZERO_EXTEND, "t", "o", .size = 1, UNSIGNED},
    {"lhu", OPCODE(0x25), "to", OP_ZERO_EXTEND, "t", "o", .size = 2, UNSIGNED},
    {"sb", OPCODE(0x28), "to", OP_MOVE, "o", "n", .size = 1},
    {"sh", OPCODE(0x29), "to", OP_MOVE, "o", "n", .size = 2},
    {"sw", OPCODE(0x2b), "to", OP_MOVE, "o", "t", .size = 4},
    {"lwl", OPCODE(0x22), "to", OP_OTHER, "t", "o", .size = 1},
    {"lwr", OPCODE(0x26), "to", OP_OTHER, "t", "ot", .size = 1},
    {"swl", OPCODE(0x2a), "to", OP_OTHER, "o", "t", .size = 1},
    {"swr", OPCODE(0x2e), "to", OP_OTHER, "o", "t", .size = 1},
    {"ll", OPCODE(0x30), "to", OP_MOVE, "t", "o", .size = 4},
    {"sc", OPCODE(0x38), "to", OP_OTHER, "ot", "t", .size = 4},
    {"lwc1", OPCODE(0x31), "To", OP_MOVE, "T", "o", .size = 4, FLOAT},
    {"ldc1", OPCODE(0x35), "To", OP_MOVE, "T", "o", .size = 8, FLOAT},
    {"swc1", OPCODE(0x39), "To", OP_MOVE, "o", "T", .size = 4, FLOAT},
    {"sdc1", OPCODE(0x3d), "To", OP_MOVE, "o", "T", .size = 8, FLOAT},
    {"lwxc1", COP1X(0), "Dx", OP_MOVE, "D", "x", .size = 4, FLOAT},
    {"ldxc1", COP1X(1), "Dx", OP_MOVE, "D", "x", .size = 8, FLOAT},
    {"swxc1", COP1X(8), "Sx", OP_MOVE, "x", "S", .size = 4, FLOAT},
    {"sdxc1", COP1X(9), "Sx", OP_MOVE, "x", "S", .size = 8, FLOAT},

    /* Arithmetic with a constant. */
    {"nop", FIELD(0, 32, 0), "", OP_NOP, "", "", PLAIN},
    {"li", OPCODE(0x09) | RS(0), "tj", OP_MOVE, "t", "j", PLAIN},
    {"li", OPCODE(0x0d) | RS(0), "ti", OP_MOVE, "t", "i", PLAIN},
    {"lui", OPCODE(0x0f), "tu", OP_MOVE, "t", "u", PLAIN},
    {"addi", OPCODE(0x08), "tsj", OP_ADD, "t", "sj", PLAIN},
    {"addiu", OPCODE(0x09), "tsj", OP_ADD, "t", "sj", PLAIN},
    {"slti", OPCODE(0x0a), "tsj", OP_SET, "t", "sj", IF(LESS)},
    {"sltiu", OPCODE(0x0b), "tsj", OP_SET, "t", "sj", IF(BELOW)},
    {"andi", OPCODE(0x0c), "tsi", OP_AND, "t", "si", PLAIN},
    {"ori", OPCODE(0x0d), "tsi", OP_OR, "t", "si", PLAIN},
    {"xori", OPCODE(0x0e), "tsi", OP_XOR, "t", "si", PLAIN},
    {"sll", SPECIAL(0x00) | RS(0), "dt>", OP_SHIFT_LEFT, "d", "t>", PLAIN},
    {"srl", SPECIAL(0x02) | RS(0), "dt>", OP_SHIFT_RIGHT, "d", "t>", UNSIGNED},
    {"ror", SPECIAL(0x02) | RS(1), "dt>", OP_ROTATE_RIGHT, "d", "t>", PLAIN},
    {"sra", SPECIAL(0x03) | RS(0), "dt>", OP_SHIFT_RIGHT, "d", "t>", SIGNED},
    {"ext", SPECIAL3(0), "ts>w", OP_EXTRACT_BITS, "t", "s>w", UNSIGNED},
    {"ins", SPECIAL3(4), "ts>W", OP_INSERT_BITS, "t", "s>Wt", PLAIN},

    /* Arithmetic on registers. */
    {"move", SPECIAL(0x21) | RT(0), "ds", OP_MOVE, "d", "s", PLAIN},
    {"move", SPECIAL(0x25) | RT(0), "ds", OP_MOVE, "d", "s", PLAIN},
    {"neg", SPECIAL(0x22) | RS(0), "dt", OP_NEGATE, "d", "t", PLAIN},
    {"negu", SPECIAL(0x23) | RS(0), "dt", OP_NEGATE, "d", "t", PLAIN},
    {"not", SPECIAL(0x27) | RT(0), "ds", OP_NOT, "d", "s", PLAIN},
    {"nor", SPECIAL(0x27) | RS(0), "dst", OP_NOT, "d", "t", PLAIN},
    {"add", SPECIAL(0x20), "dst", OP_ADD, "d", "st", PLAIN},
    {"addu", SPECIAL(0x21), "dst", OP_ADD, "d", "st", PLAIN},
    {"sub", SPECIAL(0x22), "dst", OP_SUBTRACT, "d", "st", PLAIN},
    {"subu", SPECIAL(0x23), "dst", OP_SUBTRACT, "d", "st", PLAIN},
    {"and", SPECIAL(0x24), "dst", OP_AND, "d", "st", PLAIN},
    {"or", SPECIAL(0x25), "dst", OP_OR, "d", "st", PLAIN},
    {"xor", SPECIAL(0x26), "dst", OP_XOR, "d", "st", PLAIN},
    {"nor", SPECIAL(0x27), "dst", OP_OTHER, "d", "st", PLAIN},
    {"slt", SPECIAL(0x2a), "dst", OP_SET, "d", "st", IF(LESS)},
    {"sltu", SPECIAL(0x2b) | RS(0), "dst", OP_SET, "d", "tz", IF(NOT_EQUAL)},
    {"sltu", SPECIAL(0x2b), "dst", OP_SET, "d", "st", IF(BELOW)},
    {"sllv", SPECIAL(0x04), "dts", OP_SHIFT_LEFT, "d", "ts", PLAIN},
    {"srlv", SPECIAL(0x06) | SA(0), "dts", OP_SHIFT_RIGHT, "d", "ts", UNSIGNED},
    {"rorv", SPECIAL(0x06) | SA(1), "dts", OP_ROTATE_RIGHT, "d", "ts", PLAIN},
    {"srav", SPECIAL(0x07), "dts", OP_SHIFT_RIGHT, "d", "ts", SIGNED},
    {"movz", SPECIAL(0x0a), "dst", OP_SELECT, "d", "sdtz", IF(EQUAL)},
    {"movn", SPECIAL(0x0b), "dst", OP_SELECT, "d", "sdtz", IF(NOT_EQUAL)},
    {"movf", SPECIAL(0x01) | IF_BIT(0), "dsB", OP_SELECT, "d", "sdBz", IF(EQUAL)},
    {"movt", SPECIAL(0x01) | IF_BIT(1), "dsB", OP_SELECT, "d", "sdBz", IF(NOT_EQUAL)},
    {"seb", SPECIAL3(0x20) | SA(0x10), "dt", OP_SIGN_EXTEND, "d", "n", .size = 1, SIGNED},
    {"seh", SPECIAL3(0x20) | SA(0x18), "dt", OP_SIGN_EXTEND, "d", "n", .size = 2, SIGNED},
    {"wsbh", SPECIAL3(0x20) | SA(2), "dt", OP_OTHER, "d", "t", PLAIN},
    {"clz", SPECIAL2(0x20), "ds", OP_OTHER, "d", "s", PLAIN},
    {"clo", SPECIAL2(0x21), "ds", OP_OTHER, "d", "s", PLAIN},

    /* Products and quotients. */
    {"mul", SPECIAL2(0x02), "dst", OP_MULTIPLY, "d", "st", PLAIN},
    {"mult", SPECIAL(0x18), "st", OP_MULTIPLY, "LH", "st", SIGNED},
    {"multu", SPECIAL(0x19), "st", OP_MULTIPLY, "LH", "st", UNSIGNED},
    {"div", SPECIAL(0x1a), "st", OP_DIVIDE, "LH", "st", SIGNED},
    {"divu", SPECIAL(0x1b), "st", OP_DIVIDE, "LH", "st", UNSIGNED},
    {"madd", SPECIAL2(0), "st", OP_OTHER, "LH", "stLH", PLAIN},
    {"maddu", SPECIAL2(1), "st", OP_OTHER, "LH", "stLH", PLAIN},
    {"msub", SPECIAL2(4), "st", OP_OTHER, "LH", "stLH", PLAIN},
    {"msubu", SPECIAL2(5), "st", OP_OTHER, "LH", "stLH", PLAIN},
    {"mfhi", SPECIAL(0x10), "d", OP_MOVE, "d", "H", PLAIN},
    {"mthi", SPECIAL(0x11), "s", OP_MOVE, "H", "s", PLAIN},
    {"mflo", SPECIAL(0x12), "d", OP_MOVE, "d", "L", PLAIN},
    {"mtlo", SPECIAL(0x13), "s", OP_MOVE, "L", "s", PLAIN},

    /* Control. */
    {"j", OPCODE(2), "a", OP_JUMP, "", "a", PLAIN},
    {"jal", OPCODE(3), "a", OP_CALL, "r", "a", PLAIN},
    {"jr", SPECIAL(8) | RS(31), "s", OP_RETURN, "", "s", PLAIN},
    {"jr", SPECIAL(8), "s", OP_JUMP, "", "s", PLAIN},
    {"jalr", SPECIAL(9) | RD(31), "s", OP_CALL, "r", "s", PLAIN},
    {"jalr", SPECIAL(9), "ds", OP_JUMP, "", "s", PLAIN},
    {"bal", REGIMM(0x11) | RS(0), "p", OP_CALL, "r", "p", PLAIN},
    {"b", OPCODE(4) | RS(0) | RT(0), "p", OP_JUMP, "", "p", PLAIN},
    {"beqz", OPCODE(4) | RT(0), "sp", OP_BRANCH, "", "psz", IF(EQUAL)},
    {"bnez", OPCODE(5) | RT(0), "sp", OP_BRANCH, "", "psz", IF(NOT_EQUAL)},
    {"beq", OPCODE(4), "stp", OP_BRANCH, "", "pst", IF(EQUAL)},
    {"bne", OPCODE(5), "stp", OP_BRANCH, "", "pst", IF(NOT_EQUAL)},
    {"blez", OPCODE(6), "sp", OP_BRANCH, "", "psz", IF(LESS_EQUAL)},
    {"bgtz", OPCODE(7), "sp", OP_BRANCH, "", "psz", IF(GREATER)},
    {"bltz", REGIMM(0), "sp", OP_BRANCH, "", "psz", IF(LESS)},
    {"bgez", REGIMM(1), "sp", OP_BRANCH, "", "psz", IF(GREATER_EQUAL)},
    {"bc1f", COP1(8) | FIELD(16, 2, 0), "Bp", OP_BRANCH, "", "pBz", IF(EQUAL)},
    {"bc1t", COP1(8) | FIELD(16, 2, 1), "Bp", OP_BRANCH, "", "pBz", IF(NOT_EQUAL)},
    {"beqzl", OPCODE(0x14) | RT(0), "sp", OP_BRANCH, "", "psz", IF(EQUAL), LIKELY},
    {"bnezl", OPCODE(0x15) | RT(0), "sp", OP_BRANCH, "", "psz", IF(NOT_EQUAL), LIKELY},
    {"beql", OPCODE(0x14), "stp", OP_BRANCH, "", "pst", IF(EQUAL), LIKELY},
    {"bnel", OPCODE(0x15), "stp", OP_BRANCH, "", "pst", IF(NOT_EQUAL), LIKELY},
    {"blezl", OPCODE(0x16), "sp", OP_BRANCH, "", "psz", IF(LESS_EQUAL), LIKELY},
    {"bgtzl", OPCODE(0x17), "sp", OP_BRANCH, "", "psz", IF(GREATER), LIKELY},
    {"bltzl", REGIMM(2), "sp", OP_BRANCH, "", "psz", IF(LESS), LIKELY},
    {"bgezl", REGIMM(3), "sp", OP_BRANCH, "", "psz", IF(GREATER_EQUAL), LIKELY},
    {"bc1fl", COP1(8) | FIELD(16, 2, 2), "Bp", OP_BRANCH, "", "pBz", IF(EQUAL), LIKELY},
    {"bc1tl", COP1(8) | FIELD(16, 2, 3), "Bp", OP_BRANCH, "", "pBz", IF(NOT_EQUAL), LIKELY},
    {"syscall", SPECIAL(0x0c), "", OP_SYSCALL, "", "", PLAIN},
    {"break", SPECIAL(0x0d), "", OP_TRAP, "", "", PLAIN},
    {"teq", SPECIAL(0x34), "st", OP_OTHER, "", "st", PLAIN},
    {"tne", SPECIAL(0x36), "st", OP_OTHER, "", "st", PLAIN},
    {"sync", SPECIAL(0x0f), "", OP_NOP, "", "", PLAIN},
    {"rdhwr", SPECIAL3(0x3b) | RD(29), "th", OP_OTHER, "t", "", PLAIN},

    /* Floats. A comparison that holds for unordered operands has no Condition. */
    {"mfc1", COP1(0), "tS", OP_MOVE, "t", "S", .size = 4},
    {"mtc1", COP1(4), "tS", OP_MOVE, "S", "t", .size = 4},
    {"mfhc1", COP1(3), "tS", OP_MOVE, "t", "U", .size = 4},
    {"mthc1", COP1(7), "tS", OP_MOVE, "U", "t", .size = 4},
    {"cfc1", COP1(2), "th", OP_OTHER, "t", "", PLAIN},
    {"ctc1", COP1(6), "th", OP_OTHER, "", "t", PLAIN},
    {"add.?", FPU(0), "DST", OP_ADD, "D", "ST", FLOAT},
    {"sub.?", FPU(1), "DST", OP_SUBTRACT, "D", "ST", FLOAT},
    {"mul.?", FPU(2), "DST", OP_MULTIPLY, "D", "ST", FLOAT},
    {"div.?", FPU(3), "DST", OP_DIVIDE, "D", "ST", FLOAT},
    {"sqrt.?", FPU(4), "DS", OP_SQUARE_ROOT, "D", "S", FLOAT},
    {"abs.?", FPU(5), "DS", OP_ABSOLUTE, "D", "S", FLOAT},
    {"mov.?", FPU(6), "DS", OP_MOVE, "D", "S", FLOAT},
    {"neg.?", FPU(7), "DS", OP_NEGATE, "D", "S", FLOAT},
    {"madd.s", COP1X(0x20), "DRST", OP_MULTIPLY_ADD, "D", "STR", .size = 4, FLOAT},
    {"madd.d", COP1X(0x21), "DRST", OP_MULTIPLY_ADD, "D", "STR", .size = 8, FLOAT},
    {"msub.s", COP1X(0x28), "DRST", OP_OTHER, "D", "STR", .size = 4, FLOAT},
    {"msub.d", COP1X(0x29), "DRST", OP_OTHER, "D", "STR", .size = 8, FLOAT},
    {"movf.?", FPU(0x11) | IF_BIT(0), "DSB", OP_SELECT, "D", "SDBz", FLOAT, IF(EQUAL)},
    {"movt.?", FPU(0x11) | IF_BIT(1), "DSB", OP_SELECT, "D", "SDBz", FLOAT, IF(NOT_EQUAL)},
    {"movz.?", FPU(0x12), "DSt", OP_SELECT, "D", "SDtz", FLOAT, IF(EQUAL)},
    {"movn.?", FPU(0x13), "DSt", OP_SELECT, "D", "SDtz", FLOAT, IF(NOT_EQUAL)},
    {"round.w.?", FPU(0x0c), "ES", OP_OTHER, "E", "S", PLAIN},
    {"trunc.w.?", FPU(0x0d), "ES", OP_CONVERT, "E", "S", SIGNED, FROM(FLOAT)},
    {"ceil.w.?", FPU(0x0e), "ES", OP_OTHER, "E", "S", PLAIN},
    {"floor.w.?", FPU(0x0f), "ES", OP_OTHER, "E", "S", PLAIN},
    {"cvt.w.?", FPU(0x24), "ES", OP_OTHER, "E", "S", PLAIN},
    {"cvt.s.?", FPU(0x20), "ES", OP_CONVERT, "E", "S", FLOAT, FROM(FLOAT)},
    {"cvt.d.?", FPU(0x21), "FS", OP_CONVERT, "F", "S", FLOAT, FROM(FLOAT)},
    {"cvt.s.w", FROM_WORD(0x20), "ES", OP_CONVERT, "E", "S", FLOAT, FROM(SIGNED)},
    {"cvt.d.w", FROM_WORD(0x21), "FS", OP_CONVERT, "F", "S", FLOAT, FROM(SIGNED)},
    {"c.eq.?", FPU(0x32), "CST", OP_SET, "C", "ST", FROM(FLOAT), IF(EQUAL)},
    {"c.olt.?", FPU(0x34), "CST", OP_SET, "C", "ST", FROM(FLOAT), IF(LESS)},
    {"c.ole.?", FPU(0x36), "CST", OP_SET, "C", "ST", FROM(FLOAT), IF(LESS_EQUAL)},
    {"c.lt.?", FPU(0x3c), "CST", OP_SET, "C", "ST", FROM(FLOAT), IF(LESS)},
    {"c.le.?", FPU(0x3e), "CST", OP_SET, "C", "ST", FROM(FLOAT), IF(LESS_EQUAL)},
    {"c.un.?", FPU(0x31), "CST", OP_OTHER, "C", "ST", FLOAT},
    {"c.ueq.?", FPU(0x33), "CST", OP_OTHER, "C", "ST", FLOAT},
    {"c.ult.?", FPU(0x35), "CST", OP_OTHER, "C", "ST", FLOAT},
    {"c.ule.?", FPU(0x37), "CST", OP_OTHER, "C", "ST", FLOAT},
};
// clang-format on

const MipsRule *mips_rule_find(uint32_t word) {
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if ((word & rules[i].pattern >> 32) == (uint32_t)rules[i].pattern)
            return &rules[i];
    return NULL;
}
