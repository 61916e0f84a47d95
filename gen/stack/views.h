/* The parts of a snapshot, each built by its own file. */
#pragma once

#include "stack/view_store.h"

/* A pool that lasts as long as any view or snapshot that has strings in it. */
Pool *view_strings_new(void);
void view_strings_release(Pool *strings);

/* An empty view, named for its frame. */
FrameView *view_new(const Rows *rows, FrameKind kind, const char *function);
void view_release(void *view);

/* The variables that have no slot, and the inlined calls that control is inside. */
void view_add_loose(const Rows *rows, FrameView *view);

/* "fact(n=2)" */
const char *view_title(const Rows *rows);

/* Popped rows below `bottom`: those that the steps shown popped, touched or point to. */
void views_add_stale(const Rows *rows, uint64_t bottom, GPtrArray *frames);

GPtrArray *views_panel(const Rows *rows);
