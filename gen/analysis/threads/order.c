#include "analysis/threads/order.h"

struct ThreadOrder {
    unsigned count;      /* of threads, and so of the steps in a clock */
    StepNumber *clocks;  /* one after the other */
    GHashTable *objects; /* a clock for each key */
};

ThreadOrder *order_new(const Trace *trace) {
    unsigned count = trace->threads->len;
    ThreadOrder *order = g_new(ThreadOrder, 1);
    *order = (ThreadOrder){count, g_new0(StepNumber, (size_t)count * count),
                           g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return order;
}

void order_free(ThreadOrder *order) {
    g_hash_table_unref(order->objects);
    g_free(order->clocks);
    g_free(order);
}

static StepNumber *clock_of(const ThreadOrder *order, ThreadNumber thread) {
    return order->clocks + (size_t)thread * order->count;
}

static void take_in(const ThreadOrder *order, StepNumber *clock, const StepNumber *other) {
    for (unsigned i = 0; i < order->count; i++)
        clock[i] = MAX(clock[i], other[i]);
}

static void hand_on(const ThreadOrder *order, ThreadNumber thread, StepNumber step,
                    StepNumber *clock) {
    StepNumber known = clock[thread];
    take_in(order, clock, clock_of(order, thread));
    clock[thread] = MAX(known, step);
}

bool order_is_before(const ThreadOrder *order, ThreadNumber earlier, StepNumber step,
                     ThreadNumber later) {
    return earlier == later || step <= clock_of(order, later)[earlier];
}

void order_put_before(ThreadOrder *order, ThreadNumber earlier, StepNumber step,
                      ThreadNumber later) {
    hand_on(order, earlier, step, clock_of(order, later));
}

void order_release(ThreadOrder *order, ThreadNumber thread, StepNumber step, uint64_t key) {
    StepNumber *clock = g_hash_table_lookup(order->objects, GSIZE_TO_POINTER(key));
    if (!clock) {
        clock = g_new0(StepNumber, order->count);
        g_hash_table_insert(order->objects, GSIZE_TO_POINTER(key), clock);
    }
    hand_on(order, thread, step, clock);
}

void order_acquire(ThreadOrder *order, ThreadNumber thread, uint64_t key) {
    const StepNumber *clock = g_hash_table_lookup(order->objects, GSIZE_TO_POINTER(key));
    if (clock)
        take_in(order, clock_of(order, thread), clock);
}

void order_forget(ThreadOrder *order, uint64_t key) {
    g_hash_table_remove(order->objects, GSIZE_TO_POINTER(key));
}
