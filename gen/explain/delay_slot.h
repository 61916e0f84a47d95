/* Why an instruction runs although it stands after a jump. */
#pragma once

#include "explain/step_context.h"

/* After the step is applied. NULL unless its instruction is in a delay slot. */
const Statement *tell_delay_slot(StepContext *context);
