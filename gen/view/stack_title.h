/* What a stack is called where a run has several. */
#pragma once

#include "inspect/memory.h"
#include "wording/templates.h"

/* "Thread 1", "Stack in worker_stack"; NULL if the run has only one. The caller frees it. */
char *stack_title(const Templates *templates, const Memory *memory, const MemoryStack *stack);
