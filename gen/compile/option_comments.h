/* The comments in which an example carries its options: `// stackstep: --arch i386 -O2`. */
#pragma once

#include <glib.h>

/* The options on one line of a source, or NULL. */
char *option_comments_read(const char *line);

/* A formatter wraps a long comment. This is the text with all the options of such a comment on its
 * first line, and none on the others. Lines keep their numbers. */
char *option_comments_unwrap(const char *text);
