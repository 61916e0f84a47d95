/* The part of format.h that words a `pthread_t`, and the state of a lock and its like. */
#pragma once

#include "inspect/value.h"
#include "trace/trace.h"
#include "wording/templates.h"

void format_thread(GString *out, const Templates *templates, ThreadNumber thread);
void format_sync(GString *out, const Templates *templates, const Value *value);
