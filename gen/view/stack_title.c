#include "view/stack_title.h"

#include "base/digits.h"
#include "inspect/format.h"

char *process_title(const Templates *templates, const Memory *memory) {
    if (!memory->process)
        return NULL;
    return phrase_fill(templates, memory->parent_id ? PHRASE_STACKS_CHILD : PHRASE_STACKS_PROCESS,
                       "id", DECIMAL_TEXT(process_id(memory->process)), "parent",
                       DECIMAL_TEXT(memory->parent_id), NULL);
}

char *stack_title(const Templates *templates, const Memory *memory, const MemoryStack *stack) {
    const StackIdentity *identity = &stack->identity;
    bool is_first = identity->kind == STACK_OF_THREAD &&
                    identity->thread == (memory->process ? memory->process->thread : 0);
    if (!memory->has_several_stacks || (memory->process && is_first && memory->stacks->len == 1))
        return NULL;
    if (identity->kind == STACK_OF_THREAD) {
        PhraseId id = !is_first             ? PHRASE_STACKS_THREAD
                      : memory->has_threads ? PHRASE_STACKS_MAIN_THREAD
                                            : PHRASE_STACKS_MAIN;
        return phrase_fill(templates, id, "number", DECIMAL_TEXT(identity->thread), NULL);
    }
    g_autofree char *buffer = path_to_text(templates, identity->buffer);
    return phrase_fill(templates,
                       identity->kind == STACK_OF_SIGNALS ? PHRASE_STACKS_OF_SIGNALS
                                                          : PHRASE_STACKS_IN_BUFFER,
                       "buffer", buffer, NULL);
}
