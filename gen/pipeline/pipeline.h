/* The pipeline: from options to a product, by way of the cache or of every stage. */
#pragma once

#include "pipeline/pin.h"
#include "pipeline/product.h"

/* A pipeline keeps its latest run, so that several views of one example compile and run it once.
 * It is not shared between threads. */
typedef struct Pipeline Pipeline;

Pipeline *pipeline_new(PinPolicy pins);
void pipeline_free(Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_free)

/* The example's own `stackstep:` comments apply under `options`. */
Product *pipeline_make(Pipeline *pipeline, const Options *options, GError **error);

/* The same for any two sets of options that can share a run. */
char *pipeline_run_key(const Options *options);
