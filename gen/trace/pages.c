#include "trace/pages.h"

void pages_init(Pages *pages, const Pages *original) {
    *pages = (Pages){.table = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    if (!original)
        return;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, original->table);
    for (void *page; g_hash_table_iter_next(&iterator, &page, NULL);)
        g_hash_table_add(pages->table, g_memdup2(page, sizeof(MemoryPage)));
}

void pages_clear(Pages *pages) {
    g_clear_pointer(&pages->table, g_hash_table_unref);
}

static MemoryPage *page_at(const Pages *pages, uint64_t address) {
    uint64_t number = address / PAGES_PAGE_SIZE;
    return g_hash_table_lookup(pages->table, &number);
}

static size_t part_in_page(uint64_t address, uint64_t size) {
    return MIN(size, PAGES_PAGE_SIZE - address % PAGES_PAGE_SIZE);
}

void pages_read(const Pages *pages, uint64_t address, size_t size, void *out) {
    for (size_t done = 0, part; done < size; done += part, address += part) {
        part = part_in_page(address, size - done);
        const MemoryPage *page = page_at(pages, address);
        if (page)
            memcpy((uint8_t *)out + done, page->bytes + address % PAGES_PAGE_SIZE, part);
        else
            memset((uint8_t *)out + done, 0, part);
    }
}

void pages_write(Pages *pages, uint64_t address, size_t size, const void *bytes) {
    for (size_t done = 0, part; done < size; done += part, address += part) {
        part = part_in_page(address, size - done);
        MemoryPage *page = page_at(pages, address);
        if (!page) {
            page = g_new0(MemoryPage, 1);
            page->number = address / PAGES_PAGE_SIZE;
            g_hash_table_add(pages->table, page);
        }
        pages->recent[page->number % PAGES_RECENT] = page;
        memcpy(page->bytes + address % PAGES_PAGE_SIZE, (const uint8_t *)bytes + done, part);
    }
}

void pages_zero(Pages *pages, uint64_t address, uint64_t size) {
    for (uint64_t done = 0, part; done < size; done += part, address += part) {
        part = part_in_page(address, size - done);
        MemoryPage *page = page_at(pages, address);
        if (page)
            memset(page->bytes + address % PAGES_PAGE_SIZE, 0, part);
    }
}
