#include "inspect/visible.h"

#include "base/arrays.h"

bool slots_are_touched(const Memory *memory, IndexRange slots, bool counts_reads) {
    FOR_EACH_INDEX (i, slots) {
        const MemorySlot *slot = memory_slot(memory, i);
        if (slot->role == ROLE_VARIABLE && (slot->changed || (counts_reads && slot->accessed)))
            return true;
    }
    return false;
}

/* The last statement of a block still shows the block's variables that it uses. */
static bool is_visible(const Memory *memory, const MemoryFrame *frame, const MemoryObject *object) {
    const Variable *variable = object->id.variable;
    bool is_declared = variable->is_parameter || variable->line <= frame->line;
    const MemoryStack *stack = memory_running_stack(memory);
    bool is_running = stack->live_count && frame == memory_frame(stack, stack->live_count - 1);
    return object->type && ((object->in_scope && is_declared) ||
                            (is_running && slots_are_touched(memory, object->slots, true)));
}

/* The debug information lists the variables of inner blocks last, so lines come first. */
static int compare_declarations(const void *first, const void *second, void *data) {
    const Variable *a = (*(const MemoryObject *const *)first)->id.variable;
    const Variable *b = (*(const MemoryObject *const *)second)->id.variable;
    const MemoryFrame *frame = data;
    unsigned a_index = 0, b_index = 0;
    if (a->line != b->line || !frame)
        return (a->line > b->line) - (a->line < b->line);
    g_ptr_array_find(frame->function->variables, a, &a_index);
    g_ptr_array_find(frame->function->variables, b, &b_index);
    return (a_index > b_index) - (a_index < b_index);
}

/* A parameter may lie in its caller's part of the stack, so all objects are searched. */
GPtrArray *memory_variables(const Memory *memory, const MemoryFrame *frame) {
    GPtrArray *variables = g_ptr_array_new();
    FOR_EACH_IN (const MemoryObject, object, memory->objects) {
        bool belongs = frame ? object->id.call == frame->call && is_visible(memory, frame, object)
                             : object->kind == MEMORY_GLOBAL && object->type;
        if (belongs)
            g_ptr_array_add(variables, (void *)object);
    }
    g_ptr_array_sort_with_data(variables, compare_declarations, (void *)frame);
    return variables;
}
