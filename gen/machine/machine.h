/* The machine: a Linux process in an emulator, on the real loader and C library, above system
 * calls that are served from memory. Its only product is a trace. */
#pragma once

#include "options/options.h"
#include "trace/trace.h"
#include "wording/templates.h"

/* Fails only if the program cannot start. A crash or a limit is an ending, and is in the trace. */
Trace *machine_run(const Image *image, const Options *options, const Templates *templates,
                   GError **error);
