/* Text on its way into LaTeX. What comes out is ASCII, needs no package but graphicx, and holds no
 * `#` and nothing verbatim, so it may stand in a command's argument or in a beamer frame. Whatever
 * went in can only be shown, never run. */
#pragma once

#include "layout/display.h"
#include "wording/templates.h"

/* Shrinks the group that follows it, if that is wider than the line. */
#define TEX_FIT_LINE "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}"

/* One line of any bytes. Code is for a typewriter font, which the caller has chosen. */
void tex_append_words(GString *out, const char *text);
void tex_append_code(GString *out, const char *text);

/* A line of code as it will be seen, so that it can be measured. */
char *tex_plain_line(const char *line);

/* Lines of code as a block with its own font. */
void tex_append_code_block(GString *out, const char *text);

/* tex_prose.c: prose as paragraphs, or one line of it. */
void tex_append_prose(GString *out, const char *prose);
void tex_append_title(GString *out, const char *prose);

/* tikz.c: a group as a picture, which shrinks to fit the line and the page. */
bool tikz_append(GString *out, const Shape *group, const Templates *templates, GError **error);
