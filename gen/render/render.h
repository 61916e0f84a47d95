/* Rendering: a story in the format, and the part, that its options ask for. */
#pragma once

#include "story/story.h"

/* `other` is the second build of --compare, or NULL. */
GBytes *render_story(const Story *story, const Story *other, GError **error);
