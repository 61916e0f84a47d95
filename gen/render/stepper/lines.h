/* What a stepper shows at each step is a list of lines, each a kind and some fields between tabs.
 * Every distinct line is stored once, and a step is stored as a delta on the step before.
 * templates/html/stepper/track.js lists the kinds, and reads all this back. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct StepLines StepLines;

StepLines *step_lines_new(void);
void step_lines_free(StepLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepLines, step_lines_free)

/* Adds a line to the present step, from its fields up to a NULL. Only the last may hold a tab. */
void step_lines_add(StepLines *lines, const char *kind, ...) G_GNUC_NULL_TERMINATED;

/* Ends the step, and gives its delta: a number from 0 up is a line of the table, and a negative
 * one copies that many lines of the step before, from the place that the next number gives. */
json_t *step_lines_end_step(StepLines *lines);

/* A new reference to the array of distinct lines. */
json_t *step_lines_table(const StepLines *lines);
