/* Entries: control arrives from outside, at `main`, a callback or a signal handler. */
#pragma once

#include "analysis/shadow/shadow.h"

/* Applies the entry record, to the cursor too. */
void entry_follow(Shadow *shadow);
