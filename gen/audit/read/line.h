/* The readers of single lines, from which claims_read builds a page's claims. */
#pragma once

#include "audit/read/claims.h"

#define TABLE_COLUMNS 16

typedef enum {
    COLUMN_OTHER,
    COLUMN_ADDRESS,
    COLUMN_OFFSET,
    COLUMN_SIZE,
    COLUMN_VALUE,
    COLUMN_POINTER,  /* its cells name registers */
    COLUMN_REGISTER, /* it is headed by a register, whose values its cells give */
    COLUMN_NOTE,
} ColumnRole;

/* What a table's header says about the rows below it. Columns are counted by the walls before them.
 */
typedef struct {
    ColumnRole roles[TABLE_COLUMNS];
    Token headings[TABLE_COLUMNS]; /* the register that a header names, if any */
    const PageLine *header;
    bool has_positions; /* it has addresses or offsets */
    bool is_trace;      /* each of its rows is a moment of its own */
} Table;

/* One line on its way into a diagram. Each reader takes the tokens that it understands. */
typedef struct {
    const PageLine *line;
    Tokens tokens;
    ClaimedDiagram *diagram;
    const Table *table;
    unsigned first_wall, last_wall; /* both are the count of tokens if there is no wall */
    ClaimedRow row;
} LineReader;

/* Adds what the line claims to the diagram. False, with nothing added, if it is no part of one. */
bool line_read(ClaimedDiagram *diagram, const PageLine *line, const Table *table);

void line_take(LineReader *reader, unsigned start, unsigned end);
void pointers_read(LineReader *reader); /* markers, and registers with their values */
void label_read(LineReader *reader, unsigned start, unsigned end);

/* False if the line is no header. */
bool table_read_header(Table *table, const PageLine *line, const Arch *arch);
void table_read_cells(LineReader *reader);
ColumnRole table_role_at(const LineReader *reader, unsigned index);

/* Reads the instruction at `start`, and returns the token after it: `start` if there is none. */
unsigned spelling_read(const Tokens *tokens, unsigned start, WrittenInstruction *spelling);
WrittenInstruction spelling_of(const char *instruction, const Arch *arch);
bool spelling_same_mnemonic(const WrittenInstruction *a, const WrittenInstruction *b);
bool spelling_matches(const WrittenInstruction *written, const WrittenInstruction *actual);
bool spelling_is_call(const WrittenInstruction *spelling);

/* False if the line names no step, no instruction and no before or after. */
bool caption_read(Caption *caption, const PageLine *line, const Arch *arch);

/* -1 or 1 if a line that stands above a diagram says which end is at the top. */
int caption_direction(const PageLine *line);

/* The label that the line defines, interned in the claims, or NULL. */
const char *listing_label(Claims *claims, const PageLine *line);

/* Adds the paragraph to the page's listings if it is code. `label` is one just before it, or NULL.
 */
bool listing_read(Claims *claims, const PageLine *lines, unsigned count, const Arch *arch,
                  const char *label);
Listing *listing_new(void);
void listing_free(Listing *listing);
