/* A region's product as a piece of its page, which is in Markdown, LaTeX or reStructuredText. */
#pragma once

#include "publish/document.h"

/* In reStructuredText a value is a substitution, and this attribute may give it another name. */
#define VALUE_NAME_ATTRIBUTE "name"
#define RST_REPLACE "| replace:: "

/* Gives the region the format that its page calls for, unless it has one. */
void embed_choose_format(const Document *document, Options *options);

/* Fails if the page cannot hold what the region's job is to make. */
bool embed_check(const Document *document, const Region *region, GError **error);

/* The region is a block or a value, and its job has a product. */
char *embed_product(const Document *document, const Region *region);
