/* The views of live frames, kept from one snapshot to the next. A step changes few rows, and seldom
 * a caller's, so this makes a deep stack cost little more to show than a shallow one.
 *
 * Rows are used again only while everything that they were made from still holds. */
#pragma once

#include "view/views.h"

typedef struct ViewStore ViewStore;

ViewStore *view_store_new(void);
void view_store_free(ViewStore *store);

/* A frame's view, old or new. Either way, `rows` gains the pointers that it holds. Every snapshot
 * must ask for each of its frames, and then empty Cells.edited. */
FrameView *view_store_get(ViewStore *store, const Rows *rows, const Focus *focus,
                          const ViewOrder *order);
