/* The writers of a lesson's parts. Each fills in its own fields. */
#pragma once

#include "explain/narrator.h"
#include "lesson/lesson.h"

/* A register's row as it was last shown, if the same write would always read the same. */
typedef struct {
    RegisterState state;
    RegisterRow row; /* with no name if there is none */
} SettledRow;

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
    SettledRow settled[REGISTER_LIMIT];
} LessonWriter;

bool lesson_choose_registers(LessonWriter *writer, GError **error);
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

/* Which registers hold what, to tell later which have changed. */
typedef struct {
    RegisterSet set;
    Bits bits[REGISTER_LIMIT];
} RegisterMemory;

void lesson_remember_registers(const LessonWriter *writer, const Replay *replay,
                               RegisterMemory *memory);
GArray *lesson_register_rows(LessonWriter *writer, const Replay *replay, const Telling *telling,
                             const RegisterMemory *before);
