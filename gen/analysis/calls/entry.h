/* Entries: control arrives from outside, at `main`, a callback or a signal handler. */
#pragma once

#include "analysis/shadow/shadow.h"

/* Starts a function from outside, with the registers as they are. */
void entry_begin(Shadow *shadow, const Function *function, EntryCause cause);

/* Applies the entry record, to the cursor too. */
void entry_follow(Shadow *shadow);
