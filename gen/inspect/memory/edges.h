/* What finishes a stack once its own frames are read: above.c and words.c. Private to memory_read.
 */
#pragma once

#include "inspect/memory/writer.h"

/* From the lowest of a stack's slots to the highest; its stack pointer alone if it has none. */
Range memory_stack_span(const Memory *memory, const MemoryStack *stack);

void stack_add_above(const SlotWriter *given, MemoryStack *stack);
void stack_add_words(const SlotWriter *writer, MemoryStack *stack);
