/* From a region's attributes to the options of the job that fills it. */
#pragma once

#include "publish/document.h"

/* Sets each Region.job.options: its attributes, held to the allow-list and the root, over `base`,
 * which is what the command line gave. Paths in the result start from the current folder. */
bool regions_resolve(Document *document, const Options *base, GError **error);

/* Once the jobs have run: fails with the first one's error, placed in the page. */
bool regions_built(const Document *document, GError **error);

/* A compiler's message, with the lines of a `c` fence named by their place in the page. */
char *region_place_message(const Document *document, const Region *region, const char *message);
