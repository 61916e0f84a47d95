/* The pages that a command works on, from finding them to building their regions. A page that has
 * an error is left alone, and does not stop the others. */
#pragma once

#include "publish/document.h"

/* An empty array of Document. */
GPtrArray *pages_new(void);

/* Adds a page whose text does not come from its file. */
Document *pages_add_text(GPtrArray *pages, const char *path, const char *text);

/* The pages with regions among the command's operands, or in the whole project if it has none.
 * Finding none is an error. One that cannot be read has an error on line 0. */
GPtrArray *pages_find(const Options *options, GError **error);

/* Afterwards every page has errors, or a product for each region. */
void pages_build(GPtrArray *pages, const Options *options, PinPolicy pins);

/* Its errors as whole lines, each of which starts with its place. */
char *page_errors(const Document *page);

/* Its text with every region current. If it has errors, they are printed and this is NULL. */
char *page_fill_or_report(const Document *page);

/* Prints what its examples warned of, once each. */
void page_warn(const Document *page);

/* Appends its Make rule. */
void page_append_rule(GString *depfile, const Document *page);
