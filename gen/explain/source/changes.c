/* Noting what a step writes: each variable or member, and what it held. */
#include "explain/source/context.h"
#include "explain/term_value.h"

enum { MOST_OBJECTS = 6 };

static ObjectChange *change_at(const SourceContext *context, unsigned index) {
    return &g_array_index(context->changes, ObjectChange, index);
}

bool changes_overlap(const SourceContext *context, Range range) {
    for (unsigned i = 0; i < context->changes->len; i++)
        if (ranges_overlap(change_at(context, i)->hull, range))
            return true;
    return false;
}

bool type_is_private(const Type *type) {
    if (type && type->name && strstr(type->name, "va_list"))
        return true;
    while (type && type->kind == TYPE_ARRAY)
        type = type->target;
    for (unsigned i = 0; type && type->is_library && i < type->member_count; i++)
        if (!type->members[i].is_internal)
            return false;
    return type && type->is_library;
}

static bool can_narrow(const Subobject *part, Range range) {
    const Type *type = part->type;
    return type && type->kind != TYPE_UNION && !type_is_private(type) &&
           (type->size != range.end - range.start ||
            (type->kind == TYPE_ARRAY && type->length == 1));
}

Value written_value(const SourceContext *context, Subobject part) {
    return part.type && !type_is_private(part.type)
               ? inspect_memory(context->inspector, part.address, part.type->size, part.type)
               : (Value){0};
}

WrittenPart written_part(const SourceContext *context, const LocatedObject *object, Range range,
                         const Term *term) {
    WrittenPart written = {.part = {.type = object->type, .address = object->address},
                           .path = path_of_object(context->pool, object, NULL)};
    Subobject *part = &written.part;
    while (can_narrow(part, range) && path_step_in(context->pool, &written.path, part, range))
        continue;
    bool is_member = term_is(term, TERM_MEMBER) && term_type(term->left) == part->type;
    if (is_member && part->type && part->type->kind == TYPE_UNION && term->type) {
        written.path = path_name(context->pool, written.path, term->text);
        part->type = term->type;
    }
    uint64_t meant = part->address;
    bool is_elsewhere =
        term && term_address(context->inspector, term, &meant) && meant != part->address;
    if (!is_elsewhere && term_type(term) && part->type && term->type->size == part->type->size &&
        term->type->kind == part->type->kind)
        written.term = term;
    return written;
}

static ObjectChange *change_of(SourceContext *context, const LocatedObject *object) {
    for (unsigned i = 0; i < context->changes->len; i++)
        if (object_ids_equal(object_id(&change_at(context, i)->object), object_id(object)))
            return change_at(context, i);
    if (context->changes->len == MOST_OBJECTS) {
        context->untold++;
        return NULL;
    }
    g_array_append_vals(context->changes, &(ObjectChange){.object = *object}, 1);
    return change_at(context, context->changes->len - 1);
}

/* Each pass of a loop has new variables, whatever the last pass left in their place. One that the
 * clause does not name is declared by a macro. */
static bool is_declared_here(const SourceContext *context, const LocatedObject *object) {
    const Variable *variable = object->variable;
    const Clause *clause = context->step->clause;
    return variable && object->call == context->step->call && !variable->is_parameter &&
           clause->first_line <= variable->line && variable->line <= clause->last_line &&
           (clause->declares || !clause_names(clause, variable->name));
}

static void note_write(SourceContext *context, const LocatedObject *object, Range range,
                       const Term *term) {
    ObjectChange *change = change_of(context, object);
    if (!change)
        return;
    range_widen(&change->hull, range);
    if (change->part_count > MOST_PARTS)
        return;
    WrittenPart written = written_part(context, object, range, term);
    for (unsigned i = 0; i < change->part_count; i++)
        if (paths_equal(change->parts[i].path, written.path))
            return;
    if (!is_declared_here(context, object))
        written.old = written_value(context, written.part);
    if (change->part_count++ < MOST_PARTS)
        change->parts[change->part_count - 1] = written;
}

/* The parameters of a new call are told with it, and nobody will see those of an old one. */
static bool is_worth_telling(const SourceContext *context, const LocatedObject *object) {
    const SourceStep *step = context->step;
    if (!object->variable)
        return true;
    bool is_of_other_end =
        object->call != NO_CALL && (object->call == step->called || object->call == step->returned);
    return !object->variable->is_artificial && !is_of_other_end &&
           !object_is_gone(source_shadow(context), object);
}

void changes_observe(SourceContext *context, const Record *record, const Meaning *meaning) {
    const Shadow *shadow = source_shadow(context);
    const Term *term = record->kind == RECORD_INSTRUCTION ? meaning->object[0] : NULL;
    for (unsigned i = 0; i < record->access_count; i++) {
        const Access *write = &record->accesses[i];
        uint64_t end = write->address + write->size;
        LocatedObject object;
        for (uint64_t at = write->address; write->is_write && at < end;) {
            if (!object_holding(shadow, at, &object)) {
                at++;
                continue;
            }
            Range range = {at, MIN(end, object.range.end)};
            if (is_worth_telling(context, &object))
                note_write(context, &object, range, term);
            at = MAX(range.end, at + 1);
        }
    }
}
