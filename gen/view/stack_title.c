#include "view/stack_title.h"

#include "base/digits.h"
#include "inspect/format.h"

char *stack_title(const Templates *templates, const Memory *memory, const MemoryStack *stack) {
    const StackIdentity *identity = &stack->identity;
    if (!memory->has_several_stacks)
        return NULL;
    if (identity->kind == STACK_OF_THREAD) {
        PhraseId id = identity->thread      ? PHRASE_STACKS_THREAD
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
