/* Grouping: which steps share one heading and one diagram. */
#pragma once

#include "plan/route.h"

/* Sets `joins` on the route's steps, and its `group_starts`. */
void group_steps(Route *route, Grouping grouping);
