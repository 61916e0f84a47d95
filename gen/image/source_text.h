/* What a line of the source says, where the code alone cannot tell how it was written. */
#pragma once

#include "image/image.h"

/* NULL for a line that is not known, or not C. */
char *source_line_text(SourceLine at);

/* Whether a regular expression matches somewhere in that. */
bool source_line_matches(SourceLine at, const char *pattern);
