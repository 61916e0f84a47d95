/* The allow-list: what a page or a source comment may ask for. */
#pragma once

#include "options/table.h"

/* `value` is as the document wrote it, but for --file, where it is the path alone. */
bool options_guard(const Options *options, const OptionSpec *spec, const char *value,
                   GError **error);

/* If the compiler flag at `flag` names a path, the length of its name: the path is the rest of the
 * word, or else the next word. Otherwise 0. */
size_t options_path_flag(const char *flag);

/* For a max-steps that a document has just set. A run's record takes memory by the step, and one
 * page must not exhaust the process that checks them all. */
bool options_guard_steps(const Options *options, GError **error);
