#include "analysis/hazards/holder.h"

#include "analysis/hazards/report.h"
#include "analysis/shadow/operands.h"
#include "image/subobject.h"

#define FARTHEST 64 /* instructions back */

static const Holder NO_HOLDER;

const Instruction *instruction_writing(const Image *image, const Instruction *before,
                                       Register reg) {
    const Function *function = image_function_at(image, before->address);
    for (uint32_t i = before->index; function && i < image->instructions->len && i-- > 0;) {
        const Instruction *instruction = image->instructions->pdata[i];
        if (instruction->address < function->entry)
            break;
        if (instruction->operation == OP_CALL || register_in(instruction->writes, reg))
            return instruction;
    }
    return NULL;
}

static bool is_plain(const Shadow *shadow) {
    return shadow->top->function && shadow->top->facts->is_plain;
}

/* The scalar that begins with these bytes. A wide one is loaded a word at a time. */
static Holder holder_at(const Shadow *shadow, Range range) {
    LocatedObject object;
    if (!object_holding(shadow, range.start, &object))
        return NO_HOLDER;
    Subobject part = subobject_holding(object.type, object.address, range);
    if (!part.type || type_is_aggregate(part.type) || part.address != range.start ||
        range.end - range.start < MIN(part.type->size, shadow->arch->word))
        return NO_HOLDER;
    range.end = range.start + part.type->size;
    return (Holder){report_subject(shadow, &object, range), part.type};
}

static Holder holder_read_at(const Shadow *shadow, StepNumber step) {
    for (unsigned i = 0; i < RECENT_TOUCHES; i++) {
        const Touch *touch = &shadow->touches[(shadow->touch_count + i) % RECENT_TOUCHES];
        if (touch->step == step)
            return holder_at(shadow, touch->range);
    }
    return NO_HOLDER;
}

/* An instruction, and the step on which it ran. */
typedef struct {
    const Instruction *instruction;
    StepNumber step;
} Execution;

static Holder trace_source(const Shadow *shadow, Execution user, const Operand *source,
                           bool is_address);

static Holder trace_register(const Shadow *shadow, Execution user, Register reg, bool is_address) {
    const Instruction *writer = instruction_writing(shadow->trace->image, user.instruction, reg);
    if (!writer || shadow->step - user.step > FARTHEST)
        return NO_HOLDER;
    Execution earlier = {writer, user.step - (user.instruction->index - writer->index)};
    bool is_sum = is_address && writer->operation == OP_ADD;
    if (writer->dst_count == 1 && operation_is(writer->operation, TRAIT_COPIES | TRAIT_EXTENDS))
        return trace_source(shadow, earlier, &writer->src[0], is_address);
    Holder holder = NO_HOLDER;
    for (unsigned i = 0; is_sum && i < writer->src_count && !holder.type; i++)
        holder = trace_source(shadow, earlier, &writer->src[i], true);
    return holder;
}

static Holder trace_source(const Shadow *shadow, Execution user, const Operand *source,
                           bool is_address) {
    if (source->kind == OPERAND_REGISTER)
        return trace_register(shadow, user, source->reg, is_address);
    Holder holder = source->kind == OPERAND_MEMORY ? holder_read_at(shadow, user.step) : NO_HOLDER;
    return is_address && holder.type && holder.type->kind != TYPE_POINTER ? NO_HOLDER : holder;
}

static Execution running(const Shadow *shadow) {
    return (Execution){shadow->site->instruction, shadow->step};
}

Holder holder_of_operand(Shadow *shadow, const Operand *source) {
    if (!is_plain(shadow))
        return NO_HOLDER;
    if (source->kind != OPERAND_MEMORY)
        return trace_source(shadow, running(shadow), source, false);
    uint64_t address = operand_reference(shadow, source).address;
    return holder_at(shadow, (Range){address, address + source->size});
}

Holder holder_of_address(Shadow *shadow, const Operand *memory) {
    const Register parts[] = {memory->reg, memory->index};
    Holder holder = NO_HOLDER;
    for (unsigned i = 0; i < G_N_ELEMENTS(parts) && is_plain(shadow) && !holder.type; i++)
        if (parts[i] != NO_REGISTER)
            holder = trace_register(shadow, running(shadow), parts[i], true);
    return holder;
}

Holder holder_of_argument(Shadow *shadow, const LibraryArgument *argument) {
    if (!is_plain(shadow))
        return NO_HOLDER;
    if (argument->place.reg != NO_REGISTER)
        return trace_register(shadow, running(shadow), argument->place.reg, false);
    const ShadowCell *cell =
        cells_at(&shadow->cells, shadow_sp(shadow) + argument->place.stack_offset);
    if (cell->purpose != CELL_PLAIN || !cell->note || !(cell->marks[0] & MARK_LIVE))
        return NO_HOLDER;
    Execution store = {shadow->tables->sites[cell->note - 1].instruction,
                       cell->marks[0] & MARK_STEP};
    return operation_is(store.instruction->operation, TRAIT_COPIES)
               ? trace_source(shadow, store, &store.instruction->src[0], false)
               : NO_HOLDER;
}

void holder_blame(Shadow *shadow, const Holder *holder, Event *event) {
    if (!holder->type)
        return;
    const LocatedObject *object = &holder->subject.object;
    uint32_t mark = cells_mark(&shadow->cells, holder->subject.range.start);
    const Call *call = object->call == NO_CALL ? NULL : shadow_call(shadow, object->call);
    event->holder = holder->subject;
    if (!(mark & MARK_LIVE))
        return;
    if (!call || !object->variable->is_parameter || (mark & MARK_STEP) > call->ready)
        report_origin(shadow, event, ORIGIN_STORED, mark & MARK_STEP);
    else if (!call->from_outside)
        report_origin(shadow, event, ORIGIN_PASSED, call->enter);
}
