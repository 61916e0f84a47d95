#include "explain/stacks.h"

#include "analysis/replay.h"
#include "base/text.h"
#include "explain/threads.h"
#include "inspect/place.h"

const Statement *say_stack(const Inspector *inspector, StackNumber number) {
    const Shadow *shadow = replay_shadow(inspector->replay);
    const ShadowStack *stack = shadow_stack(shadow, number);
    Pool *pool = inspector->pool;
    if (stack->kind == STACK_OF_THREAD)
        return SAY(pool, number ? PHRASE_SWITCH_THREADS_STACK : PHRASE_SWITCH_MAIN_STACK,
                   {"thread", say_thread(pool, shadow->trace, stack->thread)});
    return SAY(pool,
               stack->kind == STACK_OF_SIGNALS ? PHRASE_SWITCH_SIGNAL_STACK
                                               : PHRASE_SWITCH_BUFFER_STACK,
               {"buffer", say_path(pool, path_of_buffer(pool, &stack->buffer, stack->room))});
}

const Statement *say_jump_to_stack(const Inspector *inspector) {
    const Shadow *shadow = replay_shadow(inspector->replay);
    const Function *function = shadow->top ? shadow->top->function : NULL;
    bool starts = function && function->entry == shadow_value(shadow, shadow->arch->pc);
    return SAY(inspector->pool,
               starts     ? PHRASE_SWITCH_STARTS
               : function ? PHRASE_SWITCH_RESUMES
                          : PHRASE_SWITCH_JUMPS,
               {"stack", say_stack(inspector, shadow->stack)},
               {"function", say_name(inspector->pool, function ? function->name : NULL)});
}

/* The library's struct that holds these bytes, or NULL. */
static const Path *library_struct_at(const Inspector *inspector, Range range) {
    LocatedObject object;
    if (!object_holding(replay_shadow(inspector->replay), range.start, &object) || !object.type)
        return NULL;
    const Path *path = path_of_object(inspector->pool, &object, NULL);
    Subobject part = {.type = object.type, .address = object.address};
    while (!part.type->is_library)
        if (!path_step_in(inspector->pool, &path, &part, range))
            return NULL;
    return path;
}

bool record_sets_context(const Record *record) {
    const char *name = record->kind == RECORD_LIBRARY_CALL ? record->detail->name : NULL;
    return name && word_in("getcontext makecontext swapcontext", name);
}

const Statement *context_deed(const Inspector *inspector, const Record *record) {
    const Path *path = NULL;
    if (!record_sets_context(record))
        return NULL;
    for (unsigned i = 0; !path && i < record->access_count; i++) {
        uint64_t address = record->accesses[i].address;
        path = library_struct_at(inspector, (Range){address, address + 1});
    }
    Pool *pool = inspector->pool;
    return SAY(pool,
               g_str_equal(record->detail->name, "makecontext") ? PHRASE_SWITCH_PREPARES
                                                                : PHRASE_SWITCH_SAVES,
               {"context", path ? say_path(pool, path) : SAY(pool, PHRASE_SWITCH_THE_CONTEXT)});
}

const Statement *say_handlers_stack(const Inspector *inspector) {
    const Shadow *shadow = replay_shadow(inspector->replay);
    return shadow_stack(shadow, shadow->stack)->kind == STACK_OF_SIGNALS
               ? SAY(inspector->pool, PHRASE_SWITCH_HANDLER,
                     {"stack", say_stack(inspector, shadow->stack)})
               : NULL;
}
