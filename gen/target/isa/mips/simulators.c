/* The simulators that MIPS courses use. Neither has delay slots, so the assembler puts a `nop` in
 * each. */
#include "target/isa/mips/mips.h"
#include "target/simulator.h"

// clang-format off
static const Service mars_services[] = {
    {34, "print_hex", SERVICE_PRINT_HEX},
    {35, "print_binary", SERVICE_PRINT_BINARY},
    {36, "print_unsigned", SERVICE_PRINT_UNSIGNED},
    /* SPIM has those from here on. */
    {1, "print_int", SERVICE_PRINT_INT},
    {2, "print_float", SERVICE_PRINT_FLOAT},
    {3, "print_double", SERVICE_PRINT_DOUBLE},
    {4, "print_string", SERVICE_PRINT_STRING},
    {5, "read_int", SERVICE_READ_INT},
    {6, "read_float", SERVICE_READ_FLOAT},
    {7, "read_double", SERVICE_READ_DOUBLE},
    {8, "read_string", SERVICE_READ_STRING},
    {9, "sbrk", SERVICE_ALLOCATE},
    {10, "exit", SERVICE_EXIT},
    {11, "print_char", SERVICE_PRINT_CHAR},
    {12, "read_char", SERVICE_READ_CHAR},
    {17, "exit2", SERVICE_EXIT_WITH},
    {0},
};
enum { ONLY_IN_MARS = 3 };

#define REDEFINE(name, body) ".macro " REDEFINED_PREFIX name " all:vararg; " body ", \\all; .endm\n"
#define WIDEN(narrow, wide) REDEFINE(#narrow, "widen " #narrow ", " #wide)
#define COMPARE(how) \
    REDEFINE("c." #how ".s", "with_bit c." #how ".s") REDEFINE("c." #how ".d", "with_bit c." #how ".d")
#define ON_BIT(truth) \
    ".macro " REDEFINED_PREFIX "bc1" #truth " a, b\n" \
    "  .ifb \\b; bc1" #truth " \\a; .else; bc1" #truth " $fcc\\a, \\b; .endif\n.endm\n" \
    ".macro " REDEFINED_PREFIX "mov" #truth " rd, rs, bit=0\n" \
    "  mov" #truth " \\rd, \\rs, $fcc\\bit\n.endm\n"

/* GNU as would take `div $t0, $t1` to set $t0, and fills the delay slots of its own checks. */
static const char prelude[] =
    ".module fp=32; .module oddspreg; .option pic0\n"
    ".macro subi rd, rs, value:vararg; add \\rd, \\rs, -(\\value); .endm\n"
    ".macro subiu rd, rs, value:vararg; addu \\rd, \\rs, -(\\value); .endm\n"
    ".macro mulu rd, rs, rt; multu \\rs, \\rt; mflo \\rd; .endm\n"
    ".macro " REDEFINED_PREFIX ".extern name, size=4; .comm \\name, \\size, 4; .endm\n"
    /* Sets .Lfound. */
    ".macro find wanted, text:vararg\n .set .Lfound, 0\n"
    "  .irpc letter, \\text\n .ifc \\letter,\\wanted\n .set .Lfound, 1\n .endif\n .endr\n"
    ".endm\n"
    /* Any constant will do, as it does for the mnemonic without an `i` in GNU as. */
    ".macro widen narrow, wide, rd, rs, value\n"
    "  .ifb \\value; \\wide \\rd, \\rd, \\rs; .exitm; .endif\n"
    "  find %, \\value\n .if .Lfound; \\narrow \\rd, \\rs, \\value; .exitm; .endif\n"
    "  find $, \\value\n .if .Lfound; \\narrow \\rd, \\rs, \\value; .exitm; .endif\n"
    "  \\wide \\rd, \\rs, \\value\n"
    ".endm\n"
    WIDEN(addi, add) WIDEN(addiu, addu) WIDEN(andi, and) WIDEN(ori, or) WIDEN(xori, xor)
    WIDEN(slti, slt) WIDEN(sltiu, sltu)
    /* A condition bit is given by its bare number, or left out. */
    ".macro with_bit op, a, b, c\n"
    "  .ifb \\c; \\op \\a, \\b; .else; \\op $fcc\\a, \\b, \\c; .endif\n"
    ".endm\n"
    COMPARE(eq) COMPARE(lt) COMPARE(le) ON_BIT(t) ON_BIT(f)
    ".macro divide op, take, rd, rs, rt\n"
    "  .ifb \\rt; \\op $0, \\rd, \\rs; .exitm; .endif\n"
    "  find $, \\rt\n"
    "  .if .Lfound; teq \\rt, $0, 7; \\op $0, \\rs, \\rt\n"
    "  .else; .set noat; li $at, \\rt; \\op $0, \\rs, $at; .set at; .endif\n"
    "  \\take \\rd\n"
    ".endm\n"
    REDEFINE("div", "divide div, mflo") REDEFINE("divu", "divide divu, mflo")
    REDEFINE("rem", "divide div, mfhi") REDEFINE("remu", "divide divu, mfhi")
    ".macro " REDEFINED_PREFIX "abs rd, rs\n"
    "  .set noat; sra $at, \\rs, 31; xor \\rd, $at, \\rs; subu \\rd, \\rd, $at; .set at\n"
    ".endm\n";

#define SIMULATOR                                                                                  \
    .call_mnemonic = "syscall",                                                                    \
    .abi = {MIPS_V, MIPS_V, {4, {MIPS_A, MIPS_A + 1, MIPS_A + 2, MIPS_A + 3}}},                    \
    .float_argument = MIPS_F + 6, .float_result = MIPS_F,                                          \
    .prelude = prelude,                                                                            \
    .redefined = "div divu rem remu abs addi addiu andi ori xori slti sltiu .extern bc1t bc1f "     \
                 "movt movf c.eq.s c.lt.s c.le.s c.eq.d c.lt.d c.le.d",                            \
    .aligns_data = true,                                                                           \
    .code = 0x400000, .data = 0x10010000, .stack = 0x7fffeffc

static const Simulator mars = {SIMULATOR, .name = "MARS", .services = mars_services};
static const Simulator spim = {SIMULATOR, .name = "SPIM", .services = mars_services + ONLY_IN_MARS,
                               .float_format = "%.8f", .double_format = "%.18g"};
// clang-format on

const Simulator *const mips_simulators[] = {&mars, &spim, NULL};
