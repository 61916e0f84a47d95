/* A worksheet: a lesson with chosen values blanked, and with nothing left that gives them away.
 *
 * An answer stays hidden in later diagrams for as long as it lasts, a copy of it is blanked too,
 * and a row loses its address once that address has been an answer. */
#pragma once

#include "lesson/inputs.h"

/* Changes the lesson in place, as the inputs that it was made from say. Render the answer key
 * first. */
bool worksheet_blank(Lesson *lesson, const LessonInputs *inputs, GError **error);
