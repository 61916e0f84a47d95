/* Tables, whose headers say what each column holds. */
#include "audit/read/line.h"

#define MOST_LABEL_TOKENS 4 /* a longer note is a sentence */

static ColumnRole heading_role(const Tokens *tokens, unsigned start, unsigned end) {
    if (tokens_mention(tokens, start, end, "offset offsets off relative"))
        return COLUMN_OFFSET;
    if (tokens_mention(tokens, start, end, "return ret"))
        return COLUMN_OTHER;
    if (tokens_mention(tokens, start, end, "address addresses addr location"))
        return COLUMN_ADDRESS;
    if (tokens_mention(tokens, start, end, "size bytes width"))
        return COLUMN_SIZE;
    if (tokens_mention(tokens, start, end, "register registers reg pointer pointers points marker"))
        return COLUMN_POINTER;
    if (tokens_mention(tokens, start, end, "value values"))
        return COLUMN_VALUE;
    if (tokens_mention(tokens, start, end, "note notes comment comments why"))
        return COLUMN_NOTE;
    bool is_register = tokens->at[start].kind == TOKEN_REGISTER &&
                       (end == start + 1 || token_in(tokens, start + 1, "after before"));
    return is_register ? COLUMN_REGISTER : COLUMN_OTHER;
}

static unsigned cell_end(const Tokens *tokens, unsigned start) {
    while (start < tokens->count && tokens->at[start].kind != TOKEN_WALL)
        start++;
    return start;
}

bool table_read_header(Table *table, const PageLine *line, const Arch *arch) {
    g_auto(Tokens) tokens = tokens_read(line->text, arch);
    Table read = {.header = line};
    unsigned cells = 0, known = 0, registers = 0;
    for (unsigned start = 0, column = 0; start < tokens.count && column < TABLE_COLUMNS; column++) {
        unsigned end = cell_end(&tokens, start);
        for (unsigned i = start; i < end; i++) {
            if (tokens.at[i].kind == TOKEN_NUMBER || tokens.at[i].kind == TOKEN_OFFSET)
                return false;
            if (tokens.at[i].kind == TOKEN_REGISTER)
                read.headings[column] = tokens.at[i];
        }
        ColumnRole role = read.roles[column] = heading_role(&tokens, start, end);
        cells += end > start && end < tokens.count + (column > 0);
        known += role != COLUMN_OTHER && role != COLUMN_REGISTER;
        registers += role == COLUMN_REGISTER;
        read.has_positions |= role == COLUMN_ADDRESS || role == COLUMN_OFFSET;
        read.is_trace |= tokens_mention(&tokens, start, end, "instruction step");
        start = end + 1;
    }
    read.is_trace &= registers > 0;
    read.has_positions &= !read.is_trace;
    if (cells < 2 || (!known && !read.is_trace && registers != cells))
        return false;
    *table = read;
    return true;
}

ColumnRole table_role_at(const LineReader *reader, unsigned index) {
    unsigned column = 0;
    for (unsigned i = 0; i < index && column < TABLE_COLUMNS; i++)
        column += reader->tokens.at[i].kind == TOKEN_WALL;
    return column < TABLE_COLUMNS ? reader->table->roles[column] : COLUMN_OTHER;
}

static void add_register(LineReader *reader, const PageLine *named_in, const Token *name,
                         const Token *value) {
    RegisterClaim claim = {.line = reader->line,
                           .operand = name->operand,
                           .name = span_text(named_in, name->span),
                           .value = span_text(reader->line, value->span),
                           .remark = g_strdup(""),
                           .value_span = value->span};
    g_array_append_val(reader->diagram->registers, claim);
}

static void read_position_cell(LineReader *reader, unsigned column, Token *first) {
    ClaimedRow *row = &reader->row;
    const Token *heading = &reader->table->headings[column];
    const Arch *arch = reader->diagram->arch;
    bool is_base = first->kind == TOKEN_REGISTER &&
                   (first->operand.reg == arch->sp || first->operand.reg == arch->fp);
    if (first->kind != TOKEN_NUMBER && !is_base)
        return;
    first->taken = true;
    if (!is_base && !first->sign && reader->table->roles[column] == COLUMN_ADDRESS) {
        row->has_address = true;
        row->address = first->value;
        row->address_span = first->span;
    } else if (row->offset_count < 2) {
        Register base = is_base                           ? first->operand.reg
                        : heading->kind == TOKEN_REGISTER ? heading->operand.reg
                                                          : NO_REGISTER;
        row->offsets[row->offset_count++] = (Offset){base, first->value, first->span};
    }
}

/* `named` is the register that an earlier cell of the row named, or NULL. */
static void read_cell(LineReader *reader, unsigned column, unsigned start, unsigned end,
                      const Token *named) {
    const Table *table = reader->table;
    Token *first = &reader->tokens.at[start];
    ColumnRole role = table->roles[column];
    bool is_alone =
        end == start + 1 || token_is_sign(first + 1, '(') || first[1].kind == TOKEN_OFFSET;
    bool is_number = first->kind == TOKEN_NUMBER && is_alone;
    if ((role == COLUMN_ADDRESS || role == COLUMN_OFFSET) && table->has_positions) {
        if (is_alone)
            read_position_cell(reader, column, first);
        return;
    }
    if (role == COLUMN_SIZE && first->kind == TOKEN_NUMBER)
        reader->row.size = token_in(&reader->tokens, start + 1, "bits bit") ? 0 : first->value;
    else if (role == COLUMN_REGISTER && is_number && !table->has_positions)
        add_register(reader, table->header, &table->headings[column], first);
    else if (role == COLUMN_VALUE && is_number && named)
        add_register(reader, reader->line, named, first);
    if (role == COLUMN_NOTE && end - start <= MOST_LABEL_TOKENS)
        return;
    if (role != COLUMN_OTHER && role != COLUMN_VALUE && (role != COLUMN_REGISTER || is_number))
        line_take(reader, start, end);
}

void table_read_cells(LineReader *reader) {
    const Tokens *tokens = &reader->tokens;
    const Token *named = NULL;
    for (unsigned start = 0, column = 0; start < tokens->count && column < TABLE_COLUMNS;
         column++) {
        unsigned end = cell_end(tokens, start);
        if (reader->table->roles[column] == COLUMN_POINTER && !reader->table->has_positions &&
            end == start + 1 && tokens->at[start].kind == TOKEN_REGISTER)
            named = &tokens->at[start];
        if (end > start)
            read_cell(reader, column, start, end, named);
        start = end + 1;
    }
}
