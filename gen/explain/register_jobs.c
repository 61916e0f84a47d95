#include "explain/register_jobs.h"

enum { MOST_SPELLED_OUT = 6 };

static void add_layout(RegisterJobs *jobs, const Convention *usual, const Type *type,
                       const CallLayout *layout) {
    unsigned integers = 0, floats = 0;
    for (unsigned i = 0; i < layout->arguments->len; i++) {
        const Passed *passed = &g_array_index(layout->arguments, Passed, i);
        bool is_float = passed->type->kind == TYPE_FLOAT,
             is_scalar = !type_is_aggregate(passed->type);
        unsigned turn = !is_scalar ? 0 : is_float ? ++floats : ++integers;
        const RegisterList *list = is_float ? &usual->float_arguments : &usual->integer_arguments;
        jobs->arguments |= passed_registers(passed);
        if (passed->part_count != 1 || !turn ||
            register_list_position(list, passed->parts[0].reg) != turn)
            jobs->out_of_turn |= passed_registers(passed);
        jobs->stacks_arguments |=
            type->convention == usual && passed->part_count && !passed_registers(passed);
    }
    *(layout->result.by_reference ? &jobs->result_addresses : &jobs->results) |=
        passed_registers(&layout->result);
    jobs->moves_first_argument |= layout->result.by_reference && !passed_registers(&layout->result);
}

/* Without a prototype, only the instructions that set a register say what it is for. */
static void add_purpose(RegisterJobs *jobs, const Instruction *instruction,
                        const Meaning *meaning) {
    RegisterSet written =
        instruction->dst[0].kind == OPERAND_REGISTER ? register_bit(instruction->dst[0].reg) : 0;
    PurposeKind kind = meaning->purpose.kind;
    if (kind == PURPOSE_ARGUMENT)
        jobs->arguments |= written;
    else if (kind == PURPOSE_RESULT)
        jobs->results |= written;
    else if (kind == PURPOSE_SYSCALL_NUMBER || kind == PURPOSE_SYSCALL_ARGUMENT)
        jobs->syscall_inputs |= written;
    else if (kind != PURPOSE_RESULT_ADDRESS && meaning->act == ACT_PLAIN &&
             meaning->operation != OP_LEAVE)
        jobs->others |= written;
}

static void add_function(RegisterJobs *jobs, const PageContext *context, Meanings *meanings,
                         const Function *function) {
    const Convention *usual = context->image->target->convention;
    bool has_run = false, is_realigned = false;
    for (unsigned i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function->instructions->pdata[i];
        if (!context->analysis->run_counts[instruction->index])
            continue;
        const Meaning *meaning = meaning_of(meanings, instruction);
        has_run = true;
        is_realigned |= meaning->act == ACT_ALIGN_STACK && !meaning->fp;
        jobs->sets_frame_pointer |= meaning->act == ACT_SET_FRAME ||
                                    (meaning->act == ACT_SAVE &&
                                     register_in(instruction->writes, context->image->arch->fp));
        add_purpose(jobs, instruction, meaning);
        if (meaning->is_call && meaning->callee.layout)
            add_layout(jobs, usual, meaning->callee.type, meaning->callee.layout);
    }
    if (has_run && !jobs->unusual && function->convention != usual)
        jobs->unusual = function;
    if (!has_run || !function->type)
        return;
    g_autoptr(CallLayout) layout = call_layout_new(function->type, NULL);
    add_layout(jobs, usual, function->type, layout);
    jobs->moves_first_argument |= is_realigned && layout->stack_size;
}

RegisterJobs register_jobs_find(const PageContext *context, Meanings *meanings) {
    const GPtrArray *functions = context->image->functions;
    RegisterJobs jobs = {.used = context->analysis->used};
    for (unsigned i = 0; i < functions->len; i++)
        add_function(&jobs, context, meanings, functions->pdata[i]);
    jobs.fp_holds_other_values = register_in(jobs.others, context->image->arch->fp);
    return jobs;
}

static PhraseId special_job(const Arch *arch, const RegisterJobs *jobs, Register reg) {
    const struct {
        Register reg;
        PhraseId job;
    } special[] = {{arch->pc, PHRASE_PRIMER_PC},
                   {arch->sp, PHRASE_PRIMER_SP},
                   {jobs->sets_frame_pointer ? arch->fp : NO_REGISTER,
                    jobs->fp_holds_other_values ? PHRASE_PRIMER_FP_AT_TIMES : PHRASE_PRIMER_FP},
                   {arch->link, PHRASE_PRIMER_LINK},
                   {arch->flags, PHRASE_PRIMER_FLAGS}};
    for (size_t i = 0; i < G_N_ELEMENTS(special); i++)
        if (reg == special[i].reg)
            return special[i].job;
    return NO_PHRASE;
}

static PhraseId passing_job(const RegisterJobs *jobs, Register reg, bool is_float) {
    bool is_result = register_in(jobs->results, reg);
    if (register_in(jobs->out_of_turn, reg))
        return is_result ? PHRASE_PRIMER_SOME_ARGUMENT_RESULT : PHRASE_PRIMER_SOME_ARGUMENT;
    if (register_in(jobs->arguments, reg) && is_float)
        return is_result ? PHRASE_PRIMER_FLOAT_ARGUMENT_RESULT : PHRASE_PRIMER_FLOAT_ARGUMENT;
    if (register_in(jobs->arguments, reg))
        return is_result ? PHRASE_PRIMER_ARGUMENT_RESULT : PHRASE_PRIMER_ARGUMENT;
    if (is_result && !register_in(jobs->others, reg))
        return PHRASE_PRIMER_RESULT_ONLY;
    if (is_result)
        return is_float ? PHRASE_PRIMER_FLOAT_RESULT : PHRASE_PRIMER_RESULT;
    if (register_in(jobs->result_addresses, reg))
        return PHRASE_PRIMER_RESULT_ADDRESS;
    return register_in(jobs->syscall_inputs, reg) ? PHRASE_PRIMER_SYSCALL_INPUT : NO_PHRASE;
}

const Statement *register_job(const PageContext *context, const RegisterJobs *jobs, Register reg) {
    const Arch *arch = context->image->arch;
    const Convention *usual = context->image->target->convention;
    PhraseId job = special_job(arch, jobs, reg);
    if (!job)
        job = passing_job(jobs, reg, arch->registers[reg].bank != BANK_GENERAL);
    if (!job && !register_in(jobs->used, reg))
        job = PHRASE_PRIMER_UNUSED;
    bool is_saved_elsewhere =
        jobs->unusual &&
        register_in(image_convention(context->image, jobs->unusual)->callee_saved, reg);
    if (!job)
        job = register_in(usual->callee_saved, reg) ? PHRASE_PRIMER_CALLEE_SAVED
              : is_saved_elsewhere                  ? PHRASE_PRIMER_SAVED_AT_TIMES
                                                    : PHRASE_PRIMER_SCRATCH;
    unsigned position = register_list_position(&usual->integer_arguments, reg) +
                        register_list_position(&usual->float_arguments, reg);
    const Statement *words =
        SAY(context->pool, job, {"ordinal", say_ordinal(context->pool, position)});
    const Simulator *simulator = context->image->simulator;
    if (!simulator || reg != simulator->abi.number || !register_in(jobs->used, reg))
        return words;
    return SAY(context->pool,
               job == PHRASE_PRIMER_SYSCALL_INPUT ? PHRASE_PRIMER_SERVICE_NUMBER
                                                  : PHRASE_PRIMER_ALSO_SERVICE_NUMBER,
               {"job", words});
}

/* "`rdi`, `rsi` and `rdx`", or for a long list "`x0` to `x7`". */
static const Statement *register_names(Pool *pool, const RegisterList *list) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < list->count; i++)
        statements_add(names, say_register(pool, list->at[i], 0));
    return list->count <= MOST_SPELLED_OUT
               ? say_list(pool, names)
               : SAY(pool, PHRASE_PASSING_RANGE, {"first", names->pdata[0]},
                     {"last", names->pdata[list->count - 1]});
}

static const Statement *if_used(Pool *pool, RegisterSet used, RegisterList list, PhraseId phrase) {
    return used & register_list_set(&list)
               ? SAY(pool, phrase, {"registers", register_names(pool, &list)})
               : NULL;
}

/* Where a list goes on to the halves of its registers, it is cut before them. */
static RegisterList whole_registers(const Arch *arch, RegisterList list) {
    while (list.count &&
           arch->registers[list.at[list.count - 1]].size < arch->registers[list.at[0]].size)
        list.count--;
    return list;
}

static const Statement *stacking(const PageContext *context, const RegisterJobs *jobs) {
    Pool *pool = context->pool;
    const Arch *arch = context->image->arch;
    if (!jobs->stacks_arguments)
        return NULL;
    if (context->image->target->convention->integer_arguments.count)
        return SAY(pool, PHRASE_PASSING_REST_ON_STACK);
    bool offset_holds = jobs->sets_frame_pointer && !jobs->moves_first_argument && !jobs->unusual;
    return SENTENCES(pool, SAY(pool, PHRASE_PASSING_ALL_ON_STACK),
                     SAY(pool, offset_holds ? PHRASE_PASSING_FIRST_OFFSET : NO_PHRASE,
                         {"fp", say_register(pool, arch->fp, 0)},
                         {"bytes", say_count(pool, 2ULL * arch->word, UNIT_BYTE)}));
}

const Statement *register_jobs_passing(const PageContext *context, const RegisterJobs *jobs) {
    Pool *pool = context->pool;
    const Convention *usual = context->image->target->convention;
    RegisterList integer_result = usual->integer_results, float_result = usual->float_results;
    integer_result.count = MIN(integer_result.count, 1);
    float_result.count = MIN(float_result.count, 1);
    const Function *unusual = jobs->unusual;
    return SENTENCES(
        pool, if_used(pool, jobs->arguments, usual->integer_arguments, PHRASE_PASSING_INTEGERS),
        if_used(pool, jobs->arguments,
                whole_registers(context->image->arch, usual->float_arguments),
                PHRASE_PASSING_FLOATS),
        stacking(context, jobs),
        if_used(pool, jobs->results, integer_result, PHRASE_PASSING_INTEGER_RESULT),
        if_used(pool, jobs->results, float_result, PHRASE_PASSING_FLOAT_RESULT),
        unusual ? SAY(pool, PHRASE_PASSING_EXCEPTION, {"function", say_name(pool, unusual->name)})
                : NULL);
}

const Statement *explain_convention(Pool *pool, const Function *function) {
    const Convention *convention = function->convention;
    if (!convention || !convention->name)
        return NULL;
    const RegisterList *registers = &convention->integer_arguments;
    return SENTENCES(
        pool,
        SAY(pool, PHRASE_PASSING_CONVENTION, {"function", say_name(pool, function->name)},
            {"convention", say_name(pool, convention->name)}),
        if_used(pool, register_list_set(registers), *registers, PHRASE_PASSING_INTEGERS),
        SAY(pool, convention->shadow_space ? PHRASE_PASSING_SHADOW_SPACE : NO_PHRASE,
            {"bytes", say_count(pool, convention->shadow_space, UNIT_BYTE)}),
        SAY(pool, convention->pops_arguments ? PHRASE_PASSING_CALLEE_POPS : NO_PHRASE));
}
