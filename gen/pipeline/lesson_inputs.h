/* Picks out of all the options the groups that a lesson reads. */
#pragma once

#include "lesson/inputs.h"

static inline LessonInputs lesson_inputs(const Analysis *analysis, const Templates *templates,
                                         const Options *options) {
    return (LessonInputs){analysis,
                          templates,
                          &options->build,
                          &options->run,
                          &options->plan,
                          &options->lesson,
                          &options->view,
                          .part = options->product.part,
                          .has_default_width = !options_given(options, "width")};
}
