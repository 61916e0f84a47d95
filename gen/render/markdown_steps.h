/* The steps of a Markdown page. Each block is appended with the blank line that follows it. */
#pragma once

#include "lesson/lesson.h"

void markdown_append_block(GString *out, const char *prose); /* which may be NULL */
void markdown_append_fence(GString *out, const char *tag, const char *text);
void markdown_append_steps(GString *out, const Lesson *lesson, bool only_diagrams);
