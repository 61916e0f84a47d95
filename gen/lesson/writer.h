/* The writers of a lesson's parts. Each fills in its own fields. */
#pragma once

#include "explain/narrator.h"
#include "explain/wording.h"
#include "lesson/inputs.h"

typedef struct {
    Lesson *lesson;
    const LessonInputs *inputs;
    const Analysis *analysis;
    const Image *image;
    const Arch *arch;
    Meanings *meanings;
    Wording wording;
    Pool statements;   /* until they are worded */
    GArray *beats;     /* the plan */
    GArray *registers; /* Register: the column's, in order */
} LessonWriter;

bool lesson_write_scenes(LessonWriter *writer, GError **error);
void lesson_write_facts(LessonWriter *writer);
void lesson_write_output(LessonWriter *writer);
void lesson_write_listing(LessonWriter *writer);

/* The text lasts as long as the lesson. */
static inline const char *lesson_word(LessonWriter *writer, const Statement *statement,
                                      TextStyle style) {
    return statement_text(&writer->lesson->strings, &writer->wording, statement, style);
}
