#include "trace/permissions.h"

#include "trace/store.h"

void trace_add_protection(Trace *trace, Protection protection) {
    g_array_append_val(trace->store->protections, protection);
}

/* A child has those that its parent had when it forked. */
static bool applies(const Trace *trace, const Protection *change, ProcessNumber process,
                    StepNumber step) {
    for (; process > change->process; process = trace_process(trace, process)->parent)
        step = trace_process(trace, process)->created;
    return process == change->process && change->since < step;
}

static unsigned first_permissions(const Trace *trace, uint64_t address) {
    const Segment *segment = ranges_find(trace->image->segments, address);
    if (segment)
        return MAY_READ | (segment->writable ? MAY_WRITE : 0) |
               (segment->executable ? MAY_EXECUTE : 0);
    Area area = trace_area(trace, address);
    bool is_on_stack = area == AREA_STACK || area == AREA_ARGUMENTS;
    return MAY_READ | MAY_WRITE | (is_on_stack && trace->image->executable_stack ? MAY_EXECUTE : 0);
}

unsigned trace_permissions(const Trace *trace, uint64_t address, StepNumber step,
                           ThreadNumber thread) {
    const GArray *changes = trace->store->protections;
    for (unsigned i = changes->len; i-- > 0;) {
        const Protection *change = &g_array_index(changes, Protection, i);
        if (range_holds(change->pages, address) &&
            applies(trace, change, trace_thread(trace, thread)->process, step))
            return change->permissions;
    }
    return first_permissions(trace, address);
}
