#include "analysis/event.h"

#define KIND_ROW(id, name, is_hazard) {name, is_hazard},
#define KIND_OF_CAUSE(id, kind) EVENT_##kind,

static const struct {
    const char *name;
    bool is_hazard;
} kinds[] = {EVENT_KINDS(KIND_ROW)};

const char *event_kind_name(EventKind kind) {
    return kinds[kind].name;
}

bool event_kind_is_hazard(EventKind kind) {
    return kinds[kind].is_hazard;
}

EventKind event_kind_of(EventCause cause) {
    static const EventKind kinds_by_cause[] = {EVENT_CAUSES(KIND_OF_CAUSE)};
    return kinds_by_cause[cause];
}

const Operand *event_memory_operand(const Instruction *instruction, bool is_write) {
    const Operand *target = instruction->dst_count ? &instruction->dst[0] : NULL;
    target = target && target->kind == OPERAND_MEMORY ? target : NULL;
    for (unsigned i = 0; !(is_write && target) && i < instruction->src_count; i++)
        if (instruction->src[i].kind == OPERAND_MEMORY)
            return &instruction->src[i];
    return target;
}

SourceLine event_line(const Event *event) {
    SourceLine line = image_line_at(event->trace->image, event->instruction->address);
    if (event->finding && event->finding->line_without_code)
        line.line = event->finding->line_without_code;
    return line;
}
