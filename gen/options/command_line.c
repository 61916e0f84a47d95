/* Options as words of a command line. */
#include <string.h>

#include "base/error.h"
#include "options/table.h"

typedef struct {
    Options *options;
    char *const *next;
    OptionOrigin origin;
} Parser;

/* `value` is what the option's own word held, or NULL. */
static bool set_option(Parser *parser, const char *name, const char *value, GError **error) {
    const OptionSpec *spec = option_find(name);
    if (spec && spec->argument && !value && *parser->next)
        value = *parser->next++;
    return options_set(parser->options, name, value, parser->origin, error);
}

static bool parse_long(Parser *parser, const char *word, GError **error) {
    g_auto(GStrv) halves = g_strsplit(word + 2, "=", 2);
    return set_option(parser, halves[0], halves[1], error);
}

static bool parse_short(Parser *parser, const char *word, GError **error) {
    if (option_find(word + 1) && word[2])
        return error_set(error, "unknown option %s; did you mean -%s?", word, word);
    const char letter[] = {word[1], '\0'};
    const OptionSpec *spec = option_find(letter);
    if (spec && (spec->argument || !word[2]))
        return set_option(parser, letter, word[2] ? word + 2 : NULL, error);
    if (strchr("DIUWfglms", word[1]))
        return error_set(error, "unknown option %s; for the compiler, write --cflags '%s'", word,
                         word);
    return error_set(error, "unknown option %s; stackstep --help lists them all", word);
}

static bool parse_arguments(Parser *parser, GError **error) {
    for (; *parser->next; parser->next++) {
        g_autofree char *quoted = g_shell_quote(*parser->next);
        if (!options_set(parser->options, "args", quoted, parser->origin, error))
            return false;
    }
    return true;
}

static bool parse_word(Parser *parser, GError **error) {
    const char *word = *parser->next++;
    if (g_str_equal(word, "--"))
        return parse_arguments(parser, error);
    if (g_str_has_prefix(word, "--"))
        return parse_long(parser, word, error);
    if (word[0] == '-' && word[1])
        return parse_short(parser, word, error);
    return options_set(parser->options, "src", word, parser->origin, error);
}

bool options_parse_words(Options *options, char *const *words, OptionOrigin origin,
                         GError **error) {
    Parser parser = {options, words, origin};
    while (*parser.next)
        if (!parse_word(&parser, error))
            return false;
    return true;
}
