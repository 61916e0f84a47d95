#include "compile/option_comments.h"

#include <string.h>

#include "base/text.h"
#include "compile/compile.h"
#include "options/table.h"

#define KEYWORD "stackstep:"
#define OPENER "\\s*(?://+|/\\*+|\\*(?!/)|#+|;+)"
#define REST "\\s*(.*?)\\s*(\\*/.*)?$"
#define MOST_LINES 64
#define WRAP_COLUMN 79 /* the narrowest of clang-format's styles */

/* A line of a comment: what opens it, its words, and what closes it. */
typedef struct {
    char *opener, *words, *closer;
} CommentLine;

static void comment_line_clear(CommentLine *line) {
    g_free(line->opener);
    g_free(line->words);
    g_free(line->closer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommentLine, comment_line_clear)

static bool split_line(const char *text, const char *pattern, CommentLine *line) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *seen = text_as_seen(text);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, seen, 0, &match))
        return false;
    char *closer = g_match_info_fetch(match, 3);
    *line = (CommentLine){g_match_info_fetch(match, 1), g_match_info_fetch(match, 2),
                          closer ? closer : g_strdup("")};
    return true;
}

static bool split_first_line(const char *text, CommentLine *line) {
    return strcasestr(text, KEYWORD) && split_line(text, "^(" OPENER ")\\s*" KEYWORD REST, line);
}

char *option_comments_read(const char *line) {
    g_auto(CommentLine) comment = {0};
    return split_first_line(line, &comment) ? g_strdup(comment.words) : NULL;
}

/* The option that a word starts, or NULL. */
static const OptionSpec *option_of(const char *word) {
    if (*word != '-')
        return NULL;
    g_autofree char *name =
        word[1] == '-' ? g_strndup(word + 2, strcspn(word + 2, "= \t")) : g_strndup(word + 1, 1);
    return option_find(name);
}

typedef enum {
    WORDS_ARE_OPTIONS,
    WORDS_LACK_AN_END,
    WORDS_END_IN_ARGUMENTS,
    WORDS_ARE_PROSE
} WordsKind;

static WordsKind classify(const char *text) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, NULL))
        return WORDS_LACK_AN_END;
    for (char **word = words; *word; word++) {
        const OptionSpec *spec = option_of(*word);
        bool has_value = strchr(*word, '=') || (spec && (*word)[1] != '-' && (*word)[2]);
        Language language;
        if (g_str_equal(*word, "--"))
            return word[1] ? WORDS_END_IN_ARGUMENTS : WORDS_LACK_AN_END;
        if (spec && spec->argument && !has_value && !*++word)
            return WORDS_LACK_AN_END;
        if (!spec && !g_str_has_prefix(*word, "--") && !language_of_file(*word, &language))
            return WORDS_ARE_PROSE;
    }
    return WORDS_ARE_OPTIONS;
}

/* Whether the next line of a comment goes on with its options, rather than with prose. */
static bool continues(const char *options, const char *line_above, const char *words) {
    bool above_is_full = strlen(line_above) + 1 + strcspn(words, " ") > WRAP_COLUMN;
    bool starts_like_option =
        option_of(words) || g_regex_match_simple("^--(\\w| |$)", words, G_REGEX_RAW, 0);
    WordsKind so_far = classify(options), next = classify(words);
    if (!*words || so_far == WORDS_ARE_PROSE)
        return false;
    if (so_far == WORDS_LACK_AN_END)
        return *options || starts_like_option;
    if (starts_like_option)
        return above_is_full || next != WORDS_ARE_PROSE;
    if (so_far == WORDS_END_IN_ARGUMENTS)
        return above_is_full;
    g_autofree char *first = g_strndup(words, strcspn(words, " "));
    Language language;
    return above_is_full && language_of_file(first, &language) && next != WORDS_ARE_PROSE;
}

/* `words` is NULL for a line that is left with nothing to say. */
static void replace_line(char **line, const char *opener, const char *words, const char *closer) {
    g_free(*line);
    *line = g_strconcat(opener, words ? " " KEYWORD " " : "", words ? words : "",
                        *closer ? " " : "", closer, NULL);
}

/* `lines` starts at the comment's first line. Each of its lines becomes a comment of its own. */
static void unwrap(char **lines, const CommentLine *first) {
    bool is_block = strchr(first->opener, '*');
    /* Inside a block a line needs no opener, and `//:` and `//@` are not for options. */
    const char *pattern = is_block ? "^(\\s*(?:\\*(?!/))?)" REST : "^(" OPENER ")(?![:@/])" REST;
    g_autoptr(GString) options = g_string_new(first->words);
    g_autofree char *closer = g_strdup(first->closer);
    unsigned count = 1;
    for (; !*closer && lines[count] && count < MOST_LINES; count++) {
        g_auto(CommentLine) next = {0};
        if (!split_line(lines[count], pattern, &next) || strcasestr(next.words, KEYWORD) ||
            !(continues(options->str, lines[count - 1], next.words) ||
              (!*next.words && *next.closer)))
            break;
        g_string_append_printf(options, " %s", next.words);
        g_free(closer);
        closer = g_steal_pointer(&next.closer);
    }
    bool is_whole_block = strstr(first->opener, "/*") && *closer;
    for (unsigned i = 0; count > 1 && i < count; i++) {
        const char *end = i == count - 1 ? closer : is_whole_block ? "*/" : "";
        if (i && is_block && !is_whole_block)
            replace_line(&lines[i], " *", NULL, end);
        else
            replace_line(&lines[i], first->opener, i ? "" : g_strchomp(options->str), end);
    }
}

char *option_comments_unwrap(const char *text) {
    if (!strcasestr(text, KEYWORD))
        return g_strdup(text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(CommentLine) first = {0};
        if (split_first_line(*line, &first))
            unwrap(line, &first);
    }
    return g_strjoinv("\n", lines);
}
