/* Marks: the comments in which an author speaks to stackstep. `//: prose` is shown with a line's
 * steps and `//@name` names the line; assembly may open them with `#` or `;` too.
 *
 * Each belongs to the first line, from its own onward, that has instructions. */
#pragma once

#include "image/image.h"

typedef struct {
    char *name;
    SourceLine line;
} NamedLine;

/* An array of NamedLine, in the order of the sources. Unreffing it frees all. */
GArray *marks_named(const Image *image);

/* The author's prose for a line, as CommonMark, or NULL. */
char *marks_prose_at(const Image *image, SourceLine line);

/* The prose that opens a file, before any code and above a blank line, or NULL. It introduces the
 * page and belongs to no line. */
char *marks_preface(const Source *source);

/* A source's text without its marks and its `stackstep:` options. Lines keep their numbers. */
char *marks_strip(const Source *source);
