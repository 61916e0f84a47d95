/* The writers of a lesson's parts. Each fills in its own fields. */
#pragma once

#include "base/limits.h"
#include "explain/narrator.h"
#include "explain/source/plain_phrases.h"
#include "explain/wording.h"
#include "lesson/inputs.h"
#include "plan/plan.h"
#include "view/directions.h"

typedef struct {
    Lesson *lesson;
    const LessonInputs *inputs;
    const Analysis *analysis;
    const Image *image;
    const Arch *arch;
    Meanings *meanings;
    Directions *directions;
    Wording wording;
    Pool statements; /* until they are worded */
    const Route *route;
    GArray *beats;     /* the plan */
    GArray *registers; /* Register: the column's, in order */

    /* Of the scenes so far. */
    GHashTable *prose_shown; /* of "name:line" */
    unsigned next_event;
    uint64_t row_count; /* of memory */
} LessonWriter;

bool lesson_write_scenes(LessonWriter *writer, GError **error);
void lesson_write_instruction_scenes(LessonWriter *writer);
void lesson_write_source_scenes(LessonWriter *writer);
void lesson_write_survey(LessonWriter *writer);
void lesson_write_maps(LessonWriter *writer);
void lesson_write_facts(LessonWriter *writer);
void lesson_write_output(LessonWriter *writer);
void lesson_write_listing(LessonWriter *writer);

/* It comes with its fold and its events. Beats are given in order. */
Scene *lesson_add_scene(LessonWriter *writer, const Beat *beat);

/* The scene takes it over. */
void scene_set_memory(LessonWriter *writer, Scene *scene, Memory *memory);

/* In a loop or a recursion, the author's words on a line are added only the first time. */
void scene_add_author_text(LessonWriter *writer, Scene *scene, SourceLine at);

/* Puts a remark beside the slots that a format reads for want of arguments. */
void scene_mark_leaks(LessonWriter *writer, Scene *scene);

/* Lengthens one of the lesson's texts, which may be NULL. */
void lesson_append(LessonWriter *writer, const char **text, const char *separator,
                   const char *more);

static inline bool lesson_is_too_large(const LessonWriter *writer) {
    return writer->row_count > LIMIT_PAGE_ROWS;
}

/* The text lasts as long as the lesson. */
static inline const char *lesson_word(LessonWriter *writer, const Statement *statement,
                                      TextStyle style) {
    if (writer->lesson->level == LEVEL_SOURCE)
        statement = say_plainly(&writer->statements, statement);
    return statement_text(&writer->lesson->strings, &writer->wording, statement, style);
}
