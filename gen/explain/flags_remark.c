#include "explain/flags_remark.h"

#include "target/flags.h"

void remark_on_flags(StepContext *context) {
    Pool *pool = context->pool;
    const Instruction *instruction = context->instruction;
    if (instruction->condition == CONDITION_NONE ||
        !register_in(instruction->reads, context->arch->flags))
        return;
    flags_append_read(pool_start(pool), context->arch, instruction->condition);
    context->telling->remarks[context->arch->flags] =
        SAY(pool, PHRASE_FLAGS_ROW_READ, {"flags", say_markup(pool, pool_finish(pool))});
}
