#include "image/clauses.h"

#include <string.h>

#include "base/pool.h"
#include "base/text.h"
#include "image/source_tokens.h"

enum { MOST_CLAUSE_BYTES = 240, MOST_NESTING = 1000 };

/* The bytes in which a compiler may place a clause's code. */
typedef struct {
    Range range;
    Clause *clause;
} Extent;

struct Clauses {
    const char *text;
    GArray *extents;     /* Extent, in order */
    GArray *line_starts; /* uint64_t, by line */
    Pool pool;
};

typedef struct {
    Clauses *clauses;
    const Source *source;
    const SourceToken *tokens;
    unsigned count, at, nesting;
    ClauseKind break_kind;
    const char *labels;
    const Clause *header;
} ClauseReader;

static void read_statement(ClauseReader *reader);

/* Whether a token is one of these, which are separated by spaces. */
static bool token_in(const ClauseReader *reader, unsigned index, const char *words) {
    char word[16] = "";
    Range bytes = index < reader->count ? reader->tokens[index].bytes : (Range){0};
    if (bytes.end == bytes.start || bytes.end - bytes.start >= sizeof word)
        return false;
    memcpy(word, reader->source->text + bytes.start, bytes.end - bytes.start);
    return word_in(words, word);
}

static bool next_in(const ClauseReader *reader, const char *words) {
    return token_in(reader, reader->at, words);
}

static bool is_word(const ClauseReader *reader, unsigned index) {
    return index < reader->count && reader->tokens[index].is_word;
}

/* The index after a token, or after all that it opens. */
static unsigned after(const ClauseReader *reader, unsigned index) {
    int depth = 0;
    do
        depth += token_in(reader, index, "( [ {") - token_in(reader, index, ") ] }");
    while (++index < reader->count && depth > 0);
    return MIN(index, reader->count);
}

/* The first of these tokens that lies outside all brackets, or the one that closes them. */
static unsigned find(const ClauseReader *reader, unsigned index, const char *words) {
    while (index < reader->count && !token_in(reader, index, words) &&
           !token_in(reader, index, ") ] }"))
        index = after(reader, index);
    return index;
}

static uint64_t end_of_read(const ClauseReader *reader) {
    return reader->tokens[reader->at - 1].bytes.end;
}

static const char *text_of(const ClauseReader *reader, unsigned first, unsigned end) {
    GString *text = pool_start(&reader->clauses->pool);
    for (unsigned i = first; i < end; i++) {
        Range bytes = reader->tokens[i].bytes;
        if (text->len > MOST_CLAUSE_BYTES) {
            g_string_append(text, " ...");
            break;
        }
        if (i > first && reader->tokens[i - 1].bytes.end != bytes.start)
            g_string_append_c(text, ' ');
        g_string_append_len(text, reader->source->text + bytes.start,
                            (gssize)(bytes.end - bytes.start));
    }
    g_string_replace(text, "\\\n", "", 0);
    return pool_take(&reader->clauses->pool, text_printable(text->str));
}

static void add_extent(ClauseReader *reader, Range range, Clause *clause) {
    g_array_append_vals(reader->clauses->extents, &(Extent){range, clause}, 1);
}

static bool starts_declaration(const ClauseReader *reader) {
    unsigned second = reader->at + 1;
    while (token_in(reader, second, "*"))
        second++;
    return is_word(reader, reader->at) && is_word(reader, second) && !next_in(reader, "return");
}

/* Reads the tokens before `end` as a clause. NULL if there are none. */
static Clause *read_clause(ClauseReader *reader, ClauseKind kind, unsigned end) {
    end = MIN(end, reader->count);
    if (end <= reader->at)
        return NULL;
    const SourceToken *first = &reader->tokens[reader->at], *last = &reader->tokens[end - 1];
    Clause *clause = pool_alloc(&reader->clauses->pool, sizeof *clause);
    *clause = (Clause){.kind = kind,
                       .declares = starts_declaration(reader),
                       .source = reader->source,
                       .bytes = {first->bytes.start, last->bytes.end},
                       .first_line = first->line,
                       .last_line = last->line,
                       .text = text_of(reader, reader->at, end),
                       .header = reader->header,
                       .labels = reader->labels};
    add_extent(reader, clause->bytes, clause);
    reader->at = end;
    return clause;
}

static void skip(ClauseReader *reader, const char *words) {
    reader->at += next_in(reader, words);
}

static Range read_body(ClauseReader *reader, ClauseKind break_kind) {
    ClauseKind outer = reader->break_kind;
    const char *outer_labels = reader->labels;
    uint64_t start = end_of_read(reader);
    reader->break_kind = break_kind;
    read_statement(reader);
    reader->break_kind = outer;
    reader->labels = outer_labels;
    return (Range){start, end_of_read(reader)};
}

/* A keyword and the parentheses after it. */
static Clause *read_condition(ClauseReader *reader, ClauseKind kind) {
    return read_clause(reader, kind, after(reader, reader->at + 1));
}

static void read_if(ClauseReader *reader) {
    do {
        Clause *condition = read_condition(reader, CLAUSE_IF);
        condition->body = read_body(reader, reader->break_kind);
        if (!next_in(reader, "else"))
            return;
        reader->at++;
    } while (next_in(reader, "if"));
    read_statement(reader);
}

static void read_do(ClauseReader *reader) {
    reader->at++;
    Range body = read_body(reader, CLAUSE_BREAK_LOOP);
    if (next_in(reader, "while"))
        read_condition(reader, CLAUSE_LOOP_TEST)->body = body;
    skip(reader, ";");
}

static Clause *read_for_part(ClauseReader *reader, ClauseKind kind) {
    Clause *part = read_clause(reader, kind, find(reader, reader->at, ";"));
    skip(reader, "; )");
    return part;
}

/* Compilers place some of the test's code at the keyword. */
static void read_for(ClauseReader *reader) {
    Range keyword = reader->tokens[reader->at++].bytes;
    skip(reader, "(");
    read_for_part(reader, CLAUSE_FOR_PART);
    Clause *test = read_for_part(reader, CLAUSE_LOOP_TEST);
    read_for_part(reader, CLAUSE_FOR_PART);
    Range body = read_body(reader, CLAUSE_BREAK_LOOP);
    if (!test)
        return;
    test->body = (Range){test->bytes.end, body.end};
    add_extent(reader, keyword, test);
}

static void read_block(ClauseReader *reader) {
    reader->at++;
    while (reader->at < reader->count && !next_in(reader, "}"))
        read_statement(reader);
    read_clause(reader, CLAUSE_BRACE, reader->at + 1);
}

static void read_labels(ClauseReader *reader) {
    unsigned first = reader->at;
    while (next_in(reader, "case default"))
        read_clause(reader, CLAUSE_LABEL, find(reader, reader->at, ": ;") + 1);
    if (reader->at > first)
        reader->labels = text_of(reader, first, reader->at - 1);
    while (is_word(reader, reader->at) && token_in(reader, reader->at + 1, ":"))
        read_clause(reader, CLAUSE_LABEL, reader->at + 2);
}

/* Where a header that starts here ends: `int f(void)` before a brace, or `EACH(i)` before a word.
 * 0 if none starts here. */
static unsigned header_end(const ClauseReader *reader) {
    unsigned at = reader->at, end = find(reader, at, "; = {");
    if (!is_word(reader, at) || next_in(reader, "return"))
        return 0;
    bool is_macro = token_in(reader, at + 1, "(") && !next_in(reader, "typeof alignas") &&
                    reader->source->text[reader->tokens[at].bytes.start] != '_';
    if (is_macro && is_word(reader, after(reader, at + 1)))
        return after(reader, at + 1);
    bool is_one_word = end == at + 1 && !next_in(reader, "struct union enum");
    return token_in(reader, end, "{") && (is_one_word || token_in(reader, end - 1, ")")) ? end : 0;
}

static ClauseKind statement_kind(const ClauseReader *reader) {
    return next_in(reader, "return")     ? CLAUSE_RETURN
           : next_in(reader, "goto")     ? CLAUSE_GOTO
           : next_in(reader, "continue") ? CLAUSE_CONTINUE
           : next_in(reader, "break")    ? reader->break_kind
                                         : CLAUSE_STATEMENT;
}

/* A function's first instructions are placed at its opening brace. */
static void read_plain(ClauseReader *reader) {
    unsigned end = header_end(reader);
    if (end) {
        Clause *header = read_clause(reader, CLAUSE_HEADER, end);
        if (!next_in(reader, "{"))
            return;
        add_extent(reader, reader->tokens[end].bytes, header);
        reader->header = header->header ? header->header : header;
        read_body(reader, CLAUSE_BREAK_LOOP);
        reader->header = header->header;
        return;
    }
    end = find(reader, reader->at, ";");
    if (!read_clause(reader, statement_kind(reader), end + token_in(reader, end, ";")))
        reader->at++; /* a bracket that closes nothing */
}

static void read_statement(ClauseReader *reader) {
    read_labels(reader);
    if (reader->at == reader->count || next_in(reader, "}"))
        return;
    if (reader->nesting++ == MOST_NESTING || next_in(reader, "; else")) {
        reader->at++;
    } else if (next_in(reader, "{")) {
        read_block(reader);
    } else if (next_in(reader, "if")) {
        read_if(reader);
    } else if (next_in(reader, "do")) {
        read_do(reader);
    } else if (next_in(reader, "for")) {
        read_for(reader);
    } else if (next_in(reader, "while switch")) {
        bool is_loop = next_in(reader, "while");
        Clause *condition = read_condition(reader, is_loop ? CLAUSE_LOOP_TEST : CLAUSE_SWITCH);
        condition->body = read_body(reader, is_loop ? CLAUSE_BREAK_LOOP : CLAUSE_BREAK_SWITCH);
    } else {
        read_plain(reader);
    }
    reader->nesting--;
}

static GArray *line_starts_of(const char *text) {
    GArray *starts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint64_t)), 2);
    for (const char *end = text; (end = strchr(end, '\n'));)
        g_array_append_vals(starts, &(uint64_t){++end - text}, 1);
    return g_array_append_vals(starts, &(uint64_t){strlen(text)}, 1);
}

Clauses *clauses_find(const Source *source) {
    g_autoptr(GArray) tokens = source_tokens(source);
    Clauses *clauses = g_new(Clauses, 1);
    *clauses = (Clauses){source->text, g_array_new(FALSE, FALSE, sizeof(Extent)),
                         line_starts_of(source->text), pool_new()};
    ClauseReader reader = {clauses, source, (const SourceToken *)(void *)tokens->data, tokens->len,
                           .break_kind = CLAUSE_BREAK_LOOP};
    while (reader.at < reader.count) {
        read_statement(&reader);
        if (next_in(&reader, "}"))
            read_clause(&reader, CLAUSE_BRACE, reader.at + 1);
    }
    ranges_sort(clauses->extents);
    return clauses;
}

void clauses_free(Clauses *clauses) {
    g_array_unref(clauses->extents);
    g_array_unref(clauses->line_starts);
    pool_clear(&clauses->pool);
    g_free(clauses);
}

/* A byte that is not UTF-8 has been replaced by a character of three, as the compiler never saw. */
static uint64_t position_of(const char *text, Range line, unsigned column) {
    static const char replacement[] = "\xef\xbf\xbd";
    uint64_t at = line.start;
    for (; column > 1 && at + 1 < line.end; column--)
        at += strncmp(text + at, replacement, strlen(replacement)) ? 1 : strlen(replacement);
    return at;
}

static const Clause *clause_holding(const Clauses *clauses, uint64_t position) {
    const Extent *extent = ranges_find(clauses->extents, position);
    return extent ? extent->clause : NULL;
}

const Clause *clause_at(const Clauses *clauses, unsigned line, unsigned column) {
    if (!line || line + 1 >= clauses->line_starts->len)
        return NULL;
    const uint64_t *start = &g_array_index(clauses->line_starts, uint64_t, line);
    if (column)
        return clause_holding(clauses,
                              position_of(clauses->text, (Range){start[0], start[1]}, column));
    const Clause *first = NULL;
    for (uint64_t at = start[0]; at < start[1]; at++) {
        const Clause *clause = clause_holding(clauses, at);
        if (clause && clause->kind == CLAUSE_HEADER)
            return clause;
        first = first && first->kind != CLAUSE_LABEL ? first : clause;
    }
    return first;
}

bool clause_names(const Clause *clause, const char *name) {
    if (!clause || !name || !*name)
        return false;
    for (const char *at = clause->text; (at = strstr(at, name)); at++)
        if ((at == clause->text || !is_word_byte(at[-1])) && !is_word_byte(at[strlen(name)]))
            return true;
    return false;
}
