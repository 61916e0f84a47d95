/* A scene as the parts that a reader meets, in order. Each format has one switch over their kinds,
 * so a new kind, such as another sort of diagram, does not compile until all of them handle it. */
#pragma once

#include "lesson/lesson.h"

typedef enum {
    SCENE_FOLDED,
    SCENE_HEADING,
    SCENE_STATEMENT,
    SCENE_AUTHOR_TEXT,
    SCENE_TEXT,
    SCENE_EVENT,
    SCENE_HAZARD,
    SCENE_OUTPUT, /* its text introduces Scene.output */
    SCENE_NOTE,
    SCENE_STACK_DIAGRAM, /* Scene.stack beside Scene.registers; it has no text */
} ScenePartKind;

typedef struct {
    ScenePartKind kind;
    char *text; /* prose */
} ScenePart;

/* An array of ScenePart; unreffing it frees all. The statement names its line only on a page whose
 * source `has_line_numbers`. */
GArray *scene_parts(const Lesson *lesson, const Scene *scene, bool has_line_numbers);

/* Two pieces of the heading, as prose: "Step 5", and "[0x401029]", "[0x401029–0x40103a]" or
 * "(line 11)". */
char *scene_name(const Lesson *lesson, const Scene *scene);
char *scene_name_numbered(const Lesson *lesson, const Scene *scene, const char *number);
char *scene_place(const Lesson *lesson, const Scene *scene);
