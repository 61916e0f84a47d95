/* Uses of undefined bits. The first use is an event, which blames the bytes that were never set.
 * What arithmetic makes of them is garbage, and its uses are only that event's sequel. */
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

static void report_garbage_use(Shadow *shadow, ProvenanceTag garbage, EventCause cause,
                               const char *function) {
    static const SequelKind kinds[] = {
        [CAUSE_UNDEFINED_BRANCH] = SEQUEL_DECIDES, [CAUSE_UNDEFINED_ADDRESS] = SEQUEL_ADDRESSES,
        [CAUSE_UNDEFINED_TARGET] = SEQUEL_DECIDES, [CAUSE_UNDEFINED_ARGUMENT] = SEQUEL_PASSED,
        [CAUSE_UNDEFINED_STRING] = SEQUEL_PASSED,  [CAUSE_UNDEFINED_STATUS] = SEQUEL_STATUS};
    Sequel *sequel = report_sequel(shadow, tag_owner(garbage), kinds[cause]);
    if (sequel)
        sequel->function = function;
}

static void report_use(Shadow *shadow, const ShadowValue *meta, EventCause cause,
                       const char *function, unsigned argument) {
    ProvenanceTag origin = shadow->recording ? shadow_value_origin(meta) : TAG_NONE;
    if (!origin)
        return;
    if (tag_kind(origin) == TAG_GARBAGE) {
        report_garbage_use(shadow, origin, cause, function);
        return;
    }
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

static bool is_number(const Type *type) {
    return type &&
           (type_is_integral(type) || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER);
}

static bool is_widening_mask(const Instruction *instruction, const Type *type) {
    const Operand *mask = &instruction->src[1];
    return instruction->operation == OP_AND && mask->kind == OPERAND_IMMEDIATE &&
           (mask->value == UINT8_MAX || mask->value == UINT16_MAX ||
            (type && type->kind == TYPE_BOOL));
}

/* Compilers mask and shift to copy: to widen a `char`, or to pack a struct into a register. */
static bool computes_with(const Instruction *instruction, const EventSubject *origin) {
    Operation operation = instruction->operation;
    const LocatedObject *object = &origin->object;
    if (origin->kind != SUBJECT_OBJECT || is_widening_mask(instruction, object->type) ||
        operation == OP_EXTRACT_BITS || operation == OP_INSERT_BITS)
        return false;
    if (operation_is(operation, TRAIT_BITWISE | TRAIT_SHIFTS))
        return is_number(object->type);
    return (operation == OP_ADDRESS || operation_is(operation, TRAIT_COMPUTES)) &&
           is_number(subobject_holding(object->type, object->address, origin->range).type);
}

/* One division by a constant computes with its operand several times. */
static bool is_same_calculation(const Shadow *shadow, const Event *earlier,
                                const EventSubject *origin) {
    enum { MOST_STEPS = 12 };
    return earlier && earlier->cause == CAUSE_UNDEFINED_OPERAND &&
           shadow->step - earlier->step <= MOST_STEPS &&
           ranges_equal(earlier->subject.range, origin->range);
}

ProvenanceTag hazards_check_arithmetic(Shadow *shadow, const ShadowValue *meta) {
    ProvenanceTag origin = shadow_value_origin(meta);
    const Frame *top = shadow->top;
    if (!origin || tag_kind(origin) == TAG_GARBAGE || !shadow->recording || !top->function ||
        !top->facts->is_plain || (uint8_t)meta->undefined != UINT8_MAX)
        return origin;
    EventSubject subject = origin_of(shadow, origin);
    if (!computes_with(shadow->site->instruction, &subject))
        return origin;
    StepNumber earlier = shadow->tables->last_events[EVENT_UNINITIALIZED_READ];
    if (is_same_calculation(shadow, report_find(shadow, earlier), &subject))
        return tag_make(TAG_GARBAGE, earlier, 0);
    report_use(shadow, meta, CAUSE_UNDEFINED_OPERAND, NULL, 0);
    return tag_make(TAG_GARBAGE, shadow->step, 0);
}

void hazards_check_status(Shadow *shadow) {
    const Frame *top = shadow->top;
    const Image *image = shadow->trace->image;
    const Type *type = top->function->type ? top->function->type->target : NULL;
    ShadowValue meta = shadow->registers[shadow_convention(shadow)->integer_results.at[0]].meta;
    meta.undefined &= UINT32_MAX;
    if (meta.undefined && frame_is_main(image, top) &&
        (!top->facts->layout || (type && type->kind != TYPE_VOID)))
        report_use(shadow, &meta, CAUSE_UNDEFINED_STATUS, top->function->name, 0);
}
