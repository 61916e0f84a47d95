/* The loose form of Markdown or HTML: what is left once all that formatters respell is spelled one
 * way. Text that prettier or markdownlint has been over is therefore neither edited nor stale.
 *
 * Pages keep its checksum, so a change to it turns their formatted regions into hand edits. */
#pragma once

char *loose_text(const char *text);
char *loose_sum(const char *text);
