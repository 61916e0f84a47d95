/* One line of a diagram: its walls, its position and its bytes. */
#include "audit/read/line.h"

#include <string.h>

#define MOST_GAP 8
#define MOST_LOOSE_WORDS 4 /* more, around an offset and outside any box, make a sentence */

void line_take(LineReader *reader, unsigned start, unsigned end) {
    for (unsigned i = start; i < end; i++)
        reader->tokens.at[i].taken = true;
}

static bool is_byte(const char *at) {
    bool digits = g_ascii_isxdigit(at[0]) && g_ascii_isxdigit(at[1]);
    return (digits || (at[0] == '?' && at[1] == '?')) && strchr(" ]|", at[2]);
}

/* `05 00 00 00`. They are blanked, so that they are not read again as numbers. */
static void read_bytes(ClaimedRow *row, char *text) {
    for (char *at = text; *at; at++) {
        if (at > text && !strchr(" [|", at[-1]))
            continue;
        unsigned count = 0;
        while (count < ROW_BYTES && (!count || at[3 * count - 1] == ' ') && is_byte(at + 3 * count))
            count++;
        bool follows_label = at - text >= 2 && at[-2] == ']' && at[-1] == ' ';
        if (count < (follows_label ? 1 : 4))
            continue;
        for (unsigned i = 0; i < count; i++) {
            const char *byte = at + 3 * i;
            row->bytes[i] = g_ascii_xdigit_value(byte[0]) * 16 + g_ascii_xdigit_value(byte[1]);
            row->bytes_known |= (uint32_t)(*byte != '?') << i;
        }
        row->bytes_span = (Span){at - text, at - text + 3 * count - 1};
        memset(at, ' ', 3 * count - 1);
        return;
    }
}

/* A `|` in a register's remark is no wall. */
static void find_walls(LineReader *reader) {
    const Token *at = reader->tokens.at;
    reader->first_wall = reader->last_wall = reader->tokens.count;
    bool after_register = false;
    for (unsigned i = 0; i < reader->tokens.count; i++) {
        after_register |= at[i].kind == TOKEN_REGISTER && token_is_sign(&at[i + 1], ':');
        if (after_register && at[i].kind == TOKEN_LEFT)
            return;
        if (at[i].kind != TOKEN_WALL)
            continue;
        reader->first_wall = MIN(reader->first_wall, i);
        reader->last_wall = i;
    }
}

/* The first token from `index` that is not a bullet, a comment's sign or already understood. */
static unsigned skip_decoration(const LineReader *reader, unsigned index) {
    const Token *at = reader->tokens.at;
    while (at[index].taken || at[index].kind == TOKEN_SIGN || at[index].kind == TOKEN_LEFT ||
           at[index].kind == TOKEN_RIGHT)
        index++;
    return index;
}

static bool take_position(LineReader *reader, unsigned index, bool in_doubt) {
    Token *token = &reader->tokens.at[index];
    ClaimedRow *row = &reader->row;
    if (token->kind != TOKEN_NUMBER || token->taken ||
        token_in(&reader->tokens, index + 1, "bytes"))
        return false;
    if (token->sign || (!token->digits && !token->value)) {
        if (row->offset_count || in_doubt)
            return false;
        row->offsets[row->offset_count++] = (Offset){NO_REGISTER, token->value, token->span};
    } else if (token->digits >= 2 && !row->has_address) {
        row->has_address = true;
        row->address_in_doubt = in_doubt;
        row->address = token->value;
        row->address_span = token->span;
    } else {
        return false;
    }
    token->taken = true;
    return true;
}

static void read_offsets(LineReader *reader, unsigned end) {
    ClaimedRow *row = &reader->row;
    for (unsigned i = 0; i < end && row->offset_count < 2; i++) {
        Token *token = &reader->tokens.at[i];
        bool is_value = i && token_is_sign(token - 1, '=') && !token[-2 + (i < 2)].taken &&
                        token[-2 + (i < 2)].kind != TOKEN_NUMBER;
        bool is_mention = i && token_in(&reader->tokens, i - 1, "to from of than &");
        if (token->kind != TOKEN_OFFSET || token->taken || is_value || is_mention)
            continue;
        token->taken = true;
        if (row_offset(row, token->operand.reg)) { /* a range, whose ends may be either way round */
            row->offset_count = 0;
            return;
        }
        row->offsets[row->offset_count++] = (Offset){token->operand.reg, token->value, token->span};
    }
}

/* `0x10-0x1f` and `0x10..0x1f` do not say which byte a row starts at. */
static bool starts_range(const Token *at) {
    return at->kind == TOKEN_NUMBER && at[2].kind == TOKEN_NUMBER && at[2].digits == at->digits &&
           (at[1].kind == TOKEN_DOTS || token_is_sign(&at[1], '-') || token_is_sign(&at[1], '~')) &&
           at[2].value - at->value + 4096 <= 8192;
}

/* What stands far to the right of a box is another column, such as the registers' remarks. */
static unsigned own_end(const LineReader *reader, unsigned right) {
    unsigned end = MIN(right + 1, reader->tokens.count);
    while (end < reader->tokens.count &&
           !(reader->tokens.at[end].gap > 1 && token_is_sign(&reader->tokens.at[end], '(')) &&
           reader->tokens.at[end].gap <= MOST_GAP)
        end++;
    return end;
}

static void read_boxed_position(LineReader *reader, unsigned left, unsigned right) {
    const Token *at = reader->tokens.at;
    for (unsigned i = 0; i < left; i++)
        i += starts_range(&at[i]) ? 2 : (take_position(reader, i, false), 0);
    unsigned inside = left + 1, outside = skip_decoration(reader, right + 1);
    if (inside + 1 < right && !starts_range(&at[inside]) && !reader->table->has_positions) {
        bool is_sure = token_is_sign(&at[inside + 1], '[') || token_is_sign(&at[inside + 1], ':');
        take_position(reader, inside, !is_sure && !at[inside].sign);
    }
    if (outside < own_end(reader, right) && left <= right && !starts_range(&at[outside]))
        take_position(reader, outside, at[outside].digits && !at[outside].sign);
}

/* A number that is followed by `=` and a sentence, or by nothing, opens no row. */
static void read_bare_position(LineReader *reader, unsigned lead) {
    const Token *at = reader->tokens.at;
    if (at[lead].kind == TOKEN_REGISTER && !at[lead + 1].taken &&
        (at[lead].operand.reg == reader->diagram->arch->fp ||
         at[lead].operand.reg == reader->diagram->arch->sp) &&
        (at[lead + 1].gap > 1 || token_is_sign(&at[lead + 1], ':')) &&
        reader->row.offset_count == 0 && reader->diagram->rows->len) {
        reader->row.offsets[reader->row.offset_count++] =
            (Offset){at[lead].operand.reg, 0, at[lead].span};
        line_take(reader, lead, lead + 1);
    } else if (!starts_range(&at[lead]) && take_position(reader, lead, false)) {
        if (at[lead + 1].sign && at[lead + 1].gap && at[lead + 2].kind == TOKEN_WORD)
            take_position(reader, lead + 1, false);
    }
}

static unsigned count_untaken(const LineReader *reader, TokenKind kind) {
    unsigned count = 0;
    for (unsigned i = 0; i < reader->tokens.count; i++)
        count += reader->tokens.at[i].kind == kind && !reader->tokens.at[i].taken;
    return count;
}

static unsigned find_kind(const Tokens *tokens, unsigned start, unsigned end, TokenKind kind) {
    while (start < end && (tokens->at[start].kind != kind || tokens->at[start].taken))
        start++;
    return start;
}

/* A rule is a border unless it only leads from one thing to another inside a row. */
static bool read_edge(LineReader *reader) {
    const Tokens *tokens = &reader->tokens;
    unsigned first = find_kind(tokens, 0, tokens->count, TOKEN_RULE), last = first;
    if (first == tokens->count || find_kind(tokens, 0, first, TOKEN_WORD) < MIN(first, 1) ||
        first > MIN(reader->first_wall, tokens->count) + 2)
        return false;
    for (unsigned i = first; i < tokens->count; i++) {
        if (!tokens->at[i].taken && (tokens->at[i].kind == TOKEN_RULE || i == reader->last_wall))
            last = i;
    }
    reader->row.kind = ROW_EDGE;
    line_take(reader, first, first + 1);
    read_boxed_position(reader, first, first + (last > first) * (last - first));
    reader->row.address_in_doubt = false;
    reader->row.is_placed = true;
    read_offsets(reader, own_end(reader, last));
    label_read(reader, first + 1, last);
    reader->row.body = (Span){tokens->at[first].span.start, tokens->at[last].span.end};
    return true;
}

static void read_boxed(LineReader *reader) {
    unsigned left = reader->first_wall, right = reader->last_wall;
    table_read_cells(reader);
    read_boxed_position(reader, left, right);
    read_offsets(reader, left == right ? reader->tokens.count : own_end(reader, right));
    if (left == right) /* one wall parts the position from the label */
        right = find_kind(&reader->tokens, left, reader->tokens.count, TOKEN_LEFT);
    bool opens =
        reader->line->fence || left == 0 || find_kind(&reader->tokens, 0, left, TOKEN_WORD) == left;
    label_read(reader, opens || left != reader->last_wall ? left + 1 : 0, right);
    reader->row.is_placed = true;
    reader->row.body = (Span){reader->tokens.at[left].span.start,
                              reader->tokens.at[MIN(right, reader->tokens.count - 1)].span.end};
}

static bool read_bare(LineReader *reader) {
    const Tokens *tokens = &reader->tokens;
    ClaimedRow *row = &reader->row;
    unsigned lead = skip_decoration(reader, 0), end = lead + 1;
    if (lead >= tokens->count)
        return false;
    read_bare_position(reader, lead);
    row->is_placed = tokens->at[lead].taken || tokens->at[lead].kind == TOKEN_OFFSET;
    bool is_boxlike = lead && token_is_sign(&tokens->at[lead - 1], '[') &&
                      !strstr(tokens->text, "](") && !strstr(tokens->text, "![");
    if (!row->is_placed && !row->marker_span.end && !is_boxlike &&
        (count_untaken(reader, TOKEN_WORD) > MOST_LOOSE_WORDS || strchr(tokens->text, ';')))
        return false;
    while (end < tokens->count && !token_in(tokens, end, "; # /") &&
           (end == lead + 1 || tokens->at[end].kind != TOKEN_LEFT))
        end++;
    read_offsets(reader, row->is_placed ? MIN(end + 2, tokens->count) : tokens->count);
    label_read(reader, is_boxlike ? lead - 1 : lead, end);
    row->body = row->label_span.end ? row->label_span : tokens->at[lead].span;
    return row->has_address || row->offset_count || row->kind == ROW_GAP || is_boxlike;
}

static void widen(Span *span, Span other) {
    if (other.end)
        *span =
            span->end ? (Span){MIN(span->start, other.start), MAX(span->end, other.end)} : other;
}

static bool read_row(LineReader *reader) {
    if (read_edge(reader))
        return true;
    if (reader->first_wall == reader->tokens.count)
        return read_bare(reader) || reader->row.marker_span.end;
    read_boxed(reader);
    return true;
}

bool line_read(ClaimedDiagram *diagram, const PageLine *line, const Table *table) {
    LineReader reader = {.line = line, .diagram = diagram, .table = table, .row.line = line};
    g_autofree char *text = g_strdup(line->text);
    read_bytes(&reader.row, text);
    reader.tokens = tokens_read(text, diagram->arch);
    unsigned registers = diagram->registers->len, markers = diagram->markers->len;
    find_walls(&reader);
    pointers_read(&reader);
    bool is_row = read_row(&reader);
    bool is_drawn = is_row || diagram->registers->len > registers;
    is_row &= !diagram->is_past_stack;
    ClaimedRow *row = &reader.row;
    row->label = row->label ? row->label : g_strdup("");
    widen(&row->body, row->address_span);
    for (unsigned i = 0; i < row->offset_count; i++)
        widen(&row->body, row->offsets[i].span);
    g_array_append_val(diagram->rows, *row);
    if (!is_row) {
        g_array_set_size(diagram->rows, diagram->rows->len - 1);
        g_array_set_size(diagram->markers, markers);
    }
    tokens_clear(&reader.tokens);
    return is_drawn;
}
