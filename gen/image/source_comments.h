/* The comments of a source, in C or any of the assembly languages, told apart from strings. */
#pragma once

#include "compile/compile.h"

typedef struct {
    const char *start, *body, *end; /* the body follows the opener; the end is excluded */
    unsigned line;                  /* of its start */
    bool is_block;
} Comment;

/* An array of Comment, in order, that points into the source's text. */
GArray *comments_find(const Source *source);

/* Past the literal that starts here. A quote with no partner on its line stands for itself. */
const char *literal_end(const Source *source, const char *start);

/* The text without the comments that `removes` accepts, or without any if that is NULL. Lines keep
 * their numbers. */
char *comments_remove(const Source *source, bool (*removes)(const Comment *comment));
