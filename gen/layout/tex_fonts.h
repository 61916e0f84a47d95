/* What the fonts of plain pdflatex have beyond ASCII: most accented Latin letters, and a few signs.
 * Other characters are spelled out before a picture is laid out, since that changes its widths. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/pool.h"
#include "layout/ascii.h"
#include "options/options.h"

/* Appends the commands for one character above ASCII, or gives false if the fonts lack it. In code
 * it takes exactly one column. */
bool tex_fonts_append(GString *out, gunichar character, bool in_code);

/* Valid UTF-8, with the characters that the fonts lack spelled as --ascii would. */
char *tex_fonts_spell(const char *text, AsciiMode mode);

/* A label in the characters that the view allows: the text itself, or else a copy in the pool. */
const char *label_spell(Pool *pool, const ViewOptions *view, const char *text);
