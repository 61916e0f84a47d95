/* reStructuredText, for the regions of a page that is written in it. Whatever goes in stays text.
 */
#pragma once

#include <glib.h>

/* Each block is appended with the blank line that follows it. */
void rst_append_prose(GString *out, const char *prose);

/* `directive` is as "code:: c". Nothing is added if the content is blank. */
void rst_append_directive(GString *out, const char *directive, const char *content);

/* One line of code, inside a paragraph. */
void rst_append_code(GString *out, const char *code);
