#include "publish/loose.h"

#include <string.h>

#include "page/lines.h"
#include "publish/marker.h"

#define DOCTYPE "<!doctype"

static char last_of(const GString *out) {
    return out->len ? out->str[out->len - 1] : '\n';
}

/* Lines may be wrapped, and the cells of a table padded. */
static void append_space(GString *out) {
    if (!strchr(" |\n", last_of(out)))
        g_string_append_c(out, ' ');
}

static void drop_ending(GString *out, const char *characters) {
    while (out->len && strchr(characters, last_of(out)))
        g_string_truncate(out, out->len - 1);
}

static const char *append_code_span(GString *out, const char *at) {
    size_t ticks = strspn(at, "`");
    const char *end = line_skip_code_span(at);
    g_autofree char *code = g_strndup(at + ticks, MAX((size_t)(end - at), 2 * ticks) - 2 * ticks);
    g_string_append_c(g_string_append(g_string_append_c(out, '`'), g_strstrip(code)), '`');
    return end;
}

/* An address may be put between angle brackets. */
static size_t autolink_length(const char *at) {
    size_t length = 1 + strcspn(at + 1, " <>");
    bool is_address = memmem(at, length, "://", 3) || memchr(at, '@', length);
    return *at == '<' && at[length] == '>' && is_address ? length : 0;
}

static void append_words(GString *out, const char *at) {
    for (const char *link_end = NULL; *at;) {
        if (*at == '`') {
            at = append_code_span(out, at);
            continue;
        }
        at += *at == '\\' && g_ascii_ispunct(at[1]);
        if (*at == '|')
            drop_ending(out, " ");
        if (*at == '<' && autolink_length(at))
            link_end = at + autolink_length(at);
        else if (*at == ' ' || *at == '\t')
            append_space(out);
        else if (at != link_end) /* emphasis has two spellings, and so do YAML's quotes */
            g_string_append_c(out, (char)(*at == '*' ? '_' : *at == '\'' ? '"' : *at));
        at++;
    }
}

/* A thematic break, or the line under a table's head, of which only the colons matter. */
static bool append_rule(GString *out, const char *text) {
    if (text[strspn(text, "-*_|:> \t")] || strlen(text) < 3 || !strpbrk(text, "-*_"))
        return false;
    g_string_append(out, "---");
    for (; *text; text++)
        if (*text == ':' || *text == '|')
            g_string_append_c(out, *text);
    return true;
}

/* A line that goes on with a paragraph repeats its `>` signs. */
static void append_prose(GString *out, const char *text, bool starts_paragraph) {
    size_t margin = line_margin(text);
    append_space(out);
    if (append_rule(out, text))
        return;
    /* A list may get other bullets, or be numbered anew. */
    for (const char *at = text; at < text + margin; at++)
        if (strchr(starts_paragraph ? ">-*+.)" : "-*+.)", *at))
            g_string_append(out, *at == '>' ? "> " : *at == '.' || *at == ')' ? "1. " : "- ");
    append_words(out, text + margin);
    if (text[margin] == '#')
        drop_ending(out, " .,;:!");
}

/* markdownlint makes a space of each tab, and prettier lays JSON out anew. */
static void append_code(GString *out, const char *text, bool is_json) {
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, is_json ? " \t" : "\t");
        g_string_append_len(out, text, (gssize)length);
        g_string_append(out, text[length] && !is_json ? " " : "");
    }
    drop_ending(out, " ");
    g_string_append(out, is_json ? "" : "\n");
}

/* The run of backticks or tildes with which a line opens or closes a block of code. */
typedef struct {
    char sign;
    size_t length; /* 0 for any other line */
    const char *language;
} Fence;

/* Fences are found here and not by cmark, whose next version might find others. */
static Fence fence_of(const char *text) {
    text += line_margin(text);
    size_t length = *text == '`' ? strspn(text, "`") : *text == '~' ? strspn(text, "~") : 0;
    if (length < strlen("```") || (*text == '`' && strchr(text + length, '`')))
        return (Fence){0};
    return (Fence){*text, length, text + length + strspn(text + length, " \t")};
}

static char *loose_markdown(const char *markdown) {
    g_autoptr(Lines) lines = lines_split(markdown, PAGE_PLAIN);
    GString *out = g_string_sized_new(strlen(markdown));
    Fence open = {0};
    for (unsigned i = 0; i < lines->count; i++) {
        const Line *line = &lines->at[i];
        Fence fence = fence_of(line->text);
        bool closes = open.length && fence.sign == open.sign && fence.length >= open.length &&
                      !*fence.language;
        if (open.length && !closes) {
            append_code(out, line->text, g_str_has_prefix(open.language, "json"));
        } else if (fence.length) {
            drop_ending(out, " ");
            append_code(g_string_append(out, "\n```"), fence.language, false);
            open = closes ? (Fence){0} : fence;
        } else if (!line_is_blank(line)) {
            append_prose(out, line->text, i == 0 || line_is_blank(line - 1));
        }
    }
    return g_string_free(out, FALSE);
}

char *loose_text(const char *text) {
    if (g_ascii_strncasecmp(text, DOCTYPE, strlen(DOCTYPE)) != 0)
        return loose_markdown(text);
    /* A page of HTML tells prettier to pass over all the rest. */
    g_autofree char *rest = marker_normal_text(text + strlen(DOCTYPE));
    return g_strconcat(DOCTYPE, rest, NULL);
}

char *loose_sum(const char *text) {
    g_autofree char *loose = loose_text(text);
    return marker_sum(loose);
}
