/* The parts of a snapshot, each built by its own file. */
#pragma once

#include "view/focus.h"

/* A pool that lasts as long as any view or snapshot that has strings in it. */
Pool *view_strings_new(void);
void view_strings_release(Pool *strings);

/* An empty view, named for its frame. */
FrameView *view_new(const Rows *rows, FrameKind kind, const char *function);
void view_release(void *view);

/* Trades a reference for a copy that may be edited. */
FrameView *view_renew(FrameView *view);

/* What a live frame's view is to be made of. */
typedef struct {
    const Frame *frame;
    Range range;
    const GArray *located; /* the variables of every frame that is drawn, by address */
    bool has_twin;         /* another of those frames is of the same function */
} ViewOrder;

/* A view that has only its rows, and then its title and the variables that have no slot. */
FrameView *view_of_rows(const Rows *shared, const ViewOrder *order);
void view_add_words(FrameView *view, const Rows *shared, const ViewOrder *order,
                    Reliance *reliance);

/* See FrameView.frame_pointer. */
uint64_t view_frame_pointer(const Shadow *shadow, const Frame *frame);

/* The variables that have no slot, and the inlined calls that control is inside. */
void view_add_loose(const Rows *rows, FrameView *view);

/* "fact(n=2)" */
const char *view_title(const Rows *rows);

/* Popped rows below `bottom`: those that the steps shown popped, touched or point to. */
void views_add_stale(const Rows *rows, uint64_t bottom, GPtrArray *frames);

GPtrArray *views_panel(const Rows *rows);
