/* The parts of a snapshot, each built by its own file. */
#pragma once

#include "stack/view_store.h"

/* An empty view, named for its frame. */
FrameView *view_new(FrameKind kind, const char *function);
void view_release(void *view);

/* The variables that have no slot, and the inlined calls that control is inside. */
void view_add_loose(const Viewer *viewer, FrameView *view);

/* "fact(n=2)" */
char *view_title(const Viewer *viewer);

/* Popped rows below `bottom`: those that the steps shown popped, touched or point to. */
void views_add_stale(const Rows *rows, uint64_t bottom, GPtrArray *frames);

GPtrArray *views_panel(const Rows *rows);

/* A store serves one shadow, from its creation on. */
Snapshot *snapshot_take(Shadow *shadow, ViewStore *store, StepNumber since);
