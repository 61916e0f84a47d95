/* A course's defaults: the `[stackstep]` group of `.stackstep.ini`. */
#pragma once

#include "options/options.h"

#define COURSE_OPTIONS_FILE ".stackstep.ini"

/* The file in the root or, outside git, the nearest above it. NULL if there is none. */
char *course_options_path(const PathOptions *paths);

/* Adds them under the options already given. Their paths start from the file's folder, and the
 * allow-list applies to them. */
bool course_options_apply(Options *options, GError **error);
