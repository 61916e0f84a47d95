/* x86 as text: Intel syntax with `DWORD PTR[rbp-0x8]`, or AT&T syntax as objdump prints it. */
#include <inttypes.h>

#include "target/isa/x86/x86.h"

/* Smaller numbers are taken for numbers, even if some symbol has that address. */
#define LOWEST_NAMED_CONSTANT 0x10000

typedef struct {
    const Disassembly *code;
    const Spelling *spelling;
    const cs_x86 *detail;
    const char *name;
    bool att;
    bool transfers; /* a jump or a call */
} Formatting;

static char *register_text(const Formatting *f, x86_reg reg) {
    return g_strconcat(f->att ? "%" : "", cs_reg_name(f->code->capstone, reg), NULL);
}

static char *immediate_text(const Formatting *f, const cs_x86_op *operand) {
    unsigned word = f->code->arch->word;
    bool is_push = g_str_equal(f->name, "push");
    uint64_t value =
        bits_truncate(operand->imm, f->transfers || is_push ? word : MAX(operand->size, 1));
    if (f->transfers)
        return spelling_address(f->spelling, value);
    bool may_be_address =
        (is_push || word_in("mov movabs", f->name)) && value >= LOWEST_NAMED_CONSTANT;
    g_autofree char *number = may_be_address ? spelling_address(f->spelling, value)
                                             : g_strdup_printf("0x%" PRIx64, value);
    return g_strconcat(f->att ? "$" : "", number, NULL);
}

/* The displacement, which may be empty; `symbol` gets what follows the whole operand. */
static char *displacement_text(const Formatting *f, const x86_op_mem *memory, char **symbol) {
    const cs_insn *raw = f->code->raw;
    unsigned word = f->code->arch->word;
    bool relative = memory->base == X86_REG_RIP, alone = !memory->base && !memory->index;
    bool thread_local = memory->segment == X86_REG_FS || memory->segment == X86_REG_GS;
    uint64_t address =
        bits_truncate(memory->disp + (relative ? raw->address + raw->size : 0), word);
    bool hide_number = false;
    *symbol = !thread_local && (relative || alone || address >= LOWEST_NAMED_CONSTANT)
                  ? spelling_symbol(f->spelling, address, &hide_number)
                  : g_strdup("");
    const char *plus = f->att || alone ? "" : "+";
    if (hide_number) {
        char *text = g_strconcat(plus, *symbol, NULL);
        **symbol = '\0';
        return text;
    }
    if (alone)
        return g_strdup_printf("0x%" PRIx64, address);
    bool is_encoded = memory->disp || !memory->base || relative || f->detail->modrm >> 6;
    return is_encoded ? spelling_signed(bits_signed(memory->disp, word), plus) : g_strdup("");
}

static const char *size_keyword(const Formatting *f, unsigned size) {
    static const char *const keywords[65] = {
        [1] = "BYTE PTR",   [2] = "WORD PTR",     [4] = "DWORD PTR",    [8] = "QWORD PTR",
        [10] = "TBYTE PTR", [16] = "XMMWORD PTR", [32] = "YMMWORD PTR", [64] = "ZMMWORD PTR",
    };
    if (word_in("comiss comisd", f->name))
        size = g_str_equal(f->name, "comiss") ? 4 : 8;
    else if (g_str_equal(f->name, "fnstsw"))
        size = 2;
    bool is_sizeless = word_in("lea fldenv fnstenv fxsave fxrstor", f->name);
    return !is_sizeless && size < G_N_ELEMENTS(keywords) && keywords[size] ? keywords[size] : "";
}

static char *intel_memory_text(const Formatting *f, const cs_x86_op *operand) {
    const x86_op_mem *memory = &operand->mem;
    csh capstone = f->code->capstone;
    g_autofree char *symbol = NULL;
    g_autofree char *displacement = displacement_text(f, memory, &symbol);
    GString *text = g_string_new(size_keyword(f, operand->size));
    bool thread_local = memory->segment == X86_REG_FS || memory->segment == X86_REG_GS;
    bool brackets = !thread_local || memory->base || memory->index;
    if (thread_local)
        g_string_append_printf(text, "%s%s:", text->len ? " " : "",
                               cs_reg_name(capstone, memory->segment));
    g_string_append(text, brackets ? "[" : "");
    if (memory->base)
        g_string_append(text, cs_reg_name(capstone, memory->base));
    if (memory->index)
        g_string_append_printf(text, "%s%s*%d", memory->base ? "+" : "",
                               cs_reg_name(capstone, memory->index), memory->scale);
    g_string_append_printf(text, "%s%s%s", displacement, brackets ? "]" : "", symbol);
    return g_string_free(text, false);
}

static char *att_memory_text(const Formatting *f, const x86_op_mem *memory) {
    csh capstone = f->code->capstone;
    g_autofree char *symbol = NULL;
    g_autofree char *displacement = displacement_text(f, memory, &symbol);
    GString *text = g_string_new(NULL);
    if (x86_is_string(f->detail))
        g_string_append(text, memory->base == X86_REG_RDI || memory->base == X86_REG_EDI ? "%es:"
                                                                                         : "%ds:");
    else if (memory->segment == X86_REG_FS || memory->segment == X86_REG_GS)
        g_string_append_printf(text, "%%%s:", cs_reg_name(capstone, memory->segment));
    g_string_append(text, displacement);
    g_string_append(text, memory->base || memory->index ? "(" : "");
    if (memory->base)
        g_string_append_printf(text, "%%%s", cs_reg_name(capstone, memory->base));
    if (memory->index)
        g_string_append_printf(text, ",%%%s,%d", cs_reg_name(capstone, memory->index),
                               memory->scale);
    g_string_append_printf(text, "%s%s", memory->base || memory->index ? ")" : "", symbol);
    return g_string_free(text, false);
}

static char *operand_text(const Formatting *f, const cs_x86_op *operand) {
    if (operand->type == X86_OP_IMM)
        return immediate_text(f, operand);
    g_autofree char *text = operand->type == X86_OP_REG ? register_text(f, operand->reg)
                            : f->att                    ? att_memory_text(f, &operand->mem)
                                                        : intel_memory_text(f, operand);
    return g_strconcat(f->att && f->transfers ? "*" : "", text, NULL);
}

static bool is_on_x87_stack(const cs_x86 *detail) {
    const cs_x86_op *first = &detail->operands[0];
    return x86_is_x87(detail) && detail->op_count && first->type == X86_OP_REG &&
           first->reg != X86_REG_AX;
}

/* In Intel's order. */
static GPtrArray *operand_texts(const Formatting *f) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    const char *percent = f->att ? "%" : "";
    if (is_on_x87_stack(f->detail)) {
        g_ptr_array_add(texts, g_strdup_printf("%sst(%u)", percent, x86_x87_index(f->code)));
        if (!word_in("fld fst fstp fxch fcom fcomp fucom fucomp ffree ffreep", f->name))
            g_ptr_array_insert(texts, x86_x87_is_reversed(f->detail),
                               g_strconcat(percent, "st", NULL));
        return texts;
    }
    /* In the one-byte `xchg`, the accumulator comes last. */
    bool swaps = (f->detail->opcode[0] & 0xf8) == 0x90 && f->detail->op_count == 2 &&
                 word_in("ax eax rax", cs_reg_name(f->code->capstone, f->detail->operands[0].reg));
    for (unsigned i = 0; i < f->detail->op_count; i++)
        g_ptr_array_add(texts, operand_text(f, &f->detail->operands[i ^ swaps]));
    return texts;
}

static const char *size_suffix(unsigned size) {
    return size == 1 ? "b" : size == 2 ? "w" : size == 4 ? "l" : size == 8 ? "q" : "";
}

static const char *x87_suffix(const char *name, unsigned size) {
    if (word_in("fldcw fnstcw fnstsw fldenv fnstenv fnsave frstor fbld fbstp", name))
        return "";
    if (name[1] == 'i')
        return size == 2 ? "s" : size == 4 ? "l" : "ll";
    return size == 4 ? "s" : size == 8 ? "l" : "t";
}

/* A suffix is written only where no register tells the size of the memory operand. */
static const char *att_suffix(const Formatting *f) {
    bool shifts = word_in("shl shr sar rol ror rcl rcr", f->name);
    unsigned memory_size = 0;
    bool register_tells = false;
    for (unsigned i = 0; i < f->detail->op_count; i++) {
        const cs_x86_op *operand = &f->detail->operands[i];
        memory_size = operand->type == X86_OP_MEM ? operand->size : memory_size;
        register_tells |= operand->type == X86_OP_REG && !(shifts && i == 1);
    }
    if (memory_size && x86_is_x87(f->detail))
        return x87_suffix(f->name, memory_size);
    bool is_fixed = f->transfers || g_str_has_prefix(f->name, "set") ||
                    g_str_has_prefix(f->name, "prefetch") ||
                    word_in("push pop ldmxcsr stmxcsr cmpxchg8b clflush", f->name);
    bool converts = word_in("cvtsi2ss cvtsi2sd", f->name);
    return is_fixed || (register_tells && !converts) ? "" : size_suffix(memory_size);
}

static char *att_mnemonic(const Formatting *f) {
    static const char *const renamed[][2] = {{"cbw", "cbtw"}, {"cwde", "cwtl"}, {"cdqe", "cltq"},
                                             {"cwd", "cwtd"}, {"cdq", "cltd"},  {"cqo", "cqto"}};
    /* AT&T syntax swaps these when the result goes to st(i). */
    static const char *const swapped[][2] = {
        {"fsub", "fsubr"}, {"fsubp", "fsubrp"}, {"fdiv", "fdivr"}, {"fdivp", "fdivrp"}};
    const cs_x86_op *operands = f->detail->operands;
    for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
        if (g_str_equal(f->name, renamed[i][0]))
            return g_strdup(renamed[i][1]);
    if (is_on_x87_stack(f->detail) && x86_x87_is_reversed(f->detail))
        for (size_t i = 0; i < 2 * G_N_ELEMENTS(swapped); i++)
            if (g_str_equal(f->name, swapped[i / 2][i % 2]))
                return g_strdup(swapped[i / 2][1 - i % 2]);
    if (word_in("movzx movsx movsxd", f->name))
        return g_strdup_printf("%.4s%s%s", f->name, size_suffix(operands[1].size),
                               size_suffix(operands[0].size));
    return g_strconcat(f->name, att_suffix(f), NULL);
}

static const char *prefix_text(const Formatting *f) {
    const char *written = f->code->raw->mnemonic;
    if (f->detail->prefix[0] == X86_PREFIX_LOCK)
        return "lock ";
    if (!x86_is_string(f->detail) || !g_str_has_prefix(written, "rep"))
        return "";
    if (g_str_has_prefix(written, "repn"))
        return "repnz ";
    return word_in("scas cmps", f->name) ? "repz " : "rep ";
}

char *x86_format(void *state, const Instruction *instruction, const Spelling *spelling) {
    Disassembly *code = state;
    if (!disassembly_read(code, instruction->bytes, instruction->size, instruction->address))
        return g_strdup("(bad)");
    g_autofree char *name = x86_name(code);
    bool transfers = name[0] == 'j' || word_in("call loop loope loopne", name);
    Formatting f = {
        code, spelling, &code->raw->detail->x86, name, spelling->syntax == SYNTAX_ATT, transfers};
    g_autofree char *mnemonic = f.att ? att_mnemonic(&f) : g_strdup(name);
    g_autoptr(GPtrArray) operands = operand_texts(&f);
    GString *text = g_string_new(prefix_text(&f));
    g_string_append(text, mnemonic);
    bool reverses = f.att && !g_str_equal(name, "enter");
    for (unsigned i = 0; i < operands->len; i++) {
        g_string_append(text, i == 0 ? " " : f.att ? "," : ", ");
        g_string_append(text, operands->pdata[reverses ? operands->len - 1 - i : i]);
    }
    return g_string_free(text, false);
}
