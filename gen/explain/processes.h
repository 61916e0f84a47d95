/* Sentences on processes, which both levels share: forks, waits, and how each process ends. */
#pragma once

#include "explain/statement.h"
#include "trace/trace.h"

const Statement *say_process(Pool *pool, const Process *process); /* "process 1001" */

/* What a library call or a system call did to processes, or NULL. It follows "It". */
const Statement *process_deed(Pool *pool, const Trace *trace, const Record *record);

/* Whether the step's output is only the child's copy of what was printed before a fork. */
bool process_inherits_output(const Trace *trace, const Record *record);

/* Sentences on the processes that begin or end on these steps, in a run that has several. */
const Statement *say_process_changes(Pool *pool, const Trace *trace, StepNumber first,
                                     StepNumber last);
