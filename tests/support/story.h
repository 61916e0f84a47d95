/* Stories for tests. Any error on the way fails the test. */
#pragma once

#include "lesson/lesson.h"
#include "support/example.h"

Lesson *story_of(const Run *run);

/* The first scene whose sentences hold `text`. Without one, the test fails and shows them all. */
const Scene *story_expect(const Lesson *story, const char *text);

/* How many scenes' sentences, or notes, hold `text`. */
unsigned story_count(const Lesson *story, const char *text);
unsigned story_count_notes(const Lesson *story, const char *text);

/* A row of the register column as "eax : -5", with a dash for no value; NULL if there is none. */
char *story_register(const Lesson *story, const Scene *scene, const char *name);
