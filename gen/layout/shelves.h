/* Shelves: places, one under another, for the globals and heap blocks beside a stack. An object
 * keeps its shelf from the first scene that draws it to the last, and only then may another have
 * it, so nothing moves when a block comes or goes. */
#pragma once

#include "lesson/lesson.h"

typedef struct Shelves Shelves;

Shelves *shelves_new(const Lesson *lesson);
void shelves_free(Shelves *shelves);

/* Counted from 0. With no object, the one under all the others. */
unsigned shelves_find(const Shelves *shelves, const PanelObject *object);
