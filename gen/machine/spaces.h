/* Address spaces. The arenas hold the running process's memory. From the first fork on, a page that
 * any process changes has a copy for each, and a switch of process exchanges those pages alone. */
#pragma once

#include "machine/memory.h"

/* A process's pages, as of when it last ran. */
typedef GPtrArray AddressSpace;

AddressSpace *space_new(void); /* free it with g_ptr_array_unref */

/* A copy of the running process's space. */
AddressSpace *space_fork(GuestMemory *memory, AddressSpace *running);

/* Gives the number of pages that it had to look at. */
unsigned space_switch(GuestMemory *memory, AddressSpace *running, const AddressSpace *next);

/* Comes before any change to these bytes or to their pages' flags, once there has been a fork. */
void spaces_note_change(GuestMemory *memory, Range range);

uint64_t spaces_size(const GuestMemory *memory); /* the memory that the copies take */
void spaces_clear(GuestMemory *memory);          /* after every space is freed */
