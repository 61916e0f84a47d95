/* Operands in words: what each is called, where it is, and what it holds. */
#include <string.h>

#include "explain/step_context.h"

static uint64_t index_value(const Operand *memory, const Bits *registers) {
    if (memory->index == NO_REGISTER)
        return 0;
    Bits index = registers[memory->index];
    if (memory->adjust == ADJUST_ZERO_EXTEND)
        index = bits_truncate(index, memory->adjust_size);
    else if (memory->adjust == ADJUST_SIGN_EXTEND)
        index = (uint64_t)bits_signed(index, memory->adjust_size);
    return (uint64_t)index << memory->amount;
}

static uint64_t operand_address(const StepContext *context, const Operand *memory) {
    if (memory->thread_local)
        return context->record->access_count ? context->record->accesses[0].address : 0;
    const Bits *registers = cursor_registers(replay_cursor(context->replay));
    uint64_t base = memory->reg == NO_REGISTER ? 0 : (uint64_t)registers[memory->reg];
    uint64_t address = base + index_value(memory, registers) + (uint64_t)memory->value;
    return (uint64_t)bits_truncate(address, context->arch->word);
}

static const char *memory_where(StepContext *context, const OperandValue *thing) {
    const Operand *memory = thing->operand;
    const Arch *arch = context->arch;
    bool from_frame = (memory->reg == arch->sp || memory->reg == arch->fp) &&
                      memory->index == NO_REGISTER && memory->reg != context->instruction->stepped;
    if (from_frame && thing->place.area == AREA_STACK)
        return arch_spell_offset(&context->words->pool, arch, context->words->syntax, memory->reg,
                                 memory->value);
    bool depends_on_library = area_depends_on_library(thing->place.area) || memory->thread_local;
    return depends_on_library ? NULL : words_hex(context->words, thing->address);
}

static const char *object_text(StepContext *context, const Term *term) {
    return words_term(context->words, term);
}

static const char *call_result_name(StepContext *context, const Term *call) {
    Words *words = context->words;
    if (!call->text)
        return SAY(words, "name.any-result");
    /* The arguments tell two calls of a recursive function apart. */
    bool is_recursive = context->call && g_str_equal(call->text, context->call->function->name);
    const char *callee = is_recursive && call->value ? object_text(context, call) : call->text;
    return SAY(words, "name.result", "function", words_code(words, callee));
}

static const char *part_name(Words *words, const Term *part, const char *whole) {
    uint64_t first = (uint64_t)part->value;
    const Type *type = part->left->type;
    const char *id = part->size == 1 ? "name.byte" : "name.bytes";
    if (part->size == 2)
        id = "name.two-bytes";
    if (type && !type_is_aggregate(type) && 2 * (uint64_t)part->size == type->size)
        id = first ? "name.high-half" : "name.low-half";
    return SAY(words, id, "name", whole, "first", words_number(words, first), "last",
               words_number(words, first + part->size - 1));
}

static const char *term_name(StepContext *context, const Term *term) {
    Words *words = context->words;
    term = term_unwidened(term);
    const char *inner = NULL;
    switch (term ? term->kind : TERM_UNKNOWN) {
    case TERM_CONSTANT:
        return NULL;
    case TERM_CALL:
        return call_result_name(context, term);
    case TERM_OLD:
        inner = term_name(context, term->left);
        return inner ? SAY(words, "name.old", "name", inner) : NULL;
    case TERM_PART:
        inner = term_name(context, term->left);
        return inner ? part_name(words, term, inner) : NULL;
    case TERM_RESULT_POINTER:
        return SAY(words, "name.result-pointer");
    case TERM_CALLERS:
        return SAY(words, "name.inherited", "whose", sentence_whose(context), "register",
                   words_register_code(words, (Register)term->value));
    case TERM_RETURN_ADDRESS:
        return SAY(words, "name.return-address");
    case TERM_CANARY:
        return SAY(words, "name.canary");
    default:
        return words_code(words, object_text(context, term));
    }
}

const char *operand_place_name(StepContext *context, const Place *place) {
    Words *words = context->words;
    if (place->role == ROLE_RETURN_ADDRESS)
        return SAY(words, "name.return-address");
    if (place->role == ROLE_CANARY)
        return SAY(words, "name.canary");
    if (place->role == ROLE_SAVED_REGISTER && place->saved != NO_REGISTER)
        return SAY(words, "name.saved", "register", words_register_code(words, place->saved));
    const char *name = words_code(words, place->name);
    if (!name || !place->owner || (place->owner == context->call && !place->is_stale))
        return name;
    bool same_function = context->call && place->owner->function == context->call->function;
    const char *id = place->is_stale ? "name.stale" : same_function ? "name.outer" : "name.owned";
    return SAY(words, id, "function", words_code(words, place->owner->function->name), "name",
               name);
}

/* What the bytes are in this run comes first. The words of the source, such as `a[i]`, lead only
 * where they say something more. */
static void name_memory(StepContext *context, OperandValue *thing) {
    Words *words = context->words;
    const Place *place = &thing->place;
    const char *actual = operand_place_name(context, place);
    bool is_part = actual && place->name && !place->is_whole && place->role == ROLE_VARIABLE;
    if (is_part && term_is(thing->term, TERM_PART) && thing->name && term_root(thing->term)) {
        thing->brief = place->name;
        return;
    }
    if (is_part)
        actual = SAY(words, "name.part", "bytes", words_count(words, thing->operand->size, "byte"),
                     "name", actual);
    bool is_indirect = term_is_object(thing->term) && !term_is_fixed_object(thing->term);
    if (is_indirect && thing->name) {
        thing->alias =
            g_strcmp0(actual, thing->name) == 0 || thing->term->kind == TERM_PART ? NULL : actual;
    } else if (actual && !(term_is_fixed_object(thing->term) && place->owner == context->call &&
                           place->role == ROLE_VARIABLE && thing->term->kind != TERM_PART)) {
        thing->name = actual;
        thing->brief = place->name;
    }
}

static void read_memory(StepContext *context, OperandValue *thing) {
    const Operand *memory = thing->operand;
    replay_place(context->replay, thing->address, memory->size, &thing->place);
    const Place *place = &thing->place;
    thing->place.name = (char *)words_keep(context->words, place->name);
    if (!thing->type && place->is_whole)
        thing->type = place->type;
    thing->where = memory_where(context, thing);
    name_memory(context, thing);
    bool is_scrap =
        !thing->type && place->type && !place->is_whole && place->type->kind != TYPE_INTEGER;
    uint64_t size = thing->type && !thing->type->is_x87 ? thing->type->size : memory->size;
    if (!is_scrap)
        thing->value = words_keep(
            context->words, replay_memory_text(context->replay, thing->address, size, thing->type));
    cursor_read(replay_cursor(context->replay), thing->address,
                MIN(memory->size, sizeof thing->bits), &thing->bits);
}

static void read_immediate(StepContext *context, OperandValue *thing) {
    const Operand *operand = thing->operand;
    unsigned size =
        operand->size ? MIN(operand->size, sizeof operand->value) : sizeof operand->value;
    thing->bits = bits_truncate((uint64_t)operand->value, size);
    thing->name = thing->brief = NULL;
    thing->value = words_keep(
        context->words, replay_bytes_text(context->replay, &thing->bits,
                                          thing->type ? thing->type->size : size, thing->type));
}

/* Beside a name, a bare `word` would read as the array itself. */
static void clarify_value(StepContext *context, OperandValue *thing) {
    const char *value = thing->value;
    const Type *type = thing->type;
    bool points_to_data = (!type || type->kind == TYPE_POINTER) && thing->bits != 0 &&
                          !image_function_at(context->words->image, (uint64_t)thing->bits) &&
                          !image_library_name_at(context->words->image, (uint64_t)thing->bits);
    bool is_identifier = value && !g_ascii_isdigit(*value) &&
                         value[strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] == '\0';
    Area area = trace_area(context->narrator->analysis->trace, (uint64_t)thing->bits);
    if (points_to_data && is_identifier && (area == AREA_STACK || area == AREA_IMAGE))
        thing->value = words_format(context->words, "&%s[0]", value);
    else if (!type)
        thing->value = text_readable(context->words, value, thing->bits);
}

static bool is_freed(const OperandValue *thing) {
    return thing->operand->kind == OPERAND_MEMORY && thing->place.area == AREA_HEAP &&
           thing->place.is_stale;
}

static bool is_leftover(const StepContext *context, const OperandValue *thing) {
    if (term_is(thing->term, TERM_PART) || (thing->type && type_is_aggregate(thing->type)))
        return false;
    if (thing->operand->kind == OPERAND_MEMORY)
        return !thing->place.is_defined && thing->place.is_whole && !is_freed(thing) &&
               thing->place.role == ROLE_VARIABLE;
    if (thing->operand->kind != OPERAND_REGISTER || !term_is_object(term_unwidened(thing->term)))
        return false;
    RegisterState state = replay_register(context->replay, thing->operand->reg);
    /* What was read through a pointer may have been set once, and freed since. */
    return state.is_set && !state.is_defined && state.size <= term_size(thing->term) &&
           term_root(term_unwidened(thing->term));
}

static OperandValue read_at(StepContext *context, OperandValue thing) {
    const Operand *operand = thing.operand;
    thing.name = term_name(context, thing.term);
    thing.brief = term_is(thing.term, TERM_CONSTANT) ? NULL : object_text(context, thing.term);
    if (operand->kind == OPERAND_MEMORY) {
        read_memory(context, &thing);
    } else if (operand->kind == OPERAND_IMMEDIATE) {
        read_immediate(context, &thing);
    } else if (operand->kind == OPERAND_REGISTER) {
        Bits whole = cursor_registers(replay_cursor(context->replay))[operand->reg];
        thing.bits = bits_truncate(whole >> (8 * operand->offset), operand->size);
        RegisterState state = replay_register(context->replay, operand->reg);
        thing.where = words_operand_register(context->words, operand);
        thing.is_incoming = state.is_callers || !state.is_set;
        thing.is_page = state.writer && state.writer->is_page;
        if (!term_is(thing.term, TERM_PART) || term_has_type(thing.term->left, TYPE_INTEGER))
            thing.value = value_in_register(context->words, context->replay, operand, thing.type);
    }
    clarify_value(context, &thing);
    thing.is_leftover = is_leftover(context, &thing);
    return thing;
}

OperandValue operand_value_read(StepContext *context, const Operand *operand, const Term *term,
                                const Type *type) {
    OperandValue thing = {.operand = operand, .term = term, .type = type};
    if (operand->kind == OPERAND_MEMORY)
        thing.address = operand_address(context, operand);
    return read_at(context, thing);
}

OperandValue operand_value_read_again(StepContext *context, const OperandValue *before,
                                      const Term *term, const Type *type) {
    return read_at(context, (OperandValue){.operand = before->operand,
                                           .term = term,
                                           .type = type,
                                           .address = before->address});
}

const char *operand_value_text(StepContext *context, const OperandValue *thing) {
    return thing->value ? words_value(context->words, thing->value)
                        : SAY(context->words, "thing.no-value");
}

const char *operand_place(StepContext *context, const OperandValue *thing) {
    Words *words = context->words;
    if (thing->operand->kind == OPERAND_REGISTER)
        return words_code(words, thing->where);
    const char *bytes = thing->operand->size == 1
                            ? SAY(words, "thing.byte")
                            : words_count(words, thing->operand->size, "byte");
    if (thing->where)
        return SAY(words, "thing.at", "bytes", bytes, "where", words_code(words, thing->where));
    Area area = thing->place.area;
    const char *id = area == AREA_ARGUMENTS ? "thing.in-arguments" : "thing.in-library";
    if (area == AREA_HEAP)
        id = "thing.on-heap";
    return SAY(words, id, "bytes", words_count(words, thing->operand->size, "byte"));
}

const char *operand_subject(StepContext *context, const OperandValue *thing) {
    if (thing->operand->kind == OPERAND_IMMEDIATE)
        return operand_value_text(context, thing);
    return thing->name ? thing->name : operand_place(context, thing);
}

const char *operand_phrase(StepContext *context, const OperandValue *thing) {
    Words *words = context->words;
    const char *subject = operand_subject(context, thing);
    const char *value =
        value_is_placeholder(thing->value) ? NULL : words_value(words, thing->value);
    if (thing->operand->kind == OPERAND_IMMEDIATE || g_strcmp0(subject, value) == 0)
        return subject;
    if (is_freed(thing))
        return SAY(words, "thing.freed", "name", subject);
    if (term_is(thing->term, TERM_ADDRESS) && term_has_type(thing->term->left, TYPE_ARRAY) &&
        thing->name)
        return SAY(words, "thing.address-of", "name", subject);
    if (thing->is_leftover && value)
        return SAY(words, "thing.leftover", "name", subject, "value", value);
    if (thing->is_leftover)
        return thing->alias
                   ? SAY(words, "thing.alias-unset", "name", subject, "alias", thing->alias)
                   : SAY(words, "thing.unset", "name", subject);
    if (thing->alias && value)
        return SAY(words, "thing.alias-value", "name", subject, "alias", thing->alias, "value",
                   value);
    const char *aside = thing->alias ? thing->alias : value;
    return aside ? SAY(words, "thing.value", "name", subject, "value", aside) : subject;
}

const char *operand_equals(StepContext *context, const OperandValue *thing) {
    bool is_memory = thing->operand->kind == OPERAND_MEMORY;
    const char *subject =
        is_memory ? operand_subject(context, thing) : operand_place(context, thing);
    if (thing->alias)
        subject = thing->alias;
    if (!thing->value)
        return SAY(context->words, "thing.receives", "name", subject);
    bool is_code = subject[0] == '`' && g_str_has_suffix(subject, "`");
    return SAY(context->words, is_code ? "thing.equals" : "thing.becomes", "name", subject, "value",
               operand_value_text(context, thing));
}
