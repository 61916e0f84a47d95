/* Sparse memory: pages that exist once they are written, and read as zeros before. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

#define PAGES_PAGE_SIZE 4096U
#define PAGES_RECENT 16

typedef struct {
    uint64_t number;
    uint8_t bytes[PAGES_PAGE_SIZE];
} MemoryPage;

typedef struct {
    GHashTable *table;                /* MemoryPage, by its number */
    MemoryPage *recent[PAGES_RECENT]; /* by the low bits of the number */
} Pages;

/* `original` is copied, and may be NULL. */
void pages_init(Pages *pages, const Pages *original);
void pages_clear(Pages *pages);

void pages_read(const Pages *pages, uint64_t address, size_t size, void *out);
void pages_write(Pages *pages, uint64_t address, size_t size, const void *bytes);
void pages_zero(Pages *pages, uint64_t address, uint64_t size);

/* Where the bytes are if they all lie in one recently written page, or else NULL. */
static inline uint8_t *pages_recent(const Pages *pages, uint64_t address, size_t size) {
    uint64_t number = address / PAGES_PAGE_SIZE, offset = address % PAGES_PAGE_SIZE;
    MemoryPage *page = pages->recent[number % PAGES_RECENT];
    return page && page->number == number && offset + size <= PAGES_PAGE_SIZE ? page->bytes + offset
                                                                              : NULL;
}

/* memcpy, without the call for the two sizes that nearly every access has. */
static inline void copy_small(void *to, const void *from, size_t size) {
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else
        memcpy(to, from, size);
}
