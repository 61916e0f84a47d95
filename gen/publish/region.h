/* From a region's attributes to the options of the job that fills it. */
#pragma once

#include "publish/document.h"

/* Sets each Region.job.options: its attributes, held to the allow-list and the root, over what the
 * command line gave. Paths in the result start from the current folder. A region that fails has
 * none, nor have those that go on from it. It keeps its error, and the first is also returned. */
bool regions_resolve(Document *document, const Options *command_line, GError **error);

/* Once the jobs have run, adds their errors to the document's. */
void regions_collect_errors(Document *document);

/* Whether it is the index of a site. Its input is then the folder of examples. */
bool region_is_index(const Region *region);

/* A compiler's message, with the lines of a `c` fence named by their place in the page. */
char *region_place_message(const Document *document, const Region *region, const char *message);
