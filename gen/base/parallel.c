#include "base/parallel.h"

#define BATCH 100            /* whose text fits the processor's cache */
#define ITEMS_PER_WORKER 500 /* at least, for a thread to pay */

typedef struct {
    Task task;
    unsigned count;
    GMutex lock;
    GCond has_delivered;
    unsigned workers, taken, delivered;
} Crew;

/* The lock is held but for the work itself. */
static void do_batch(Crew *crew, unsigned worker) {
    Range batch = {crew->taken, MIN(crew->taken + BATCH, crew->count)};
    crew->taken = batch.end;
    g_mutex_unlock(&crew->lock);
    crew->task.work(crew->task.data, worker, batch);
    g_mutex_lock(&crew->lock);
    if (!crew->task.deliver)
        return;
    while (crew->delivered != batch.start)
        g_cond_wait(&crew->has_delivered, &crew->lock);
    crew->task.deliver(crew->task.data, worker);
    crew->delivered = batch.end;
    g_cond_broadcast(&crew->has_delivered);
}

static void *join_crew(void *data) {
    Crew *crew = data;
    g_mutex_lock(&crew->lock);
    unsigned worker = crew->workers++;
    while (crew->taken < crew->count)
        do_batch(crew, worker);
    g_mutex_unlock(&crew->lock);
    return NULL;
}

void parallel_run(Task task, unsigned count) {
    Crew crew = {.task = task, .count = count};
    g_mutex_init(&crew.lock);
    g_cond_init(&crew.has_delivered);
    GThread *helpers[MOST_WORKERS] = {0};
    unsigned wanted = MIN(count / ITEMS_PER_WORKER, MOST_WORKERS);
    for (unsigned i = 1; i < wanted && i < g_get_num_processors(); i++)
        helpers[i] = g_thread_try_new("worker", join_crew, &crew, NULL);
    join_crew(&crew);
    for (unsigned i = 1; i < wanted; i++)
        if (helpers[i])
            g_thread_join(helpers[i]);
    g_cond_clear(&crew.has_delivered);
    g_mutex_clear(&crew.lock);
}
