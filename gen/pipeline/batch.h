/* A batch: many products, made side by side. */
#pragma once

#include "pipeline/pipeline.h"

/* Once it has run, a job has either a product or an error. */
typedef struct {
    Options *options;
    Product *product;
    GError *error;
} Job;

void job_clear(Job *job);

/* Called from any thread, but from one at a time. */
typedef void BatchProgress(unsigned done, unsigned total);

/* `threads` is 0 for one to a processor. `progress` may be NULL. */
void batch_run(const GPtrArray *jobs, PinPolicy pins, unsigned threads, BatchProgress *progress);
