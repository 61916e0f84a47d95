/* Unicorn aborts the process when it is asked to translate certain invalid instructions. The
 * lifeline turns that into a result, so that the page can be written up to there. */
#pragma once

#include <stdbool.h>
#include <unicorn/unicorn.h>

/* Runs from `address` until a stop. False if Unicorn aborted: the engine's registers can then still
 * be read, but it cannot run again. */
bool emulate_catching_abort(uc_engine *engine, uint64_t address, uc_err *failure);
