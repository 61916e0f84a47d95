/* The simulators that RISC-V courses use. */
#include "target/isa/riscv/riscv.h"
#include "target/simulator.h"

// clang-format off
static const Service rars_services[] = {
    {1, "PrintInt", SERVICE_PRINT_INT},
    {2, "PrintFloat", SERVICE_PRINT_FLOAT},
    {3, "PrintDouble", SERVICE_PRINT_DOUBLE},
    {4, "PrintString", SERVICE_PRINT_STRING},
    {5, "ReadInt", SERVICE_READ_INT},
    {6, "ReadFloat", SERVICE_READ_FLOAT},
    {7, "ReadDouble", SERVICE_READ_DOUBLE},
    {8, "ReadString", SERVICE_READ_STRING},
    {9, "Sbrk", SERVICE_ALLOCATE},
    {10, "Exit", SERVICE_EXIT},
    {11, "PrintChar", SERVICE_PRINT_CHAR},
    {12, "ReadChar", SERVICE_READ_CHAR},
    {34, "PrintIntHex", SERVICE_PRINT_HEX},
    {35, "PrintIntBinary", SERVICE_PRINT_BINARY},
    {36, "PrintIntUnsigned", SERVICE_PRINT_UNSIGNED},
    {0},
};

static const Service venus_services[] = {
    {1, "print_int", SERVICE_PRINT_INT},
    {4, "print_string", SERVICE_PRINT_STRING},
    {9, "sbrk", SERVICE_ALLOCATE},
    {10, "exit", SERVICE_EXIT},
    {11, "print_character", SERVICE_PRINT_CHAR},
    {17, "exit2", SERVICE_EXIT_WITH},
    {34, "print_hex", SERVICE_PRINT_HEX},
    {0},
};

/* Neither has compressed instructions. */
#define JUMPS "beq bne blt bge bltu bgeu beqz bnez jal j"

static const char prelude[] =
    ".option norvc\n"
    ".macro b target; j \\target; .endm\n"
    ".macro subi rd, rs, value:vararg; addi \\rd, \\rs, -(\\value); .endm\n"
    ".macro seq rd, rs, rt; sub \\rd, \\rs, \\rt; seqz \\rd, \\rd; .endm\n"
    ".macro sne rd, rs, rt; sub \\rd, \\rs, \\rt; snez \\rd, \\rd; .endm\n"
    ".macro sge rd, rs, rt; slt \\rd, \\rs, \\rt; xori \\rd, \\rd, 1; .endm\n"
    ".macro sgeu rd, rs, rt; sltu \\rd, \\rs, \\rt; xori \\rd, \\rd, 1; .endm\n"
    ".macro sle rd, rs, rt; sge \\rd, \\rt, \\rs; .endm\n"
    ".macro sleu rd, rs, rt; sgeu \\rd, \\rt, \\rs; .endm\n";

static const Simulator rars = {
    .name = "RARS",
    .call_mnemonic = "ecall",
    .abi = {A + 7, A, {6, {A, A + 1, A + 2, A + 3, A + 4, A + 5}}},
    .float_argument = FA, .float_result = FA,
    .services = rars_services,
    .has_linux_calls = true,
    .prelude = prelude,
    .take_distances = JUMPS,
    .aligns_data = true,
    .code = 0x400000, .data = 0x10010000, .stack = 0x7fffeffc,
};

static const Simulator venus = {
    .name = "Venus",
    .call_mnemonic = "ecall",
    .abi = {A, A, {4, {A + 1, A + 2, A + 3, A + 4}}},
    .services = venus_services,
    .prelude = prelude,
    .take_distances = JUMPS,
    .code = 0x400000, .data = 0x10000000, .stack = 0x7ffffff0,
};
// clang-format on

const Simulator *const riscv_simulators[] = {&rars, &venus, NULL};
