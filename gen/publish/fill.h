/* Filling: comparing regions with what their jobs made, and splicing that into their document. */
#pragma once

#include "publish/document.h"

typedef enum {
    REGION_CURRENT,
    REGION_EMPTY,  /* never filled */
    REGION_STALE,  /* as stackstep left it, but no longer what it makes */
    REGION_MERGED, /* it has a merge conflict between two generated texts */
    REGION_EDITED, /* filling it would lose what a person wrote */
} RegionState;

/* Whether its text is not the one that its checksums were taken from. */
bool region_is_edited(const Region *region);

/* The rest need the region's job to have a product. */

/* The text that belongs between its markers. */
char *region_fresh_body(const Document *document, const Region *region);

RegionState region_state(const Document *document, const Region *region);

/* The document's text with every region current. Those that already are keep their bytes. */
char *document_fill(const Document *document, GError **error);
