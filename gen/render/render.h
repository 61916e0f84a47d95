/* Rendering: a finished lesson in the format, and the part, that is asked for. */
#pragma once

#include "lesson/lesson.h"

/* `other` is the second build of --compare, or NULL. HTML of any part but the whole page is a
 * fragment that can stand in a Markdown page, between blank lines. */
GBytes *render_lesson(const Lesson *lesson, const Lesson *other, const ProductOptions *product,
                      GError **error);

/* A picture that stands for the lesson in an index, as an SVG file's text; or "". */
char *render_glimpse(const Lesson *lesson);
