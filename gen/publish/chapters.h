/* The reader of chapters.md. Private to the course. */
#pragma once

#include "publish/course.h"

/* Puts the lessons that the file lists first, in its order and in its chapters, and takes the
 * course's title and introduction from it. The other lessons keep their order and have no chapter.
 */
bool chapters_read(Course *course, const PathOptions *paths, GError **error);

/* Whether git ignores an example, and the command line does not allow it all the same. */
bool course_ignores(const PathOptions *paths, const char *example);
