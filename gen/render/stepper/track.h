/* A track: one lesson's steps, as the data that a stepper goes through. */
#pragma once

#include <jansson.h>

#include "lesson/lesson.h"

/* `anchor` begins the names of its steps in links. `name` is prose, and may be empty. */
json_t *track_data(const Lesson *lesson, const char *anchor, const char *name);
