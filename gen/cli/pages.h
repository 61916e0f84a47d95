/* The pages that a command works on, from finding them to building their regions. */
#pragma once

#include "publish/document.h"

/* A page that has an error is left alone, and does not stop the others. */
typedef struct {
    char *path;
    Document *document;
    GError *error;
} Page;

/* An empty array of Page. */
GPtrArray *pages_new(void);

/* Adds a page whose text does not come from its file. */
Page *pages_add_text(GPtrArray *pages, const char *path, const char *text);

/* The pages with regions among the command's operands, or in the whole project if it has none.
 * Finding none is an error. */
GPtrArray *pages_find(const Options *options, GError **error);

/* Afterwards every page has an error, or a product for each region. */
void pages_build(GPtrArray *pages, const Options *options, PinPolicy pins);

/* Prints what its examples warned of, once each. */
void page_warn(const Page *page);

/* Appends its Make rule. */
void page_append_rule(GString *depfile, const Page *page);
