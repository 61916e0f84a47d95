/* What a line says about registers: `← rbp, rsp`, `rsp →` and `rax : 5 (updated)`. */
#include <string.h>

#include "audit/read/line.h"

/* With one of these beside it, a marker or a value may speak of some other moment or frame. */
#define OTHER_TIMES                                                                                \
    "before after old was were initial initially original previous prev earlier later then when "  \
    "if would will entry caller callers of in at on for during saved pushed from once until"

static bool is_assignment(const Token *at) {
    return at->kind == TOKEN_REGISTER &&
           (token_is_sign(at + 1, ':') || token_is_sign(at + 1, '=')) && at[2].kind != TOKEN_END &&
           at[2].kind != TOKEN_WALL && at[2].kind != TOKEN_REGISTER;
}

static bool ends_value(const Token *at, unsigned depth) {
    if (at->kind == TOKEN_END || at->kind == TOKEN_WALL)
        return true;
    bool opens_remark = at->gap && (token_is_sign(at, '(') || token_is_sign(at, '<'));
    return !depth && (at->kind == TOKEN_LEFT || at->kind == TOKEN_RIGHT || at->kind == TOKEN_RULE ||
                      at->gap > 1 || opens_remark || token_is_sign(at, ',') ||
                      token_is_sign(at, ';') || token_is_sign(at, ')') || is_assignment(at));
}

static unsigned value_end(const Token *at, unsigned start) {
    unsigned end = start, depth = 0;
    do {
        if (at[end].kind == TOKEN_SIGN && strchr("([{", at[end].sign))
            depth++;
        else if (at[end].kind == TOKEN_SIGN && strchr(")]}", at[end].sign) && depth)
            depth--;
        end++;
    } while (!ends_value(&at[end], depth));
    return end;
}

/* A remark after a left arrow runs to the end of the line; any other, to its closing bracket. */
static unsigned remark_end(const LineReader *reader, unsigned start) {
    const Token *at = reader->tokens.at;
    unsigned limit = start <= reader->first_wall  ? reader->first_wall
                     : start <= reader->last_wall ? reader->last_wall
                                                  : reader->tokens.count;
    unsigned end = start;
    if (token_is_sign(&at[start], '(') || token_is_sign(&at[start], '<')) {
        while (end < limit && !token_in(&reader->tokens, end++, ") >"))
            ;
    }
    bool follows_row =
        reader->tokens.count == limit && !at[0].taken && at[0].kind != TOKEN_REGISTER;
    return at[end].kind == TOKEN_LEFT || (follows_row && at[end].kind == TOKEN_RIGHT) ||
                   (at[end].kind == TOKEN_RIGHT && start > reader->last_wall)
               ? MAX(limit, end)
               : end;
}

static unsigned read_value(LineReader *reader, unsigned name, unsigned start) {
    const Token *at = reader->tokens.at;
    unsigned end = value_end(at, start), last = remark_end(reader, end);
    RegisterClaim claim = {.line = reader->line, .operand = at[name].operand};
    claim.value_span = (Span){at[start].span.start, at[end - 1].span.end};
    claim.name = span_text(reader->line, at[name].span);
    claim.value = span_text(reader->line, claim.value_span);
    claim.remark = span_text(reader->line, (Span){claim.value_span.end, at[last - 1].span.end});
    claim.is_boxed = name > reader->first_wall && name < reader->last_wall;
    g_array_append_val(reader->diagram->registers, claim);
    line_take(reader, name, last);
    return last;
}

/* How many tokens name a register here: `rsp`, `FP`, `stack pointer`. */
static unsigned match_pointer(const LineReader *reader, unsigned index, Register *reg) {
    const Tokens *tokens = &reader->tokens;
    const Arch *arch = reader->diagram->arch;
    if (tokens->at[index].kind == TOKEN_REGISTER) {
        *reg = tokens->at[index].operand.reg;
        return 1;
    }
    *reg = token_in(tokens, index, "stack") ? arch->sp : arch->fp;
    if (token_in(tokens, index, "stack frame base") && token_in(tokens, index + 1, "pointer"))
        return 2;
    return token_in(tokens, index, "fp $fp");
}

/* The tokens from `start` to `end` name the register. Returns the token after the marker. */
static unsigned add_marker(LineReader *reader, Register reg, unsigned start, unsigned end,
                           bool owned) {
    const Token *at = reader->tokens.at;
    const Arch *arch = reader->diagram->arch;
    ClaimedPointer marker = {.reg = reg, .row = reader->diagram->rows->len};
    if (token_is_sign(&at[end], '(') && token_in(&reader->tokens, end + 1, "at") &&
        at[end + 2].kind == TOKEN_NUMBER && at[end + 2].sign && token_is_sign(&at[end + 3], ')')) {
        marker.inside = at[end + 2].value;
        end += 4;
    }
    if (reg != arch->sp && reg != arch->fp) /* `x ← edi` may as well say where a value came from */
        return end;
    marker.owner = owned ? span_text(reader->line, at[start].span) : NULL;
    marker.span = (Span){at[start].span.start, at[end - 1].span.end};
    g_array_append_val(reader->diagram->markers, marker);
    return end;
}

/* Reads `rbp, main's rbp and rsp`, and returns the token after it. */
static unsigned read_marker_list(LineReader *reader, unsigned start) {
    const Tokens *tokens = &reader->tokens;
    unsigned end = start;
    for (unsigned next = start;; next = end + token_in(tokens, end, ", / & = and")) {
        Register reg = NO_REGISTER;
        next += token_in(tokens, next, "new current the");
        bool owned = tokens->at[next].kind == TOKEN_WORD && !match_pointer(reader, next, &reg);
        unsigned length = next < tokens->count ? match_pointer(reader, next + owned, &reg) : 0;
        if (!length || (next == end && end > start && (owned || is_assignment(&tokens->at[next]))))
            return end;
        end = add_marker(reader, reg, next, next + owned + length, owned);
    }
}

static bool is_qualified(const LineReader *reader, unsigned start) {
    const Tokens *tokens = &reader->tokens;
    unsigned end = start;
    while (end < tokens->count && !is_assignment(&tokens->at[end]))
        end++;
    for (unsigned i = start; i < end; i++) {
        if (tokens->at[i].kind != TOKEN_WORD)
            continue;
        g_autofree char *word = span_text(reader->line, tokens->at[i].span);
        bool is_description = token_in(tokens, i, "of") && i > start &&
                              token_in(tokens, i - 1, "top base bottom") &&
                              tokens_mention(tokens, i, end, "stack current");
        if (!is_description &&
            (word_is_any(word, OTHER_TIMES) || strchr(word, '\'') || !g_str_is_ascii(word)))
            return true;
    }
    return false;
}

static unsigned read_left_marker(LineReader *reader, unsigned arrow) {
    const Token *at = reader->tokens.at;
    GArray *markers = reader->diagram->markers;
    unsigned before = markers->len, end = read_marker_list(reader, arrow + 1);
    if (end == arrow + 1)
        return end;
    line_take(reader, arrow, end);
    if (is_qualified(reader, end))
        g_array_set_size(markers, before);
    if (markers->len == before)
        return end;
    reader->row.marker_span = (Span){at[arrow].span.start, at[end - 1].span.end};
    bool has_value = at[end].kind == TOKEN_SIGN && strchr("=:(", at[end].sign) &&
                     at[end + 1].digits > 2 && at[end + 1].kind == TOKEN_NUMBER &&
                     at[end - 1].kind == TOKEN_REGISTER;
    if (has_value && !g_array_index(markers, ClaimedPointer, markers->len - 1).owner)
        return read_value(reader, end - 1, end + 1);
    return end;
}

/* `rbp, rsp →` or `rsp = 0x7ff0 →`, at the start of the line. */
static unsigned read_right_marker(LineReader *reader, unsigned start) {
    const Token *at = reader->tokens.at;
    GArray *markers = reader->diagram->markers;
    unsigned before = markers->len, end = read_marker_list(reader, start);
    bool has_value = end > start && is_assignment(&at[end - 1]);
    unsigned arrow = has_value ? value_end(at, end + 1) : end;
    if (markers->len == before || at[arrow].kind != TOKEN_RIGHT ||
        (has_value && arrow + 1 != reader->first_wall && at[arrow + 1].kind != TOKEN_RULE)) {
        g_array_set_size(markers, before);
        return start;
    }
    if (has_value)
        read_value(reader, end - 1, end + 1);
    line_take(reader, start, arrow + 1);
    reader->row.marker_span = (Span){at[start].span.start, at[arrow].span.end};
    return arrow + 1;
}

/* A register's line stands apart. Straight after an address or a word, it is a row's label. */
static bool stands_apart(const LineReader *reader, unsigned index, unsigned lead) {
    const Token *at = reader->tokens.at;
    if (reader->diagram->is_past_stack && token_is_sign(&at[index + 1], '='))
        return false;
    if (index == lead)
        return true;
    const Token *before = &at[index - 1];
    if (index > reader->first_wall && index < reader->last_wall)
        return lead == reader->first_wall && (index == lead + 1 || before->taken);
    if (before->taken || before->kind == TOKEN_WALL || before->kind == TOKEN_RULE)
        return index > reader->last_wall || reader->first_wall != reader->last_wall ||
               before->kind != TOKEN_WALL;
    if (before->kind == TOKEN_SIGN && index >= 2)
        return before[-1].taken || token_in(&reader->tokens, index - 2, "registers regs") ||
               (at[index].gap > 1 && before->sign != ':');
    return at[index].gap > 1 && index > lead + 1;
}

/* As gdb's `info registers` prints it: the name, then the value. */
static bool is_listed(const LineReader *reader, unsigned index) {
    const Token *at = &reader->tokens.at[index];
    return at->kind == TOKEN_REGISTER && at[1].kind == TOKEN_NUMBER && at[1].digits &&
           !at[1].sign && reader->first_wall == reader->tokens.count && at[2].kind != TOKEN_WORD;
}

void pointers_read(LineReader *reader) {
    const Token *at = reader->tokens.at;
    unsigned lead = 0;
    while (at[lead].kind == TOKEN_SIGN && at[lead].sign != '[')
        lead++;
    for (unsigned i = read_right_marker(reader, lead); i < reader->tokens.count;) {
        if (at[i].kind == TOKEN_LEFT)
            i = read_left_marker(reader, i);
        else if (is_assignment(&at[i]) && stands_apart(reader, i, lead))
            i = read_value(reader, i, i + 2);
        else if (i == lead && is_listed(reader, i))
            i = read_value(reader, i, i + 1);
        else if (i > reader->first_wall && reader->table->has_positions &&
                 table_role_at(reader, i) == COLUMN_POINTER && at[i - 1].kind == TOKEN_WALL)
            i = MAX(read_marker_list(reader, i), i + 1);
        else
            i++;
    }
}
