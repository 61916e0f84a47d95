#include "machine/spaces.h"

#include <string.h>

/* It is counted by reference, and only a shared page's ever changes. */
typedef struct {
    struct ChangedPages *owner;
    uint64_t address;
    uint8_t flags;
    uint8_t *bytes; /* NULL for zeros */
} PageCopy;

/* A space has a PageCopy for each of the first so many of these. For the rest it has the original.
 */
struct ChangedPages {
    AddressSpace *originals;
    GHashTable *addresses;
    uint64_t latest; /* one of them, or 0 */
    uint64_t size;
};

static const uint8_t zeros[GUEST_PAGE];

static const uint8_t *bytes_of(const PageCopy *copy) {
    return copy->bytes ? copy->bytes : zeros;
}

static void copy_clear(void *data) {
    PageCopy *copy = data;
    copy->owner->size -= copy->bytes ? GUEST_PAGE : 0;
    g_clear_pointer(&copy->bytes, g_free);
}

static void copy_release(void *copy) {
    g_rc_box_release_full(copy, copy_clear);
}

static PageCopy *copy_fill(GuestMemory *memory, PageCopy *copy) {
    const Arena *arena = memory_arena_at(memory, copy->address);
    const uint8_t *bytes = arena_bytes(arena, copy->address);
    copy_clear(copy);
    copy->flags = *arena_page(arena, copy->address);
    if (copy->flags && memcmp(bytes, zeros, GUEST_PAGE) != 0) {
        copy->bytes = g_memdup2(bytes, GUEST_PAGE);
        copy->owner->size += GUEST_PAGE;
    }
    return copy;
}

static PageCopy *copy_new(GuestMemory *memory, uint64_t address) {
    PageCopy *copy = g_rc_box_new(PageCopy);
    *copy = (PageCopy){memory->changed, address, 0, NULL};
    return copy_fill(memory, copy);
}

AddressSpace *space_new(void) {
    return g_ptr_array_new_with_free_func(copy_release);
}

void spaces_note_change(GuestMemory *memory, Range range) {
    struct ChangedPages *changed = memory->changed;
    for (uint64_t page = page_floor(range.start); page < range.end; page += GUEST_PAGE) {
        if (page != changed->latest && g_hash_table_add(changed->addresses, GSIZE_TO_POINTER(page)))
            g_ptr_array_add(changed->originals, copy_new(memory, page));
        changed->latest = page;
    }
}

static void save(GuestMemory *memory, AddressSpace *space) {
    const AddressSpace *originals = memory->changed->originals;
    while (space->len < originals->len)
        g_ptr_array_add(space, g_rc_box_acquire(originals->pdata[space->len]));
    for (unsigned i = 0; i < space->len; i++) {
        PageCopy *copy = space->pdata[i];
        const Arena *arena = memory_arena_at(memory, copy->address);
        uint8_t flags = *arena_page(arena, copy->address);
        if (flags == copy->flags &&
            (!flags || memcmp(arena_bytes(arena, copy->address), bytes_of(copy), GUEST_PAGE) == 0))
            continue;
        if (flags & copy->flags & PAGE_SHARED) {
            copy_fill(memory, copy);
        } else {
            space->pdata[i] = copy_new(memory, copy->address);
            copy_release(copy);
        }
    }
}

AddressSpace *space_fork(GuestMemory *memory, AddressSpace *running) {
    if (!memory->changed) {
        memory->changed = g_new0(struct ChangedPages, 1);
        memory->changed->originals = space_new();
        memory->changed->addresses = g_hash_table_new(NULL, NULL);
    }
    save(memory, running);
    AddressSpace *space = space_new();
    for (unsigned i = 0; i < running->len; i++)
        g_ptr_array_add(space, g_rc_box_acquire(running->pdata[i]));
    return space;
}

static void load(GuestMemory *memory, const PageCopy *old, const PageCopy *copy) {
    Arena *arena = memory_arena_at(memory, copy->address);
    *arena_page(arena, copy->address) = copy->flags;
    if (!arena->is_uncounted)
        memory->mapped += (copy->flags ? GUEST_PAGE : 0) - (old->flags ? GUEST_PAGE : 0);
    if (old->bytes || copy->bytes)
        memcpy(arena_bytes(arena, copy->address), bytes_of(copy), GUEST_PAGE);
    if ((old->flags | copy->flags) & PAGE_EXECUTE)
        memory_forget_code(memory, arena, (Range){copy->address, copy->address + GUEST_PAGE});
}

unsigned space_switch(GuestMemory *memory, AddressSpace *running, const AddressSpace *next) {
    save(memory, running);
    for (unsigned i = 0; i < running->len; i++) {
        const PageCopy *copy = (i < next->len ? next : memory->changed->originals)->pdata[i];
        if (copy != running->pdata[i])
            load(memory, running->pdata[i], copy);
    }
    return running->len;
}

uint64_t spaces_size(const GuestMemory *memory) {
    return memory->changed ? memory->changed->size : 0;
}

void spaces_clear(GuestMemory *memory) {
    if (!memory->changed)
        return;
    g_ptr_array_unref(memory->changed->originals);
    g_hash_table_unref(memory->changed->addresses);
    g_clear_pointer(&memory->changed, g_free);
}
