#include "image/literals.h"

#include <string.h>

#include "image/tables.h"

#define SHORTEST 2 /* one byte of a floating-point constant may pass for a letter */

static bool is_text(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (g_ascii_iscntrl(text[i]) && !g_ascii_isspace(text[i]))
            return false;
    return length >= SHORTEST && g_utf8_validate(text, (gssize)length, NULL);
}

/* In a static program that we did not build, they cannot be told from the C library's. */
static const ElfSection *own_constants(const Image *image) {
    const char *name = image->own_code.end ? EXAMPLE_SECTION ".rodata" : ".rodata";
    FOR_EACH_IN (const ElfSection, section, image->tables->sections)
        if (g_str_equal(section->name, name) && section->data)
            return image->own_code.end || image->interpreter ? section : NULL;
    return NULL;
}

GArray *image_literals(const Image *image) {
    GArray *literals = g_array_new(FALSE, FALSE, sizeof(Range));
    const ElfSection *section = own_constants(image);
    for (uint64_t at = section ? section->range.start : 0; section && at < section->range.end;) {
        const Variable *global = image_global_at(image, at);
        const char *text = (const char *)section->data + (at - section->range.start);
        size_t length = global ? 0 : strnlen(text, section->range.end - at);
        Range literal = {at, at + length + 1};
        if (literal.end <= section->range.end && is_text(text, length))
            g_array_append_val(literals, literal);
        at = MAX(literal.end, global ? global->range.end : 0);
    }
    return literals;
}
