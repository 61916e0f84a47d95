/* A worksheet: a lesson with chosen values blanked, and with nothing left that gives them away.
 *
 * An answer stays hidden in later diagrams for as long as it lasts, a copy of it is blanked too,
 * and a row loses its address once that address has been an answer. */
#pragma once

#include "lesson/lesson.h"

/* Changes the lesson in place, as the inputs that it was made from say. Render the answer key
 * first. */
bool worksheet_blank(Lesson *lesson, const LessonInputs *inputs, GError **error);

/* Whether a row at this address must be drawn without it. Always false on other pages. */
bool worksheet_hides_address(const Lesson *lesson, const Scene *scene, uint64_t address);
