#include "publish/signature.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "publish/marker.h"

#define SUM_LINE "\n# stackstep sum="

/* An empty chunk, with its CRC. Its name says that it is optional, private and unsafe to copy. */
static const uint8_t png_chunk[] = {0, 0, 0, 0, 's', 't', 'K', 'P', 0x73, 0xd0, 0xd7, 0xd8};
enum { PNG_HEADER_SIZE = 33 };

static const char *const forms[] = {
    [SIGNED_JSON] = "\\A\\{\"format\": [0-9]+, \"arch\": ",
    [SIGNED_ELF] = "\\A\177ELF",
    [SIGNED_RULES] = "\\A(?:[^\t\n#=][^\n:]*:[^\n]*\n)++\\z(?<=:\n)",
    [SIGNED_JUNIT] = "\\A<\\?xml[^>]*>\\s*<testsuites>\\s*<testsuite name=\"stackstep\"",
};

GBytes *signature_add(GBytes *content, SignedKind kind) {
    if (kind != SIGNED_TEXT && kind != SIGNED_PNG)
        return g_bytes_ref(content);
    GString *out =
        g_string_new_len(g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content));
    if (kind == SIGNED_PNG) {
        g_string_insert_len(out, MIN(PNG_HEADER_SIZE, (gssize)out->len), (const char *)png_chunk,
                            sizeof png_chunk);
    } else {
        g_autofree char *sum = marker_sum(out->str);
        g_string_append_printf(out, SUM_LINE "%s\n", sum);
    }
    return g_string_free_to_bytes(out);
}

static bool has_true_sum(char *text) {
    char *line = g_strrstr(text, SUM_LINE);
    if (!line)
        return false;
    *line = '\0';
    g_autofree char *sum = marker_sum(text);
    return g_str_equal(g_strchomp(line + strlen(SUM_LINE)), sum);
}

static bool is_signed(GBytes *content, SignedKind kind) {
    size_t size = 0;
    const char *data = g_bytes_get_data(content, &size);
    if (kind == SIGNED_PNG)
        return size >= PNG_HEADER_SIZE + sizeof png_chunk &&
               memcmp(data + PNG_HEADER_SIZE, png_chunk, sizeof png_chunk) == 0;
    g_autofree char *text = g_strndup(size ? data : "", size);
    return kind == SIGNED_TEXT ? has_true_sum(text)
                               : g_regex_match_simple(forms[kind], text, G_REGEX_RAW, 0);
}

bool signature_check(const char *path, SignedKind kind, const char *remedy, GError **error) {
    if (!path_has_content(path))
        return true;
    g_autoptr(GBytes) content = text_read_bytes(path, LIMIT_PAGE_SIZE, NULL);
    return (content && is_signed(content, kind)) ||
           error_set(error, "%s was not made by stackstep, or was edited since; %s", path, remedy);
}
