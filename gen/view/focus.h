/* The focus: what the running call has in view. It decides which rows of its callers stay when they
 * fold, and which rows carry an offset. */
#pragma once

#include "inspect/memory/writer.h"

typedef struct {
    const Rows *rows;
    unsigned pointer_count; /* how many of their pointers are the running call's */
    uint64_t linked;        /* where its caller's frame pointer points */
} Focus;

/* Appends each Pointer in the running call's registers and variables. They are known before any row
 * is made, so that a long array opens where they point. */
void focus_find_pointers(const Shadow *shadow, const GArray *located, GArray *pointers);

/* Sets `accessed`, `changed`, `relevant`, `red_zone` and `offset` in a frame's rows. */
void focus_mark(const Focus *focus, const Frame *frame, FrameView *view);

/* Whether they are set as that would set them now. */
bool focus_agrees(const Focus *focus, const Frame *frame, const GArray *slots);
