#include "story/group.h"

#include "base/limits.h"

/* Whether the step may follow the one before it in a group. A diagram shows only the state after a
 * group, so one ends wherever control leaves the straight line. */
static bool can_join(const Path *path, StepNumber step) {
    if (step < 2 || path->steps[step].entered || path->steps[step].comes_back ||
        path->steps[step - 1].leaves)
        return false;
    const Instruction *before = path_instruction(path, step - 1);
    return before->operation < OP_CALL &&
           path_instruction(path, step)->address == before->address + before->size;
}

static void join_lines(Path *path) {
    const Analysis *analysis = path->analysis;
    uint32_t count = analysis->trace->instruction_count;
    g_autofree SourceLine *lines = g_new0(SourceLine, count + 1);
    for (uint32_t i = 0; i < count; i++)
        if (path->instructions[i])
            lines[i] = image_line_at(analysis->image, path->instructions[i]->address);
    for (StepNumber step = 2; step <= path->count; step++) {
        SourceLine line = lines[path->steps[step].instruction];
        SourceLine before = lines[path->steps[step - 1].instruction];
        path->steps[step].joins = line.line && line.line == before.line &&
                                  line.source == before.source && can_join(path, step);
    }
}

static RegisterSet set_of(const RegisterList *list) {
    RegisterSet set = 0;
    for (unsigned i = 0; i < list->count; i++)
        set |= register_bit(list->at[i]);
    return set;
}

static bool stores_to_frame(const Arch *arch, const Instruction *instruction, RegisterSet from) {
    const Operand *dst = &instruction->dst[0], *src = &instruction->src[0];
    return instruction->operation == OP_MOVE && dst->kind == OPERAND_MEMORY &&
           (dst->reg == arch->fp || dst->reg == arch->sp) && src->kind == OPERAND_REGISTER &&
           register_in(from, src->reg);
}

/* A spill stores an argument register that the function has not changed since it began. */
static void join_spills(Path *path) {
    const Arch *arch = path->analysis->image->arch;
    RegisterSet arguments =
        set_of(&arch->abi.integer_arguments) | set_of(&arch->abi.float_arguments);
    const GArray *calls = path->analysis->calls;
    for (unsigned i = 0; i < calls->len; i++) {
        const Call *call = &g_array_index(calls, Call, i);
        RegisterSet intact = arguments;
        bool after_spill = false;
        for (StepNumber step = call->enter + !call->from_outside; step <= path->count; step++) {
            const Instruction *instruction = path_instruction(path, step);
            if (instruction->operation >= OP_JUMP)
                break;
            bool spills = stores_to_frame(arch, instruction, intact);
            path->steps[step].joins |= spills && after_spill && can_join(path, step);
            after_spill = spills;
            intact &= ~instruction->writes;
        }
    }
}

/* A load, or the `cdq` that readies one for division. */
static bool supplies_operand(const Instruction *instruction) {
    Operation operation = instruction->operation;
    bool copies = operation == OP_MOVE || operation == OP_ZERO_EXTEND ||
                  operation == OP_SIGN_EXTEND || operation == OP_CONVERT;
    return operation == OP_SIGN_FILL || (copies && instruction->src[0].kind == OPERAND_MEMORY &&
                                         instruction->dst[0].kind == OPERAND_REGISTER);
}

/* The registers that must be right before a load, given those that must be right after it. */
static RegisterSet needed_before(const Arch *arch, const Instruction *load, RegisterSet needed) {
    needed &= ~register_bit(load->dst[0].reg);
    if (load->x87_depth_change > 0)
        needed = (needed & ~load->writes) | (needed & load->writes) >> 1;
    return (needed | load->reads) & ~register_bit(arch->sp) & ~register_bit(arch->fp);
}

static void join_loads(Path *path) {
    const Arch *arch = path->analysis->image->arch;
    for (StepNumber last = 2; last <= path->count; last++) {
        const Instruction *arithmetic = path_instruction(path, last);
        if (arithmetic->operation < OP_ADD || arithmetic->operation > OP_INSERT_BITS)
            continue;
        RegisterSet needed = arithmetic->reads & ~register_bit(arch->sp);
        for (StepNumber step = last; can_join(path, step); step--) {
            const Instruction *load = path_instruction(path, step - 1);
            if (!supplies_operand(load) || !register_in(needed, load->dst[0].reg))
                break;
            path->steps[step].joins = true;
            needed = needed_before(arch, load, needed);
        }
    }
}

/* An event's diagram shows the moment that it happened. */
static void split_after_events(Path *path) {
    const GArray *events = path->analysis->events;
    for (unsigned i = 0; i < events->len; i++)
        path->steps[MIN(g_array_index(events, Event, i).step, path->count) + 1].joins = false;
}

void group_steps(Path *path, Grouping grouping) {
    if (grouping == GROUP_NONE)
        return;
    if (grouping == GROUP_LINE) {
        join_lines(path);
    } else {
        join_spills(path);
        join_loads(path);
    }
    split_after_events(path);
    path->group_starts = g_array_new(false, false, sizeof(StepNumber));
    for (StepNumber step = 1, start = 1; step <= path->count; step++) {
        if (step - start == LIMIT_GROUP_STEPS)
            path->steps[step].joins = false;
        if (!path->steps[step].joins) {
            start = step;
            g_array_append_val(path->group_starts, start);
        }
    }
}
