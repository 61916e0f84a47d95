/* The views of waiting callers, kept from one snapshot to the next. Most steps change only the
 * running frame, so this makes a deep stack cost little more to show than a shallow one.
 *
 * A view is given out again only while everything that it was made from still holds. */
#pragma once

#include "stack/focus.h"

typedef struct ViewStore ViewStore;

ViewStore *view_store_new(void);
void view_store_free(ViewStore *store);

/* What a frame's view is to be made of. */
typedef struct {
    const Frame *frame;
    Range range;
    const GArray *placed; /* the variables of every frame that is drawn, by address */
    bool has_twin;        /* another of those frames is of the same function */
} ViewOrder;

typedef FrameView *(*ViewMaker)(Rows *rows, const Focus *focus, const ViewOrder *order);

/* The view that was kept for the frame, or else a new one from `make`. Either way, `rows` gains the
 * pointers that it holds. Every snapshot must ask for each of its frames, and then empty
 * Cells.edited. */
FrameView *view_store_get(ViewStore *store, Rows *rows, const Focus *focus, const ViewOrder *order,
                          ViewMaker make);
