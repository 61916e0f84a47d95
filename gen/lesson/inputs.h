/* Making a lesson. It is apart from lesson.h, so that what draws one does not see the analysis. */
#pragma once

#include "analysis/analysis.h"
#include "lesson/lesson.h"

/* What a lesson is made from. It borrows the templates and the view. */
typedef struct {
    const Analysis *analysis;
    const Templates *templates;
    const BuildOptions *build;
    const RunOptions *run;
    const PlanOptions *plan;
    const LessonOptions *lesson;
    const ViewOptions *view;
    Part part;
    bool is_text;           /* its diagrams are only printed, so what they fold is never seen */
    const Lesson *track_of; /* the lesson whose steps it tells again for a stepper, or NULL */
    bool has_default_width;
} LessonInputs;

Lesson *lesson_new(const LessonInputs *inputs, GError **error);

/* Gives a lesson its `unfolded` and its `other_level`, where it can have them. */
void lesson_add_tracks(Lesson *lesson, const LessonInputs *inputs, bool with_other_level);
