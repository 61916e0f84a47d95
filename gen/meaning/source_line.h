/* What a line of the source says, where the code alone cannot tell how it was written. */
#pragma once

#include "image/image.h"

/* Whether a regular expression matches in the line. False for a line that is not known, or not C.
 */
bool source_line_matches(SourceLine at, const char *pattern);
