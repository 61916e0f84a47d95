#include "layout/lanes.h"

static int by_length(const void *first, const void *second) {
    const PointerArrow *one = first, *other = second;
    return (one->bottom - one->top) - (other->bottom - other->top);
}

static void measure_arrow(PointerArrow *arrow, const GArray *arrows) {
    arrow->top = arrow->bottom = arrow->to;
    FOR_EACH_IN (const PointerArrow, other, arrows) {
        if (other->target == arrow->target) {
            arrow->top = MIN(arrow->top, other->from);
            arrow->bottom = MAX(arrow->bottom, other->from);
        }
    }
}

/* That of an earlier arrow to the same target, or else the innermost that is free. */
static int lane_for(const PointerArrow *arrow, const PointerArrow *first, int clearance) {
    g_autofree bool *is_taken = g_new0(bool, arrow - first + 1);
    for (const PointerArrow *other = first; other < arrow; other++) {
        if (other->target == arrow->target)
            return other->lane;
        is_taken[other->lane] |=
            other->top < arrow->bottom + clearance && arrow->top < other->bottom + clearance;
    }
    int lane = 0;
    while (is_taken[lane])
        lane++;
    return lane;
}

int lanes_choose(GArray *arrows, int clearance) {
    FOR_EACH_IN (PointerArrow, arrow, arrows)
        measure_arrow(arrow, arrows);
    g_array_sort(arrows, by_length);
    int count = 0;
    FOR_EACH_IN (PointerArrow, arrow, arrows) {
        arrow->lane = lane_for(arrow, (const PointerArrow *)arrows->data, clearance);
        count = MAX(count, arrow->lane + 1);
    }
    return count;
}
