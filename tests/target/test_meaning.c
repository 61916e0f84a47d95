/* The decoder's tables against a CPU: real instructions run one at a time in Unicorn, from seeded
 * random states, and everything that the neutral instruction claims is compared with what happens.
 */
#include <unicorn/unicorn.h>

#include "support/instruction_model.h"
#include "support/instruction_samples.h"
#include "target/cpu.h"
#include "target/target.h"

#define MEMORY_SIZE 0x1000000
#define DATA 0x200000 /* random bytes, between zeros */
#define DATA_SIZE 0x10000
#define CODE 0x800000
#define SMALLEST_PAGE 1024 /* Unicorn's, on arm64 */
#define TRIALS 2

typedef struct {
    uint64_t low, high, total;
} Span;

typedef struct {
    uc_engine *cpu;
    GRand *random;
    uint8_t *memory;
    int ids[REGISTER_LIMIT];
    ModelState before, after;
    Span read, written;
    GArray *undo; /* Saved */
    Instruction instruction;
    const char *text;
    unsigned ran, valued;
} Bench;

typedef struct {
    uint64_t address;
    uint8_t bytes[16];
} Saved;

static void complain(const Bench *bench, const char *what, const char *detail) {
    g_test_message("%s: %s %s", bench->text, what, detail);
    g_test_fail();
}

static void span_add(Span *span, uint64_t address, uint64_t size) {
    span->low = span->total ? MIN(span->low, address) : address;
    span->high = MAX(span->high, address + size);
    span->total += size;
}

static void on_access(uc_engine *cpu, uc_mem_type type, uint64_t address, int size, int64_t value,
                      void *data) {
    (void)cpu, (void)value;
    Bench *bench = data;
    span_add(type == UC_MEM_WRITE ? &bench->written : &bench->read, address, size);
    Saved saved = {.address = address};
    if (type == UC_MEM_WRITE && address < MEMORY_SIZE - sizeof saved.bytes) {
        memcpy(saved.bytes, bench->memory + address, sizeof saved.bytes);
        g_array_prepend_val(bench->undo, saved);
    }
}

static void bench_open(Bench *bench, const Arch *arch) {
    const Cpu *cpu = target_by_name(arch->name, NULL)->cpu;
    bool is_x86 = cpu->engine_arch == UC_ARCH_X86;
    uc_open(cpu->engine_arch, cpu->engine_mode, &bench->cpu);
    uc_ctl_set_cpu_model(bench->cpu, is_x86 ? UC_CPU_X86_HASWELL : cpu->engine_model);
    if (!is_x86)
        cpu->set_up(&(Core){.engine = bench->cpu, .arch = arch});
    bench->random = g_rand_new_with_seed(1);
    bench->undo = g_array_new(false, false, sizeof(Saved));
    bench->memory = g_aligned_alloc0(1, MEMORY_SIZE, 4096);
    for (unsigned i = 0; i < DATA_SIZE; i++)
        bench->memory[DATA + i] = g_rand_int(bench->random);
    uc_mem_map_ptr(bench->cpu, 0, MEMORY_SIZE, UC_PROT_ALL, bench->memory);
    uc_hook hook;
    uc_hook_add(bench->cpu, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE,
                __extension__(void *) on_access, bench, 1, 0);
    unsigned ordinals[BANK_COUNT] = {0};
    for (unsigned reg = 0; reg < arch->register_count; reg++)
        bench->ids[reg] =
            cpu->register_id(&arch->registers[reg], ordinals[arch->registers[reg].bank]++);
    bench->before = bench->after = (ModelState){.arch = arch, .memory = bench->memory};
}

static Bits random_value(Bench *bench, const RegisterInfo *info) {
    Bits value = 0;
    for (unsigned i = 0; i < 4; i++)
        value = value << 32 | g_rand_int(bench->random);
    if (info->bank == BANK_X87)
        return (Bits)0x3ffe << 64 | (uint64_t)value | 1ULL << 63;
    if (info->bank == BANK_FLAGS)
        return info->name[0] == 'e' ? (value & 0x8d5) | 0x202 : value & 0xf0000000;
    return bits_truncate(value, info->size);
}

static void randomize(Bench *bench, RegisterSet set) {
    const Arch *arch = bench->before.arch;
    for (unsigned reg = 0; reg < arch->register_count; reg++)
        if (register_in(set, reg))
            bench->before.registers[reg] = random_value(bench, &arch->registers[reg]);
}

/* RISC-V keeps a `float` under an upper half of ones. */
static bool is_boxed(const Bench *bench, const Operand *operand) {
    const RegisterInfo *info = &bench->before.arch->registers[operand->reg];
    return info->bank == BANK_VECTOR && info->size == 8 && operand->size == 4;
}

/* Points memory operands at the data, and keeps counts, dividends and targets in range. */
static bool make_runnable(Bench *bench) {
    const Instruction *instruction = &bench->instruction;
    Bits *registers = bench->before.registers;
    if (instruction->repeats)
        registers[instruction->src[instruction->src_count - 1].reg] = 1;
    for (unsigned i = 0; i < instruction->src_count; i++)
        if (instruction->src[i].kind == OPERAND_REGISTER && is_boxed(bench, &instruction->src[i]))
            registers[instruction->src[i].reg] |= (Bits)UINT32_MAX << 32;
    if (instruction->operation == OP_DIVIDE && instruction->src_count > 2)
        registers[instruction->src[2].reg] = instruction->src[2].offset ? 0x77 : 0;
    if (instruction->operation == OP_DIVIDE && instruction->src[1].kind == OPERAND_REGISTER)
        registers[instruction->src[1].reg] |= 2;
    if (operation_is(instruction->operation, TRAIT_TRANSFERS) &&
        instruction->src[0].kind == OPERAND_REGISTER)
        registers[instruction->src[0].reg] = DATA / 2;
    for (unsigned pass = 0; pass < 2; pass++)
        for (unsigned i = 0; i < 6; i++) {
            const Operand *operand = i < 2 ? &instruction->dst[i] : &instruction->src[i - 2];
            if (operand->kind != OPERAND_MEMORY || instruction->operation == OP_ADDRESS)
                continue;
            if (pass == 0 && operand->index != NO_REGISTER)
                registers[operand->index] = 16 * g_rand_int_range(bench->random, 0, 8);
            if (pass == 0 && operand->reg != NO_REGISTER)
                registers[operand->reg] = DATA + 16 * g_rand_int_range(bench->random, 1024, 3072);
            if (pass == 1 && (operand->thread_local ||
                              model_address(&bench->before, operand) > MEMORY_SIZE - 64))
                return false;
        }
    return true;
}

static bool execute(Bench *bench) {
    const Arch *arch = bench->before.arch;
    uint64_t x87_control = 0x37f, zero = 0;
    if (arch->x87 != NO_REGISTER) {
        uc_reg_write(bench->cpu, UC_X86_REG_FPCW, &x87_control);
        uc_reg_write(bench->cpu, UC_X86_REG_FPSW, &zero);
    }
    for (unsigned reg = 1; reg < arch->register_count; reg++)
        uc_reg_write(bench->cpu, bench->ids[reg], &bench->before.registers[reg]);
    bench->read = bench->written = (Span){0};
    uint64_t next = model_next_pc(&bench->before, &bench->instruction);
    uc_err failure = uc_emu_start(bench->cpu, bench->instruction.address, next, 0, 3);
    for (unsigned reg = 0; reg < arch->register_count; reg++) {
        Bits value = 0;
        uc_reg_read(bench->cpu, bench->ids[reg], &value);
        bench->after.registers[reg] = bits_truncate(value, arch->registers[reg].size);
    }
    if (failure || bench->after.registers[arch->pc] != next)
        complain(bench, "did not go on as decoded:", uc_strerror(failure));
    return !failure;
}

static void take_results(Bench *bench, Bits results[2]) {
    for (unsigned i = 0; i < 2; i++) {
        const Operand *dst = &bench->instruction.dst[i];
        results[i] = model_read(dst->kind == OPERAND_MEMORY ? &bench->before : &bench->after, dst);
    }
    for (unsigned i = 0; i < bench->undo->len; i++) {
        const Saved *saved = &g_array_index(bench->undo, Saved, i);
        memcpy(bench->memory + saved->address, saved->bytes, sizeof saved->bytes);
    }
    g_array_set_size(bench->undo, 0);
}

/* ARM's `s` registers are halves of its `d` registers, which the model does not know. */
static bool is_overlapped(const Arch *arch, Register reg) {
    return arch->mode_bit && arch->registers[reg].bank == BANK_VECTOR;
}

static void check_registers(const Bench *bench) {
    const Instruction *instruction = &bench->instruction;
    const Arch *arch = bench->before.arch;
    const Bits *before = bench->before.registers, *after = bench->after.registers;
    for (unsigned reg = 1; reg < arch->register_count; reg++)
        if (before[reg] != after[reg] && !register_in(instruction->writes, reg) &&
            !is_overlapped(arch, reg))
            complain(bench, "also writes", arch->registers[reg].name);
    Register stepped = instruction->stepped;
    if (stepped != NO_REGISTER && instruction->dst[0].reg != stepped &&
        bits_signed(after[stepped] - before[stepped], arch->word) != instruction->stepped_by)
        complain(bench, "steps differently", arch->registers[stepped].name);
    const Operand *dst = &instruction->dst[0];
    if (dst->kind != OPERAND_REGISTER || dst->reg == instruction->dst[1].reg ||
        is_boxed(bench, dst))
        return;
    if (dst->extends_sign) {
        if ((int64_t)after[dst->reg] != bits_signed(after[dst->reg], dst->size))
            complain(bench, "does not extend", "its sign");
        return;
    }
    Bits rest = ~(bits_truncate(~(Bits)0, dst->size) << 8 * dst->offset);
    if ((after[dst->reg] & rest) != (dst->clears ? 0 : before[dst->reg] & rest))
        complain(bench, dst->clears ? "does not clear" : "does not keep", "the rest");
}

static void check_accesses(const Bench *bench, const Operand *operands, unsigned count, Span real,
                           const char *what) {
    Span claimed = {0};
    for (unsigned i = 0; i < count; i++)
        if (operands[i].kind == OPERAND_MEMORY && bench->instruction.operation != OP_ADDRESS)
            span_add(&claimed, model_address(&bench->before, &operands[i]), operands[i].size);
    /* Unicorn reads a whole vector where `cvtdq2pd` and its like need a part, and reports an access
     * that crosses a page in aligned pieces too. */
    if (bench->instruction.number == NUMBER_PACKED && real.high == real.low + 16)
        real.high = MIN(real.high, claimed.high);
    bool crosses_page =
        claimed.total && claimed.low / SMALLEST_PAGE != (claimed.high - 1) / SMALLEST_PAGE;
    if (!crosses_page && (claimed.low != real.low || claimed.high != real.high))
        complain(bench, what, "other memory");
}

static void check_values(Bench *bench, const Bits results[2]) {
    static const Condition conditions[] = {CONDITION_EQUAL, CONDITION_LESS, CONDITION_BELOW};
    const Instruction *instruction = &bench->instruction;
    const Arch *arch = bench->before.arch;
    Bits expected[2];
    if (model_results(&bench->before, instruction, expected)) {
        bench->valued++;
        for (unsigned i = 0; i < instruction->dst_count; i++)
            if (bits_truncate(expected[i], instruction->dst[i].size) != results[i])
                complain(bench, "computes", "something else");
    }
    unsigned count = instruction->operation == OP_COMPARE ? 3 : instruction->operation == OP_TEST;
    for (unsigned i = 0; i < count && instruction->number != NUMBER_FLOAT; i++)
        if (arch_condition_holds(arch, conditions[i], bench->after.registers[arch->flags]) !=
            model_compare(&bench->before, instruction, conditions[i]))
            complain(bench, "compares", "something else");
}

static void try_instruction(Bench *bench) {
    const Instruction *instruction = &bench->instruction;
    Bits results[2], again[2];
    randomize(bench, ~(RegisterSet)0);
    if (!make_runnable(bench))
        return;
    if (operation_is(instruction->operation, TRAIT_TRANSFERS) &&
        instruction->src[0].kind == OPERAND_MEMORY)
        memcpy(bench->memory + model_address(&bench->before, &instruction->src[0]),
               "\0\0\20\0\0\0\0", 8);
    uint64_t next = model_next_pc(&bench->before, instruction);
    if (next >= MEMORY_SIZE || next == instruction->address || !execute(bench))
        return;
    bench->ran++;
    take_results(bench, results);
    check_registers(bench);
    if (!instruction->is_idiom)
        check_accesses(bench, instruction->src, instruction->src_count, bench->read, "reads");
    check_accesses(bench, instruction->dst, instruction->dst_count, bench->written, "writes");
    check_values(bench, results);

    randomize(bench, ~instruction->reads);
    execute(bench);
    take_results(bench, again);
    if (memcmp(results, again, sizeof results) != 0)
        complain(bench, "depends on", "a register that it does not read");
}

/* These act on state outside the model: a monitor, a mode, or memory far from their operand. */
static bool is_testable(const Instruction *instruction) {
    static const char *const prefixes[] = {
        "stx",  "stlx", "ldmxcsr", "fldenv", "fnst",  "popf",    "mrs",  "msr",   "cpuid", "pusha",
        "popa", "sc.",  "frflags", "frrm",   "frcsr", "fsflags", "fsrm", "fscsr", "csr"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(instruction->mnemonic, prefixes[i]))
            return false;
    if (g_str_has_prefix(instruction->mnemonic, "bt") && instruction->src[0].kind == OPERAND_MEMORY)
        return instruction->src[1].kind == OPERAND_IMMEDIATE;
    return !instruction->unsupported && !instruction->privileged && !instruction->reads_counter &&
           instruction->operation != OP_SYSCALL && instruction->operation != OP_TRAP;
}

/* The model has no registers that overlap, no guards, and two results at most. */
static bool is_modeled(const Arch *arch, const Instruction *instruction) {
    FOR_EACH_REGISTER (reg, instruction->reads | instruction->writes)
        if (is_overlapped(arch, reg))
            return false;
    return !instruction->is_guarded && (!arch->mode_bit || instruction->dst_count <= 2);
}

static void test_against_cpu(const void *name) {
    const Arch *arch = target_by_name(name, NULL)->arch;
    g_autoptr(GArray) samples = instruction_samples(arch);
    if (!samples)
        return;
    g_autoptr(Decoder) decoder = decoder_new(arch);
    Bench bench = {0};
    bench_open(&bench, arch);
    for (unsigned i = 0; i < samples->len * TRIALS; i++) {
        const InstructionSample *sample = &g_array_index(samples, InstructionSample, i / TRIALS);
        uint64_t address = CODE + 32 * i;
        g_assert_true(
            decoder_decode(decoder, sample->bytes, sample->size, address, &bench.instruction));
        g_autofree char *text =
            decoder_format(decoder, &bench.instruction, SYNTAX_INTEL, NULL, NULL);
        bench.text = text;
        memcpy(bench.memory + address, sample->bytes, sample->size);
        if (is_testable(&bench.instruction) && is_modeled(arch, &bench.instruction))
            try_instruction(&bench);
        else if (bench.instruction.unsupported && g_test_verbose())
            g_test_message("unsupported: %s", text);
    }
    g_test_message("%u instructions, %u runs, %u values", samples->len, bench.ran, bench.valued);
    g_assert_cmpuint(bench.valued, >, samples->len / 2);
    uc_close(bench.cpu);
    g_rand_free(bench.random);
    g_array_unref(bench.undo);
    g_aligned_free(bench.memory);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/meaning/x86-64", "x86-64", test_against_cpu);
    g_test_add_data_func("/meaning/i386", "i386", test_against_cpu);
    g_test_add_data_func("/meaning/arm64", "arm64", test_against_cpu);
    g_test_add_data_func("/meaning/riscv64", "riscv64", test_against_cpu);
    g_test_add_data_func("/meaning/arm", "arm", test_against_cpu);
    return g_test_run();
}
