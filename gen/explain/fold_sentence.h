/* The sentence that stands for folded steps. */
#pragma once

#include "plan/fold_survey.h"
#include "wording/templates.h"

/* CommonMark. */
char *fold_sentence(const Templates *templates, const Image *image, const Fold *fold);
