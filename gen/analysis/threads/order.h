/* Happens-before: which steps of other threads come before a thread's own on every schedule.
 *
 * Each thread has a vector clock, which holds for each other thread the last step that is known to
 * come before. A thread releases its clock into an object, and whoever acquires that object next
 * takes the clock in. */
#pragma once

#include "trace/trace.h"

typedef struct ThreadOrder ThreadOrder;

ThreadOrder *order_new(const Trace *trace);
void order_free(ThreadOrder *order);

/* Whether that step of the earlier thread comes before what the later one does now. */
bool order_is_before(const ThreadOrder *order, ThreadNumber earlier, StepNumber step,
                     ThreadNumber later);

/* Makes it so. */
void order_put_before(ThreadOrder *order, ThreadNumber earlier, StepNumber step,
                      ThreadNumber later);

/* `key` stands for the object. */
void order_release(ThreadOrder *order, ThreadNumber thread, StepNumber step, uint64_t key);
void order_acquire(ThreadOrder *order, ThreadNumber thread, uint64_t key);
void order_forget(ThreadOrder *order, uint64_t key);
