/* What each x86 mnemonic means. x86.h explains the operand letters. */
#include "target/isa/x86/x86.h"

#define FLAGS .traits = X86_SETS_FLAGS
#define CARRIES .traits = (X86_SETS_FLAGS | X86_USES_FLAGS)
#define CLEARS .traits = X86_CLEARS
#define PUSHES .traits = X86_PUSHES
#define POPS .traits = X86_POPS
#define PLAIN .traits = 0
#define SIGNED .number = NUMBER_SIGNED
#define UNSIGNED .number = NUMBER_UNSIGNED
#define FLOAT .number = NUMBER_FLOAT
#define PACKED .number = NUMBER_PACKED
#define FROM_SIGNED .source_number = NUMBER_SIGNED
#define FROM_FLOAT .source_number = NUMBER_FLOAT
#define SIZES(first, others) .size = (first), .source_size = (others)

// clang-format off
static const X86Rule rules[] = {
    /* Moves. */
    {"mov movabs movnti", OP_MOVE, "0", "1", PLAIN},
    {"push", OP_PUSH, "p", "0", PLAIN},
    {"pop", OP_POP, "0", "s", PLAIN},
    {"lea", OP_ADDRESS, "0", "1", PLAIN},
    {"leave", OP_LEAVE, "b", "B", .also_writes = "esp"},
    {"movzx", OP_ZERO_EXTEND, "0", "1", UNSIGNED},
    {"movsx movsxd", OP_SIGN_EXTEND, "0", "1", SIGNED},
    {"cbw", OP_SIGN_EXTEND, "a", "h", SIGNED, .size = 2},
    {"cwde", OP_SIGN_EXTEND, "a", "h", SIGNED, .size = 4},
    {"cdqe", OP_SIGN_EXTEND, "a", "h", SIGNED, .size = 8},
    {"cwd", OP_SIGN_FILL, "d", "a", SIGNED, .size = 2},
    {"cdq", OP_SIGN_FILL, "d", "a", SIGNED, .size = 4},
    {"cqo", OP_SIGN_FILL, "d", "a", SIGNED, .size = 8},
    {"xchg", OP_MOVE, "01", "10", PLAIN},
    {"cmovcc", OP_SELECT, "0", "10", PLAIN},
    {"setcc", OP_SET, "0", "", PLAIN},
    {"enter", OP_PUSH, "p", "b", .also_writes = "ebp"},
    {"pushf", OP_PUSH, "p", "f", PLAIN},
    {"popf", OP_POP, "f", "s", PLAIN},
    {"pusha", OP_OTHER, "p", "", .size = 32, .also_reads = "eax ecx edx ebx ebp esi edi"},
    {"popa", OP_OTHER, "", "s", .size = 32, .also_writes = "eax ecx edx ebx ebp esi edi"},

    /* Control. */
    {"call", OP_CALL, "p", "0", PLAIN},
    {"ret", OP_RETURN, "", "s", PLAIN},
    {"jmp", OP_JUMP, "", "0", PLAIN},
    {"jcc", OP_BRANCH, "", "0", PLAIN},
    {"jecxz", OP_BRANCH, "", "0c", .size = 4},
    {"jrcxz loop", OP_BRANCH, "", "0c", PLAIN},
    {"loope loopne", OP_BRANCH, "", "0c", .traits = X86_USES_FLAGS},
    {"syscall", OP_SYSCALL, "a", "a", .also_writes = "ecx r11d"},
    {"int", OP_SYSCALL, "a", "a", PLAIN},
    {"int1 int3 into ud0 ud1 ud2 ud2b", OP_TRAP, "", "", PLAIN},
    {"nop endbr32 endbr64 pause fwait fnop lfence mfence sfence prefetch prefetchw prefetchnta "
     "prefetcht0 prefetcht1 prefetcht2", OP_NOP, "", "", PLAIN},

    /* Integers. */
    {"add", OP_ADD, "0", "01", FLAGS},
    {"sub", OP_SUBTRACT, "0", "01", .traits = X86_SETS_FLAGS | X86_SELF_ZERO},
    {"cmp", OP_COMPARE, "", "01", FLAGS},
    {"test", OP_TEST, "", "01", FLAGS},
    {"and", OP_AND, "0", "01", FLAGS},
    {"or", OP_OR, "0", "01", FLAGS},
    {"xor", OP_XOR, "0", "01", .traits = X86_SETS_FLAGS | X86_SELF_ZERO},
    {"inc", OP_ADD, "0", "0i", FLAGS},
    {"dec", OP_SUBTRACT, "0", "0i", FLAGS},
    {"adc", OP_ADD_CARRY, "0", "01", CARRIES},
    {"sbb", OP_SUBTRACT_BORROW, "0", "01", CARRIES},
    {"neg", OP_NEGATE, "0", "0", FLAGS},
    {"not", OP_NOT, "0", "0", PLAIN},
    {"mul", OP_MULTIPLY, "ad", "a0", FLAGS, UNSIGNED},
    {"imul/1", OP_MULTIPLY, "ad", "a0", FLAGS, SIGNED},
    {"imul/2", OP_MULTIPLY, "0", "01", FLAGS, SIGNED},
    {"imul/3", OP_MULTIPLY, "0", "12", FLAGS, SIGNED},
    {"div", OP_DIVIDE, "ad", "a0d", FLAGS, UNSIGNED},
    {"idiv", OP_DIVIDE, "ad", "a0d", FLAGS, SIGNED},
    {"shl", OP_SHIFT_LEFT, "0", "01", FLAGS},
    {"shr", OP_SHIFT_RIGHT, "0", "01", FLAGS, UNSIGNED},
    {"sar", OP_SHIFT_RIGHT, "0", "01", FLAGS, SIGNED},
    {"rol", OP_ROTATE_LEFT, "0", "01", FLAGS},
    {"ror", OP_ROTATE_RIGHT, "0", "01", FLAGS},
    {"rcl rcr", OP_OTHER, "0", "01", CARRIES},
    {"shld shrd", OP_OTHER, "0", "012", FLAGS},
    {"bswap", OP_BYTE_SWAP, "0", "0", PLAIN},
    {"bt", OP_OTHER, "", "01", FLAGS},
    {"btc btr bts", OP_OTHER, "0", "01", FLAGS},
    {"bsf bsr tzcnt popcnt", OP_OTHER, "0", "1", FLAGS},
    {"xadd", OP_OTHER, "01", "01", FLAGS},
    {"cmpxchg", OP_OTHER, "0a", "01a", FLAGS},
    {"cmpxchg8b cmpxchg16b", OP_OTHER, "0", "0", FLAGS, .also_reads = "eax ebx ecx edx",
     .also_writes = "eax edx"},
    {"crc32", OP_OTHER, "0", "01", PLAIN},
    {"clc stc cld std", OP_OTHER, "", "", FLAGS},
    {"cmc", OP_OTHER, "", "", CARRIES},
    {"lahf", OP_OTHER, "d", "f", .size = 1},
    {"sahf", OP_OTHER, "", "d", FLAGS, .size = 1},
    {"xlat", OP_OTHER, "a", "a", .size = 1, .also_reads = "ebx"},
    {"aaa aad aam aas daa das", OP_OTHER, "a", "a", CARRIES, .size = 2},

    /* Strings. */
    {"stos", OP_MOVE, "D", "a", .also_writes = "edi"},
    {"lods", OP_MOVE, "a", "S", .also_writes = "esi"},
    {"movs", OP_MOVE, "D", "S", .also_writes = "esi edi"},
    {"scas", OP_COMPARE, "", "aD", FLAGS, .also_writes = "edi"},
    {"cmps", OP_COMPARE, "", "SD", FLAGS, .also_writes = "esi edi"},
    {"stos/rep", OP_FILL, "D", "ac", .also_writes = "edi ecx"},
    {"lods/rep", OP_OTHER, "a", "Sc", .also_writes = "esi ecx"},
    {"movs/rep", OP_COPY, "D", "Sc", .also_writes = "esi edi ecx"},
    {"scas/rep", OP_OTHER, "", "aDc", FLAGS, .also_writes = "edi ecx"},
    {"cmps/rep", OP_OTHER, "", "SDc", FLAGS, .also_writes = "esi edi ecx"},

    /* Scalar SSE. A name that ends in `ss` or `sd` gives the size. */
    {"movss movsd", OP_MOVE, "0", "1", CLEARS, FLOAT},
    {"movd", OP_MOVE, "0", "1", CLEARS, SIZES(4, 4)},
    {"movq", OP_MOVE, "0", "1", CLEARS, SIZES(8, 8)},
    {"addss addsd", OP_ADD, "0", "01", FLOAT},
    {"subss subsd", OP_SUBTRACT, "0", "01", FLOAT},
    {"mulss mulsd", OP_MULTIPLY, "0", "01", FLOAT},
    {"divss divsd", OP_DIVIDE, "0", "01", FLOAT},
    {"sqrtss sqrtsd", OP_SQUARE_ROOT, "0", "1", FLOAT},
    {"rcpss rsqrtss roundss roundsd", OP_OTHER, "0", "1", FLOAT},
    {"comiss comisd ucomiss ucomisd", OP_COMPARE, "", "01", FLAGS, FLOAT},
    {"cvtsi2ss", OP_CONVERT, "0", "1", FLOAT, FROM_SIGNED, .size = 4},
    {"cvtsi2sd", OP_CONVERT, "0", "1", FLOAT, FROM_SIGNED, .size = 8},
    {"cvtss2si cvttss2si", OP_CONVERT, "0", "1", SIGNED, FROM_FLOAT, .source_size = 4},
    {"cvtsd2si cvttsd2si", OP_CONVERT, "0", "1", SIGNED, FROM_FLOAT, .source_size = 8},
    {"cvtss2sd", OP_CONVERT, "0", "1", FLOAT, FROM_FLOAT, SIZES(8, 4)},
    {"cvtsd2ss", OP_CONVERT, "0", "1", FLOAT, FROM_FLOAT, SIZES(4, 8)},

    /* Packed SSE. One that is not here combines its operands into the first. */
    {"movaps movapd movups movupd movdqa movdqu lddqu movntdq movntdqa movntps movntpd",
     OP_MOVE, "0", "1", PLAIN},
    {"movlps movlpd", OP_MOVE, "0", "1", SIZES(8, 8)},
    {"movhps movhpd", OP_MOVE, "L", "H", SIZES(8, 8)},
    {"movhlps", OP_MOVE, "0", "H", SIZES(8, 8)},
    {"movlhps", OP_MOVE, "L", "1", SIZES(8, 8)},
    {"punpcklqdq unpcklpd", OP_MOVE, "L", "1", SIZES(8, 8)},
    {"pxor xorps xorpd", OP_XOR, "0", "01", .traits = X86_SELF_ZERO, PACKED},
    {"pand andps andpd", OP_AND, "0", "01", PACKED},
    {"pandn andnps andnpd", OP_AND_NOT, "0", "10", .traits = X86_SELF_ZERO, PACKED},
    {"por orps orpd", OP_OR, "0", "01", PACKED},
    {"paddb paddw paddd paddq addps addpd", OP_ADD, "0", "01", PACKED},
    {"psubb psubw psubd psubq", OP_SUBTRACT, "0", "01", .traits = X86_SELF_ZERO, PACKED},
    {"subps subpd", OP_SUBTRACT, "0", "01", PACKED},
    {"pmullw pmulld mulps mulpd", OP_MULTIPLY, "0", "01", PACKED},
    {"divps divpd", OP_DIVIDE, "0", "01", PACKED},
    {"pcmpgtb pcmpgtw pcmpgtd pcmpgtq", OP_OTHER, "0", "01", .traits = X86_SELF_ZERO, PACKED},
    {"pshufd pshufhw pshuflw roundps roundpd aeskeygenassist", OP_OTHER, "0", "12", PACKED},
    {"pmovmskb movmskps movmskpd movshdup movsldup sqrtps sqrtpd rcpps rsqrtps pabsb pabsw pabsd "
     "cvtdq2ps cvtps2dq cvttps2dq cvtpd2dq cvttpd2dq cvtpd2ps phminposuw aesimc",
     OP_OTHER, "0", "1", PACKED},
    {"movddup cvtdq2pd cvtps2pd pmovsxbw pmovsxwd pmovsxdq pmovzxbw pmovzxwd pmovzxdq",
     OP_OTHER, "0", "1", PACKED, .source_size = 8},
    {"pmovsxbd pmovsxwq pmovzxbd pmovzxwq", OP_OTHER, "0", "1", PACKED, .source_size = 4},
    {"pmovsxbq pmovzxbq", OP_OTHER, "0", "1", PACKED, .source_size = 2},
    {"pextrb pextrw pextrd pextrq extractps", OP_OTHER, "0", "12", PACKED},
    {"pblendvb blendvps blendvpd", OP_OTHER, "0", "01x", PACKED},
    {"ptest", OP_OTHER, "", "01", FLAGS, PACKED},
    {"pcmpistri", OP_OTHER, "", "012", FLAGS, PACKED, .also_writes = "ecx"},
    {"pcmpistrm", OP_OTHER, "x", "012", FLAGS, PACKED},
    {"pcmpestri", OP_OTHER, "", "012", FLAGS, PACKED, .also_reads = "eax edx",
     .also_writes = "ecx"},
    {"pcmpestrm", OP_OTHER, "x", "012", FLAGS, PACKED, .also_reads = "eax edx"},
    {"maskmovdqu", OP_OTHER, "D", "01", PACKED},
    {"ldmxcsr", OP_OTHER, "", "0", .size = 4},
    {"stmxcsr", OP_OTHER, "0", "", .size = 4},

    /* x87. */
    {"fld", OP_CONVERT, "0", "1", PUSHES, FLOAT, FROM_FLOAT},
    {"fild", OP_CONVERT, "0", "1", PUSHES, FLOAT, FROM_SIGNED},
    {"fldz", OP_CONVERT, "0", "z", PUSHES, FLOAT, FROM_SIGNED},
    {"fld1", OP_CONVERT, "0", "i", PUSHES, FLOAT, FROM_SIGNED},
    {"fldpi fldl2e fldl2t fldlg2 fldln2", OP_OTHER, "0", "", PUSHES, FLOAT},
    {"fst", OP_CONVERT, "1", "0", FLOAT, FROM_FLOAT},
    {"fstp", OP_CONVERT, "1", "0", POPS, FLOAT, FROM_FLOAT},
    {"fist", OP_CONVERT, "1", "0", SIGNED, FROM_FLOAT},
    {"fistp fisttp", OP_CONVERT, "1", "0", POPS, SIGNED, FROM_FLOAT},
    {"fxch", OP_MOVE, "01", "10", FLOAT},
    {"fcmovcc", OP_SELECT, "0", "10", FLOAT},
    {"fadd", OP_ADD, "0", "01", FLOAT},
    {"faddp", OP_ADD, "0", "01", POPS, FLOAT},
    {"fsub", OP_SUBTRACT, "0", "01", FLOAT},
    {"fsubp", OP_SUBTRACT, "0", "01", POPS, FLOAT},
    {"fsubr", OP_SUBTRACT, "0", "10", FLOAT},
    {"fsubrp", OP_SUBTRACT, "0", "10", POPS, FLOAT},
    {"fmul", OP_MULTIPLY, "0", "01", FLOAT},
    {"fmulp", OP_MULTIPLY, "0", "01", POPS, FLOAT},
    {"fdiv", OP_DIVIDE, "0", "01", FLOAT},
    {"fdivp", OP_DIVIDE, "0", "01", POPS, FLOAT},
    {"fdivr", OP_DIVIDE, "0", "10", FLOAT},
    {"fdivrp", OP_DIVIDE, "0", "10", POPS, FLOAT},
    {"fiadd fisub fisubr fimul fidiv fidivr", OP_OTHER, "0", "01", FLOAT},
    {"fchs", OP_NEGATE, "t", "t", FLOAT},
    {"fabs", OP_ABSOLUTE, "t", "t", FLOAT},
    {"fsqrt", OP_SQUARE_ROOT, "t", "t", FLOAT},
    {"frndint fsin fcos f2xm1", OP_OTHER, "t", "t", FLOAT},
    {"fscale fprem fprem1", OP_OTHER, "t", "tu", FLOAT},
    {"fpatan fyl2x fyl2xp1", OP_OTHER, "u", "tu", POPS, FLOAT},
    {"fptan fsincos fxtract", OP_OTHER, "tu", "t", PUSHES, FLOAT},
    {"fcomi fucomi", OP_COMPARE, "", "01", FLAGS, FLOAT},
    {"fcomip fucomip", OP_COMPARE, "", "01", .traits = X86_SETS_FLAGS | X86_POPS, FLOAT},
    {"fcom fucom ficom", OP_OTHER, "", "01", FLOAT},
    {"fcomp fucomp ficomp", OP_OTHER, "", "01", POPS, FLOAT},
    {"fcompp fucompp", OP_OTHER, "", "tu", .traits = X86_POPS_TWICE, FLOAT},
    {"ftst fxam", OP_OTHER, "", "t", FLOAT},
    {"ffreep fincstp", OP_OTHER, "", "", POPS},
    {"fdecstp", OP_OTHER, "", "", PUSHES},
    {"ffree fnclex emms", OP_OTHER, "", "", PLAIN},
    {"fldcw", OP_OTHER, "", "1", .source_size = 2},
    {"fnstcw fnstsw", OP_OTHER, "1", "", .source_size = 2},
    {"fnstenv", OP_OTHER, "1", "", .source_size = 28},
    {"fldenv", OP_OTHER, "", "1", .source_size = 28,
     .also_writes = "st0 st1 st2 st3 st4 st5 st6 st7"},
    {"fninit", OP_OTHER, "", "", .also_writes = "st0 st1 st2 st3 st4 st5 st6 st7"},

    /* The processor itself. */
    {"cpuid", OP_OTHER, "ad", "a", .size = 4, .also_writes = "ebx ecx"},
    {"rdtsc", OP_OTHER, "ad", "", .traits = X86_COUNTER, .size = 4},
    {"rdtscp", OP_OTHER, "ad", "", .traits = X86_COUNTER, .size = 4, .also_writes = "ecx"},
    {"hlt cli sti in out insb insw insd outsb outsw outsd clts invd wbinvd invlpg lgdt lidt lldt "
     "ltr lmsw rdmsr wrmsr rdpmc swapgs sysret sysexit xsetbv",
     OP_OTHER, "", "", .traits = X86_PRIVILEGED},
    {"lzcnt movbe rdrand rdseed pclmulqdq extrq insertq movntss movntsd sha1msg1 sha1msg2 "
     "sha1nexte sha1rnds4 sha256msg1 sha256msg2 sha256rnds2", OP_OTHER, "0", "1",
     .traits = X86_SETS_FLAGS | X86_UNSUPPORTED},
};
// clang-format on

const X86Rule *x86_rule_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (word_in(rules[i].names, name))
            return &rules[i];
    return NULL;
}
