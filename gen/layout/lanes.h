/* Lanes: the upright tracks beside a box, in which arrows run from pointers to their targets. */
#pragma once

#include "layout/diagram.h"

typedef struct {
    int from, to, lane; /* heights are in any unit; the innermost lane is 0 */
    int top, bottom;    /* of all the arrows to its target, which run together */
    uint64_t target;
    const Row *row; /* the pointer's */
} PointerArrow;

/* Sorts the arrows, and gives short ones the inner lanes so that few cross. Two in one lane have
 * the same target, or are `clearance` apart. Returns the number of lanes. */
int lanes_choose(GArray *arrows, int clearance);
