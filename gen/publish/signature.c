#include "publish/signature.h"

#include <string.h>

#include "base/checksum.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "publish/marker.h"

#define BINARY_SUM_LENGTH 16

/* An empty chunk, with its CRC. Its name says that it is optional, private and unsafe to copy. */
static const uint8_t png_chunk[] = {0, 0, 0, 0, 's', 't', 'K', 'P', 0x73, 0xd0, 0xd7, 0xd8};
enum { PNG_HEADER_SIZE = 33 };

/* What stands around the checksum at a file's end, in a way that its readers pass over. */
static const struct {
    const char *before, *after;
} endings[] = {
    [SIGNED_TEXT] = {"\n# stackstep sum=", ""},     [SIGNED_JSON] = {",\n\"sum\": \"", "\"}"},
    [SIGNED_ELF] = {"\nstackstep sum=", ""},        [SIGNED_PDF] = {"%stackstep sum=", ""},
    [SIGNED_XML] = {"<!-- stackstep sum=", " -->"},
};

static bool is_binary(SignedKind kind) {
    return kind == SIGNED_ELF || kind == SIGNED_PDF;
}

static char *ending_for(const char *data, size_t size, SignedKind kind) {
    g_autofree char *text = is_binary(kind) ? NULL : g_strndup(data, size);
    g_autofree char *sum = text ? marker_sum(text) : checksum_of(data, size, BINARY_SUM_LENGTH);
    return g_strconcat(endings[kind].before, sum, endings[kind].after, NULL);
}

GBytes *signature_add(GBytes *content, SignedKind kind) {
    GString *out =
        g_string_new_len(g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content));
    if (kind == SIGNED_PNG) {
        g_string_insert_len(out, MIN(PNG_HEADER_SIZE, (gssize)out->len), (const char *)png_chunk,
                            sizeof png_chunk);
        return g_string_free_to_bytes(out);
    }
    if (kind == SIGNED_JSON) { /* the checksum is the object's last member */
        *strrchr(out->str, '}') = '\0';
        g_string_truncate(out, strlen(g_strchomp(out->str)));
    }
    g_autofree char *ending = ending_for(out->str, out->len, kind);
    g_string_append_printf(out, "%s\n", ending);
    return g_string_free_to_bytes(out);
}

static bool is_signed(GBytes *content, SignedKind kind) {
    size_t size = 0;
    const char *data = g_bytes_get_data(content, &size);
    if (kind == SIGNED_PNG)
        return size >= PNG_HEADER_SIZE + sizeof png_chunk &&
               memcmp(data + PNG_HEADER_SIZE, png_chunk, sizeof png_chunk) == 0;
    /* A checkout may have changed the line ends of text. */
    g_autofree char *text = is_binary(kind) ? NULL : g_strndup(data, size);
    g_autofree char *normal = text ? marker_normal_text(text) : NULL;
    data = normal ? normal : data;
    size = normal ? strlen(normal) : size - 1;
    g_autofree char *sample = ending_for("", 0, kind);
    size_t length = strlen(sample);
    g_autofree char *ending = size >= length ? ending_for(data, size - length, kind) : NULL;
    return ending && memcmp(data + size - length, ending, length) == 0;
}

bool signature_check(const char *path, SignedKind kind, const char *remedy, GError **error) {
    if (!path_has_content(path))
        return true;
    g_autoptr(GBytes) content = text_read_bytes(path, LIMIT_PAGE_SIZE, NULL);
    return (content && is_signed(content, kind)) ||
           error_set(error, "%s was not made by stackstep, or was edited since; %s", path, remedy);
}
