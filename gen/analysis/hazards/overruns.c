#include "analysis/hazards/overruns.h"

#include "analysis/hazards/report.h"

#define MOST_OVERRUNS 1024 /* the words of any later ones are told without their place */

static Overrun *latest(const Shadow *shadow) {
    GArray *overruns = shadow->tables->overruns;
    return overruns->len ? &g_array_index(overruns, Overrun, overruns->len - 1) : NULL;
}

/* A loop writes the same buffer again and again. */
static bool continues(const Overrun *earlier, const Overrun *later) {
    return earlier && earlier->origin == later->origin &&
           earlier->buffer.object.call == later->buffer.object.call &&
           (earlier->last == later->first || (!earlier->library && !later->library));
}

void overruns_note(Shadow *shadow, const MemoryReference *reference, uint64_t size) {
    if (!shadow->recording)
        return;
    Overrun overrun = {.library = report_now(shadow).library,
                       .origin = reference->address,
                       .written = {reference->address, reference->address + size},
                       .first = shadow->step,
                       .last = shadow->step};
    LocatedObject buffer;
    if (object_of_tag(shadow, reference->pointer, &buffer) && !object_is_gone(shadow, &buffer)) {
        overrun.buffer = report_subject(shadow, &buffer, buffer.range);
        overrun.origin = buffer.range.start;
    } else if (!overrun.library) {
        return;
    }
    Overrun *earlier = latest(shadow);
    if (continues(earlier, &overrun)) {
        earlier->written = (Range){MIN(earlier->written.start, overrun.written.start),
                                   MAX(earlier->written.end, overrun.written.end)};
        earlier->last = overrun.last;
    } else if (shadow->tables->overruns->len < MOST_OVERRUNS) {
        g_array_append_val(shadow->tables->overruns, overrun);
    }
}

/* Between a loop's stray writes, the program may make proper ones to the same bytes. */
static bool wrote_byte(const Shadow *shadow, const Overrun *overrun, uint64_t address) {
    uint32_t mark = cells_mark(&shadow->cells, address);
    StepNumber step = mark & MARK_STEP;
    return range_holds(overrun->written, address) && address >= overrun->origin &&
           step >= overrun->first && step <= overrun->last &&
           (mark & MARK_DAMAGED || overrun->library);
}

const Overrun *overrun_holding(const Shadow *shadow, Range *range) {
    for (unsigned i = shadow->tables->overruns->len; i-- > 0;) {
        const Overrun *overrun = &g_array_index(shadow->tables->overruns, Overrun, i);
        Range part = {range->start, range->start};
        while (part.start < range->end && !wrote_byte(shadow, overrun, part.start))
            part.end = ++part.start;
        while (part.end < range->end && wrote_byte(shadow, overrun, part.end))
            part.end++;
        if (part.start < part.end) {
            *range = part;
            return overrun;
        }
    }
    return NULL;
}
