/* What a run uses each register for, from the calls that it makes and the instructions that ran. */
#pragma once

#include "explain/background.h"

typedef struct {
    RegisterSet used, arguments, results;
    RegisterSet
        out_of_turn; /* an argument register that takes something other than its usual one */
    RegisterSet result_addresses, syscall_inputs;
    RegisterSet others; /* written for none of those purposes */
    bool sets_frame_pointer, fp_holds_other_values;
    bool stacks_arguments;     /* under the target's usual convention */
    bool moves_first_argument; /* from just above the saved frame pointer and the return address */
    const Function *unusual;   /* the first that ran with another convention, or NULL */
} RegisterJobs;

RegisterJobs register_jobs_find(const PageContext *context, Meanings *meanings);

/* For the primer's table. */
const Statement *register_job(const PageContext *context, const RegisterJobs *jobs, Register reg);

/* How this run's arguments and results travel; NULL if it has none. */
const Statement *register_jobs_passing(const PageContext *context, const RegisterJobs *jobs);

/* The rules of a convention that a function asks for; NULL if it asks for none. */
const Statement *explain_convention(Pool *pool, const Function *function);
