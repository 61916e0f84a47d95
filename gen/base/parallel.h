/* Work on a long list of items that do not affect each other, shared among the processors. */
#pragma once

#include "base/range.h"

#define MOST_WORKERS 4

/* `worker` is below MOST_WORKERS. No two calls with the same one overlap. */
typedef struct {
    void (*work)(void *data, unsigned worker, Range batch);
    /* Follows each call of `work`, alone and in the order of the items. May be NULL. */
    void (*deliver)(void *data, unsigned worker);
    void *data;
} Task;

/* Returns when all `count` items are done. A short list takes no thread. */
void parallel_run(Task task, unsigned count);
