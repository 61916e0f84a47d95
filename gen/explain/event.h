/* An event in words. */
#pragma once

#include "analysis/analysis.h"
#include "explain/statement.h"

/* "Warning: dangling pointer." */
const Statement *explain_event_title(Pool *pool, EventKind kind);

/* "line 7", with its file if the program has several; NULL if it is not known. */
const Statement *explain_event_line(Pool *pool, const Event *event);

/* What happened and to what, where the cause lies, and what came of it. */
const Statement *explain_event(Pool *pool, const Event *event);

/* The same, to follow words that give its step and its line. */
const Statement *explain_event_in_summary(Pool *pool, const Event *event);

/* Why a step's own sentence names other bytes than its source does; NULL unless an index strays. */
const Statement *explain_stray_index(Pool *pool, const Analysis *analysis, StepNumber step);
