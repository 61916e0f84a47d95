/* The timeline of a program that the emulator ran. */
#pragma once

#include "audit/run/timeline.h"
#include "pipeline/run.h"

/* `syntax` is the page's. The timeline refers to the run's image. */
Timeline *timeline_of_run(const Run *run, Syntax syntax);
