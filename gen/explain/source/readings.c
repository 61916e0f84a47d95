/* What a step read, which is why it came out as it did. */
#include "explain/source/context.h"

enum { MOST_READINGS = 16, MOST_TOLD = 5 };

static const Reading *reading_at(const SourceContext *context, unsigned index) {
    return &g_array_index(context->readings, Reading, index);
}

static void add(SourceContext *context, Reading reading) {
    if (context->readings->len < MOST_READINGS)
        g_array_append_val(context->readings, reading);
}

void readings_add_result(SourceContext *context, PhraseId verb, const Statement *function,
                         const Value *result) {
    const Statement *value = source_value(context, result);
    if (value)
        add(context, (Reading){.clause = SAY(context->pool, verb, {"function", function},
                                             {"value", value})});
}

static bool was_read(const SourceContext *context, Range range) {
    for (unsigned i = 0; i < context->readings->len; i++)
        if (ranges_overlap(reading_at(context, i)->range, range))
            return true;
    return false;
}

static const Term *term_loaded(const Instruction *instruction, const Meaning *meaning) {
    for (unsigned i = 0; i < instruction->src_count; i++)
        if (instruction->src[i].kind == OPERAND_MEMORY)
            return term_is_object(meaning->src[i]) ? meaning->src[i] : NULL;
    return NULL;
}

/* The scalar that holds the bytes, in an object or else in a literal. */
static Subobject part_read(const SourceContext *context, Range range, const Term *term,
                           const Statement **name) {
    Subobject part = {.address = range.start};
    LocatedObject object;
    size_t size = 0;
    if (!object_holding(source_shadow(context), range.start, &object)) {
        bool is_in_literal =
            image_constant_at(context->image, range.start, &size) && term_has_type(term, TYPE_CHAR);
        part.type = is_in_literal ? term->type : NULL;
    } else if (range.end <= object.range.end &&
               !(object.variable && object.variable->is_artificial)) {
        *name =
            source_name(context, path_of_part(context->pool, &object, range, &part), object.call);
    }
    return part;
}

/* Once the step has changed something, `a[i]` may no longer mean what it did as the step began. */
void readings_observe(SourceContext *context, const Record *record, const Meaning *meaning) {
    const Access *load = record->access_count ? &record->accesses[0] : NULL;
    if (!load || load->is_write || context->readings->len == MOST_READINGS)
        return;
    Range range = {load->address, load->address + load->size};
    if (was_read(context, range) || changes_overlap(context, range))
        return;
    const Term *term = term_loaded(record->instruction, meaning);
    const Statement *name = NULL;
    Subobject part = part_read(context, range, term, &name);
    const Type *type = part.type, *read_as = term_type(term);
    if (!type || type_is_aggregate(type) || (read_as && read_as->kind != type->kind))
        return;
    bool is_spelled = read_as && read_as->size == type->size && !context->changes->len;
    const Statement *spelled = is_spelled ? say_term(context->pool, context->image, term) : NULL;
    Value value =
        inspect_memory(context->inspector, part.address, type->size, spelled ? read_as : type);
    name = spelled ? spelled : name;
    if (name && value_is_known(&value))
        add(context, (Reading){term,
                               {part.address, part.address + type->size},
                               source_state(context, name, &value),
                               value,
                               name});
}

static bool goes_through(const Term *term, const Term *pointer) {
    return term && (term->left == pointer || goes_through(term->left, pointer));
}

/* `p` need not be told beside `p->key`, nor in `*p++`. */
static bool only_leads_on(const SourceContext *context, const Reading *reading) {
    if (reading->value.kind != VALUE_POINTER)
        return false;
    for (unsigned i = 0; reading->term && i < context->readings->len; i++)
        if (goes_through(reading_at(context, i)->term, reading->term))
            return true;
    return changes_overlap(context, reading->range);
}

static bool explains(const SourceContext *context, const Reading *reading) {
    bool is_result = reading->range.end == 0;
    return is_result ||
           (reading->value.kind != VALUE_POINTER && !changes_overlap(context, reading->range));
}

const Statement *readings_tell(const SourceContext *context, const Value *outcome) {
    g_autoptr(GPtrArray) clauses = g_ptr_array_new();
    const Reading *last = NULL;
    for (unsigned i = 0; i < context->readings->len; i++) {
        const Reading *reading = reading_at(context, i);
        if (outcome ? explains(context, reading) : !only_leads_on(context, reading))
            statements_add(clauses, (last = reading)->clause);
    }
    bool only_copies = outcome && clauses->len == 1 && values_equal(&last->value, outcome);
    return only_copies || clauses->len > MOST_TOLD ? NULL : say_list(context->pool, clauses);
}

const Statement *readings_pointing_to(const SourceContext *context, uint32_t block) {
    for (unsigned i = context->readings->len; i-- > 0;) {
        const Reading *reading = reading_at(context, i);
        const Pointee *pointee = value_pointee(&reading->value);
        if (pointee && pointee->path && path_root(pointee->path)->kind == PATH_BLOCK &&
            pointee->object.block == block)
            return reading->name;
    }
    return NULL;
}
