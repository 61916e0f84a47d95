#include "publish/template_escape.h"

#include <string.h>

#include "base/path.h"

#define WORD_JOINER "\xe2\x81\xa0"

static bool is_hugo_site(const char *folder) {
    static const char *const settings[] = {"hugo.toml",   "hugo.yaml",   "hugo.json",
                                           "config.toml", "config.yaml", "config/_default"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autofree char *path = g_build_filename(folder, settings[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

static bool is_hugo_content(const char *path) {
    g_autofree char *real = path_real(path);
    for (char *content; (content = g_strrstr(real, "/content/"));) {
        content[1] = '\0';
        if (is_hugo_site(real))
            return true;
        content[0] = '\0';
    }
    return false;
}

/* Hugo copies all from its escape's opening to its closing, which can hide in a comment. Other
 * tools would show the opening, so this is done only inside a Hugo site. */
static void escape_for_hugo(GString *text, const char *path, const char *gap) {
    const char *opening = text->str;
    while ((opening = strstr(opening, "{{")) && opening[2] != '%' && opening[2] != '<')
        opening++;
    if (!opening || !path || !is_hugo_content(path))
        return;
    char closing = opening[2] == '%' ? '%' : '>';
    g_string_insert(text, opening + 3 - text->str, "/*");
    g_string_append_printf(text, "%s<!-- */%c}} -->", gap, closing);
}

/* Front matter must stay first, and Jekyll does not expand it. */
static size_t front_matter_length(const char *text) {
    const char *end = g_str_has_prefix(text, "---\n") ? strstr(text + 3, "\n---\n") : NULL;
    return end ? end - text + strlen("\n---\n") : 0;
}

static void escape_for_jekyll(GString *text, const char *gap) {
    size_t start = front_matter_length(text->str);
    if (!strstr(text->str + start, "{{") && !strstr(text->str + start, "{%"))
        return;
    /* Liquid cannot quote its own closing tag, so an invisible character breaks that up. */
    g_autoptr(GRegex) closing = g_regex_new("\\{(?=%-?\\s*endraw)", G_REGEX_RAW, 0, NULL);
    g_autofree char *body =
        g_regex_replace_literal(closing, text->str + start, -1, 0, "{" WORD_JOINER, 0, NULL);
    g_string_truncate(text, start);
    g_string_append_printf(text, "<!-- {%% raw %%} -->%s%s%s<!-- {%% endraw %%} -->", gap, body,
                           gap);
}

/* Nearly every page has none, and strchr tells so ten times faster than strstr. */
static bool has_tag_opening(const char *text) {
    while ((text = strchr(text, '{')) && text[1] != '{' && text[1] != '%')
        text++;
    return text != NULL;
}

void template_escape_markdown(GString *text, const char *path, bool is_inline) {
    if (!has_tag_opening(text->str))
        return;
    const char *gap = is_inline ? "" : "\n\n";
    escape_for_hugo(text, path, gap);
    escape_for_jekyll(text, gap);
}
