/* Flow: carries shadow values from an instruction's sources to its destinations. It runs before the
 * cursor applies the step. */
#pragma once

#include "analysis/shadow/shadow.h"

void flow_follow(Shadow *shadow);

/* An instruction that faults changes nothing, but its address may explain why. */
void flow_check_faulted(Shadow *shadow);
