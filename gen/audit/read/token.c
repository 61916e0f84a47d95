#include "audit/read/token.h"

#include <string.h>

static bool span_in(const char *word, size_t length, const char *list) {
    while (*list) {
        size_t size = strcspn(list, " ");
        if (size == length && !g_ascii_strncasecmp(word, list, length))
            return true;
        list += size + (list[size] == ' ');
    }
    return false;
}

bool word_is_any(const char *word, const char *list) {
    return span_in(word, strlen(word), list);
}

bool token_in(const Tokens *tokens, unsigned index, const char *list) {
    Span span = tokens->at[index].span;
    return span_in(tokens->text + span.start, span.end - span.start, list);
}

bool tokens_mention(const Tokens *tokens, unsigned start, unsigned end, const char *list) {
    for (unsigned i = start; i < end; i++) {
        if (token_in(tokens, i, list))
            return true;
    }
    return false;
}

static bool is_one_of(const char *at, const char *characters) {
    if ((unsigned char)*at < 0x80)
        return *at && strchr(characters, *at);
    return g_utf8_strchr(characters, -1, g_utf8_get_char(at));
}

static const char *skip_any(const char *at, const char *characters) {
    while (is_one_of(at, characters))
        at = g_utf8_next_char(at);
    return at;
}

static bool is_word_character(const char *at) {
    return *at == '_' || g_unichar_isalnum(g_utf8_get_char(at));
}

static const char *word_end(const char *at) {
    while (is_word_character(at) ||
           (is_one_of(at, ".'’@#") && g_ascii_isalnum(*g_utf8_next_char(at))))
        at = g_utf8_next_char(at);
    return at;
}

/* Hexadecimal is 0x1f, 1fh or, where it is long enough to be an address, bffff6a8. */
static bool read_digits(const char *at, const char *end, Token *token) {
    bool prefixed = end - at > 2 && at[0] == '0' && g_ascii_tolower(at[1]) == 'x';
    bool suffixed = !prefixed && g_ascii_isdigit(*at) && g_ascii_tolower(end[-1]) == 'h';
    uint64_t hexadecimal = 0, decimal = 0;
    unsigned digits = 0, letters = 0;
    for (const char *digit = at + 2 * prefixed; digit < end - suffixed; digit++) {
        if (*digit == '_' && prefixed)
            continue;
        if (!g_ascii_isxdigit(*digit))
            return false;
        digits++;
        letters += !g_ascii_isdigit(*digit);
        hexadecimal = hexadecimal << 4 | g_ascii_xdigit_value(*digit);
        decimal = decimal * 10 + g_ascii_xdigit_value(*digit);
    }
    bool is_long = digits >= 6 && letters < digits && (letters || *at == '0');
    bool is_hexadecimal = prefixed || suffixed || is_long;
    if (!digits || digits > (is_hexadecimal ? 16 : 20) || (letters && !is_hexadecimal))
        return false;
    token->value = is_hexadecimal ? hexadecimal : decimal;
    token->digits = is_hexadecimal ? digits : 0;
    return true;
}

bool number_parse(const char *text, uint64_t *value) {
    bool negative = is_one_of(text, "-−");
    const char *digits = is_one_of(text, "-−+") ? g_utf8_next_char(text) : text;
    Token token = {0};
    if (!*digits || !read_digits(digits, strchr(digits, '\0'), &token))
        return false;
    *value = negative ? -token.value : token.value;
    return true;
}

static const char *read_word(const char *at, const Arch *arch, Token *token) {
    const char *start = at + is_one_of(at, "%$#");
    const char *end = word_end(start);
    token->kind = TOKEN_WORD;
    if (g_ascii_isdigit(*start) && (g_str_has_prefix(end, "..") || is_one_of(end, "…?")) &&
        start[1] == 'x')
        return word_end(skip_any(end, ".…?")); /* an address with digits left out */
    char name[8] = "";
    if (end - start < (ptrdiff_t)sizeof name)
        memcpy(name, start, end - start);
    if (read_digits(start, end, token))
        token->kind = TOKEN_NUMBER;
    else if (*name && arch_register_parse(arch, name, &token->operand))
        token->kind = TOKEN_REGISTER;
    return end;
}

static const char *read_signed(const char *at, const Arch *arch, Token *token) {
    at += is_one_of(at, "$#");
    if (!is_one_of(at, "+-−") || !g_ascii_isdigit(*g_utf8_next_char(at)))
        return NULL;
    const char *end = read_word(g_utf8_next_char(at), arch, token);
    token->sign = *at == '+' ? '+' : '-';
    token->value = *at == '+' ? token->value : -token->value;
    return end;
}

static const char *read_quoted(const char *at) {
    const char *end = at + 1;
    while (*end && *end != *at)
        end += *end == '\\' && end[1] ? 2 : 1;
    return *end && (*at == '"' || end - at <= 5) ? end + 1 : NULL;
}

#define SHAFT "-=─━═—–"
#define BORDER "-=─━═+~_╌┄┈┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬╭╮╰╯┏┓┗┛┣┫╞╡"

/* `joined` says that it touches a name, as the arrow of `p->next` does. */
static const char *read_drawing(const char *at, bool joined, Token *token) {
    const char *next = g_utf8_next_char(at);
    const char *shaft = skip_any(at, SHAFT);
    const char *border = skip_any(at, BORDER);
    if (is_one_of(at, "|│║┃¦┆┊╎")) {
        token->kind = TOKEN_WALL;
        return next;
    }
    if (is_one_of(at, "←⟵⇐◄◀⬅") || (*at == '<' && is_one_of(next, SHAFT))) {
        token->kind = TOKEN_LEFT;
        return skip_any(next, SHAFT);
    }
    if (is_one_of(shaft, "→⟶⇒►▶➡") ||
        (shaft > at && *shaft == '>' && !(joined && is_word_character(shaft + 1)))) {
        token->kind = TOKEN_RIGHT;
        return g_utf8_next_char(shaft);
    }
    if (g_str_has_prefix(at, "..") || is_one_of(at, "…⋮⋯")) {
        token->kind = TOKEN_DOTS;
        return skip_any(at, ".…⋮⋯");
    }
    token->kind = TOKEN_RULE;
    bool is_rule = border - at >= 3 && (*at != '_' || !is_word_character(border));
    return is_rule ? border : NULL;
}

static const char *read_token(const char *at, const Arch *arch, bool joined, Token *token) {
    const char *end = g_ascii_isalnum(*at) ? NULL : read_drawing(at, joined, token);
    if (end || (!joined && (end = read_signed(at, arch, token))))
        return end;
    if (is_word_character(at + is_one_of(at, "%$#")))
        return read_word(at, arch, token);
    token->kind = TOKEN_QUOTED;
    if (is_one_of(at, "\"'") && (end = read_quoted(at)))
        return end;
    token->kind = TOKEN_SIGN;
    token->sign = is_one_of(at, "−–") ? '-' : g_ascii_isgraph(*at) ? *at : '?';
    return g_utf8_next_char(at);
}

static bool is_base(const Token *token, const Arch *arch) {
    return token->kind == TOKEN_REGISTER &&
           (token->operand.reg == arch->sp || token->operand.reg == arch->fp);
}

/* How many tokens `rbp-4`, `rbp - 4` or `sp, #4` takes. */
static unsigned match_sum(const Token *at, const Arch *arch, bool bracketed, Token *offset) {
    if (!is_base(at, arch))
        return 0;
    offset->operand = at->operand;
    if (at[1].kind == TOKEN_NUMBER && at[1].sign && at[1].gap <= 1) {
        offset->value = at[1].value;
        offset->digits = at[1].digits;
        return 2;
    }
    bool negative = token_is_sign(&at[1], '-');
    if (at[2].kind != TOKEN_NUMBER || at[1].gap > 2 ||
        !(negative || token_is_sign(&at[1], '+') || (bracketed && token_is_sign(&at[1], ','))))
        return bracketed;
    offset->value = negative ? -at[2].value : at[2].value;
    offset->digits = at[2].digits;
    return 3;
}

static unsigned match_offset(const Token *at, const char *text, const Arch *arch, Token *offset) {
    unsigned number = at[0].kind == TOKEN_NUMBER && !at[1].gap;
    if (token_is_sign(&at[number], '(') && is_base(&at[number + 1], arch) &&
        token_is_sign(&at[number + 2], ')') && (number || text[at[1].span.start] == '%')) {
        offset->operand = at[number + 1].operand;
        offset->value = number ? at->value : 0;
        offset->digits = number ? at->digits : 0;
        return number + 3;
    }
    unsigned length = token_is_sign(at, '[') ? match_sum(at + 1, arch, true, offset) : 0;
    if (length && token_is_sign(&at[length + 1], ']'))
        return length + 2;
    length = match_sum(at, arch, false, offset);
    bool goes_on = at[length].kind == TOKEN_SIGN && strchr("+*", at[length].sign);
    return goes_on ? 0 : length;
}

static void merge_offsets(Tokens *tokens, const Arch *arch) {
    unsigned kept = 0;
    for (unsigned i = 0; i < tokens->count; kept++) {
        const Token *at = &tokens->at[i];
        Token offset = {.kind = TOKEN_OFFSET, .span = at->span, .gap = at->gap};
        unsigned length = match_offset(at, tokens->text, arch, &offset);
        if (length)
            offset.span.end = at[length - 1].span.end;
        tokens->at[kept] = length ? offset : *at;
        i += MAX(length, 1);
    }
    memset(tokens->at + kept, 0, (tokens->count - kept) * sizeof(Token));
    tokens->count = kept;
}

Tokens tokens_read(const char *text, const Arch *arch) {
    GArray *found = g_array_new(FALSE, TRUE, sizeof(Token));
    bool joined = false;
    unsigned gap = 0;
    for (const char *at = text; *at;) {
        if (g_ascii_isspace(*at) || *at == '`' || g_str_has_prefix(at, "**")) {
            gap += *at == ' ';
            joined = false;
            at += 1 + (*at == '*');
            continue;
        }
        Token token = {.gap = gap, .span.start = at - text};
        at = read_token(at, arch, joined, &token);
        token.span.end = at - text;
        g_array_append_val(found, token);
        joined = token.kind == TOKEN_WORD || token.kind == TOKEN_NUMBER ||
                 token_is_sign(&token, ']') || token_is_sign(&token, ')');
        gap = 0;
    }
    Tokens tokens = {.text = text, .count = found->len};
    g_array_set_size(found, found->len + 5);
    tokens.at = (Token *)g_array_free(found, FALSE);
    merge_offsets(&tokens, arch);
    return tokens;
}

void tokens_clear(Tokens *tokens) {
    g_free(tokens->at);
}
