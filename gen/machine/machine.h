/* The machine: a Linux process in an emulator, on the real loader and C library, above system
 * calls that are served from memory. Its only product is a trace. */
#pragma once

#include "options/options.h"
#include "trace/trace.h"

/* Fails only if the process cannot be set up. A crash or a limit is an ending, and is in the trace,
 * even one that comes before the example starts. */
Trace *machine_run(const Image *image, const BuildOptions *build, const RunOptions *run,
                   const PathOptions *paths, GError **error);
