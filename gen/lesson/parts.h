/* The writers of a lesson's parts. Each fills in its own fields. */
#pragma once

#include "explain/narrator.h"
#include "lesson/lesson.h"

typedef struct {
    Lesson *lesson;
    const LessonInputs *inputs;
    const Analysis *analysis;
    const Image *image;
    const Arch *arch;
    const Options *options;
    Meanings *meanings;
    Words words;
    GArray *registers; /* Register: the column's, in order */
} LessonWriter;

bool lesson_write_scenes(LessonWriter *writer, GError **error);
void lesson_write_output(LessonWriter *writer);
void lesson_write_listing(LessonWriter *writer);
const char *lesson_run_length(LessonWriter *writer); /* "30 steps" */
void lesson_write_introduction(LessonWriter *writer);
void lesson_write_primer(LessonWriter *writer);
void lesson_write_legend(LessonWriter *writer);
void lesson_write_summary(LessonWriter *writer);

/* An instruction in C terms, for the listing; NULL if there is nothing to add to it. */
const char *lesson_comment(LessonWriter *writer, const Function *function,
                           const Instruction *instruction);
