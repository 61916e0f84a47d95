/* Rendering: a finished lesson in the format, and the part, that is asked for. */
#pragma once

#include "lesson/lesson.h"

/* `other` is the second build of --compare, or NULL. HTML of any part but the whole page is a
 * fragment that can stand in a Markdown page, between blank lines. */
GBytes *render_lesson(const Lesson *lesson, const Lesson *other, const ProductOptions *product,
                      GError **error);

typedef struct {
    const char *title, *summary; /* prose */
    const char *link;            /* a relative path, not yet percent-encoded */
} IndexEntry;

/* The HTML page that lists a site's lessons. `title` is plain text, or NULL for the default. */
GBytes *render_index(const Templates *templates, const char *title, const IndexEntry *entries,
                     unsigned count);
