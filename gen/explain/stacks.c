#include "explain/stacks.h"

#include "analysis/replay.h"
#include "inspect/place.h"

const Statement *say_stack(const Inspector *inspector, StackNumber number) {
    const Shadow *shadow = replay_shadow(inspector->replay);
    const ShadowStack *stack = shadow_stack(shadow, number);
    Pool *pool = inspector->pool;
    if (stack->kind == STACK_OF_THREAD)
        return SAY(pool, number ? PHRASE_SWITCH_THREADS_STACK : PHRASE_SWITCH_MAIN_STACK,
                   {"number", say_digits(pool, stack->thread)});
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

const Statement *say_handlers_stack(const Inspector *inspector) {
    const Shadow *shadow = replay_shadow(inspector->replay);
    return shadow_stack(shadow, shadow->stack)->kind == STACK_OF_SIGNALS
               ? SAY(inspector->pool, PHRASE_SWITCH_HANDLER,
                     {"stack", say_stack(inspector, shadow->stack)})
               : NULL;
}
