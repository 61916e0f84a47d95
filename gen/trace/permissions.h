/* The permissions of the example's pages, as they change in the run. */
#pragma once

#include "trace/trace.h"

enum { MAY_READ = 1, MAY_WRITE = 2, MAY_EXECUTE = 4 }; /* as mmap numbers them */

/* What mmap or mprotect made of some pages, in the step after `since`. */
typedef struct {
    Range pages;
    unsigned permissions;
    StepNumber since; /* 0 before the example starts */
    ProcessNumber process;
} Protection;

void trace_add_protection(Trace *trace, Protection protection);

/* Those of the page that holds a mapped address, as a thread finds them after a step. */
unsigned trace_permissions(const Trace *trace, uint64_t address, StepNumber step,
                           ThreadNumber thread);
