/* How a run ended, in words. The last step and the summary both say it. */
#pragma once

#include "trace/trace.h"
#include "wording/words.h"

/* What went wrong, as a clause: "nothing is mapped at address 0". NULL for a signal that was sent.
 */
const char *ending_cause(Words *words, const Trace *trace, Fault fault, uint64_t address);

/* One sentence. */
const char *ending_sentence(Words *words, const Trace *trace);
