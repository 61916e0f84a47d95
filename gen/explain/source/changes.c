/* What a step wrote: each variable or member, with what it held and what it holds. */
#include "explain/source/context.h"

enum { MOST_OBJECTS = 6 };

static Change *change_at(const SourceContext *context, unsigned index) {
    return &g_array_index(context->changes, Change, index);
}

static Value value_of(const SourceContext *context, Subobject part) {
    return part.type ? inspect_memory(context->inspector, part.address, part.type->size, part.type)
                     : (Value){0};
}

bool changes_overlap(const SourceContext *context, Range range) {
    for (unsigned i = 0; i < context->changes->len; i++)
        if (ranges_overlap(change_at(context, i)->hull, range))
            return true;
    return false;
}

/* The smallest part that holds the range. It stops at a union, unless the source names a member. */
static WrittenPart part_holding(const SourceContext *context, const LocatedObject *object,
                                Range range, const Term *term) {
    WrittenPart written = {.part = {.type = object->type, .address = object->address},
                           .path = path_of_object(context->pool, object, NULL)};
    Subobject *part = &written.part;
    while (part->type && part->type->kind != TYPE_UNION &&
           path_step_in(context->pool, &written.path, part, range))
        continue;
    bool is_member = term_is(term, TERM_MEMBER) && term_type(term->left) == part->type;
    if (is_member && part->type && part->type->kind == TYPE_UNION && term->type) {
        written.path = path_name(context->pool, written.path, term->text);
        part->type = term->type;
    }
    if (term_type(term) && part->type && term->type->size == part->type->size &&
        term->type->kind == part->type->kind)
        written.term = term;
    return written;
}

static Change *change_of(SourceContext *context, const LocatedObject *object) {
    for (unsigned i = 0; i < context->changes->len; i++)
        if (object_ids_equal(object_id(&change_at(context, i)->object), object_id(object)))
            return change_at(context, i);
    if (context->changes->len == MOST_OBJECTS) {
        context->untold++;
        return NULL;
    }
    g_array_append_vals(context->changes, &(Change){.object = *object}, 1);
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
    Change *change = change_of(context, object);
    if (!change)
        return;
    range_widen(&change->hull, range);
    if (change->part_count > MOST_PARTS)
        return;
    WrittenPart written = part_holding(context, object, range, term);
    for (unsigned i = 0; i < change->part_count; i++)
        if (paths_equal(change->parts[i].path, written.path))
            return;
    if (!is_declared_here(context, object))
        written.old = value_of(context, written.part);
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

/* "`a[i]`, which is `a[2]`," where the source's words do not say which it is. */
static const Statement *subject_of(const SourceContext *context, const Change *change,
                                   const WrittenPart *written, bool is_alone) {
    Pool *pool = context->pool;
    const Statement *name = source_name(context, written->path, change->object.call);
    bool has_alias = is_alone && written->term && !term_is_fixed_object(written->term);
    const Statement *alias = has_alias ? say_term(pool, context->image, written->term) : NULL;
    if (!alias)
        return name;
    return say_if_alike(pool, alias, name, name,
                        SAY(pool, PHRASE_CHANGE_ALIAS, {"alias", alias}, {"name", name}));
}

static PhraseId pointer_phrase(const Value *old, bool pointed, bool points) {
    if (!points)
        return pointed ? PHRASE_CHANGE_CLEARED : PHRASE_CHANGE_SET;
    return pointed               ? PHRASE_CHANGE_REDIRECTED
           : value_is_known(old) ? PHRASE_CHANGE_WAS_NULL
                                 : PHRASE_CHANGE_POINTS;
}

static const Statement *change_clause(const SourceContext *context, const Statement *name,
                                      const Value *old, const Value *now) {
    const Statement *target = source_target(context, now), *was = source_target(context, old);
    bool is_whole = now->kind == VALUE_LIST || now->kind == VALUE_STRING;
    bool stays = value_is_known(old) && !is_whole && old->bits == now->bits;
    PhraseId id = value_is_known(old) ? PHRASE_CHANGE_FROM_TO : PHRASE_CHANGE_SET;
    if (!value_is_known(now))
        id = now->type && !now->defined ? PHRASE_CHANGE_UNDEFINED : PHRASE_CHANGE_WRITTEN;
    else if (stays && values_equal(old, now))
        id = target ? PHRASE_CHANGE_STILL_POINTS : PHRASE_CHANGE_STAYS;
    else if (is_whole)
        id = PHRASE_CHANGE_HOLDS;
    else if (now->kind == VALUE_POINTER)
        id = pointer_phrase(old, was != NULL, target != NULL);
    return SAY(context->pool, id, {"name", name},
               {"value", target ? target : source_value(context, now)},
               {"old", was ? was : source_value(context, old)});
}

/* A bit-field has no bytes of its own, so it is found as the one member that differs. */
static void narrow_to_member(Pool *pool, WrittenPart *written, Value *now) {
    const Value *old = &written->old;
    if (now->kind != VALUE_LIST || now->type->kind != TYPE_STRUCT || old->kind != VALUE_LIST)
        return;
    unsigned differing = 0, index = 0;
    for (unsigned i = 0; i < MIN(now->part_count, old->part_count); i++)
        if (!values_equal(&old->parts[i], &now->parts[i]) && differing++ == 0)
            index = i;
    if (differing != 1 || !now->parts[index].name)
        return;
    *written = (WrittenPart){.path = path_name(pool, written->path, now->parts[index].name),
                             .old = old->parts[index]};
    *now = now->parts[index];
}

/* The string that a changed character is part of. */
static const Statement *string_around(const SourceContext *context, const Change *change) {
    WrittenPart written = change->parts[0];
    if (written.path->kind != PATH_ELEMENT || written.part.type->kind != TYPE_CHAR)
        return NULL;
    const LocatedObject *object = &change->object;
    uint64_t start = written.part.address - written.path->number;
    WrittenPart array = part_holding(context, object, (Range){start, start + 2}, NULL);
    Value text = value_of(context, array.part);
    bool is_string = text.kind == VALUE_STRING && !text.is_open && *text.text &&
                     strlen(text.text) >= written.path->number &&
                     strlen(text.text) < array.part.type->size;
    return is_string ? change_clause(context, source_name(context, array.path, object->call),
                                     &(Value){0}, &text)
                     : NULL;
}

static void add_sentence(const SourceContext *context, GPtrArray *sentences,
                         const Statement *reason, const Statement *clause) {
    if (clause)
        statements_add(sentences, SAY(context->pool, reason ? PHRASE_STEP_SO : PHRASE_STEP_SENTENCE,
                                      {"reason", reason}, {"clause", clause}));
}

static void tell_change(const SourceContext *context, const Change *change, bool gives_reason,
                        GPtrArray *sentences) {
    Change told = *change;
    WrittenPart whole = part_holding(context, &change->object, change->hull, NULL);
    const Type *type = whole.part.type;
    bool is_covered = type && type->size == change->hull.end - change->hull.start;
    bool is_text = type && type->kind == TYPE_ARRAY && type->target->kind == TYPE_CHAR;
    if (told.part_count > MOST_PARTS || (told.part_count > 1 && (is_covered || is_text))) {
        told.parts[0] = whole;
        told.part_count = 1;
    }
    bool is_alone = context->changes->len == 1 && told.part_count == 1;
    for (WrittenPart *written = told.parts; written < told.parts + told.part_count; written++) {
        Value now = value_of(context, written->part);
        narrow_to_member(context->pool, written, &now);
        bool is_scalar = now.type && !type_is_aggregate(now.type);
        add_sentence(context, sentences,
                     gives_reason && is_alone && is_scalar ? readings_tell(context, &now) : NULL,
                     change_clause(context, subject_of(context, change, written, is_alone),
                                   &written->old, &now));
    }
    if (told.part_count == 1 && told.parts[0].part.type)
        add_sentence(context, sentences, NULL, string_around(context, &told));
}

const Statement *changes_tell(const SourceContext *context, bool gives_reason) {
    g_autoptr(GPtrArray) sentences = g_ptr_array_new();
    for (unsigned i = 0; i < context->changes->len; i++)
        tell_change(context, change_at(context, i), gives_reason, sentences);
    statements_add(sentences, context->untold ? SAY(context->pool, PHRASE_CHANGE_MORE) : NULL);
    return say_joined(context->pool, " ", sentences);
}
