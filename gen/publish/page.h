/* Whole generated pages, and the comment at their end that lets them be checked. */
#pragma once

#include "options/options.h"
#include "pipeline/product.h"

/* In each of these, `path` is where the page goes, or NULL for stdout. */

/* The page's text without its comment. */
char *page_body(GBytes *rendered, Format format, const char *path);

/* Appends the comment. `options` are those given, without the example's own; `origin`
 * is NULL for the index of a site, whose input is its folder of examples. */
void page_stamp(GString *body, const Options *options, const char *origin, const char *path);

/* The bytes to write, with the comment or else a signature. The product gives up its page for them,
 * since that may be megabytes long. */
GBytes *page_finish(Product *product, const Options *options, const char *path);

/* Fails if writing a page of this format would destroy what a person wrote. */
bool page_may_replace(const char *path, Format format, GError **error);
