/* The primer and the legend: just the background that this run needs. */
#include "explain/background.h"

/* An architecture's own file, or else its family's, or the common one; NULL if there is none. */
static const Statement *passage(const PageContext *context, const char *name,
                                const Statement *rows) {
    Pool *pool = context->pool;
    const Arch *arch = context->image->arch;
    g_autofree char *own = g_strdup_printf("primer/%s/%s.md", arch->name, name);
    g_autofree char *common = g_strdup_printf("primer/%s.md", name);
    g_autofree char *shared =
        g_strdup_printf("primer/%s/%s.md", arch->family ? arch->family : arch->name, name);
    const char *path = template_exists(own) ? own : template_exists(shared) ? shared : common;
    const StatementPart arguments[] = {{"sp", say_register(pool, arch->sp, 0)},
                                       {"fp", say_register(pool, arch->fp, 0)},
                                       {"rows", rows},
                                       {NULL, NULL}};
    return template_exists(path) ? say_passage(pool, path, arguments) : NULL;
}

static PhraseId job_phrase(const Arch *arch, const Convention *convention, Register reg) {
    const struct {
        Register reg;
        PhraseId job;
    } special[] = {{arch->pc, PHRASE_PRIMER_PC},
                   {arch->sp, PHRASE_PRIMER_SP},
                   {arch->fp, arch->fp_is_cfa ? PHRASE_PRIMER_SAVED_OR_FP : PHRASE_PRIMER_FP},
                   {arch->link, PHRASE_PRIMER_LINK},
                   {arch->flags, PHRASE_PRIMER_FLAGS}};
    bool is_result = reg == convention->integer_results.at[0];
    bool is_float_result = reg == convention->float_results.at[0];
    for (size_t i = 0; i < G_N_ELEMENTS(special); i++)
        if (reg == special[i].reg)
            return special[i].job;
    if (register_list_position(&convention->integer_arguments, reg))
        return is_result ? PHRASE_PRIMER_ARGUMENT_RESULT : PHRASE_PRIMER_ARGUMENT;
    if (register_list_position(&convention->float_arguments, reg))
        return is_float_result ? PHRASE_PRIMER_FLOAT_ARGUMENT_RESULT : PHRASE_PRIMER_FLOAT_ARGUMENT;
    if (is_result || is_float_result)
        return is_result ? PHRASE_PRIMER_RESULT : PHRASE_PRIMER_FLOAT_RESULT;
    return register_in(convention->callee_saved, reg) ? PHRASE_PRIMER_CALLEE_SAVED
                                                      : PHRASE_PRIMER_SCRATCH;
}

static const Statement *register_row(const PageContext *context, Register reg) {
    Pool *pool = context->pool;
    const Arch *arch = context->image->arch;
    const Convention *convention = context->image->target->convention;
    unsigned position = register_list_position(&convention->integer_arguments, reg) +
                        register_list_position(&convention->float_arguments, reg);
    const Statement *name = say_register(pool, reg, 0);
    bool holds_address = reg == arch->sp || reg == arch->fp || reg == arch->link;
    bool has_low_name = arch_register_name(arch, reg, 4, 0) != arch->registers[reg].name;
    if (arch->registers[reg].bank == BANK_GENERAL && has_low_name && !holds_address)
        name = SAY(pool, PHRASE_PRIMER_REGISTER_NARROW, {"full", name},
                   {"narrow", say_register(pool, reg, 4)});
    const Statement *job =
        SAY(pool, job_phrase(arch, convention, reg), {"ordinal", say_ordinal(pool, position)});
    return SAY(pool, PHRASE_PRIMER_REGISTER_ROW, {"register", name}, {"job", job});
}

static const Statement *registers_body(const PageContext *context, const GArray *registers) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (unsigned i = 0; i < registers->len; i++)
        statements_add(rows, register_row(context, g_array_index(registers, Register, i)));
    return PARAGRAPHS(context->pool,
                      passage(context, "registers", say_joined(context->pool, "\n", rows)),
                      passage(context, "widths", NULL));
}

/* What the instructions that ran have in them. */
typedef struct {
    uint32_t memory_sizes; /* bit n is set if one of them names n bytes of memory */
    bool calls, leaves;
} InstructionUsage;

static InstructionUsage survey(const PageContext *context) {
    InstructionUsage usage = {0};
    for (unsigned i = 0; i < context->image->instructions->len; i++) {
        const Instruction *instruction = context->image->instructions->pdata[i];
        Operation operation = instruction->operation;
        if (context->analysis->run_counts[i] == 0)
            continue;
        usage.calls |= operation == OP_CALL;
        usage.leaves |= operation == OP_LEAVE;
        const Operand *operands[] = {&instruction->dst[0], &instruction->src[0],
                                     &instruction->src[1]};
        bool pushes_or_pops =
            instruction->stepped != NO_REGISTER && context->image->arch->has_push_and_pop;
        bool names_size = !pushes_or_pops && operation != OP_LEAVE && operation != OP_ADDRESS;
        for (size_t j = 0; j < G_N_ELEMENTS(operands) && names_size; j++)
            if (operands[j]->kind == OPERAND_MEMORY && operands[j]->size <= sizeof(Bits))
                usage.memory_sizes |= 1U << operands[j]->size;
    }
    return usage;
}

static const Statement *sizes_body(const PageContext *context, uint32_t used) {
    Pool *pool = context->pool;
    static const struct {
        unsigned bytes;
        PhraseId type, intel, att;
    } sizes[] = {
        {1, PHRASE_PRIMER_TYPE_1, PHRASE_PRIMER_INTEL_1, PHRASE_PRIMER_ATT_1},
        {2, PHRASE_PRIMER_TYPE_2, PHRASE_PRIMER_INTEL_2, PHRASE_PRIMER_ATT_2},
        {4, PHRASE_PRIMER_TYPE_4, PHRASE_PRIMER_INTEL_4, PHRASE_PRIMER_ATT_4},
        {8, PHRASE_PRIMER_TYPE_8, PHRASE_PRIMER_INTEL_8, PHRASE_PRIMER_ATT_8},
        {10, PHRASE_PRIMER_TYPE_10, PHRASE_PRIMER_INTEL_10, NO_PHRASE},
        {16, PHRASE_PRIMER_TYPE_16, PHRASE_PRIMER_INTEL_16, NO_PHRASE},
    };
    bool is_att = context->view->syntax == SYNTAX_ATT;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const Statement *keyword = SAY(pool, is_att ? sizes[i].att : sizes[i].intel);
        const Statement *type = SAY(pool, sizes[i].type);
        if (sizes[i].bytes == context->image->arch->word)
            type = SAY(pool, PHRASE_PRIMER_TYPE_WORD, {"type", type});
        if (keyword && used >> sizes[i].bytes & 1)
            statements_add(rows, SAY(pool, PHRASE_PRIMER_SIZE_ROW, {"keyword", keyword},
                                     {"bytes", say_number(pool, sizes[i].bytes)}, {"type", type}));
    }
    const Statement *body =
        passage(context, is_att ? "sizes-att" : "sizes-intel", say_joined(pool, "\n", rows));
    return rows->len == 0 ? NULL : body ? body : passage(context, "sizes", NULL);
}

void explain_primer(const PageContext *context, const GArray *registers,
                    PrimerSection sections[PRIMER_SECTIONS]) {
    Pool *pool = context->pool;
    InstructionUsage usage = survey(context);
    const Statement *calls = JOIN(pool, "\n", passage(context, "calls", NULL),
                                  usage.leaves ? passage(context, "leave", NULL) : NULL);
    const PrimerSection all[PRIMER_SECTIONS] = {
        {SAY(pool, PHRASE_PRIMER_REGISTERS), registers_body(context, registers)},
        {SAY(pool, PHRASE_PRIMER_STACK), passage(context, "stack", NULL)},
        {SAY(pool, PHRASE_PRIMER_ALIGNMENT),
         usage.calls && !context->image->simulator ? passage(context, "alignment", NULL) : NULL},
        {SAY(pool, PHRASE_PRIMER_SIZES), sizes_body(context, usage.memory_sizes)},
        {SAY(pool, PHRASE_PRIMER_CALLS), usage.calls || usage.leaves ? calls : NULL},
    };
    for (size_t i = 0; i < PRIMER_SECTIONS; i++)
        sections[i] = all[i];
}

const Statement *explain_legend(const PageContext *context) {
    Pool *pool = context->pool;
    const Function *start = context->image->start;
    bool shows_next = context->view->pc_next || context->lesson->worksheet;
    const PhraseId phrases[] = {
        shows_next ? PHRASE_LEGEND_PC_NEXT : PHRASE_LEGEND_PC,
        PHRASE_LEGEND_REGISTERS,
        start->variables->len || start->type ? PHRASE_LEGEND_VARIABLES : NO_PHRASE,
        context->analysis->deepest_frames > 1 ? PHRASE_LEGEND_FOLDS : NO_PHRASE,
    };
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++) {
        const Statement *item =
            SAY(pool, phrases[i], {"pc", say_register(pool, context->image->arch->pc, 0)});
        statements_add(items, item ? JOIN(pool, " ", say_markup(pool, "-"), item) : NULL);
    }
    const Statement *direction =
        SAY(pool, context->view->flip ? PHRASE_LEGEND_DIRECTION_FLIPPED : PHRASE_LEGEND_DIRECTION);
    return PARAGRAPHS(pool, direction, say_joined(pool, "\n", items),
                      context->view->bytes ? passage(context, "bytes", NULL) : NULL);
}
