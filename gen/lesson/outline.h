/* An outline: the blocks of a page, in order, over the lesson of one build or those of two. Every
 * format prints the same outline, and passes over the blocks that it has no use for. */
#pragma once

#include "lesson/lesson.h"

typedef enum {
    BLOCK_SECTION,    /* a heading */
    BLOCK_SUBSECTION, /* a heading under it */
    BLOCK_PROSE,
    BLOCK_SOURCES,
    BLOCK_LISTING,
    BLOCK_SCENES,   /* each with all its parts */
    BLOCK_DIAGRAMS, /* only those of the scenes */
    BLOCK_BOTH_LISTINGS,
    BLOCK_BOTH_STACKS, /* each at its deepest */
} BlockKind;

typedef struct {
    BlockKind kind;
    unsigned build;     /* whose listing or scenes: 0 or 1 */
    const char *text;   /* prose: a heading or a body */
    const char *anchor; /* a section's name in links */
} Block;

typedef struct {
    const Lesson *builds[2]; /* the second is that of --compare, or NULL */
    const ProductOptions *product;
    GArray *blocks; /* Block. A whole page also has the first lesson's title and introduction */
    Pool strings;
} Outline;

/* The outline of the part that `product` asks for. */
Outline *outline_new(const Lesson *lesson, const Lesson *other, const ProductOptions *product);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)
