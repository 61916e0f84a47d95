/* A clause is the stretch of C that a source-level step quotes: a statement, a condition, or one
 * part of a `for`. Clauses are found from keywords, brackets and semicolons alone. */
#pragma once

#include "base/range.h"
#include "compile/compile.h"

typedef enum {
    CLAUSE_STATEMENT, /* or a declaration */
    CLAUSE_RETURN,
    CLAUSE_GOTO,
    CLAUSE_CONTINUE,
    CLAUSE_BREAK_LOOP,
    CLAUSE_BREAK_SWITCH,
    CLAUSE_IF,
    CLAUSE_SWITCH,
    CLAUSE_LOOP_TEST,
    CLAUSE_FOR_PART, /* its first or its third */
    CLAUSE_HEADER,   /* of a function, or a macro that stands before a body */
    CLAUSE_LABEL,    /* `case 1:`, `default:` or `again:` */
    CLAUSE_BRACE,    /* a closing one */
} ClauseKind;

typedef struct Clause {
    ClauseKind kind;
    bool declares; /* it begins as a declaration does: `int x`, `Node *p` */
    const Source *source;
    Range bytes; /* within the source's text */
    unsigned first_line, last_line;
    const char *text; /* on one line, without comments; a very long one is cut */

    /* What runs if a condition holds, the third part of a `for` included; or all of a `switch`. */
    Range body;
    const struct Clause *header; /* of the function that it is in, or NULL */
    const char *labels; /* the latest run of `case` labels before it in its `switch`, or NULL */
} Clause;

typedef struct Clauses Clauses;

Clauses *clauses_find(const Source *source);
void clauses_free(Clauses *clauses);

/* NULL between clauses. Columns count bytes from 1, and 0 asks for the line's header, or else its
 * first clause. */
const Clause *clause_at(const Clauses *clauses, unsigned line, unsigned column);

/* Whether its text has this name as a word. Either may be NULL. */
bool clause_names(const Clause *clause, const char *name);

static inline bool clause_governs(const Clause *condition, const Clause *other) {
    return other->source == condition->source && range_holds(condition->body, other->bytes.start);
}
