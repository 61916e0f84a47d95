/* What no emulator or disassembler can vouch for: our own spelling, names and classification. */
#include <elf.h>

#include "target/target.h"

#define ADDRESS 0x401100

static const unsigned char little_32[] = {[EI_CLASS] = ELFCLASS32, [EI_DATA] = ELFDATA2LSB};
static const unsigned char little_64[] = {[EI_CLASS] = ELFCLASS64, [EI_DATA] = ELFDATA2LSB};
static const unsigned char big_64[] = {[EI_CLASS] = ELFCLASS64, [EI_DATA] = ELFDATA2MSB};

static const Arch *named(const char *name) {
    return target_by_name(name, NULL)->arch;
}

static Instruction decode(Decoder *decoder, const char *hex) {
    uint8_t bytes[15];
    size_t size = strlen(hex) / 2;
    for (size_t i = 0; i < size; i++)
        bytes[i] = g_ascii_xdigit_value(hex[2 * i]) << 4 | g_ascii_xdigit_value(hex[2 * i + 1]);
    Instruction instruction;
    g_assert_true(decoder_decode(decoder, bytes, size, ADDRESS, &instruction));
    g_assert_cmpuint(instruction.size, ==, size);
    return instruction;
}

static Instruction decode_for(const char *arch, const char *hex) {
    g_autoptr(Decoder) decoder = decoder_new(named(arch));
    return decode(decoder, hex);
}

static char *name_address(const void *context, uint64_t address, bool *hide_number) {
    (void)context;
    *hide_number = address == 0x401200;
    return g_strdup(address == 0x401000 ? "add" : *hide_number ? "puts" : NULL);
}

static void test_spelling(void) {
    static const char *const cases[][4] = {
        {"x86-64", "c745f807000000", "mov DWORD PTR[rbp-0x8], 0x7", "movl $0x7,-0x8(%rbp)"},
        {"x86-64", "488d45fc", "lea rax, [rbp-0x4]", "lea -0x4(%rbp),%rax"},
        {"x86-64", "e8fbfeffff", "call 0x401000 <add>", "call 0x401000 <add>"},
        {"x86-64", "e8fb000000", "call <puts>", "call <puts>"},
        {"x86-64", "488d05f9feffff", "lea rax, [rip-0x107] <add>", "lea -0x107(%rip) <add>,%rax"},
        {"x86-64", "ff15fa000000", "call QWORD PTR[rip+<puts>]", "call *<puts>(%rip)"},
        {"x86-64", "be00124000", "mov esi, <puts>", "mov $<puts>,%esi"},
        {"x86-64", "64488b042528000000", "mov rax, QWORD PTR fs:0x28", "mov %fs:0x28,%rax"},
        {"x86-64", "f348ab", "rep stos QWORD PTR[rdi], rax", "rep stos %rax,%es:(%rdi)"},
        {"i386", "a100104000", "mov eax, DWORD PTR[0x401000] <add>", "mov 0x401000 <add>,%eax"},
        {"arm64", "fd7bbea9", "stp x29, x30, [sp, #-32]!", "stp x29, x30, [sp, #-32]!"},
        {"arm64", "c0ffff97", "bl 0x401000 <add>", "bl 0x401000 <add>"},
        {"arm64", "00000090", "adrp x0, 0x401000", "adrp x0, 0x401000"},
        {"arm64", "0090601e", "fmov d0, #2.5", "fmov d0, #2.5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Decoder) decoder = decoder_new(named(cases[i][0]));
        Instruction instruction = decode(decoder, cases[i][1]);
        for (Syntax syntax = SYNTAX_INTEL; syntax <= SYNTAX_ATT; syntax++) {
            g_autofree char *text =
                decoder_format(decoder, &instruction, syntax, name_address, NULL);
            g_assert_cmpstr(text, ==, cases[i][2 + syntax]);
        }
    }
}

static void test_operations(void) {
    static const struct {
        const char *arch, *hex;
        Operation operation;
        int stepped_by;
    } cases[] = {
        {"x86-64", "55", OP_PUSH, -8},        {"x86-64", "c9", OP_LEAVE, 0},
        {"i386", "c20400", OP_RETURN, 8},     {"i386", "6a05", OP_PUSH, -4},
        {"i386", "cd80", OP_SYSCALL, 0},      {"i386", "cd03", OP_TRAP, 0},
        {"x86-64", "0f05", OP_SYSCALL, 0},    {"x86-64", "0f0b", OP_TRAP, 0},
        {"x86-64", "f30f1efa", OP_NOP, 0},    {"x86-64", "f3c3", OP_RETURN, 8},
        {"x86-64", "3effe0", OP_JUMP, 0},     {"x86-64", "f348a5", OP_COPY, 0},
        {"x86-64", "f20f1001", OP_MOVE, 0},   {"arm64", "fd7bbea9", OP_PUSH, -32},
        {"arm64", "fd7bc2a8", OP_POP, 32},    {"arm64", "c0035fd6", OP_RETURN, 0},
        {"arm64", "010000d4", OP_SYSCALL, 0}, {"arm64", "3f2303d5", OP_NOP, 0},
        {"arm64", "5f2403d5", OP_NOP, 0},     {"arm64", "40d03bd5", OP_ADDRESS, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Instruction instruction = decode_for(cases[i].arch, cases[i].hex);
        g_assert_cmpint(instruction.operation, ==, cases[i].operation);
        g_assert_cmpint(instruction.stepped_by, ==, cases[i].stepped_by);
        g_assert_false(instruction.unsupported);
    }
}

static void test_idioms_read_nothing(void) {
    static const char *const constants[] = {"31c0",   "29db",   "660fefc0",
                                            "0f57c9", "83c8ff", "660f76c0"};
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        Instruction instruction = decode_for("x86-64", constants[i]);
        g_assert_cmpint(instruction.operation, ==, OP_MOVE);
        g_assert_true(instruction.is_idiom && instruction.reads == 0);
    }
    g_assert_false(decode_for("x86-64", "30e0").is_idiom); /* xor al, ah */
    g_assert_true(decode_for("x86-64", "19c0").reads == register_bit(named("x86-64")->flags));
}

static void test_emulator_hints(void) {
    g_assert_cmpuint(decode_for("x86-64", "0f290424").alignment, ==, 16); /* movaps */
    g_assert_cmpuint(decode_for("x86-64", "660ffe00").alignment, ==, 16); /* paddd */
    g_assert_cmpuint(decode_for("x86-64", "0f110424").alignment, ==, 0);  /* movups */
    g_assert_cmpuint(decode_for("x86-64", "660f2f00").alignment, ==, 0);  /* comisd */
    g_assert_true(decode_for("x86-64", "c5f958c1").unsupported);          /* vaddpd */
    g_assert_true(decode_for("x86-64", "f30fbdc1").unsupported);          /* lzcnt */
    g_assert_true(decode_for("x86-64", "f4").privileged);
    g_assert_true(decode_for("x86-64", "0f31").reads_counter);
    g_assert_true(decode_for("arm64", "40e03bd5").reads_counter);
    g_assert_true(decode_for("x86-64", "f3aa").repeats);
    g_assert_false(decode_for("x86-64", "f30f1001").repeats); /* movss */
}

static void test_register_names_round_trip(void) {
    for (unsigned i = 0; target_at(i); i++) {
        const Arch *arch = target_at(i)->arch;
        g_assert_cmpuint(arch->register_count, <=, REGISTER_LIMIT);
        for (unsigned reg = 0; reg < arch->register_count; reg++)
            for (unsigned size = 1; size <= arch->registers[reg].size; size *= 2) {
                Operand operand;
                g_assert_true(
                    arch_register_parse(arch, arch_register_name(arch, reg, size, 0), &operand));
                g_assert_cmpuint(operand.reg, ==, reg);
                g_assert_cmpuint(operand.size, >=, size);
            }
    }
}

static void test_lookups(void) {
    const Arch *x86 = named("AMD64"), *arm = named("aarch64");
    Operand operand;
    g_assert_true(arch_register_parse(x86, "%AH", &operand) && operand.offset == 1);
    g_assert_true(arch_register_parse(x86, "st(1)", &operand) && operand.reg == x86->x87 + 1);
    g_assert_true(arch_register_parse(arm, "lr", &operand) && operand.reg == arm->link);
    g_assert_false(arch_register_parse(named("i386"), "rax", &operand));
    g_assert_cmpuint(arch_register_by_dwarf(x86, 6), ==, x86->fp);
    g_assert_cmpuint(arch_register_by_dwarf(arm, 31), ==, arm->sp);
    g_assert_cmpstr(target_syscall_name(target_default(), 231), ==, "exit_group");
    g_assert_cmpstr(target_syscall_name(target_by_name("i386", NULL), 192), ==, "mmap2");
    g_assert_cmpstr(target_syscall_name(target_by_name("arm64", NULL), 79), ==, "newfstatat");
    g_assert_null(target_syscall_name(target_by_name("arm64", NULL), UINT64_MAX));
    g_auto(Pool) pool = pool_new();
    const char *intel = arch_spell_offset(&pool, x86, SYNTAX_INTEL, x86->fp, -4);
    const char *att = arch_spell_offset(&pool, x86, SYNTAX_ATT, x86->fp, 16);
    g_assert_cmpstr(intel, ==, "rbp-0x4");
    g_assert_cmpstr(att, ==, "0x10(%rbp)");
    g_autoptr(GError) error = NULL;
    g_assert_true(target_by_elf(little_64, EM_X86_64) == target_default());
    g_assert_true(target_by_elf(little_32, EM_386) == target_by_name("i386", NULL));
    g_assert_null(target_by_elf(little_32, EM_X86_64)); /* x32 */
    g_assert_null(target_by_elf(big_64, EM_AARCH64));
    g_assert_null(target_by_name("sparc", &error));
    g_assert_nonnull(strstr(error->message, "x86-64, i386, arm64"));
}

static void check_well_formed(const Arch *arch, const Operand *operands, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        const Operand *operand = &operands[i];
        g_assert_cmpint(operand->kind, !=, OPERAND_NONE);
        if (operand->kind != OPERAND_REGISTER)
            continue;
        g_assert_cmpuint(operand->reg, <, arch->register_count);
        g_assert_cmpuint(operand->offset + operand->size, <=, arch->registers[operand->reg].size);
    }
}

/* A smashed return address can lead anywhere. */
static void test_random_bytes(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; target_at(i); i++) {
        g_autoptr(Decoder) decoder = decoder_new(target_at(i)->arch);
        for (unsigned n = 0; n < (g_test_thorough() ? 400000 : 8000); n++) {
            uint32_t words[4];
            for (size_t w = 0; w < G_N_ELEMENTS(words); w++)
                words[w] = g_rand_int(random);
            Instruction instruction;
            if (!decoder_decode(decoder, (uint8_t *)words, sizeof words, ADDRESS, &instruction))
                continue;
            check_well_formed(target_at(i)->arch, instruction.dst, instruction.dst_count);
            check_well_formed(target_at(i)->arch, instruction.src, instruction.src_count);
            g_free(decoder_format(decoder, &instruction, n % 2, name_address, NULL));
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/arch/spelling", test_spelling);
    g_test_add_func("/arch/operations", test_operations);
    g_test_add_func("/arch/idioms", test_idioms_read_nothing);
    g_test_add_func("/arch/emulator-hints", test_emulator_hints);
    g_test_add_func("/arch/register-names", test_register_names_round_trip);
    g_test_add_func("/arch/lookups", test_lookups);
    g_test_add_func("/arch/random-bytes", test_random_bytes);
    return g_test_run();
}
