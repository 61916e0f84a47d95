/* The options that an example carries in its own comments: `// stackstep: --arch i386 -O2`. */
#pragma once

#include "options/options.h"

/* Adds those of every input, under the options already given. Their paths start from the input's
 * folder, and the allow-list applies to them. The course's defaults go under those in turn.
 * Afterwards --key has implied --worksheet. */
bool source_options_apply(Options *options, GError **error);

/* The course's defaults, then those of the first input as they are written there; or "". */
char *source_options_text(const Options *options);

/* The options of --compare's second build: `options` with the compared ones on top. */
Options *source_options_compared(const Options *options, GError **error);

/* Whether the name is that of C, assembly or a listing, rather than of an ELF. */
bool source_is_text(const char *path);

/* The folder of the first input. */
char *source_folder(const Options *options);
