/* Why a run was cut short, or never started, in words. */
#pragma once

#include "explain/statement.h"
#include "trace/trace.h"

/* A clause: "the program waits for something that will never happen". NULL for CUT_NONE. */
const Statement *cut_reason(Pool *pool, const Image *image, const Cut *cut);

/* The same in CommonMark, for a message. */
char *cut_reason_text(const Templates *templates, const Image *image, const Cut *cut);

/* Fails, and says why, if the run ended before it reached the example. */
bool run_reached_example(const Templates *templates, const Trace *trace, GError **error);
