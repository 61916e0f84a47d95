/* The parts of a snapshot, each built by its own file. */
#pragma once

#include "stack/rows.h"

/* An empty view, named for its frame. */
FrameView *view_new(FrameKind kind, const char *function);

/* The variables that have no slot, and the inlined calls that control is inside. */
void view_add_loose(const Shadow *shadow, const Frame *frame, FrameView *view);

/* "fact(n=2)" */
char *view_title(const Shadow *shadow, const Frame *frame);

/* Popped rows below `bottom`: those that the steps shown popped, touched or point to. */
void views_add_stale(const Rows *rows, uint64_t bottom, GPtrArray *frames);

GPtrArray *views_panel(const Rows *rows);

Snapshot *snapshot_take(const Shadow *shadow, StepNumber since);
