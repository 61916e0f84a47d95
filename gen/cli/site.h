/* A site: every lesson of a course as Markdown and HTML, with an index in each. */
#pragma once

#include "options/options.h"
#include "pipeline/product.h"

/* The index at `path` as it should be now. The input of `given` is the folder of examples. */
Product *site_remake_index(const Options *given, const char *path, GError **error);
