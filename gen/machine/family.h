/* The example's processes: the first, and those that it forks. Each has tasks (see task.h), and the
 * Machine borrows the state of the one whose task is running. */
#pragma once

#include "machine/files.h"
#include "machine/spaces.h"

typedef struct GuestProcess {
    ProcessNumber number;
    int pid, group;
    struct GuestProcess *parent; /* NULL for the first, and for an orphan */
    bool has_ended, is_stopped;
    bool has_news;       /* it has ended or stopped, and its parent has not yet waited for that */
    int status;          /* as wait gives it */
    struct Task *lender; /* waits in vfork for it to end; or NULL */
    unsigned umask;
    uint64_t timer_due, timer_interval; /* microseconds */

    AddressSpace *space;
    uint64_t heap_end;
    GTree *blocks;
    struct Streams *streams;
    struct Signals *signals;
    Descriptors *descriptors;
} GuestProcess;

static inline GuestProcess *family_member(const Machine *machine, unsigned number) {
    return machine->processes->pdata[number];
}

void family_init(Machine *machine); /* with the first process running */
void family_clear(Machine *machine);

/* A copy of the running process, and of its running task, which goes on at `resume`. There must be
 * room for both within the limits. */
GuestProcess *family_fork(Machine *machine, uint64_t resume, bool lends_memory);

void family_switch(Machine *machine, GuestProcess *next);

/* Ends a process that is not the running one, as of the step that has yet to be recorded. */
void family_kill(Machine *machine, GuestProcess *process, int signal);

/* A signal stops it, until SIGCONT. */
void family_stop(Machine *machine, GuestProcess *process, int signal);

/* After the running process's last step. False if the run ends with it. */
bool family_outlives(Machine *machine);

/* sys_processes.c */

/* Whether a `pid`, as kill and waitpid take it, stands for this process. */
bool family_pid_means(const Machine *machine, const GuestProcess *process, int pid);
