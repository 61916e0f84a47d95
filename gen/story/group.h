/* Grouping: which steps share one heading and one diagram. */
#pragma once

#include "story/path.h"

/* Sets `joins` on the path's steps, and its `group_starts`. */
void group_steps(Path *path, Grouping grouping);
