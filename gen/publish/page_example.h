/* Finding the example of a generated page, which is never guessed. */
#pragma once

#include "publish/document.h"

/* The folder that the paths in a region start from. */
char *page_example_find_base(const Document *document, Region *region, const PathOptions *paths,
                             GError **error);

/* Once the region has a product: fails if its example was found by name and is not the same. */
bool page_example_confirm(const Region *region, GError **error);
