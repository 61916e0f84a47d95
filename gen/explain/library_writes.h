/* What a library call or a system call wrote, told by the objects that it changed. */
#pragma once

#include "explain/step_context.h"

/* Adds clauses such as "sets `age` to 20", once the step is applied. */
void add_library_writes(StepContext *context, GPtrArray *effects);
