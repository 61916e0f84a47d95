/* Each step's picture of memory as a stepper's lines, and the sizes that hold it still. */
#pragma once

#include "layout/graph/graph.h"
#include "render/stepper/lines.h"

/* rows.c: at the instruction level, boxes of rows and the registers. */
typedef struct RowDrawing RowDrawing;
RowDrawing *row_drawing_new(const Lesson *lesson, StepLines *lines);
void row_drawing_add(RowDrawing *drawing, const Scene *scene);
json_t *row_drawing_sizes(const RowDrawing *drawing); /* the largest so far */
void row_drawing_free(RowDrawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowDrawing, row_drawing_free)

/* graph.c: at the source level, the shapes of a graph. */
void graph_drawing_add(StepLines *lines, const Graph *graph);
