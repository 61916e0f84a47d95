/* A worksheet: a story with chosen values blanked, and with nothing left that gives them away. */
#pragma once

#include "story/story.h"

/* What stands for a hidden value, in a row's value and label or a register's value. */
#define WORKSHEET_BLANK "____"

/* Changes the story in place, as Options.blanks says. Render the answer key first. */
bool worksheet_blank(Story *story, GError **error);
