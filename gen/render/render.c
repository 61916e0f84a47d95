#include "render/render.h"

#include "base/error.h"
#include "base/limits.h"
#include "layout/ascii.h"
#include "layout/prose.h"
#include "render/formats.h"
#include "render/markup.h"
#include "render/parts.h"

static GString *in_ascii_if_asked(GString *page, const Options *options) {
    if (!options->view.ascii)
        return page;
    g_autofree char *plain = ascii_from_utf8(page->str, ASCII_PROSE);
    return g_string_assign(page, plain);
}

/* Plain text is the Markdown page without its markup. ASCII comes first, since it changes widths,
 * and again last, since an author's entity may stand for any character. */
static GString *text_render(const Lesson *const builds[2]) {
    const Options *options = builds[0]->analysis->options;
    g_autoptr(GString) markdown = in_ascii_if_asked(markdown_render(builds), options);
    if (parts_too_large(markdown))
        return g_steal_pointer(&markdown);
    GString *out = g_string_sized_new(markdown->len);
    prose_append_text(out, markdown->str, options->view.width);
    return in_ascii_if_asked(out, options);
}

static GString *with_references_if_asked(GString *markup, const Options *options) {
    if (options->view.ascii)
        markup_make_ascii(markup);
    return markup;
}

static GString *picture_render(const Lesson *const builds[2], GError **error) {
    const Options *options = builds[0]->analysis->options;
    Size size = {0};
    g_autoptr(GString) svg = svg_render(builds, &size, error);
    if (!svg)
        return NULL;
    if (options->product.format == FORMAT_PNG)
        return png_from_svg(svg, size, error);
    return with_references_if_asked(g_steal_pointer(&svg), options);
}

static GString *render_format(const Lesson *const builds[2], GError **error) {
    const Options *options = builds[0]->analysis->options;
    switch (options->product.format) {
    case FORMAT_MD:
        return in_ascii_if_asked(markdown_render(builds), options);
    case FORMAT_TEXT:
        return text_render(builds);
    case FORMAT_JSON:
        return json_render(builds);
    case FORMAT_HTML:
        return with_references_if_asked(html_render(builds), options);
    default:
        return picture_render(builds, error);
    }
}

GBytes *render_story(const Lesson *lesson, const Lesson *other, GError **error) {
    const Lesson *const builds[2] = {lesson, other};
    g_autoptr(GString) page = render_format(builds, error);
    if (!page)
        return NULL;
    if (parts_too_large(page)) {
        error_set(error, "the page is past the limit of %llu MiB; choose fewer steps with --steps",
                  LIMIT_PAGE_SIZE / MIB);
        return NULL;
    }
    return g_string_free_to_bytes(g_steal_pointer(&page));
}
