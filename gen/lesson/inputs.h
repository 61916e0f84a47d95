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
} LessonInputs;

Lesson *lesson_new(const LessonInputs *inputs, GError **error);
