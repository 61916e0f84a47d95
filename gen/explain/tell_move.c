/* Sentences for instructions that carry a value from one place to another. */
#include <string.h>

#include "base/text.h"
#include "explain/step_context.h"

static bool is_memory(const OperandValue *thing) {
    return thing->operand->kind == OPERAND_MEMORY;
}

static bool is_constant(const OperandValue *thing) {
    return thing->operand->kind == OPERAND_IMMEDIATE ||
           (term_is(thing->term, TERM_CONSTANT) && thing->value && thing->place.area != AREA_STACK);
}

/* A constant is best described by what it has become: `'k'`, `"%d"`, 2.5. */
static const char *moved(StepContext *context, unsigned i) {
    const OperandValue *source = &context->src[i], *destination = &context->dst[i];
    bool is_pattern = source->operand->kind == OPERAND_IMMEDIATE && source->bits > UINT8_MAX &&
                      term_is(destination->term, TERM_PART) &&
                      !term_has_type(destination->term->left, TYPE_INTEGER);
    if (is_pattern)
        return words_address(context->words, (uint64_t)source->bits);
    if (is_constant(source))
        return operand_value_text(context, destination->value ? destination : source);
    bool is_stored = !source->name && source->value && !is_memory(source);
    return is_stored ? operand_value_text(context, source) : operand_phrase(context, source);
}

static const char *load_clause(StepContext *context, unsigned i) {
    const OperandValue *source = &context->src[i];
    bool is_x87 = context->instruction->x87_depth_change > 0;
    sentence_brief(context, "load", source->brief);
    const char *id = is_x87                ? "move.load-x87"
                     : is_constant(source) ? "move.load-constant"
                                           : "move.load";
    return SAY(context->words, id, "source", moved(context, i), "register",
               operand_place(context, &context->dst[i]));
}

static const char *store_clause(StepContext *context, unsigned i) {
    Words *words = context->words;
    const OperandValue *target = &context->dst[i];
    const char *what = moved(context, i);
    const char *name =
        target->place.role == ROLE_VARIABLE || term_is_object(target->term) ? target->name : NULL;
    sentence_brief(context, "store", name ? target->brief : NULL);
    if (name && target->where && !target->alias && g_strcmp0(name, context->src[i].name) == 0)
        return SAY(words, "move.store-home", "source", what, "register",
                   operand_place(context, &context->src[i]), "where",
                   words_code(words, target->where));
    if (!name)
        return SAY(words, "move.store", "source", what, "target", operand_place(context, target));
    if (target->alias)
        return SAY(words, "move.store-alias", "source", what, "target", name, "alias",
                   target->alias);
    if (!target->where || !target->place.is_whole)
        return SAY(words, "move.store", "source", what, "target", name);
    return SAY(words, "move.store-at", "source", what, "target", name, "place",
               operand_place(context, target));
}

/* What a store into some bytes of an object, as into a bit-field, has made of the whole. */
static const char *whole_afterwards(StepContext *context) {
    Words *words = context->words;
    const OperandValue *part = &context->dst[0];
    const Term *whole = part->term->left;
    const char *name = words_term(words, whole);
    const char *value = words_keep(
        words, replay_memory_text(context->replay, part->address - (uint64_t)part->term->value,
                                  term_size(whole), whole->type));
    if (!name || !value || !whole->type || text_width(value) > MOST_VALUE_COLUMNS)
        return NULL;
    return SAY(words, "move.whole", "name", words_code(words, name), "value",
               words_value(words, value));
}

/* What a store replaced. */
static const char *store_aftermath(StepContext *context) {
    const OperandValue *before = &context->old[0], *after = &context->dst[0];
    if (term_is(after->term, TERM_PART))
        return whole_afterwards(context);
    if (after->place.role != ROLE_VARIABLE || !before->value || before->is_leftover ||
        !after->value || !after->place.is_whole)
        return NULL;
    if (g_str_equal(before->value, after->value))
        return SAY(context->words, "move.unchanged");
    return SAY(context->words, "move.replaces", "value", operand_value_text(context, before));
}

static const char *copy_clause(StepContext *context) {
    Words *words = context->words;
    const OperandValue *source = &context->src[0], *target = &context->dst[0];
    const char *equals = operand_equals(context, target);
    sentence_brief(context, "set", target->where);
    if (context->instruction->is_page) {
        NOTE(context, "note.page");
        return SAY(words, "move.page", "register", operand_place(context, target), "address",
                   words_address(words, (uint64_t)target->bits));
    }
    if (source->operand->kind == OPERAND_IMMEDIATE && strstr(context->instruction->mnemonic, "xor"))
        NOTE(context, "note.zero-idiom", "mnemonic",
             words_code(words, context->instruction->mnemonic));
    if (source->operand->kind == OPERAND_IMMEDIATE)
        return context->meaning->purpose.kind != PURPOSE_NONE
                   ? equals
                   : SAY(words, "move.set", "register", operand_place(context, target), "value",
                         operand_value_text(context, target));
    if (source->operand->reg == target->operand->reg &&
        source->operand->size == target->operand->size && target->operand->clears)
        return SAY(words, "move.clear-upper", "source", operand_phrase(context, source), "register",
                   words_register_code(words, target->operand->reg));
    const char *from = operand_place(context, source);
    if (!target->value)
        return SAY(words, "move.copy-blind", "source", operand_phrase(context, source), "register",
                   operand_place(context, target));
    return source->name && !term_is(source->term, TERM_ADDRESS)
               ? SAY(words, "move.copy-named", "name", source->name, "from", from, "equals", equals)
               : SAY(words, "move.copy", "from", from, "equals", equals);
}

static const char *tell_push(StepContext *context) {
    Words *words = context->words;
    const OperandValue *source = &context->src[0];
    bool is_unread = context->dst[0].place.role == ROLE_UNUSED || (!source->value && !source->name);
    bool only_aligns = is_unread && source->operand->kind == OPERAND_REGISTER &&
                       context->meaning->purpose.kind == PURPOSE_NONE && step_is_compiled(context);
    const char *drop = SAY(words, "frame.drops", "sp", sentence_sp(context), "bytes",
                           words_number(words, context->sp_before - context->sp_after));
    sentence_brief(context, "push", source->brief ? source->brief : source->value);
    if (only_aligns)
        return words_then(
            words, SAY(words, "move.push-filler", "register", operand_place(context, source)),
            drop);
    const char *what = moved(context, 0);
    if (context->instruction->dst_count == 2)
        what = SAY(words, "word.and", "first", what, "last", moved(context, 1));
    return words_then(words, sentence_as(context, SAY(words, "move.push", "source", what)), drop);
}

static const char *pop_clause(StepContext *context, unsigned i) {
    const OperandValue *source = &context->src[i];
    const char *what =
        source->value ? operand_value_text(context, source) : SAY(context->words, "move.top");
    sentence_brief(context, "pop", context->dst[i].where);
    if (source->place.role == ROLE_UNUSED && step_is_compiled(context))
        return SAY(context->words, "move.pop-filler", "register",
                   operand_place(context, &context->dst[i]));
    if (source->name)
        what = operand_phrase(context, source);
    return SAY(context->words, "move.pop", "source", what, "target",
               operand_place(context, &context->dst[i]));
}

static const char *extension_clause(StepContext *context) {
    Words *words = context->words;
    const OperandValue *source = &context->src[0], *target = &context->dst[0];
    const char *bits = words_number(words, 8ULL * target->operand->size);
    const char *filling =
        SAY(words,
            context->meaning->operation == OP_SIGN_EXTEND ? "move.with-sign" : "move.with-zeros");
    sentence_brief(context, is_memory(source) ? "load" : "widen", source->brief);
    if (is_memory(source))
        return SAY(words, "move.load-widened", "source", operand_phrase(context, source),
                   "register", operand_place(context, target), "bits", bits, "filling", filling);
    return SAY(words, "move.widen", "source", operand_phrase(context, source), "bits", bits,
               "filling", filling, "equals", operand_equals(context, target));
}

static const char *conversion_clause(StepContext *context) {
    Words *words = context->words;
    const Instruction *instruction = context->instruction;
    const Type *type = context->dst[0].type;
    const char *source = operand_phrase(context, &context->src[0]),
               *equals = operand_equals(context, &context->dst[0]);
    sentence_brief(context, "convert", context->src[0].brief);
    if (instruction->number != NUMBER_FLOAT)
        return SAY(words, "move.to-integer", "source", source, "equals", equals);
    if (instruction->x87_depth_change > 0)
        return load_clause(context, 0);
    if (is_memory(&context->dst[0]))
        return store_clause(context, 0);
    return SAY(words, "move.convert", "source", source, "type",
               words_code(words, type ? type->name : "float"), "equals", equals);
}

static const char *tell_block(StepContext *context) {
    Words *words = context->words;
    const Record *record = context->record;
    const Access *write = record->access_count ? &record->accesses[record->access_count - 1] : NULL;
    sentence_brief(context, context->meaning->operation == OP_FILL ? "fill" : "copy", NULL);
    if (!write || !write->is_write)
        return SAY(words, "move.no-repeat");
    g_auto(Place) place;
    replay_place(context->replay, write->address, write->size, &place);
    const char *target = operand_place_name(context, &place);
    const char *bytes = words_count(words, write->size, "byte");
    target = target ? target : SAY(words, "move.memory");
    if (context->meaning->operation == OP_FILL)
        return SAY(words, "move.fill", "bytes", bytes, "target", target, "value",
                   operand_value_text(context, &context->src[0]));
    return SAY(words, "move.block", "bytes", bytes, "target", target);
}

static const char *transfer_clause(StepContext *context, unsigned i) {
    if (context->meaning->operation == OP_POP)
        return pop_clause(context, i);
    if (is_memory(&context->dst[i]))
        return store_clause(context, i);
    return is_memory(&context->src[i]) || context->instruction->x87_depth_change > 0
               ? load_clause(context, i)
               : copy_clause(context);
}

/* A variadic function stores the argument registers that its named parameters leave over. */
static bool saves_unnamed_argument(const StepContext *context) {
    const OperandValue *source = &context->src[0];
    const Type *type = context->call ? context->call->function->type : NULL;
    if (!type || !type->is_variadic || !source->is_incoming || source->term ||
        context->instruction->dst_count != 1 || context->dst[0].place.area != AREA_STACK ||
        context->dst[0].place.role == ROLE_VARIABLE)
        return false;
    return register_in(convention_argument_registers(image_convention(
                           context->narrator->analysis->trace->image, context->call->function)),
                       source->operand->reg);
}

static const char *tell_unnamed_argument(StepContext *context) {
    sentence_brief(context, "spill", context->src[0].where);
    NOTE(context, "note.save-area", "function", context->function);
    return SAY(context->words, "move.unnamed-argument", "source",
               operand_phrase(context, &context->src[0]), "target",
               operand_place(context, &context->dst[0]));
}

static const char *tell_transfer(StepContext *context) {
    Words *words = context->words;
    const Instruction *instruction = context->instruction;
    if (instruction->dst_count == 2 && is_memory(&context->dst[0]) != is_memory(&context->dst[1]))
        return tell_effects(context);
    if (instruction->dst_count == 2 && !is_memory(&context->src[0]) &&
        !is_memory(&context->dst[0])) {
        sentence_brief(context, "swap", NULL);
        return SAY(words, "move.swap", "first", operand_phrase(context, &context->src[0]), "second",
                   operand_phrase(context, &context->src[1]));
    }
    bool copies =
        !is_memory(&context->src[0]) && !is_memory(&context->dst[0]) && context->dst[0].value;
    if (saves_unnamed_argument(context))
        return tell_unnamed_argument(context);
    const char *text = (copies ? sentence_is : sentence_as)(context, transfer_clause(context, 0));
    if (instruction->dst_count == 2)
        return words_then(words, text,
                          SAY(words, "sentence.plain", "clause", transfer_clause(context, 1)));
    return words_then(words, text, is_memory(&context->dst[0]) ? store_aftermath(context) : NULL);
}

const char *tell_move(StepContext *context) {
    Words *words = context->words;
    if (context->instruction->dst_count == 0 ||
        context->instruction->src_count < context->instruction->dst_count)
        return tell_effects(context);
    switch (context->meaning->operation) {
    case OP_PUSH:
        return tell_push(context);
    case OP_ZERO_EXTEND:
    case OP_SIGN_EXTEND:
        return context->instruction->dst_count == 2
                   ? tell_transfer(context)
                   : sentence_as(context, extension_clause(context));
    case OP_SIGN_FILL:
        sentence_brief(context, "widen", context->src[0].brief);
        return SAY(words, "move.sign-fill", "source", operand_phrase(context, &context->src[0]),
                   "equals", operand_equals(context, &context->dst[0]));
    case OP_ADDRESS:
        return tell_address(context);
    case OP_CONVERT:
        return sentence_as(context, conversion_clause(context));
    case OP_FILL:
    case OP_COPY:
        return tell_block(context);
    default:
        return tell_transfer(context);
    }
}
