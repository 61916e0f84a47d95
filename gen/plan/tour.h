/* A tour: the few steps that tell a run's story, chosen as a teacher would choose them. */
#pragma once

#include "plan/route.h"

#define TOUR_STOPS 20

/* StepNumber, in order: the first steps of at most TOUR_STOPS headings. */
GArray *tour_choose(const Route *route);
