/* Scenes as pictures, at either level: diagrams of the stack, or graphs. */
#pragma once

#include "layout/diagram.h"
#include "layout/display.h"

/* A Shape for each scene, which is a group with its size. What they have in common stands in the
 * same place in all of them. */
GPtrArray *pictures_of_scenes(const Lesson *lesson, const Scene *const *scenes, unsigned count);

/* The same for all of a lesson's scenes, at one size, and with room kept for what comes later. */
GPtrArray *pictures_of_slides(const Lesson *lesson);

/* The memory that best stands for a whole lesson: at its first hazard, or else at its fullest. NULL
 * if there is no scene. */
Shape *picture_of_lesson(const Lesson *lesson);
