/* Sentences on passing from one stack to another, which both levels share. */
#pragma once

#include "explain/statement.h"
#include "inspect/inspector.h"

/* "the main stack", "the stack in `worker_stack`" */
const Statement *say_stack(const Inspector *inspector, StackNumber number);

/* For a library call that has jumped to another stack, once it is applied. It follows "It". */
const Statement *say_jump_to_stack(const Inspector *inspector);

/* What getcontext, makecontext or swapcontext wrote, as a whole; NULL for any other record. */
const Statement *context_deed(const Inspector *inspector, const Record *record);
bool record_sets_context(const Record *record);

/* Where a handler that has just begun runs, if that is a stack of its own; else NULL. */
const Statement *say_handlers_stack(const Inspector *inspector);
