/* What the narrator says of a step because of the idiom that it is part of. */
#pragma once

#include "explain/step_context.h"

/* Adds to the sentences that the step would have alone, or replaces them. */
const Statement *tell_idiom(StepContext *context, const Statement *plain);

/* Before a comparison is applied: the end of an array is `b+4`, whatever else starts there. */
void name_end_pointer(StepContext *context);
