/* Pieces of a C source's text, as it was written: a line, a token, the arguments of a call. */
#pragma once

#include "image/image.h"

/* Where a line begins in its source's text; NULL if that is not C, or has no such line. */
const char *source_line_start(SourceLine at);

/* The same line as a string of its own. */
char *source_line_text(SourceLine at);

/* Whether it matches a regular expression. */
bool source_line_matches(SourceLine at, const char *pattern);

/* Past a literal, a comment, all that a bracket holds, or else one character. */
const char *source_skip_token(const char *at);
const char *source_skip_blanks(const char *at);

typedef struct {
    const char *start, *end;
} SourceSpan;

/* The SourceSpan of each argument after an opening bracket, without the blanks around it. */
GArray *source_arguments(const char *bracket);
