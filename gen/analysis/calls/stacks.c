#include "analysis/calls/stacks.h"

#include <string.h>

#include "analysis/calls/calls.h"
#include "analysis/hazards/report.h"
#include "analysis/shadow/objects.h"
#include "base/arrays.h"
#include "image/subobject.h"

/* A buffer may hold several stacks, and other things besides. So a stack is only the part that
 * the stack pointer has come near: the red zone below, and the words that a switch pops above. */
#define MARGIN 256U
#define SMALLEST_BUFFER 64U

static StackRegisters *own_registers(ShadowStack *stack) {
    if (stack->left)
        g_rc_box_release(stack->left); /* a checkpoint may share it */
    return stack->left = g_rc_box_new(StackRegisters);
}

void stacks_keep_registers(Shadow *shadow) {
    if (shadow->stack == NO_STACK)
        return;
    ShadowStack *stack = shadow_stack(shadow, shadow->stack);
    StackRegisters *kept = own_registers(stack);
    memcpy(kept->values, shadow->values, sizeof kept->values);
    memcpy(kept->shadows, shadow->registers, sizeof kept->shadows);
    kept->values[shadow->arch->sp] = stack->sp;
    kept->step = shadow->step;
}

static Frame *running_frame(const Shadow *shadow) {
    const ShadowStack *stack = shadow_stack(shadow, shadow->stack);
    return stack->top || stack->visitor == NO_STACK ? stack->top
                                                    : shadow_stack(shadow, stack->visitor)->top;
}

void stacks_set_top(Shadow *shadow, StackNumber stack, Frame *top) {
    shadow_stack(shadow, stack)->top = top;
    shadow->top = running_frame(shadow);
}

void stacks_end_visit(Shadow *shadow) {
    shadow_stack(shadow, shadow->stack)->visitor = NO_STACK;
    shadow->top = running_frame(shadow);
}

/* What a stack leaves in its buffer depends on the C library, so it is never shown. */
static void give_back(Shadow *shadow, ShadowStack *stack) {
    ShadowCell cell = {.tag = TAG_OPAQUE, .defined = UINT32_MAX};
    if (stack->buffer.block != NO_BLOCK) {
        cell.purpose = CELL_BLOCK;
        cell.note = stack->buffer.block;
    }
    for (unsigned i = 0; i < LANE; i++)
        cell.marks[i] = shadow->step | MARK_LIVE;
    cells_fill(&shadow->cells, (Range){stack->range.start, MIN(stack->base, stack->range.end)},
               &cell);
    stack->range = (Range){0, 0};
}

static void end_frames(Shadow *shadow, ShadowStack *stack) {
    for (; stack->top; stack->top = frame_pop(shadow->tables, stack->top))
        calls_note_end(shadow, stack->top);
}

static void leave(Shadow *shadow) {
    if (shadow->stack == NO_STACK)
        return;
    ShadowStack *stack = shadow_stack(shadow, shadow->stack);
    if (!stack->left || stack->left->step != shadow->step)
        stacks_keep_registers(shadow);
    stack->lowest_use = shadow->lowest_use;
}

static void arrive(Shadow *shadow, StackNumber number) {
    ShadowStack *stack = shadow_stack(shadow, number);
    stack->thread = shadow->thread;
    shadow->stack = number;
    shadow->lowest_use = stack->lowest_use;
    shadow->top = running_frame(shadow);
    if (shadow->recording && number > 0)
        shadow->recording->has_several_stacks = true;
}

static StackNumber *stack_of_thread(Shadow *shadow, ThreadNumber thread) {
    static const StackNumber none = NO_STACK;
    while (shadow->threads->len <= thread)
        g_array_append_val(shadow->threads, none);
    return &g_array_index(shadow->threads, StackNumber, thread);
}

void stacks_put_thread_aside(Shadow *shadow) {
    *stack_of_thread(shadow, shadow->thread) = shadow->stack;
    stacks_keep_registers(shadow);
    leave(shadow);
    StepNumber ended = trace_thread(shadow->trace, shadow->thread)->ended;
    bool ends_alone = ended && ended <= shadow->done &&
                      ended != trace_process(shadow->trace, shadow->process)->ended;
    FOR_EACH_IN (ShadowStack, stack, shadow->stacks)
        if (ends_alone && stack->thread == shadow->thread && stack->kind == STACK_OF_THREAD)
            end_frames(shadow, stack); /* pthread_exit leaves some */
}

void stacks_take_thread_up(Shadow *shadow, ThreadNumber thread) {
    StackNumber next = *stack_of_thread(shadow, thread);
    shadow->thread = thread;
    if (next == NO_STACK) { /* its entry will tell which stack it has */
        memset(shadow->registers, 0, sizeof shadow->registers);
        shadow->stack = NO_STACK;
        shadow->top = NULL;
        return;
    }
    arrive(shadow, next);
    memcpy(shadow->registers, shadow_stack(shadow, next)->left->shadows, sizeof shadow->registers);
}

/* A stack that comes to lie where an earlier one did takes its number. */
static StackNumber add_stack(Shadow *shadow, ShadowStack added) {
    added.visitor = NO_STACK;
    added.sp = added.base = shadow_sp(shadow);
    for (StackNumber i = 0; i < shadow->stacks->len; i++) {
        ShadowStack *old = shadow_stack(shadow, i);
        if (!old->range.end && (!old->room.end || ranges_equal(old->room, added.room))) {
            added.left = old->left;
            *old = added;
            return i;
        }
    }
    g_array_append_val(shadow->stacks, added);
    return shadow->stacks->len - 1;
}

/* The innermost array of numbers that holds an address, or else the whole object. */
static Range room_in(const LocatedObject *object, uint64_t address) {
    Range room = object->range;
    Subobject part = {.type = object->type, .address = object->address};
    while (part.type && subobject_step(&part, (Range){address, address + 1}))
        if (part.type->kind == TYPE_ARRAY && !type_is_aggregate(part.type->target))
            room = (Range){part.address, part.address + part.type->size};
    return room;
}

static bool is_signal_entry(const Record *record) {
    return record->kind == RECORD_ENTRY && record->detail->cause == ENTRY_SIGNAL;
}

/* The end of a block of variable length, and of a frame's topmost array, is where the stack
 * pointer goes as they are taken down. So a local counts only if the value is known to be from it,
 * or lies inside it. */
static bool is_meant_for_local(const Shadow *shadow, const LocatedObject *local) {
    ProvenanceTag tag = shadow->registers[shadow->arch->sp].meta.lanes[0];
    bool is_array = local->type && type_is_aggregate(local->type);
    return is_array && (shadow_sp(shadow) < local->range.end || tag_is_of_stack(tag)) &&
           local->variable->type->size;
}

static StackNumber adopt_buffer(Shadow *shadow) {
    uint64_t sp = shadow_sp(shadow);
    LocatedObject buffer;
    if (!object_holding(shadow, sp - 1, &buffer) || object_is_gone(shadow, &buffer) ||
        (buffer.call != NO_CALL && !is_meant_for_local(shadow, &buffer)))
        return NO_STACK;
    Range room = room_in(&buffer, sp - 1);
    if (sp - room.start < SMALLEST_BUFFER)
        return NO_STACK;
    return add_stack(
        shadow,
        (ShadowStack){.kind = is_signal_entry(shadow->record) ? STACK_OF_SIGNALS : STACK_IN_BUFFER,
                      .range = {sp, MIN(sp + MARGIN, room.end)},
                      .room = room,
                      .buffer = buffer,
                      .lowest_use = room.start});
}

/* An empty stack's pointer is at its very end. */
static bool has_pointer_in(const ShadowStack *stack, uint64_t sp) {
    return stack->range.end && sp >= stack->range.start && sp <= stack->range.end;
}

static StackNumber find_stack(Shadow *shadow, bool may_be_in_local) {
    uint64_t sp = shadow_sp(shadow);
    StackNumber found = NO_STACK;
    for (StackNumber i = 0; i < shadow->stacks->len; i++) {
        const ShadowStack *stack = shadow_stack(shadow, i);
        bool is_better = found == NO_STACK || shadow_stack(shadow, found)->kind == STACK_OF_THREAD;
        if (has_pointer_in(stack, sp) && is_better)
            found = i;
    }
    if (found != NO_STACK && shadow_stack(shadow, found)->kind != STACK_OF_THREAD)
        return found;
    const Range *range = trace_stack_at(shadow->trace, sp);
    if (found == NO_STACK && range)
        return add_stack(shadow,
                         (ShadowStack){STACK_OF_THREAD, *range, *range, .lowest_use = UINT64_MAX});
    StackNumber adopted = found == NO_STACK || may_be_in_local ? adopt_buffer(shadow) : NO_STACK;
    return adopted == NO_STACK ? found : adopted;
}

uint64_t stacks_reach(Shadow *shadow, uint64_t address) {
    ShadowStack *stack = shadow_stack(shadow, shadow->stack);
    /* The first cell of a heap block is how `free` knows it. */
    uint64_t limit = stack->room.start + (stack->buffer.block == NO_BLOCK ? 0 : LANE);
    if (stack->kind == STACK_OF_THREAD)
        return address;
    stack->range.start = MIN(stack->range.start, MAX(address, limit));
    return MAX(address, limit);
}

/* Whether the record only steps the stack pointer on from where it was. */
static bool moves_along(const Shadow *shadow) {
    const Instruction *instruction = shadow->site->instruction;
    Register sp = shadow->arch->sp;
    const ShadowStack *stack = shadow_stack(shadow, shadow->stack);
    if (shadow->record->kind == RECORD_ENTRY) /* a callback or a handler begins further down */
        return stack->kind != STACK_OF_THREAD &&
               range_holds((Range){stack->room.start, stack->sp}, shadow_sp(shadow));
    if (shadow->record->kind != RECORD_INSTRUCTION || instruction->operation == OP_LEAVE)
        return false;
    bool is_loaded = instruction->operation == OP_MOVE &&
                     (instruction->dst[0].reg == sp || instruction->dst_count > 1) &&
                     instruction->stepped != sp;
    return !is_loaded && register_in(instruction->reads, sp);
}

/* Code that takes a frame down computes the stack pointer from the frame pointer. */
static bool may_enter_local(const Shadow *shadow) {
    const Instruction *instruction = shadow->site->instruction;
    const Record *record = shadow->record;
    if (record->kind != RECORD_INSTRUCTION)
        return record->outcome == OUTCOME_JUMPED || is_signal_entry(record);
    bool copies_fp =
        instruction->src[0].kind == OPERAND_REGISTER && instruction->src[0].reg == shadow->arch->fp;
    return instruction->operation == OP_MOVE && !copies_fp;
}

static void report_overflow(Shadow *shadow, const ShadowStack *stack) {
    Event *event = shadow->site->function ? report_event(shadow, CAUSE_OVERFLOW_BUFFER) : NULL;
    if (!event)
        return;
    event->function = shadow->site->function->name;
    event->subject = report_subject(shadow, &stack->buffer, stack->room);
}

static void move_along(Shadow *shadow, ShadowStack *stack) {
    uint64_t sp = stack->sp = shadow_sp(shadow);
    if (G_LIKELY(stack->kind == STACK_OF_THREAD) || sp > stack->range.end)
        return;
    stacks_reach(shadow, sp - MARGIN);
    if (sp >= stack->room.start || !moves_along(shadow))
        return;
    stack->range.start = MIN(stack->range.start, sp - MARGIN);
    if (!stack->has_overflowed)
        report_overflow(shadow, stack);
    stack->has_overflowed = true;
}

static void switch_to(Shadow *shadow, StackNumber next) {
    StackNumber old = shadow->stack, visitor = shadow->top ? shadow->top->stack : NO_STACK;
    leave(shadow);
    FOR_EACH_IN (ShadowStack, stack, shadow->stacks)
        if (stack->visitor == next)
            stack->visitor = NO_STACK;
    if (old != NO_STACK) {
        ShadowStack *left = shadow_stack(shadow, old);
        bool is_handler_over = left->kind == STACK_OF_SIGNALS && left->visitor == NO_STACK;
        if (is_handler_over)
            end_frames(shadow, left);
        if (!left->top && left->kind != STACK_OF_THREAD)
            give_back(shadow, left);
    }
    ShadowStack *stack = shadow_stack(shadow, next);
    if (!stack->top && visitor != next)
        stack->visitor = visitor;
    arrive(shadow, next);
    if (stack->top && visitor != next)
        stack->top->was_resumed = true;
}

bool stacks_follow(Shadow *shadow, uint64_t *old_sp) {
    bool stays = shadow->stack != NO_STACK && moves_along(shadow);
    StackNumber next = stays ? shadow->stack : find_stack(shadow, may_enter_local(shadow));
    if (G_UNLIKELY(next == NO_STACK)) /* the stack pointer has gone astray */
        next = shadow->stack;
    bool switches = next != shadow->stack;
    if (G_UNLIKELY(switches)) {
        switch_to(shadow, next);
        *old_sp = shadow_stack(shadow, next)->sp;
    }
    move_along(shadow, shadow_stack(shadow, next));
    return switches;
}

static void abandon(Shadow *shadow, ShadowStack *stack) {
    end_frames(shadow, stack);
    if (stack->range.end)
        give_back(shadow, stack);
}

void stacks_drop_within(Shadow *shadow, Range gone) {
    for (StackNumber i = 1; i < shadow->stacks->len; i++) {
        ShadowStack *stack = shadow_stack(shadow, i);
        bool is_in_use = i == shadow->stack || (shadow->top && shadow->top->stack == i);
        if (stack->kind == STACK_OF_THREAD || is_in_use || !range_holds(gone, stack->room.start) ||
            stack->room.end > gone.end)
            continue;
        abandon(shadow, stack);
        stack->room = (Range){0, 0};
    }
}

void stacks_note_write(Shadow *shadow, const MemoryReference *reference) {
    StackNumber number = shadow_stack_at(shadow, reference->address);
    if (number == NO_STACK || number == shadow->stack || reference->is_stray ||
        (shadow->top && shadow->top->stack == number))
        return;
    ShadowStack *stack = shadow_stack(shadow, number);
    if (stack->kind == STACK_OF_THREAD || reference->address >= stack->base)
        return;
    LocatedObject object;
    bool is_through_buffer = object_of_tag(shadow, reference->pointer, &object) &&
                             ranges_equal(object.range, stack->buffer.range);
    bool replaces_first_return = shadow->record->kind != RECORD_INSTRUCTION &&
                                 reference->address + shadow->arch->word >= stack->base;
    if ((is_through_buffer && reference->address >= stack->sp) || replaces_first_return)
        abandon(shadow, stack);
}

void stacks_view(const Shadow *shadow, StackNumber stack, Shadow *view) {
    const ShadowStack *waiting = shadow_stack(shadow, stack);
    *view = *shadow;
    view->stack = stack;
    view->top = running_frame(view);
    view->thread = waiting->thread;
    view->values = waiting->left->values;
    memcpy(view->registers, waiting->left->shadows, sizeof view->registers);
}
