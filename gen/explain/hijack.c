#include "explain/hijack.h"

#include "analysis/hazards/overruns.h"
#include "explain/event_words.h"

static bool names_inherited(const Meaning *meaning) {
    for (unsigned i = 0; i < MOST_OPERANDS; i++)
        if (term_is_inherited(meaning->src[i]) || term_is_inherited(meaning->dst[i]))
            return true;
    return false;
}

bool hijack_voids_meaning(const StepContext *context, const Meaning *meaning) {
    return step_is_uncalled(context) &&
           (context->call->arrival == ARRIVAL_INSIDE || names_inherited(meaning));
}

/* "the fourth word of the overflow of `buffer` (bytes 24 to 31)". NULL if none wrote the word. */
static const Statement *say_word_of_overflow(Pool *pool, const Shadow *shadow, uint64_t address) {
    uint64_t word = shadow->arch->word;
    Range part = {address, address + word};
    const Overrun *overrun = overrun_holding(shadow, &part);
    if (!overrun)
        return NULL;
    const Statement *buffer = say_subject(pool, &overrun->buffer);
    const Statement *overflow =
        SAY(pool, buffer ? PHRASE_HIJACK_OVERFLOW_OF : PHRASE_HIJACK_OVERFLOW_BY, {"name", buffer},
            {"function", say_name(pool, overrun->library)});
    uint64_t offset = part.start - overrun->origin, size = part.end - part.start;
    PhraseId id = offset % word == 0 ? PHRASE_HIJACK_WORD : PHRASE_HIJACK_BYTES;
    if (size < word)
        id = size == 1 ? PHRASE_HIJACK_PARTLY_BYTE : PHRASE_HIJACK_PARTLY_BYTES;
    return SAY(pool, id, {"overflow", overflow}, {"ordinal", say_ordinal(pool, offset / word + 1)},
               {"first", say_number(pool, offset)}, {"last", say_number(pool, offset + size - 1)});
}

/* The same for the word that an earlier step loaded into a register. */
static const Statement *say_word_in_register(StepContext *context, Register reg) {
    RegisterState state = replay_register(context->replay, reg);
    const Instruction *load = state.writer;
    for (unsigned i = 0; load && i < MIN(load->dst_count, load->src_count); i++) {
        const Operand *source = &load->src[i];
        bool fills_it = load->dst[i].kind == OPERAND_REGISTER && load->dst[i].reg == reg;
        if (!fills_it || source->kind != OPERAND_MEMORY || source->index != NO_REGISTER ||
            source->reg == NO_REGISTER)
            continue;
        g_autoptr(Replay) then = replay_new(context->analysis);
        replay_seek(then, state.step);
        const Shadow *shadow = replay_shadow(then);
        return say_word_of_overflow(context->pool, shadow,
                                    shadow_value(shadow, source->reg) + (uint64_t)source->value);
    }
    return NULL;
}

static const Statement *tell_return_word(StepContext *context) {
    const OperandValue *source = &context->src[0];
    const Shadow *shadow = replay_shadow(context->replay);
    bool is_expected = !step_is_uncalled(context) && shadow->top &&
                       shadow->top->return_address == context->record->next_pc;
    const Statement *word = NULL;
    if (operand_is(source, OPERAND_MEMORY))
        word = say_word_of_overflow(context->pool, shadow, source->address);
    else if (operand_is(source, OPERAND_REGISTER) && !is_expected)
        word = say_word_in_register(context, source->operand->reg);
    context->returns_to_overflow = word != NULL;
    return word ? SAY(context->pool, PHRASE_HIJACK_ADDRESS_IS, {"word", word}) : NULL;
}

static const Statement *tell_loaded_word(StepContext *context, OperandValue *source,
                                         const Operand *target) {
    bool is_word_load = operand_is(source, OPERAND_MEMORY) && target->kind == OPERAND_REGISTER &&
                        source->operand->size == context->arch->word;
    const Statement *word =
        is_word_load
            ? say_word_of_overflow(context->pool, replay_shadow(context->replay), source->address)
            : NULL;
    if (!word)
        return NULL;
    if (step_is_uncalled(context)) /* what another function once saved there is beside the point */
        source->name = source->brief = NULL;
    bool is_alone =
        context->instruction->dst_count == 1 && context->instruction->operation != OP_RETURN;
    return SAY(context->pool, is_alone ? PHRASE_HIJACK_THAT_IS : PHRASE_HIJACK_NOW_HOLDS,
               {"word", word}, {"register", say_operand(context->pool, target)});
}

/* With no caller to name it after, a register that is pushed goes by its own name. */
static void name_pushed_registers(StepContext *context) {
    for (unsigned i = 0; i < context->instruction->src_count; i++) {
        OperandValue *source = &context->src[i];
        if (operand_is(source, OPERAND_REGISTER) && !source->name)
            source->name = source->brief = source->where;
    }
}

const Statement *hijack_prepare(StepContext *context) {
    const Instruction *instruction = context->instruction;
    Operation operation = instruction->operation;
    if (operation == OP_PUSH && step_is_uncalled(context))
        name_pushed_registers(context);
    if (context->analysis->tables->overruns->len == 0 || instruction_is_skipped(instruction))
        return NULL;
    bool returns = operation == OP_RETURN;
    bool pops = returns || operation == OP_POP || operation == OP_LEAVE ||
                context->meaning->act == ACT_RESTORE ||
                (operation == OP_MOVE && step_is_uncalled(context));
    const Statement *told = returns ? tell_return_word(context) : NULL;
    /* A return's first source is its address. */
    for (unsigned i = 0; pops && i < instruction->dst_count && i + returns < instruction->src_count;
         i++)
        told =
            SENTENCES(context->pool, told,
                      tell_loaded_word(context, &context->src[i + returns], &instruction->dst[i]));
    return told;
}

const Statement *hijack_tell_arrival(StepContext *context) {
    bool is_inside = context->call->arrival == ARRIVAL_INSIDE;
    return SAY(context->pool, is_inside ? PHRASE_HIJACK_INSIDE : PHRASE_HIJACK_BEGINS,
               {"function", context->function});
}
