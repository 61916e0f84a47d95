/* i386 with the System V ABI (cdecl). */
#include <elf.h>

#include "target/isa/x86/x86.h"

// clang-format off
enum { EIP, ESP, EBP, EAX, ECX, EDX, EBX, ESI, EDI, XMM, ST = XMM + 8, FLAGS = ST + 8 };

#define VECTOR(n) {"xmm" #n, BANK_VECTOR, 16, 21 + (n), {NULL}, NULL}
#define X87(n) {"st" #n, BANK_X87, 10, 11 + (n), {NULL}, NULL}

static const RegisterInfo registers[] = {
    {"eip", BANK_PC, 4, 8, {NULL}, NULL},
    {"esp", BANK_GENERAL, 4, 4, {NULL, "sp"}, NULL},
    {"ebp", BANK_GENERAL, 4, 5, {NULL, "bp"}, NULL},
    {"eax", BANK_GENERAL, 4, 0, {"al", "ax"}, "ah"},
    {"ecx", BANK_GENERAL, 4, 1, {"cl", "cx"}, "ch"},
    {"edx", BANK_GENERAL, 4, 2, {"dl", "dx"}, "dh"},
    {"ebx", BANK_GENERAL, 4, 3, {"bl", "bx"}, "bh"},
    {"esi", BANK_GENERAL, 4, 6, {NULL, "si"}, NULL},
    {"edi", BANK_GENERAL, 4, 7, {NULL, "di"}, NULL},
    VECTOR(0), VECTOR(1), VECTOR(2), VECTOR(3), VECTOR(4), VECTOR(5), VECTOR(6), VECTOR(7),
    X87(0), X87(1), X87(2), X87(3), X87(4), X87(5), X87(6), X87(7),
    {"eflags", BANK_FLAGS, 4, 9, {NULL}, NULL},
};

const Arch arch_i386 = {
    .name = "i386",
    .triple = "i686-linux-gnu",
    .compiler_package = "gcc-i686-linux-gnu",
    .elf_machine = EM_386,
    .word = 4,
    .default_stack = 0x7ffd000c,
    .registers = registers,
    .register_count = G_N_ELEMENTS(registers),
    .pc = EIP, .sp = ESP, .fp = EBP, .flags = FLAGS, .link = NO_REGISTER, .x87 = ST,
    .stack_alignment = 16,
    .pushed_by_call = 4,
    .has_push_and_pop = true,
    .fp_tops_frame = true,
    .named_in_full = REGISTER_RUN(EAX, 1),
    .abi = {
        .integer_results = {2, {EAX, EDX}},
        .float_results = {1, {ST}},
        .hidden_result = NO_REGISTER,
        .variadic_count = NO_REGISTER,
        .callee_saved = REGISTER_RUN(EBP, 1) | REGISTER_RUN(EBX, 3),
        .aggregates = AGGREGATES_ON_STACK,
        .stack_alignment = 16,
    },
    .syscall = {EAX, EAX, {6, {EBX, ECX, EDX, ESI, EDI, EBP}}, syscall_names_i386},
    .instruction_set = &x86_instruction_set,
};
// clang-format on
