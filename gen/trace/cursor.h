/* A cursor walks a trace and holds the machine's state between two records. A record is seen
 * before it is applied, so its reader has the state on both sides of it. */
#pragma once

#include "trace/trace.h"

typedef struct Cursor Cursor;

/* Stands before the first record, which is an entry unless the example never started. */
Cursor *cursor_new(const Trace *trace);
Cursor *cursor_copy(const Cursor *cursor); /* a checkpoint */
void cursor_free(Cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_free)

/* The next record, or NULL at the end. It stays valid until the peek after its cursor_apply. */
const Record *cursor_peek(Cursor *cursor);
void cursor_apply(Cursor *cursor);

/* Moves past the peeked record without applying it, for a reader that needs no state. */
void cursor_skip(Cursor *cursor);

/* A cursor holds one memory. A reader that tells processes apart keeps a cursor for each one's. */
void cursor_swap_memory(Cursor *cursor, Cursor *other);
void cursor_write(Cursor *cursor, uint64_t address, size_t size, const void *bytes);

/* Indexed by Register, the program counter included. The pointer lasts as long as the cursor. */
const Bits *cursor_registers(const Cursor *cursor);

/* Memory as far as the trace knows it: the image, the arguments, and every recorded access. What a
 * library left below the stack pointer or keeps for itself is not there; it reads as zeros. */
void cursor_read(const Cursor *cursor, uint64_t address, size_t size, void *out);
