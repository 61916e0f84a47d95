/* Both levels share the sentences on events, faults and the run as a whole. At the source level,
 * those that speak of the machine give way to plain ones, which take the same arguments. */
#pragma once

#include "analysis/event.h"
#include "explain/statement.h"
#include "options/options.h"

/* A copy that has the plain ones. NULL gives NULL. */
const Statement *say_plainly(Pool *pool, const Statement *statement);

/* The source level leaves out the events that C has no words for. */
bool event_is_told(EventKind kind, Level level);
