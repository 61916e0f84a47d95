/* Standard input and output as a reader thinks of them: text is printed by the call that printed
 * it, and consumed by the call that consumed it, whenever glibc's buffers make the system call. */
#pragma once

#include "machine/process.h"

typedef struct Streams Streams;

Streams *streams_new(void); /* free it with g_free */

/* For a child. If it has buffers of its own, what waits in them will be printed a second time. */
Streams *streams_copy(const Streams *streams, bool has_own_buffers);

/* Looks up the library's three FILEs, once it is loaded. Without them nothing is buffered. */
void streams_find(Machine *machine);

/* From the system calls. `address` is the guest's buffer. Input stays where it is. */
void streams_note_write(Machine *machine, bool is_err, uint64_t address, const uint8_t *bytes,
                        size_t size);
void streams_note_read(Machine *machine, uint64_t address, const uint8_t *input, size_t size);
void streams_note_seek(Machine *machine);

/* Adds to the machine's effects what has entered and left the buffers. */
void streams_look_at_buffers(Machine *machine);

/* What is still waiting to be written. */
void streams_append_unwritten(Machine *machine, GString *text);
