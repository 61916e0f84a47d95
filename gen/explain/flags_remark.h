/* Beside the flags register, which of its flags a step acts on. */
#pragma once

#include "explain/step_context.h"

void remark_on_flags(StepContext *context);
