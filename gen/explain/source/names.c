/* Names, values and the targets of pointers, with no address among them. */
#include "explain/source/context.h"

/* Words say whose a variable is, and a block is `heap#1` even if it holds one struct. */
static const Path *plain_path(Pool *pool, const Path *path) {
    if (path->kind == PATH_FUNCTION)
        return NULL;
    Path plain = *path;
    plain.whole = path->whole ? plain_path(pool, path->whole) : NULL;
    return path_new(pool, plain);
}

static const Statement *owned(const SourceContext *context, const Statement *name, uint32_t call) {
    if (call == NO_CALL || call == context->step->call)
        return name;
    const Call *owner = source_call(context, call);
    bool is_same_function = owner->function == source_call(context, context->step->call)->function;
    return SAY(context->pool, is_same_function ? PHRASE_TARGET_IN_OTHER_CALL : PHRASE_TARGET_IN,
               {"name", name}, {"function", source_function(context, call)});
}

const Statement *source_name(const SourceContext *context, const Path *path, uint32_t call) {
    Path plain = *plain_path(context->pool, path);
    plain.is_pointer = false;
    return owned(context, say_path(context->pool, path_new(context->pool, plain)), call);
}

static bool counts_elements(const Value *pointer) {
    const Pointee *pointee = pointer->pointee;
    const Type *target = pointer->type ? pointer->type->target : NULL;
    bool is_in_bytes = pointee->path->kind == PATH_BLOCK && pointee->distance == pointee->offset;
    return pointee->is_array && !pointee->counts_bytes &&
           (!is_in_bytes || (target && target->size == 1));
}

static const Statement *object_target(const SourceContext *context, const Value *pointer) {
    Pool *pool = context->pool;
    const Pointee *pointee = pointer->pointee;
    const Path *path = plain_path(pool, pointee->path);
    bool is_block = path->kind == PATH_BLOCK && pointee->offset == 0;
    PhraseId id = PHRASE_TARGET_TO;
    if (pointee->is_past_end && !is_block)
        id = PHRASE_TARGET_PAST_END;
    else if (pointee->offset < 0)
        id = PHRASE_TARGET_BEFORE;
    else if (!is_block && counts_elements(pointer))
        path = path_element(pool, path, (uint64_t)pointee->distance);
    else if (pointee->distance)
        id = PHRASE_TARGET_AWAY;
    if (id == PHRASE_TARGET_PAST_END || id == PHRASE_TARGET_BEFORE)
        path = path_root(path);
    uint32_t call = pointee->object.variable ? pointee->object.call : NO_CALL;
    const Statement *name = source_name(context, path, call);
    if (pointee->is_dangling)
        name = SAY(pool, pointee->object.variable ? PHRASE_TARGET_ENDED : PHRASE_TARGET_FREED,
                   {"name", name});
    return SAY(pool, id, {"name", name});
}

const Statement *source_target(const SourceContext *context, const Value *value) {
    Pool *pool = context->pool;
    const Pointee *pointee = value_pointee(value);
    switch (pointee ? pointee->kind : POINTEE_NULL) {
    case POINTEE_NULL:
        return NULL;
    case POINTEE_OBJECT:
        return object_target(context, value);
    case POINTEE_LITERAL:
        return SAY(pool, PHRASE_TARGET_STRING, {"text", say_value(pool, value)});
    case POINTEE_SYMBOL:
        return SAY(pool, PHRASE_TARGET_TO, {"name", say_value(pool, value)});
    case POINTEE_STREAM:
        return SAY(pool, PHRASE_TARGET_STREAM);
    case POINTEE_LIBRARY:
        return SAY(pool, PHRASE_TARGET_LIBRARY);
    default:
        return SAY(pool, PHRASE_TARGET_UNNAMED);
    }
}

const Statement *source_value(const SourceContext *context, const Value *value) {
    const Statement *target = source_target(context, value);
    if (target)
        return SAY(context->pool, PHRASE_TARGET_POINTER, {"target", target});
    if (value->kind == VALUE_VARIES)
        return SAY(context->pool, PHRASE_TARGET_VARIES);
    return say_value(context->pool, value);
}

const Statement *source_state(const SourceContext *context, const Statement *name,
                              const Value *value) {
    const Statement *target = source_target(context, value);
    const Statement *told = target ? target : source_value(context, value);
    return SAY(context->pool,
               target ? PHRASE_STATE_POINTS
               : told ? PHRASE_STATE_IS
                      : PHRASE_STATE_UNSET,
               {"name", name}, {"value", told});
}
