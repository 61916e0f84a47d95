#include "machine/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "machine/spaces.h"

static uint64_t size_of(Range range) {
    return range.end - range.start;
}

const Arena *memory_arena_overlapping(const GuestMemory *memory, Range range) {
    for (unsigned i = 0; i < memory->arena_count; i++) {
        const Arena *arena = &memory->arenas[i];
        if (ranges_overlap(range, arena->range))
            return arena;
    }
    return NULL;
}

/* The page flags follow the bytes, so that both cost nothing until they are touched. */
static size_t host_size_of(Range range) {
    return size_of(range) + size_of(range) / GUEST_PAGE + sizeof(uint64_t);
}

Arena *memory_add_arena(GuestMemory *memory, Range range, Area area, unsigned flags) {
    if (memory->arena_count == MEMORY_MOST_ARENAS || range.start >= range.end ||
        memory_arena_overlapping(memory, range))
        return NULL;
    uint8_t *bytes = mmap(NULL, host_size_of(range), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    bool is_executable = flags & PAGE_EXECUTE;
    if (uc_mem_map_ptr(memory->engine, range.start, size_of(range),
                       is_executable ? UC_PROT_ALL : UC_PROT_READ | UC_PROT_WRITE, bytes)) {
        munmap(bytes, host_size_of(range));
        return NULL;
    }
    Arena *arena = &memory->arenas[memory->arena_count++];
    *arena = (Arena){range, {0, 0}, area, bytes, bytes + size_of(range), is_executable, false};
    return arena;
}

void memory_clear(GuestMemory *memory) {
    for (unsigned i = 0; i < memory->arena_count; i++)
        munmap(memory->arenas[i].bytes, host_size_of(memory->arenas[i].range));
    memory->arena_count = 0;
}

void memory_forget_code(GuestMemory *memory, const Arena *arena, Range range) {
    if (arena->is_executable && range.start < range.end)
        uc_ctl_remove_cache(memory->engine, range.start, range.end);
}

/* The host can swap pages under the guest only if its own are the same size. */
static bool replace_pages(uint8_t *bytes, uint64_t size, int descriptor, uint64_t offset) {
    int flags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE | (descriptor < 0 ? MAP_ANONYMOUS : 0);
    return getpagesize() == GUEST_PAGE &&
           mmap(bytes, size, PROT_READ | PROT_WRITE, flags, descriptor, (off_t)offset) == bytes;
}

static void zero_pages(const Arena *arena, Range pages) {
    uint8_t *bytes = arena_bytes(arena, pages.start);
    if (!replace_pages(bytes, size_of(pages), -1, 0))
        memset(bytes, 0, size_of(pages));
}

bool arena_share_file(const Arena *arena, uint64_t address, uint64_t size, int descriptor,
                      uint64_t offset) {
    return replace_pages(arena_bytes(arena, address), size, descriptor, offset);
}

void memory_set_flags(GuestMemory *memory, Arena *arena, Range pages, unsigned flags) {
    unsigned old_flags = 0;
    if (memory->changed)
        spaces_note_change(memory, pages);
    uint8_t *page = arena_page(arena, pages.start);
    for (uint64_t left = size_of(pages) / GUEST_PAGE; left; left--, page++) {
        old_flags |= *page;
        if (!arena->is_uncounted)
            memory->mapped += (flags ? GUEST_PAGE : 0) - (*page ? GUEST_PAGE : 0);
        *page = flags ? flags | (*page & PAGE_DIRTY) : 0;
    }
    if (old_flags && !flags)
        zero_pages(arena, pages);
    if (flags)
        range_widen(&arena->used, pages);
    if (flags & PAGE_EXECUTE && !arena->is_executable) {
        uc_mem_protect(memory->engine, arena->range.start, size_of(arena->range), UC_PROT_ALL);
        arena->is_executable = true;
    }
    if (old_flags & PAGE_EXECUTE && !(flags & PAGE_EXECUTE))
        memory_forget_code(memory, arena, pages);
}

uint64_t arena_find_room(const Arena *arena, uint64_t size) {
    uint64_t room = 0;
    for (uint64_t at = arena->range.end; at > arena->range.start;) {
        at -= GUEST_PAGE;
        room = *arena_page(arena, at) ? 0 : room + GUEST_PAGE;
        if (room >= size)
            return at;
    }
    return 0;
}

uint8_t *memory_span(GuestMemory *memory, uint64_t address, uint64_t size, unsigned flags) {
    const Arena *arena = memory_arena_at(memory, address);
    if (!arena || !range_covers(arena->range, address, size))
        return NULL;
    for (uint64_t at = page_floor(address); at < address + size; at += GUEST_PAGE)
        if ((*arena_page(arena, at) & flags) != flags)
            return NULL;
    if (G_UNLIKELY(memory->changed) && flags & PAGE_WRITE)
        spaces_note_change(memory, (Range){address, address + size});
    return arena_bytes(arena, address);
}

uint64_t memory_number(GuestMemory *memory, uint64_t address, unsigned size) {
    const uint8_t *bytes = memory_span(memory, address, size, PAGE_READ);
    uint64_t number = 0;
    if (bytes)
        memcpy(&number, bytes, size);
    return number;
}

const char *memory_string(GuestMemory *memory, uint64_t address) {
    for (uint64_t end = page_floor(address) + GUEST_PAGE, at = address;;
         at = end, end += GUEST_PAGE) {
        const uint8_t *part = memory_span(memory, at, end - at, PAGE_READ);
        if (!part)
            return NULL;
        if (memchr(part, 0, end - at))
            return (const char *)memory_span(memory, address, end - address, PAGE_READ);
    }
}
