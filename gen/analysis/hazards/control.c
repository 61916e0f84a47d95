/* Hazards of control: decisions on undefined bits, and calls and returns that break the ABI. */
#include "analysis/hazards/hazards.h"

#include "analysis/hazards/report.h"
#include "image/subobject.h"

static EventSubject unnamed_origin(const Shadow *shadow, uint32_t call, Range byte) {
    const Frame *frame = shadow_frame_of_call(shadow, call);
    const Function *function = shadow_call(shadow, call)->function;
    bool is_own_slot = shadow->tables->functions[function->index].is_hand_written ||
                       (frame && byte.start < frame->dynamic_top);
    return (EventSubject){
        .kind = is_own_slot ? SUBJECT_SLOT : SUBJECT_NONE, .range = byte, .owner = function};
}

/* The byte that the undefined bits were first read from. None for a struct's hole or a compiler's
 * own slot, which correct code may read. */
static EventSubject origin_of(const Shadow *shadow, ProvenanceTag origin) {
    uint32_t owner = tag_owner(origin);
    LocatedObject located;
    uint64_t address = (uint64_t)(int64_t)tag_detail(origin);
    if (tag_kind(origin) == TAG_HEAP_ORIGIN) {
        located = object_of_block(shadow, owner);
        address += located.address;
    } else {
        address += shadow_call(shadow, owner)->cfa;
        if (!object_of_pointer(shadow, tag_make(TAG_FRAME, owner, 0), address, &located))
            return unnamed_origin(shadow, owner, (Range){address, address + 1});
    }
    if (!range_holds(located.range, address) ||
        (located.type && address - located.address < located.type->size &&
         type_has_hole_at(located.type, address - located.address)))
        return (EventSubject){.kind = SUBJECT_NONE};
    return report_subject(shadow, &located, (Range){address, address + 1});
}

static void report_use(Shadow *shadow, const ShadowValue *meta, EventCause cause,
                       const char *function, unsigned argument) {
    ProvenanceTag origin = shadow->recording ? shadow_value_origin(meta) : TAG_NONE;
    if (!origin)
        return;
    EventSubject subject = origin_of(shadow, origin);
    Event *event = subject.kind == SUBJECT_NONE ? NULL : report_event(shadow, cause);
    if (!event)
        return;
    event->subject = subject;
    event->origin = tag_kind(origin) == TAG_HEAP_ORIGIN
                        ? tables_block(shadow->tables, tag_owner(origin))->allocated
                        : shadow_call(shadow, tag_owner(origin))->enter;
    event->function = function;
    event->argument = argument;
}

void hazards_check_use(Shadow *shadow, const ShadowValue *meta, EventCause cause) {
    /* An optimizer tests and loads ahead of time, and throws the answer away. */
    if (meta->undefined && shadow->site->is_literal)
        report_use(shadow, meta, cause, NULL, 0);
}

void hazards_check_library_use(Shadow *shadow, const ShadowValue *meta, const char *function,
                               unsigned number) {
    report_use(shadow, meta, number ? CAUSE_UNDEFINED_ARGUMENT : CAUSE_UNDEFINED_STRING, function,
               number);
}

void hazards_check_alignment(Shadow *shadow, uint64_t sp, const char *callee, bool is_library) {
    const Function *caller = shadow->site->function;
    unsigned alignment = shadow->arch->stack_alignment;
    /* gcc skips the alignment for a callee of its own that it knows not to need it. */
    if (sp % alignment == 0 || !caller || (caller->may_be_compiled && !is_library) ||
        !shadow->tables->functions[caller->index].is_hand_written)
        return;
    Event *event = report_event(shadow, is_library ? CAUSE_MISALIGNED_LIBRARY : CAUSE_MISALIGNED);
    if (!event)
        return;
    event->caller = caller->name;
    event->function = callee;
    event->reg = shadow->arch->sp;
    event->value = sp;
    event->alignment = alignment;
}

static void check_preserved(Shadow *shadow) {
    const Frame *top = shadow->top;
    if (top->function->compiler_wrote || g_str_has_prefix(top->function->name, "__") ||
        shadow_sp(shadow) + shadow_pushed_by_call(shadow) != top->cfa)
        return;
    for (unsigned i = 0; i < shadow->tables->entry_count; i++) {
        Register reg = shadow->tables->entry_registers[i];
        bool is_changed = register_in(top->convention->callee_saved & ~top->untouched, reg) &&
                          top->entry[i] != shadow_value(shadow, reg);
        Event *event = is_changed ? report_event(shadow, CAUSE_CLOBBERED) : NULL;
        if (!event)
            continue;
        event->function = top->function->name;
        event->reg = reg;
    }
}

static void check_balance(Shadow *shadow) {
    const Frame *top = shadow->top;
    int64_t excess = (int64_t)(top->cfa - shadow_pushed_by_call(shadow) - shadow_sp(shadow));
    bool is_bare = top->height == 0 && shadow->trace->image->start_kind == START_BARE;
    /* Pushing an address and returning to it is a jump. */
    bool is_jump = excess > 0 && shadow->record->next_pc != top->return_address &&
                   image_function_at(shadow->trace->image, shadow->record->next_pc) &&
                   shadow->record->outcome == OUTCOME_DONE;
    if (excess == 0 || is_bare || is_jump || !top->facts->is_hand_written)
        return;
    Event *event = report_event(shadow, excess > 0 ? CAUSE_SP_LOW : CAUSE_SP_HIGH);
    if (!event)
        return;
    event->function = top->function->name;
    event->reg = shadow->arch->sp;
    event->distance = (uint64_t)ABS(excess);
}

static void check_result(Shadow *shadow) {
    const Frame *top = shadow->top;
    const Image *image = shadow->trace->image;
    const Type *type = top->function->type ? top->function->type->target : NULL;
    Register reg = shadow_convention(shadow)->integer_results.at[0];
    ShadowValue meta = shadow->registers[reg].meta;
    bool is_main =
        top->height == 0 && top->function == image->start && image->start_kind == START_MAIN;
    meta.undefined &= UINT32_MAX;
    if (is_main && meta.undefined && (!top->facts->layout || (type && type->kind != TYPE_VOID)))
        report_use(shadow, &meta, CAUSE_UNDEFINED_STATUS, top->function->name, 0);
    ProvenanceTag tag = shadow_value_tag(&meta, shadow->arch->word);
    uint64_t value = shadow_value(shadow, reg);
    if (!type || type->kind != TYPE_POINTER || !top->facts->is_plain || !tag_is_of_stack(tag) ||
        tag_owner(tag) != top->call)
        return;
    LocatedObject located;
    bool is_named = object_of_pointer(shadow, tag, value, &located);
    Event *event = report_event(shadow, is_named ? CAUSE_RETURNS_LOCAL : CAUSE_RETURNS_FRAME);
    if (!event)
        return;
    event->function = top->function->name;
    if (is_named)
        event->subject = report_subject(shadow, &located, located.range);
}

void hazards_check_return(Shadow *shadow) {
    if (!shadow->recording || !shadow->top->function)
        return;
    check_balance(shadow);
    check_preserved(shadow);
    check_result(shadow);
}

void hazards_report_tail_call(Shadow *shadow, const char *callee) {
    const Frame *top = shadow->top;
    if (!shadow->recording || !top->function)
        return;
    check_preserved(shadow);
    Event *event = report_event(shadow, CAUSE_TAIL_CALL);
    if (!event)
        return;
    event->caller = top->function->name;
    event->function = callee;
}

void hazards_check_ending(Shadow *shadow) {
    const Frame *top = shadow->top;
    if (shadow->trace->ending.fault != FAULT_STACK_OVERFLOW || !top || top->call == NO_CALL)
        return;
    const Call *call = shadow_call(shadow, top->call);
    Event *event =
        report_event(shadow, call->depth > 2 ? CAUSE_OVERFLOW_DEEP : CAUSE_OVERFLOW_LARGE);
    if (!event)
        return;
    event->function = call->function->name;
    event->depth = call->depth;
}
