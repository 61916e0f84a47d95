/* The guest's memory: a few large arenas of host memory, with a byte of flags for each page.
 *
 * Unicorn is slow to map and protect, and gives up near a thousand mappings, so it is told only of
 * whole arenas. The access hooks enforce the pages' permissions. */
#pragma once

#include <unicorn/unicorn.h>

#include "trace/trace.h"

#define GUEST_PAGE 4096ULL
#define MEMORY_MOST_ARENAS 32

enum {
    PAGE_READ = 1, /* these three are mmap's PROT_ bits */
    PAGE_WRITE = 2,
    PAGE_EXECUTE = 4,
    PAGE_MAPPED = 8,
    PAGE_LIBRARY = 16, /* code on it is not the example's unless the image says so */
    PAGE_DIRTY = 32,   /* a library has written to it */
    PAGE_SHARED = 64,  /* a child has the very same page, and not a copy */
    PAGE_DATA = PAGE_MAPPED | PAGE_READ | PAGE_WRITE,
};

typedef struct {
    Range range;
    Range used; /* around all that was ever mapped */
    Area area;
    uint8_t *bytes;
    uint8_t *pages;
    bool is_executable; /* as far as Unicorn knows */
    bool is_uncounted;  /* in GuestMemory.mapped, because little of it is ever touched */
} Arena;

typedef struct {
    uc_engine *engine;
    Arena arenas[MEMORY_MOST_ARENAS];
    unsigned arena_count;
    uint64_t mapped;              /* bytes */
    struct ChangedPages *changed; /* see spaces.h; NULL until the first fork */
} GuestMemory;

static inline uint64_t page_floor(uint64_t address) {
    return address & ~(GUEST_PAGE - 1);
}

static inline uint64_t page_ceiling(uint64_t address) {
    return page_floor(address + GUEST_PAGE - 1);
}

static inline uint8_t *arena_page(const Arena *arena, uint64_t address) {
    return &arena->pages[(address - arena->range.start) / GUEST_PAGE];
}

static inline uint8_t *arena_bytes(const Arena *arena, uint64_t address) {
    return arena->bytes + (address - arena->range.start);
}

static inline Arena *memory_arena_at(GuestMemory *memory, uint64_t address) {
    for (unsigned i = 0; i < memory->arena_count; i++)
        if (range_holds(memory->arenas[i].range, address))
            return &memory->arenas[i];
    return NULL;
}

/* The flags of the page; 0 if it is not mapped. */
static inline unsigned memory_flags_at(GuestMemory *memory, uint64_t address) {
    const Arena *arena = memory_arena_at(memory, address);
    return arena ? *arena_page(arena, address) : 0;
}

/* An arena with no page mapped yet, or NULL if there is no room for it. `flags` foretells whether
 * it will hold code. */
Arena *memory_add_arena(GuestMemory *memory, Range range, Area area, unsigned flags);
const Arena *memory_arena_overlapping(const GuestMemory *memory, Range range);
void memory_clear(GuestMemory *memory);

/* Maps or protects whole pages of one arena. Flags of 0 unmap them, and they become zeros. */
void memory_set_flags(GuestMemory *memory, Arena *arena, Range pages, unsigned flags);

/* Shows part of a host file at an address, copy on write. False if it must be copied instead. */
bool arena_share_file(const Arena *arena, uint64_t address, uint64_t size, int descriptor,
                      uint64_t offset);

/* The highest free place for `size` bytes, or 0. */
uint64_t arena_find_room(const Arena *arena, uint64_t size);

/* Drops Unicorn's translations, as it must after the host has changed code or added a hook. */
void memory_forget_code(GuestMemory *memory, const Arena *arena, Range range);

/* The host's address for guest bytes, or NULL unless every one of their pages has `flags`. */
uint8_t *memory_span(GuestMemory *memory, uint64_t address, uint64_t size, unsigned flags);

/* A number of up to 8 bytes; 0 if it cannot be read. */
uint64_t memory_number(GuestMemory *memory, uint64_t address, unsigned size);

/* NULL unless all of it can be read. */
const char *memory_string(GuestMemory *memory, uint64_t address);
