/* What each A64 mnemonic means. arm64.h explains the operand letters. A vector instruction that is
 * not here computes its first operand from the others. */
#include "target/isa/arm64/arm64.h"

#define PLAIN .traits = 0
#define FLAGS .traits = ARM64_SETS_FLAGS
#define CARRY .traits = ARM64_USES_FLAGS
#define CARRIES .traits = (ARM64_SETS_FLAGS | ARM64_USES_FLAGS)
#define SIGNED .number = NUMBER_SIGNED
#define UNSIGNED .number = NUMBER_UNSIGNED
#define FLOAT .number = NUMBER_FLOAT

// clang-format off
static const Arm64Rule rules[] = {
    /* Loads and stores. */
    {"ldr ldur ldtr ldar ldxr ldaxr", OP_MOVE, "0", "m", PLAIN},
    {"ldrb ldurb ldtrb ldarb ldxrb ldaxrb", OP_ZERO_EXTEND, "0", "m", UNSIGNED, .size = 1},
    {"ldrh ldurh ldtrh ldarh ldxrh ldaxrh", OP_ZERO_EXTEND, "0", "m", UNSIGNED, .size = 2},
    {"ldrsb ldursb ldtrsb", OP_SIGN_EXTEND, "0", "m", SIGNED, .size = 1},
    {"ldrsh ldursh ldtrsh", OP_SIGN_EXTEND, "0", "m", SIGNED, .size = 2},
    {"ldrsw ldursw ldtrsw", OP_SIGN_EXTEND, "0", "m", SIGNED, .size = 4},
    {"ldp ldnp ldxp ldaxp", OP_MOVE, "01", "mn", PLAIN},
    {"ldpsw", OP_SIGN_EXTEND, "01", "mn", SIGNED, .size = 4},
    {"str stur sttr stlr", OP_MOVE, "m", "0", PLAIN},
    {"strb sturb sttrb stlrb", OP_MOVE, "m", "0", .size = 1},
    {"strh sturh sttrh stlrh", OP_MOVE, "m", "0", .size = 2},
    {"stp stnp", OP_MOVE, "mn", "01", PLAIN},
    {"stxr stlxr", OP_OTHER, "m0", "1", PLAIN},
    {"stxrb stlxrb", OP_OTHER, "m0", "1", .size = 1},
    {"stxrh stlxrh", OP_OTHER, "m0", "1", .size = 2},
    {"ld1 ld2 ld3 ld4 ld1r ld2r ld3r ld4r", OP_OTHER, "0", "m", .number = NUMBER_PACKED},
    {"st1 st2 st3 st4", OP_OTHER, "m", "0", .number = NUMBER_PACKED},

    /* Moves. */
    {"mov adrp movi", OP_MOVE, "0", "1", PLAIN},
    {"fmov", OP_MOVE, "0", "1", PLAIN},
    {"adr", OP_ADDRESS, "0", "m", PLAIN},
    {"uxtb", OP_ZERO_EXTEND, "0", "1", UNSIGNED, .size = 1},
    {"uxth", OP_ZERO_EXTEND, "0", "1", UNSIGNED, .size = 2},
    {"umov", OP_ZERO_EXTEND, "0", "1", UNSIGNED},
    {"sxtb", OP_SIGN_EXTEND, "0", "1", SIGNED, .size = 1},
    {"sxth", OP_SIGN_EXTEND, "0", "1", SIGNED, .size = 2},
    {"sxtw smov", OP_SIGN_EXTEND, "0", "1", SIGNED},
    {"csel", OP_SELECT, "0", "12", PLAIN},
    {"fcsel", OP_SELECT, "0", "12", FLOAT},
    {"cset", OP_SET, "0", "", PLAIN},
    {"csetm csinc csinv csneg cinc cinv cneg", OP_OTHER, "0", "12", PLAIN},

    /* Control. */
    {"b br", OP_JUMP, "", "0", PLAIN},
    {"bl blr", OP_CALL, "l", "0", PLAIN},
    {"ret", OP_RETURN, "", "l", PLAIN},
    {"b.cond cbz cbnz", OP_BRANCH, "", "10", PLAIN},
    {"tbz tbnz", OP_BRANCH, "", "201", PLAIN},
    {"svc", OP_SYSCALL, "r", "s", PLAIN},
    {"brk udf", OP_TRAP, "", "", PLAIN},
    {"nop hint yield bti dmb dsb isb clrex prfm prfum sev sevl csdb paciasp pacibsp autiasp "
     "autibsp paciaz autiaz autia1716 autib1716 xpaclri", OP_NOP, "", "", PLAIN},

    /* Integers. */
    {"add", OP_ADD, "0", "12", PLAIN},
    {"adds", OP_ADD, "0", "12", FLAGS},
    {"sub", OP_SUBTRACT, "0", "12", PLAIN},
    {"subs", OP_SUBTRACT, "0", "12", FLAGS},
    {"adc", OP_ADD_CARRY, "0", "12", CARRY},
    {"adcs", OP_ADD_CARRY, "0", "12", CARRIES},
    {"sbc", OP_SUBTRACT_BORROW, "0", "12", CARRY},
    {"sbcs", OP_SUBTRACT_BORROW, "0", "12", CARRIES},
    {"ngc", OP_SUBTRACT_BORROW, "0", "z1", CARRY},
    {"ngcs", OP_SUBTRACT_BORROW, "0", "z1", CARRIES},
    {"neg", OP_NEGATE, "0", "1", PLAIN},
    {"negs", OP_NEGATE, "0", "1", FLAGS},
    {"cmp", OP_COMPARE, "", "01", FLAGS},
    {"tst", OP_TEST, "", "01", FLAGS},
    {"cmn ccmp ccmn", OP_OTHER, "", "012", FLAGS},
    {"mul", OP_MULTIPLY, "0", "12", PLAIN},
    {"smull", OP_MULTIPLY, "0", "12", SIGNED},
    {"umull", OP_MULTIPLY, "0", "12", UNSIGNED},
    {"smulh", OP_MULTIPLY_HIGH, "0", "12", SIGNED},
    {"umulh", OP_MULTIPLY_HIGH, "0", "12", UNSIGNED},
    {"madd", OP_MULTIPLY_ADD, "0", "123", PLAIN},
    {"smaddl", OP_MULTIPLY_ADD, "0", "123", SIGNED},
    {"umaddl", OP_MULTIPLY_ADD, "0", "123", UNSIGNED},
    {"msub", OP_MULTIPLY_SUBTRACT, "0", "123", PLAIN},
    {"smsubl", OP_MULTIPLY_SUBTRACT, "0", "123", SIGNED},
    {"umsubl", OP_MULTIPLY_SUBTRACT, "0", "123", UNSIGNED},
    {"mneg", OP_MULTIPLY_SUBTRACT, "0", "12z", PLAIN},
    {"smnegl", OP_MULTIPLY_SUBTRACT, "0", "12z", SIGNED},
    {"umnegl", OP_MULTIPLY_SUBTRACT, "0", "12z", UNSIGNED},
    {"sdiv", OP_DIVIDE, "0", "12", SIGNED},
    {"udiv", OP_DIVIDE, "0", "12", UNSIGNED},
    {"and", OP_AND, "0", "12", PLAIN},
    {"ands", OP_AND, "0", "12", FLAGS},
    {"bic", OP_AND_NOT, "0", "12", PLAIN},
    {"bics", OP_AND_NOT, "0", "12", FLAGS},
    {"orr", OP_OR, "0", "12", PLAIN},
    {"eor", OP_XOR, "0", "12", PLAIN},
    {"mvn not", OP_NOT, "0", "1", PLAIN},
    {"lsl", OP_SHIFT_LEFT, "0", "12", PLAIN},
    {"lsr", OP_SHIFT_RIGHT, "0", "12", UNSIGNED},
    {"asr", OP_SHIFT_RIGHT, "0", "12", SIGNED},
    {"ror", OP_ROTATE_RIGHT, "0", "12", PLAIN},
    {"rev", OP_BYTE_SWAP, "0", "1", PLAIN},
    {"ubfx", OP_EXTRACT_BITS, "0", "123", UNSIGNED},
    {"sbfx", OP_EXTRACT_BITS, "0", "123", SIGNED},
    {"bfi bfxil movk", OP_INSERT_BITS, "0", "1230", PLAIN},
    {"bfc", OP_INSERT_BITS, "0", "z120", PLAIN},
    {"ubfiz", OP_INSERT_BITS, "0", "123z", PLAIN},
    {"orn eon sbfiz extr clz cls rbit rev16 rev32 crc32b crc32h crc32w crc32x crc32cb crc32ch "
     "crc32cw crc32cx", OP_OTHER, "0", "123", PLAIN},

    /* Floating point. */
    {"fadd", OP_ADD, "0", "12", FLOAT},
    {"fsub", OP_SUBTRACT, "0", "12", FLOAT},
    {"fmul", OP_MULTIPLY, "0", "12", FLOAT},
    {"fdiv", OP_DIVIDE, "0", "12", FLOAT},
    {"fmadd", OP_MULTIPLY_ADD, "0", "123", FLOAT},
    {"fmsub", OP_MULTIPLY_SUBTRACT, "0", "123", FLOAT},
    {"fneg", OP_NEGATE, "0", "1", FLOAT},
    {"fabs", OP_ABSOLUTE, "0", "1", FLOAT},
    {"fsqrt", OP_SQUARE_ROOT, "0", "1", FLOAT},
    {"fcmp fcmpe", OP_COMPARE, "", "01", FLAGS, FLOAT},
    {"fccmp fccmpe", OP_OTHER, "", "012", FLAGS, FLOAT},
    {"fcvt", OP_CONVERT, "0", "1", FLOAT, .source_number = NUMBER_FLOAT},
    {"scvtf", OP_CONVERT, "0", "12", FLOAT, .source_number = NUMBER_SIGNED},
    {"ucvtf", OP_CONVERT, "0", "12", FLOAT, .source_number = NUMBER_UNSIGNED},
    {"fcvtzs fcvtas fcvtms fcvtns fcvtps", OP_CONVERT, "0", "12", SIGNED,
     .source_number = NUMBER_FLOAT},
    {"fcvtzu fcvtau fcvtmu fcvtnu fcvtpu", OP_CONVERT, "0", "12", UNSIGNED,
     .source_number = NUMBER_FLOAT},
    {"fabd fmax fmin fmaxnm fminnm fnmul fnmadd fnmsub frinta frinti frintm frintn frintp frintx "
     "frintz", OP_OTHER, "0", "123", FLOAT},

    /* Vector instructions that also read their destination. */
    {"bit bif bsl mla mls fmla fmls sli sri tbx ssra usra srsra ursra saba uaba sabal uabal sabal2 "
     "uabal2 sadalp uadalp smlal umlal smlsl umlsl smlal2 umlal2 smlsl2 umlsl2 sqdmlal sqdmlsl "
     "sqdmlal2 sqdmlsl2 suqadd usqadd sdot udot xtn2 sqxtn2 uqxtn2 sqxtun2 fcvtn2 fcvtxn2 shrn2 "
     "rshrn2 sqshrn2 uqshrn2 sqrshrn2 uqrshrn2 sqshrun2 sqrshrun2 addhn2 subhn2 raddhn2 rsubhn2 "
     "aese aesd sha1c sha1m sha1p sha1su0 sha1su1 sha256h sha256h2 sha256su0 sha256su1",
     OP_OTHER, "0", "0123", .number = NUMBER_PACKED},

    /* The processor itself. */
    {"mrs", OP_OTHER, "0", "", PLAIN},
    {"msr", OP_OTHER, "", "1", PLAIN},
    {"hlt hvc smc eret drps wfi tlbi at", OP_OTHER, "", "", .traits = ARM64_PRIVILEGED},
};
// clang-format on

const Arm64Rule *arm64_rule_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (word_in(rules[i].names, name))
            return &rules[i];
    return NULL;
}
