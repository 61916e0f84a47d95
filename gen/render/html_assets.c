/* The style sheets and scripts of templates/html/, put together for a page or for a fragment. */
#include <string.h>

#include "render/html.h"
#include "wording/embedded.h"

/* The files of html/stepper/ with one suffix, and then the main one. */
static void append_stepper_files(GString *out, const Templates *templates, const char *suffix) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, "html/stepper/") && g_str_has_suffix(file->path, suffix))
            g_string_append(out, templates_text(templates, file->path));
    g_autofree char *main_file = g_strconcat("html/stepper", suffix, NULL);
    g_string_append(out, templates_text(templates, main_file));
}

char *html_style(const Templates *templates, bool is_page, bool has_stepper) {
    GString *out = g_string_new(templates_text(templates, "html/article.css"));
    if (has_stepper)
        append_stepper_files(out, templates, ".css");
    if (is_page)
        g_string_append(out, templates_text(templates, "html/page.css"));
    return g_string_free(out, FALSE);
}

char *html_stepper_script(const Templates *templates) {
    GString *out = g_string_new("(() => {\n\"use strict\";\n");
    append_stepper_files(out, templates, ".js");
    return g_string_free(g_string_append(out, "})();\n"), FALSE);
}

/* Without its indentation, and the comments that start their lines. In a URL, code is found by no
 * site's search and changed by no site's template language. */
static char *data_url(const char *type, const char *code) {
    g_autoptr(GRegex) spare =
        g_regex_new("^\\s*/\\*.*?\\*/|^\\s+", G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *compact = g_regex_replace_literal(spare, code, -1, 0, "", 0, NULL);
    g_autofree char *encoded = g_base64_encode((const guchar *)compact, strlen(compact));
    return g_strconcat("data:", type, ";charset=utf-8;base64,", encoded, NULL);
}

void html_append_fragment_style(GString *out, const Templates *templates, bool has_stepper) {
    g_autofree char *style = html_style(templates, false, has_stepper);
    g_autofree char *url = data_url("text/css", style);
    g_string_append_printf(out, "\n<link rel=\"stylesheet\" href=\"%s\">", url);
}

void html_append_fragment_script(GString *out, const Templates *templates, bool has_stepper) {
    g_autofree char *stepper = has_stepper ? html_stepper_script(templates) : NULL;
    g_autofree char *script =
        g_strconcat(templates_text(templates, "html/scheme.js"), stepper, NULL);
    g_autofree char *url = data_url("text/javascript", script);
    g_string_append_printf(out, "\n<script src=\"%s\"></script>", url);
}
