/* Sentences for a hijacked return and what follows it: control arrives where nothing called it, and
 * the words that are popped and returned to come from an overflow. */
#pragma once

#include "explain/step_context.h"

/* Whether a return, and no call, led into the running function. */
static inline bool step_is_uncalled(const StepContext *context) {
    return context->call && context->call->arrival != ARRIVAL_BY_CALL;
}

/* Whether what the code means in C counts on a call, or on a prologue, that did not happen. */
bool hijack_voids_meaning(const StepContext *context, const Meaning *meaning);

/* Before the step. Says which words of an overflow it takes, or gives NULL. */
const Statement *hijack_prepare(StepContext *context);

/* "`secret` begins, though nothing called it." */
const Statement *hijack_tell_arrival(StepContext *context);
