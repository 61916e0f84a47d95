#include "machine/unicorn_abort.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdlib.h>

static _Thread_local jmp_buf *lifeline;

/* This takes the place of the C library's for Unicorn. The C library's own checks, such as
 * malloc's, do not come here, and stay fatal; a handler for SIGABRT could not tell the two apart.
 */
void abort(void) {
    if (lifeline)
        longjmp(*lifeline, 1);
    void (*real_abort)(void) = __extension__(void (*)(void)) dlsym(RTLD_NEXT, "abort");
    real_abort();
    _Exit(EXIT_FAILURE);
}

bool emulate_catching_abort(uc_engine *engine, uint64_t address, uc_err *failure) {
    jmp_buf here;
    if (setjmp(here)) {
        lifeline = NULL;
        return false;
    }
    lifeline = &here;
    *failure = uc_emu_start(engine, address, 0, 0, 0);
    lifeline = NULL;
    return true;
}
