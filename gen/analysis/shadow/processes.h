/* Processes: each has a shadow of its own, with its own memory, and a fork copies one. The shadow
 * that is advanced always stands for the running process, and keeps those of the others. */
#pragma once

#include "analysis/shadow/shadow.h"

/* Before a record of another thread, which may be another process's. */
void processes_switch_thread(Shadow *shadow, ThreadNumber thread);

/* After a step: makes the child if it was a fork, and passes on what it wrote to shared memory. */
void processes_follow_step(Shadow *shadow);

/* Whether a process other than the running one exists, with a memory of its own. */
bool process_is_waiting(const Shadow *shadow, ProcessNumber process);

/* Such a process as a shadow to read from. It borrows all that it holds. */
void process_view(const Shadow *shadow, ProcessNumber process, Shadow *view);
