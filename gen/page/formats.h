/* The steps of page_lines, shared by the files of this folder. */
#pragma once

#include "page/page.h"

/* An empty array of PageLine, which owns the lines' text. */
GArray *page_lines_new(void);
void html_read_lines(const char *text, GArray *lines);
GArray *columns_unstack(GArray *lines);
