/* Work on a long list of items that do not affect each other, shared among the processors. */
#pragma once

#include "base/range.h"

#define MOST_SHARES 4

/* `share` is below MOST_SHARES, and the shares' items are in its order. */
typedef void (*ShareWork)(void *data, unsigned share, Range items);

/* Calls `work` for every share of `count` items, and waits for them all. A short list is one share.
 * The result must not depend on how many there are. */
void parallel_run(unsigned count, ShareWork work, void *data);
