/* Text on its way into HTML or SVG. */
#pragma once

#include "options/options.h"

/* Safe in content and in a quoted attribute. `text` is valid UTF-8 with no control characters. */
void markup_append(GString *out, const char *text);
char *markup_escape(const char *text);

/* <tag>text</tag>, or nothing if there is no text. `open` may carry attributes. */
void markup_append_element(GString *out, const char *open, const char *text);

/* Prose as HTML blocks, or one paragraph of it without its <p>. */
void markup_append_blocks(GString *out, const char *prose);
void markup_append_inlines(GString *out, const char *prose);

/* The same as --ascii wants it, the second inside an element. NULL gives nothing. */
void markup_append_prose(GString *out, const ViewOptions *view, const char *prose);
void markup_append_inline(GString *out, const ViewOptions *view, const char *open,
                          const char *prose);

/* Puts markup on one line and hides its braces, so that a Markdown processor takes it for one raw
 * block and a site's template language finds nothing in it. Not for scripts or styles. */
void markup_make_inert(GString *markup);

/* Writes every character above 0x7f as a reference. */
void markup_make_ascii(GString *markup);
