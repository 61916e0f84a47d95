#include "base/parallel.h"

#define LEAST_ITEMS 500 /* that are worth a thread */

typedef struct {
    ShareWork work;
    void *data;
    unsigned index;
    Range items;
    GThread *thread;
} Share;

static void *run_share(void *data) {
    const Share *share = data;
    share->work(share->data, share->index, share->items);
    return NULL;
}

void parallel_run(unsigned count, ShareWork work, void *data) {
    uint64_t share_count = CLAMP(count / LEAST_ITEMS, 1, MIN(g_get_num_processors(), MOST_SHARES));
    Share shares[MOST_SHARES];
    for (unsigned i = 0; i < share_count; i++) {
        Range items = {(uint64_t)count * i / share_count, (uint64_t)count * (i + 1) / share_count};
        shares[i] = (Share){work, data, i, items, NULL};
        if (i > 0)
            shares[i].thread = g_thread_try_new("share", run_share, &shares[i], NULL);
    }
    for (unsigned i = 0; i < share_count; i++) {
        if (shares[i].thread)
            g_thread_join(shares[i].thread);
        else
            run_share(&shares[i]);
    }
}
