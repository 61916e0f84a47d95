#include "audit/read/token.h"

#include <string.h>

#include "base/text.h"

#define MARGIN 5 /* TOKEN_ENDs on each side */

const GRegex *regex_once(GRegex **regex, const char *pattern, GRegexCompileFlags flags) {
    if (g_once_init_enter(regex))
        g_once_init_leave(regex, g_regex_new(pattern, flags, 0, NULL));
    return *regex;
}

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

bool token_in(const Token *token, const char *list) {
    return token->kind != TOKEN_END && span_in(token_start(token), token_length(token), list);
}

const Token *token_find(const Token *from, const char *list) {
    while (from->kind != TOKEN_END && !token_in(from, list))
        from++;
    return from->kind != TOKEN_END ? from : NULL;
}

const Token *token_find_kind(const Token *from, TokenKind kind) {
    while (from->kind != TOKEN_END && from->kind != kind)
        from++;
    return from->kind != TOKEN_END ? from : NULL;
}

const Token *tokens_after_margin(const Tokens *tokens) {
    const Token *at = tokens->at;
    while (token_in(at, "; # / * ! • -"))
        at++;
    return at;
}

unsigned tokens_count_kind(const Token *from, TokenKind kind) {
    unsigned count = 0;
    for (; from->kind != TOKEN_END; from++)
        count += from->kind == kind;
    return count;
}

char *tokens_text(const Token *first, const Token *last) {
    while (last->line != first->line)
        last--;
    return span_text(first->line, (Span){first->span.start, last->span.end});
}

unsigned token_column(const Token *token) {
    g_autofree char *before = span_text(token->line, (Span){0, token->span.start});
    return text_width(before);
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

/* Hexadecimal is 0x1f, 1fh, 0FFC or, where it is long enough to be an address, bffff6a8. */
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
    bool counts_bytes = letters == 1 && end[-1] == 'B' && *at != '0';
    bool is_short = letters && g_ascii_isdigit(*at) && !counts_bytes;
    bool is_hexadecimal = prefixed || suffixed || is_long || is_short;
    if (!digits || digits > (is_hexadecimal ? 16 : 20) || (letters && !is_hexadecimal))
        return false;
    token->value = is_hexadecimal ? hexadecimal : decimal;
    token->as_hex = hexadecimal;
    token->digits = is_hexadecimal ? digits : 0;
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
    else if ((token->use = register_use(name, arch)))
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
    token->as_hex = *at == '+' ? token->as_hex : -token->as_hex;
    return end;
}

static const char *read_quoted(const char *at) {
    const char *end = at + 1;
    while (*end && *end != *at)
        end += *end == '\\' && end[1] ? 2 : 1;
    return *end && (*at == '"' || end - at <= 5 || !strchr(" ,", at[1])) ? end + 1 : NULL;
}

#define SHAFT "-=─━═—–"
#define BORDER "-=─━═—+~_╌┄┈┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬╭╮╰╯┏┓┗┛┣┫╞╡"

/* `joined` says that it touches a name, as the arrow of `p->next` does. */
static const char *read_drawing(const char *at, bool joined, Token *token) {
    const char *next = g_utf8_next_char(at);
    const char *shaft = skip_any(at, SHAFT);
    const char *border = skip_any(at, BORDER);
    if (is_one_of(at, "|│║┃¦┆┊╎")) {
        token->kind = TOKEN_WALL;
        return next;
    }
    bool is_broken_arrow = g_str_has_prefix(at, "< -") && !g_ascii_isdigit(at[3]);
    if (is_one_of(at, "←⟵⇐◄◀◂⬅") || (*at == '<' && is_one_of(next, SHAFT)) || is_broken_arrow) {
        token->kind = TOKEN_LEFT;
        return skip_any(next + is_broken_arrow, SHAFT);
    }
    if (is_one_of(shaft, "→⟶⇒►▶▸➡") ||
        (shaft > at && *shaft == '>' && !(joined && is_word_character(shaft + 1)))) {
        token->kind = TOKEN_RIGHT;
        return g_utf8_next_char(shaft);
    }
    if (g_str_has_prefix(at, "..") || is_one_of(at, "…⋮⋯")) {
        token->kind = TOKEN_DOTS;
        return skip_any(at, ".…⋮⋯");
    }
    token->kind = TOKEN_RULE;
    bool is_dash = border == next && is_one_of(at, "—");
    bool is_rule = border - at >= 3 && !is_dash && (*at != '_' || !is_word_character(border));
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

static void set_distance(Token *offset, const Token *number, bool negated) {
    offset->value = negated ? -number->value : number->value;
    offset->as_hex = negated ? -number->as_hex : number->as_hex;
    offset->digits = number->digits;
}

/* How many tokens `rbp-4`, `rbp - 4` or `sp, #4` takes. */
static unsigned match_sum(const Token *at, bool bracketed, Token *offset) {
    if (!token_is_pointer(at))
        return 0;
    offset->use = at->use;
    if (at[1].kind == TOKEN_NUMBER && at[1].sign && at[1].gap <= 1) {
        set_distance(offset, &at[1], false);
        return 2;
    }
    bool negative = token_is_sign(&at[1], '-');
    if (at[2].kind != TOKEN_NUMBER || at[1].gap > 2 ||
        !(negative || token_is_sign(&at[1], '+') || (bracketed && token_is_sign(&at[1], ','))))
        return bracketed;
    set_distance(offset, &at[2], negative);
    return 3;
}

static unsigned match_offset(const Token *at, Token *offset) {
    unsigned number = at[0].kind == TOKEN_NUMBER && !at[1].gap;
    bool is_apart = at->gap || at[-1].kind != TOKEN_WORD;
    if (token_is_sign(&at[number], '(') && token_is_pointer(&at[number + 1]) &&
        token_is_sign(&at[number + 2], ')') &&
        (number ? is_apart : *token_start(&at[1]) == '%' && token_starts_field(at))) {
        offset->use = at[number + 1].use;
        if (number)
            set_distance(offset, at, false);
        return number + 3;
    }
    unsigned length = token_is_sign(at, '[') ? match_sum(at + 1, true, offset) : 0;
    if (length && token_is_sign(&at[length + 1], ']'))
        return length + 2;
    length = match_sum(at, false, offset);
    bool goes_on = token_in(&at[length], "+ * -") && at[length].gap < 2 &&
                   (!at[length].gap || at[length].sign != '-');
    return goes_on ? 0 : length;
}

static void merge_offsets(Tokens *tokens) {
    unsigned kept = 0;
    for (unsigned i = 0; i < tokens->count; kept++) {
        const Token *at = &tokens->at[i];
        Token offset = {TOKEN_OFFSET, at->line, at->span, .gap = at->gap};
        unsigned length = match_offset(at, &offset);
        if (length)
            offset.span.end = at[length - 1].span.end;
        tokens->at[kept] = length ? offset : *at;
        i += MAX(length, 1);
    }
    memset(tokens->at + kept, 0, (tokens->count - kept) * sizeof(Token));
    tokens->count = kept;
}

Tokens tokens_read(const PageLine *line, const Arch *arch) {
    g_autoptr(GArray) found = g_array_new(FALSE, TRUE, sizeof(Token));
    bool joined = false;
    unsigned gap = 0;
    for (const char *at = line->text; *at && at - line->text < DIAGRAM_LINE_BYTES;) {
        if (g_ascii_isspace(*at) || *at == '`' || g_str_has_prefix(at, "**")) {
            gap += *at == ' ';
            joined = false;
            at += 1 + (*at == '*');
            continue;
        }
        Token token = {.line = line, .gap = gap, .span.start = at - line->text};
        at = read_token(at, arch, joined, &token);
        token.span.end = at - line->text;
        g_array_append_val(found, token);
        joined = token.kind == TOKEN_WORD || token.kind == TOKEN_NUMBER ||
                 token_is_sign(&token, ']') || token_is_sign(&token, ')');
        gap = 0;
    }
    Tokens tokens = tokens_copy((const Token *)found->data, found->len);
    merge_offsets(&tokens);
    return tokens;
}

Tokens tokens_copy(const Token *first, unsigned count) {
    Tokens tokens = {count, g_new0(Token, count + 2 * MARGIN) + MARGIN};
    if (count)
        memcpy(tokens.at, first, count * sizeof(Token));
    return tokens;
}

void tokens_clear(Tokens *tokens) {
    g_free(tokens->at - MARGIN);
}
