/* An event in words. */
#pragma once

#include "analysis/event.h"
#include "explain/statement.h"

/* "Warning: dangling pointer." */
const Statement *explain_event_title(Pool *pool, EventKind kind);

/* One sentence, with its cause and its victims. */
const Statement *explain_event(Pool *pool, const Event *event);
