/* --compare: what is said of two builds together, in any format. */
#pragma once

#include "lesson/lesson.h"

/* Prose: "Build B (`-O2`)", with what sets that build apart. */
char *compare_name(const Lesson *const builds[2], unsigned which);

/* Prose: "Build B, step 12". */
char *compare_caption(const Lesson *const builds[2], unsigned which, const Scene *scene);

/* Prose: a table of how each was built, its steps, its deepest stack and its frame sizes. */
char *compare_table(const Lesson *const builds[2]);

/* The names of the functions that either build lists, the first build's first. Borrowed. */
GPtrArray *compare_functions(const Lesson *const builds[2]);

/* NULL if the build lacks it. */
const ListingFunction *compare_function_named(const Lesson *lesson, const char *name);
