/* From Capstone's written operands and a rule to the neutral instruction. */
#include "target/isa/x86/x86.h"

typedef struct {
    const Disassembly *code;
    const Arch *arch;
    const cs_x86 *detail;
    const char *name;
    const X86Rule *rule;
    Instruction *out;
    Operand written[4];
    unsigned count;
    unsigned width; /* of the implicit operands */
} X86Decoding;

static Operand named_register(const Arch *arch, const char *name, unsigned size) {
    Operand operand = operand_register(NO_REGISTER, 0);
    arch_register_parse(arch, name, &operand);
    operand.size = size;
    return operand;
}

static RegisterSet named_registers(const Arch *arch, const char *names) {
    g_auto(GStrv) list = g_strsplit(names ? names : "", " ", -1);
    RegisterSet set = 0;
    for (char **name = list; *name; name++)
        set |= register_bit(named_register(arch, *name, 0).reg);
    return set;
}

static bool is_in_bank(const X86Decoding *d, const Operand *operand, Bank bank) {
    return operand->kind == OPERAND_REGISTER && d->arch->registers[operand->reg].bank == bank;
}

/* Segment, MMX, AVX and control registers are not modeled. */
static Operand read_register(X86Decoding *d, x86_reg reg) {
    Operand operand = operand_immediate(0, d->arch->word);
    const char *name = cs_reg_name(d->code->capstone, reg);
    if (!name || !arch_register_parse(d->arch, name, &operand))
        d->out->unsupported = true;
    return operand;
}

static Operand read_memory(X86Decoding *d, const cs_x86_op *raw) {
    Operand operand = operand_memory(NO_REGISTER, raw->mem.disp, raw->size);
    if (raw->mem.base == X86_REG_RIP || raw->mem.base == X86_REG_EIP)
        operand.value += (int64_t)(d->out->address + d->out->size);
    else if (raw->mem.base != X86_REG_INVALID)
        operand.reg = read_register(d, raw->mem.base).reg;
    if (raw->mem.index != X86_REG_INVALID && raw->mem.index != X86_REG_EIZ &&
        raw->mem.index != X86_REG_RIZ) {
        operand.index = read_register(d, raw->mem.index).reg;
        operand.amount = g_bit_nth_lsf(raw->mem.scale, -1);
        operand.adjust = operand.amount ? ADJUST_SHIFT_LEFT : ADJUST_NONE;
    }
    operand.thread_local = raw->mem.segment == X86_REG_FS || raw->mem.segment == X86_REG_GS;
    if (d->arch->word == 4) {
        bool is_absolute = operand.reg == NO_REGISTER && !operand.thread_local;
        operand.value = is_absolute ? (int64_t)(uint32_t)operand.value : (int32_t)operand.value;
    }
    return operand;
}

static void read_written_operands(X86Decoding *d) {
    d->count = MIN(d->detail->op_count, G_N_ELEMENTS(d->written));
    for (unsigned i = 0; i < d->count; i++) {
        const cs_x86_op *raw = &d->detail->operands[i];
        d->written[i] = raw->type == X86_OP_REG   ? read_register(d, raw->reg)
                        : raw->type == X86_OP_MEM ? read_memory(d, raw)
                                                  : operand_immediate(raw->imm, raw->size);
    }
}

/* Capstone writes st(0) out for some instructions and in some versions only. */
static void pair_x87_operands(X86Decoding *d) {
    Operand other = d->written[0];
    bool on_stack = d->count == 0 || is_in_bank(d, &other, BANK_X87);
    if (on_stack)
        other = operand_register(d->arch->x87 + x86_x87_index(d->code), 10);
    bool reversed = on_stack && x86_x87_is_reversed(d->detail);
    d->written[reversed] = operand_register(d->arch->x87, 10);
    d->written[!reversed] = other;
    d->count = 2;
}

static bool has_vector_operand(const X86Decoding *d) {
    for (unsigned i = 0; i < d->count; i++)
        if (is_in_bank(d, &d->written[i], BANK_VECTOR))
            return true;
    return false;
}

/* The size that a scalar SSE mnemonic ends in, or 0. */
static unsigned scalar_size(const char *name) {
    if (name[0] == 'p' || g_str_has_prefix(name, "cvt"))
        return 0;
    return g_str_has_suffix(name, "ss") ? 4 : g_str_has_suffix(name, "sd") ? 8 : 0;
}

static const X86Rule *choose_rule(X86Decoding *d) {
    static const X86Rule packed = {"", OP_OTHER, "0", "0123", .number = NUMBER_PACKED};
    static const X86Rule scalar = {"", OP_OTHER, "0", "0123", .number = NUMBER_FLOAT};
    static const X86Rule unknown = {"", OP_OTHER, "", "0123", .traits = X86_UNSUPPORTED};
    const char *family = x86_condition_family(d->name, &d->out->condition);
    g_autofree char *key = d->out->repeats                ? g_strconcat(d->name, "/rep", NULL)
                           : g_str_equal(d->name, "imul") ? g_strdup_printf("imul/%u", d->count)
                                                          : g_strdup(family ? family : d->name);
    const X86Rule *rule = x86_rule_find(key);
    if (rule)
        return rule;
    if (!has_vector_operand(d) || d->name[0] == 'v')
        return &unknown;
    return scalar_size(d->name) ? &scalar : &packed;
}

static void settle_sizes(X86Decoding *d) {
    Operation operation = d->rule->operation;
    bool is_control = operation_is(operation, TRAIT_TRANSFERS);
    d->width = d->count && !is_control && !x86_is_x87(d->detail) ? d->written[0].size : 0;
    if (operation == OP_PUSH && d->written[0].kind == OPERAND_IMMEDIATE)
        d->width = d->detail->prefix[2] ? 2 : 0;
    d->width = d->rule->size ? d->rule->size : d->width ? d->width : d->arch->word;
    unsigned scalar = has_vector_operand(d) ? scalar_size(d->name) : 0;
    for (unsigned i = 0; i < d->count; i++) {
        Operand *operand = &d->written[i];
        unsigned size = scalar ? scalar : i == 0 ? d->rule->size : d->rule->source_size;
        if (operand->kind == OPERAND_IMMEDIATE && is_control) {
            operand->size = d->arch->word;
            operand->value = (int64_t)bits_truncate(operand->value, d->arch->word);
        } else if (operand->kind == OPERAND_IMMEDIATE) {
            operand->size = i == 0 ? d->width : MAX(operand->size, 1);
            operand->value = bits_signed(operand->value, operand->size);
        } else if (size &&
                   (operand->kind == OPERAND_MEMORY || is_in_bank(d, operand, BANK_VECTOR))) {
            operand->size = size;
        }
    }
}

static Operand upper_half(Operand operand) {
    operand.offset = operand.kind == OPERAND_REGISTER ? 8 : 0;
    return operand;
}

static Operand operand_for(const X86Decoding *d, char letter) {
    const Arch *arch = d->arch;
    switch (letter) {
    case 'L':
    case 'H':
        return upper_half(d->written[letter == 'H']);
    case 'a':
    case 'h':
        return named_register(arch, "eax", letter == 'a' ? d->width : d->width / 2);
    case 'd':
        return named_register(arch, d->width == 1 ? "ah" : "edx", d->width);
    case 'c':
        return named_register(arch, "ecx", d->rule->size ? d->rule->size : arch->word);
    case 'z':
    case 'i':
        return operand_immediate(letter == 'i', d->width);
    case 'f':
        return operand_register(arch->flags, 4);
    case 's':
    case 'p':
        return operand_memory(arch->sp, letter == 'p' ? -(int64_t)d->width : 0, d->width);
    case 'b':
        return operand_register(arch->fp, arch->word);
    case 'B':
        return operand_memory(arch->fp, 0, arch->word);
    case 'S':
    case 'D':
        return operand_memory(named_register(arch, letter == 'S' ? "esi" : "edi", 0).reg, 0,
                              d->width);
    case 'x':
        return named_register(arch, "xmm0", 16);
    case 't':
    case 'u':
        return operand_register(arch->x87 + (letter == 'u'), 10);
    default:
        return d->written[letter - '0'];
    }
}

static bool clears_rest(const X86Decoding *d, const Operand *dst) {
    if (is_in_bank(d, dst, BANK_GENERAL))
        return dst->size == 4 && d->arch->word == 8;
    bool merges = d->rule->number == NUMBER_FLOAT && d->written[1].kind == OPERAND_REGISTER;
    return is_in_bank(d, dst, BANK_VECTOR) && (d->rule->traits & X86_CLEARS) && !merges;
}

static void place_operands(X86Decoding *d) {
    Instruction *out = d->out;
    for (const char *letter = d->rule->src; *letter; letter++) {
        Operand src = operand_for(d, *letter);
        if (src.kind != OPERAND_NONE)
            out->src[out->src_count++] = src;
    }
    for (const char *letter = d->rule->dst; *letter; letter++) {
        Operand dst = operand_for(d, *letter);
        dst.clears = clears_rest(d, &dst);
        if (is_in_bank(d, &dst, BANK_X87) && out->x87_depth_change < 0 && dst.reg-- == d->arch->x87)
            continue;
        if (dst.kind == OPERAND_REGISTER || dst.kind == OPERAND_MEMORY)
            out->dst[out->dst_count++] = dst;
    }
}

static void apply_traits(X86Decoding *d) {
    const X86Rule *rule = d->rule;
    Instruction *out = d->out;
    RegisterSet flags = register_bit(d->arch->flags);
    out->operation = rule->operation;
    out->number = rule->number;
    out->source_number = rule->source_number;
    out->reads = named_registers(d->arch, rule->also_reads);
    out->writes = named_registers(d->arch, rule->also_writes);
    out->reads |= rule->traits & X86_USES_FLAGS ? flags : 0;
    out->writes |= rule->traits & X86_SETS_FLAGS ? flags : 0;
    out->privileged = rule->traits & X86_PRIVILEGED;
    out->reads_counter = rule->traits & X86_COUNTER;
    out->unsupported |= (rule->traits & X86_UNSUPPORTED) != 0;
    out->x87_depth_change = rule->traits & X86_PUSHES       ? 1
                            : rule->traits & X86_POPS       ? -1
                            : rule->traits & X86_POPS_TWICE ? -2
                                                            : 0;
}

static void note_stepping(X86Decoding *d) {
    Instruction *out = d->out;
    bool pushes = strchr(d->rule->dst, 'p'), pops = strchr(d->rule->src, 's');
    if (pushes || pops) {
        int32_t extra = word_in("ret enter", d->name) ? (uint16_t)d->written[0].value : 0;
        out->stepped = d->arch->sp;
        out->stepped_by = (pops ? 1 : -1) * ((int32_t)d->width + extra);
    } else if (g_str_has_prefix(d->name, "loop")) {
        out->stepped = out->src[1].reg;
        out->stepped_by = -1;
    }
    if (out->operation == OP_BRANCH && out->src_count == 2)
        out->condition = out->stepped_by ? CONDITION_NOT_EQUAL : CONDITION_EQUAL;
}

static void become_constant(Instruction *out, int64_t value) {
    out->operation = OP_MOVE;
    out->number = NUMBER_BITS;
    out->is_idiom = true;
    out->src[0] = operand_immediate(value, out->dst[0].size);
    out->src[1] = (Operand){.reg = NO_REGISTER, .index = NO_REGISTER};
    out->src_count = 1;
}

/* Results that do not depend on the old value must not seem to read it. */
static void recognize_idioms(X86Decoding *d) {
    Instruction *out = d->out;
    const Operand *left = &out->src[0], *right = &out->src[1];
    bool same = left->kind == OPERAND_REGISTER && right->kind == OPERAND_REGISTER &&
                left->reg == right->reg && left->offset == right->offset;
    bool constant = right->kind == OPERAND_IMMEDIATE;
    if ((same && (d->rule->traits & X86_SELF_ZERO)) ||
        (constant && out->operation == OP_AND && right->value == 0)) {
        become_constant(out, 0);
    } else if ((same && g_str_has_prefix(d->name, "pcmpeq")) ||
               (constant && out->operation == OP_OR && right->value == -1)) {
        become_constant(out, -1);
    } else if (same && out->operation == OP_SUBTRACT_BORROW) {
        out->src[0] = out->src[1] = operand_immediate(0, left->size);
        out->is_idiom = true;
    }
}

static void refine_operation(X86Decoding *d) {
    Instruction *out = d->out;
    if (out->operation == OP_CONVERT && out->dst_count == 0) {
        out->operation = OP_OTHER; /* `fstp st(0)` only drops a value */
        out->src_count = 0;
    } else if (out->operation == OP_CONVERT && out->number == out->source_number &&
               out->dst[0].size == out->src[0].size) {
        out->operation = OP_MOVE;
    } else if (g_str_equal(d->name, "int") && d->written[0].value != 0x80) {
        out->operation = OP_TRAP;
        out->dst_count = out->src_count = 0;
        out->privileged = d->written[0].value != 3;
    } else if (g_str_equal(d->name, "enter")) {
        out->unsupported = d->written[1].value != 0; /* Pascal's nested frames */
    }
}

static bool needs_alignment(const X86Decoding *d) {
    bool whole_vector = false;
    for (unsigned i = 0; i < d->count; i++)
        whole_vector |= d->written[i].kind == OPERAND_MEMORY && d->written[i].size == 16;
    return whole_vector && d->rule->operation != OP_NOP && d->rule->operation != OP_ADDRESS &&
           !word_in("movups movupd movdqu lddqu pcmpistri pcmpistrm pcmpestri pcmpestrm", d->name);
}

bool x86_decode(void *state, const uint8_t *bytes, size_t size, Instruction *instruction) {
    Disassembly *code = state;
    if (!disassembly_read(code, bytes, size, instruction->address))
        return false;
    instruction->size = code->raw->size;
    g_autofree char *name = x86_name(code);
    const cs_x86 *detail = &code->raw->detail->x86;
    X86Decoding d = {
        .code = code, .arch = code->arch, .detail = detail, .name = name, .out = instruction};
    instruction->repeats = x86_is_string(detail) && g_str_has_prefix(code->raw->mnemonic, "rep");
    g_strlcpy(instruction->mnemonic, x86_is_string(detail) ? code->raw->mnemonic : name,
              sizeof instruction->mnemonic);
    read_written_operands(&d);
    if (x86_is_x87(detail))
        pair_x87_operands(&d);
    d.rule = choose_rule(&d);
    instruction->alignment = needs_alignment(&d) && !scalar_size(name) ? 16 : 0;
    settle_sizes(&d);
    apply_traits(&d);
    place_operands(&d);
    note_stepping(&d);
    recognize_idioms(&d);
    refine_operation(&d);
    return true;
}
