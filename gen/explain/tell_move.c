/* Sentences for instructions that carry a value from one place to another. */
#include <string.h>

#include "base/text.h"
#include "explain/step_context.h"

static bool is_memory(const Thing *thing) {
    return thing->operand->kind == OPERAND_MEMORY;
}

static bool is_constant(const Thing *thing) {
    return thing->operand->kind == OPERAND_IMMEDIATE ||
           (term_is(thing->term, TERM_CONSTANT) && thing->value && thing->place.area != AREA_STACK);
}

/* A constant is best described by what it has become: `'k'`, `"%d"`, 2.5. */
static const char *moved(Moment *moment, unsigned i) {
    const Thing *source = &moment->src[i], *destination = &moment->dst[i];
    bool is_pattern = source->operand->kind == OPERAND_IMMEDIATE && source->bits > UINT8_MAX &&
                      term_is(destination->term, TERM_PART) &&
                      !term_has_type(destination->term->left, TYPE_INTEGER);
    if (is_pattern)
        return words_address(moment->words, (uint64_t)source->bits);
    if (is_constant(source))
        return thing_value(moment, destination->value ? destination : source);
    bool is_stored = !source->name && source->value && !is_memory(source);
    return is_stored ? thing_value(moment, source) : thing_phrase(moment, source);
}

static const char *load_clause(Moment *moment, unsigned i) {
    const Thing *source = &moment->src[i];
    bool is_x87 = moment->instruction->x87_depth_change > 0;
    sentence_brief(moment, "load", source->brief);
    const char *id = is_x87                ? "move.load-x87"
                     : is_constant(source) ? "move.load-constant"
                                           : "move.load";
    return SAY(moment->words, id, "source", moved(moment, i), "register",
               thing_place(moment, &moment->dst[i]));
}

static const char *store_clause(Moment *moment, unsigned i) {
    Words *words = moment->words;
    const Thing *target = &moment->dst[i];
    const char *what = moved(moment, i);
    const char *name =
        target->place.role == ROLE_VARIABLE || term_is_object(target->term) ? target->name : NULL;
    sentence_brief(moment, "store", name ? target->brief : NULL);
    if (name && target->where && !target->alias && g_strcmp0(name, moment->src[i].name) == 0)
        return SAY(words, "move.store-home", "source", what, "register",
                   thing_place(moment, &moment->src[i]), "where", words_code(words, target->where));
    if (!name)
        return SAY(words, "move.store", "source", what, "target", thing_place(moment, target));
    if (target->alias)
        return SAY(words, "move.store-alias", "source", what, "target", name, "alias",
                   target->alias);
    if (!target->where || !target->place.is_whole)
        return SAY(words, "move.store", "source", what, "target", name);
    return SAY(words, "move.store-at", "source", what, "target", name, "place",
               thing_place(moment, target));
}

/* What a store into some bytes of an object, as into a bit-field, has made of the whole. */
static const char *whole_afterwards(Moment *moment) {
    Words *words = moment->words;
    const Thing *part = &moment->dst[0];
    const Term *whole = part->term->left;
    const char *name = words_term(words, whole);
    const char *value = words_keep(
        words, replay_memory_text(moment->replay, part->address - (uint64_t)part->term->value,
                                  term_size(whole), whole->type));
    if (!name || !value || !whole->type || text_width(value) > MOST_VALUE_COLUMNS)
        return NULL;
    return SAY(words, "move.whole", "name", words_code(words, name), "value",
               words_value(words, value));
}

/* What a store replaced. */
static const char *store_aftermath(Moment *moment) {
    const Thing *before = &moment->old[0], *after = &moment->dst[0];
    if (term_is(after->term, TERM_PART))
        return whole_afterwards(moment);
    if (after->place.role != ROLE_VARIABLE || !before->value || before->is_leftover ||
        !after->value || !after->place.is_whole)
        return NULL;
    if (g_str_equal(before->value, after->value))
        return SAY(moment->words, "move.unchanged");
    return SAY(moment->words, "move.replaces", "value", thing_value(moment, before));
}

static const char *copy_clause(Moment *moment) {
    Words *words = moment->words;
    const Thing *source = &moment->src[0], *target = &moment->dst[0];
    const char *equals = thing_equals(moment, target);
    sentence_brief(moment, "set", target->where);
    if (moment->instruction->is_page) {
        NOTE(moment, "note.page");
        return SAY(words, "move.page", "register", thing_place(moment, target), "address",
                   words_address(words, (uint64_t)target->bits));
    }
    if (source->operand->kind == OPERAND_IMMEDIATE && strstr(moment->instruction->mnemonic, "xor"))
        NOTE(moment, "note.zero-idiom", "mnemonic",
             words_code(words, moment->instruction->mnemonic));
    if (source->operand->kind == OPERAND_IMMEDIATE)
        return moment->meaning->purpose.kind != PURPOSE_NONE
                   ? equals
                   : SAY(words, "move.set", "register", thing_place(moment, target), "value",
                         thing_value(moment, target));
    if (source->operand->reg == target->operand->reg &&
        source->operand->size == target->operand->size && target->operand->clears)
        return SAY(words, "move.clear-upper", "source", thing_phrase(moment, source), "register",
                   words_register_code(words, target->operand->reg));
    const char *from = thing_place(moment, source);
    if (!target->value)
        return SAY(words, "move.copy-blind", "source", thing_phrase(moment, source), "register",
                   thing_place(moment, target));
    return source->name && !term_is(source->term, TERM_ADDRESS)
               ? SAY(words, "move.copy-named", "name", source->name, "from", from, "equals", equals)
               : SAY(words, "move.copy", "from", from, "equals", equals);
}

static const char *tell_push(Moment *moment) {
    Words *words = moment->words;
    const Thing *source = &moment->src[0];
    bool is_unread = moment->dst[0].place.role == ROLE_UNUSED || (!source->value && !source->name);
    bool only_aligns = is_unread && source->operand->kind == OPERAND_REGISTER &&
                       moment->meaning->purpose.kind == PURPOSE_NONE && moment_is_compiled(moment);
    const char *drop = SAY(words, "frame.drops", "sp", sentence_sp(moment), "bytes",
                           words_number(words, moment->sp_before - moment->sp_after));
    sentence_brief(moment, "push", source->brief ? source->brief : source->value);
    if (only_aligns)
        return words_then(
            words, SAY(words, "move.push-filler", "register", thing_place(moment, source)), drop);
    const char *what = moved(moment, 0);
    if (moment->instruction->dst_count == 2)
        what = SAY(words, "word.and", "first", what, "last", moved(moment, 1));
    return words_then(words, sentence_as(moment, SAY(words, "move.push", "source", what)), drop);
}

static const char *pop_clause(Moment *moment, unsigned i) {
    const Thing *source = &moment->src[i];
    const char *what = source->value ? thing_value(moment, source) : SAY(moment->words, "move.top");
    sentence_brief(moment, "pop", moment->dst[i].where);
    if (source->place.role == ROLE_UNUSED && moment_is_compiled(moment))
        return SAY(moment->words, "move.pop-filler", "register",
                   thing_place(moment, &moment->dst[i]));
    if (source->name)
        what = thing_phrase(moment, source);
    return SAY(moment->words, "move.pop", "source", what, "target",
               thing_place(moment, &moment->dst[i]));
}

static const char *extension_clause(Moment *moment) {
    Words *words = moment->words;
    const Thing *source = &moment->src[0], *target = &moment->dst[0];
    const char *bits = words_number(words, 8ULL * target->operand->size);
    const char *filling = SAY(
        words, moment->meaning->operation == OP_SIGN_EXTEND ? "move.with-sign" : "move.with-zeros");
    sentence_brief(moment, is_memory(source) ? "load" : "widen", source->brief);
    if (is_memory(source))
        return SAY(words, "move.load-widened", "source", thing_phrase(moment, source), "register",
                   thing_place(moment, target), "bits", bits, "filling", filling);
    return SAY(words, "move.widen", "source", thing_phrase(moment, source), "bits", bits, "filling",
               filling, "equals", thing_equals(moment, target));
}

static const char *conversion_clause(Moment *moment) {
    Words *words = moment->words;
    const Instruction *instruction = moment->instruction;
    const Type *type = moment->dst[0].type;
    const char *source = thing_phrase(moment, &moment->src[0]),
               *equals = thing_equals(moment, &moment->dst[0]);
    sentence_brief(moment, "convert", moment->src[0].brief);
    if (instruction->number != NUMBER_FLOAT)
        return SAY(words, "move.to-integer", "source", source, "equals", equals);
    if (instruction->x87_depth_change > 0)
        return load_clause(moment, 0);
    if (is_memory(&moment->dst[0]))
        return store_clause(moment, 0);
    return SAY(words, "move.convert", "source", source, "type",
               words_code(words, type ? type->name : "float"), "equals", equals);
}

static const char *tell_block(Moment *moment) {
    Words *words = moment->words;
    const Record *record = moment->record;
    const Access *write = record->access_count ? &record->accesses[record->access_count - 1] : NULL;
    sentence_brief(moment, moment->meaning->operation == OP_FILL ? "fill" : "copy", NULL);
    if (!write || !write->is_write)
        return SAY(words, "move.no-repeat");
    g_auto(Place) place;
    replay_place(moment->replay, write->address, write->size, &place);
    const char *target = thing_place_name(moment, &place);
    const char *bytes = words_count(words, write->size, "byte");
    target = target ? target : SAY(words, "move.memory");
    if (moment->meaning->operation == OP_FILL)
        return SAY(words, "move.fill", "bytes", bytes, "target", target, "value",
                   thing_value(moment, &moment->src[0]));
    return SAY(words, "move.block", "bytes", bytes, "target", target);
}

static const char *transfer_clause(Moment *moment, unsigned i) {
    if (moment->meaning->operation == OP_POP)
        return pop_clause(moment, i);
    if (is_memory(&moment->dst[i]))
        return store_clause(moment, i);
    return is_memory(&moment->src[i]) || moment->instruction->x87_depth_change > 0
               ? load_clause(moment, i)
               : copy_clause(moment);
}

/* A variadic function stores the argument registers that its named parameters leave over. */
static bool saves_unnamed_argument(const Moment *moment) {
    const Thing *source = &moment->src[0];
    const Type *type = moment->call ? moment->call->function->type : NULL;
    if (!type || !type->is_variadic || !source->is_incoming || source->term ||
        moment->instruction->dst_count != 1 || moment->dst[0].place.area != AREA_STACK ||
        moment->dst[0].place.role == ROLE_VARIABLE)
        return false;
    return register_in(abi_argument_registers(&moment->arch->abi), source->operand->reg);
}

static const char *tell_unnamed_argument(Moment *moment) {
    sentence_brief(moment, "spill", moment->src[0].where);
    NOTE(moment, "note.save-area", "function", moment->function);
    return SAY(moment->words, "move.unnamed-argument", "source",
               thing_phrase(moment, &moment->src[0]), "target",
               thing_place(moment, &moment->dst[0]));
}

static const char *tell_transfer(Moment *moment) {
    Words *words = moment->words;
    const Instruction *instruction = moment->instruction;
    if (instruction->dst_count == 2 && is_memory(&moment->dst[0]) != is_memory(&moment->dst[1]))
        return tell_effects(moment);
    if (instruction->dst_count == 2 && !is_memory(&moment->src[0]) && !is_memory(&moment->dst[0])) {
        sentence_brief(moment, "swap", NULL);
        return SAY(words, "move.swap", "first", thing_phrase(moment, &moment->src[0]), "second",
                   thing_phrase(moment, &moment->src[1]));
    }
    bool copies =
        !is_memory(&moment->src[0]) && !is_memory(&moment->dst[0]) && moment->dst[0].value;
    if (saves_unnamed_argument(moment))
        return tell_unnamed_argument(moment);
    const char *text = (copies ? sentence_is : sentence_as)(moment, transfer_clause(moment, 0));
    if (instruction->dst_count == 2)
        return words_then(words, text,
                          SAY(words, "sentence.plain", "clause", transfer_clause(moment, 1)));
    return words_then(words, text, is_memory(&moment->dst[0]) ? store_aftermath(moment) : NULL);
}

const char *tell_move(Moment *moment) {
    Words *words = moment->words;
    if (moment->instruction->dst_count == 0 ||
        moment->instruction->src_count < moment->instruction->dst_count)
        return tell_effects(moment);
    switch (moment->meaning->operation) {
    case OP_PUSH:
        return tell_push(moment);
    case OP_ZERO_EXTEND:
    case OP_SIGN_EXTEND:
        return moment->instruction->dst_count == 2 ? tell_transfer(moment)
                                                   : sentence_as(moment, extension_clause(moment));
    case OP_SIGN_FILL:
        sentence_brief(moment, "widen", moment->src[0].brief);
        return SAY(words, "move.sign-fill", "source", thing_phrase(moment, &moment->src[0]),
                   "equals", thing_equals(moment, &moment->dst[0]));
    case OP_ADDRESS:
        return tell_address(moment);
    case OP_CONVERT:
        return sentence_as(moment, conversion_clause(moment));
    case OP_FILL:
    case OP_COPY:
        return tell_block(moment);
    default:
        return tell_transfer(moment);
    }
}
