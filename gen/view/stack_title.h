/* What a stack and a process are called where a run has several. */
#pragma once

#include "inspect/memory.h"
#include "wording/templates.h"

/* "Process 1001, child of 1000"; NULL if the run has only one. The caller frees it. */
char *process_title(const Templates *templates, const Memory *memory);

/* "Thread 1", "Stack in worker_stack"; NULL if a process needs no such name for it. The caller
 * frees it. */
char *stack_title(const Templates *templates, const Memory *memory, const MemoryStack *stack);
