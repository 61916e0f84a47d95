/* One function for each format. `builds[1]` is the second build of --compare, or NULL. */
#pragma once

#include "story/story.h"

GString *markdown_render(const Story *const builds[2]);
GString *json_render(const Story *const builds[2]);
