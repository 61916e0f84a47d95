/* A statement is a sentence, or a piece of one, before it has words: a phrase with typed arguments.
 *
 * It is an immutable tree in a Pool, and explain/wording.h turns it into text. NULL says nothing.
 * A builder of one text, term or part answers NULL when that is NULL. Texts are copied. */
#pragma once

#include "base/pool.h"
#include "explain/claim.h"
#include "wording/phrases.h"

/* Characters of the program's input or output that a sentence quotes. */
#define MOST_QUOTED 40

typedef enum {
    /* In prose each of these is a code span. */
    STATEMENT_NAME,     /* `text`, which may come from the user */
    STATEMENT_TERM,     /* `term`, spelled in C as `text` */
    STATEMENT_PATH,     /* `path` */
    STATEMENT_VALUE,    /* `value`; but a decimal number stays bare */
    STATEMENT_ADDRESS,  /* `number` in hexadecimal */
    STATEMENT_REGISTER, /* `operand` */
    STATEMENT_OFFSET,   /* the address of `operand`: rbp-0x8 */
    STATEMENT_MEMORY,   /* `operand` as the assembler writes it: [rbp-0x8] */
    STATEMENT_CODE,     /* its one part, as plain text */

    STATEMENT_NUMBER, /* `number`: 3,000 */
    STATEMENT_DIGITS, /* `number`: 3000 */
    STATEMENT_MARKUP, /* `text` as it stands */
    STATEMENT_WORDS,  /* `text`, which may come from the user, as ordinary words */
    STATEMENT_FENCE,  /* `text`, which may come from the user, as a block */

    STATEMENT_PHRASE,      /* `phrase`, with the parts in place of its names */
    STATEMENT_PASSAGE,     /* the same for the template file `text` */
    STATEMENT_SEQUENCE,    /* the parts, with `text` between them */
    STATEMENT_CLAIM,       /* its one part, which is true only if `claim` is */
    STATEMENT_CAPITALIZED, /* its one part, at the start of a sentence */
    STATEMENT_CONTINUING,  /* its one part, a sentence, after words that lead up to it */

    STATEMENT_CHOICE, /* its first part if `choice` holds, and else its second */
} StatementKind;

typedef struct Statement Statement;

typedef struct {
    const char *name; /* in a phrase or a passage; else NULL */
    const Statement *statement;
} StatementPart;

/* What only the finished words can settle. These statements are tried out, and not said. */
typedef struct {
    const Statement *tried;
    const Statement *alike; /* that it must read the same as; or NULL, and then... */
    unsigned columns;       /* ...how wide it may be as plain text */
} WordingChoice;

struct Statement {
    StatementKind kind;
    unsigned part_count;
    const char *text;
    union {
        PhraseId phrase;
        uint64_t number;
        const Term *term;
        const Path *path;
        const Value *value;
        const Operand *operand;
        const Claim *claim;
        const WordingChoice *choice;
    };
    StatementPart parts[]; /* all that it may say, so that one loop walks any kind */
};

/* SAY(pool, PHRASE_MOVE_SET, {"register", target}, {"value", value}). An argument that the phrase
 * does not use may be NULL. */
#define SAY(pool, ...) SAY_LISTED(pool, __VA_ARGS__, {NULL, NULL})
#define SAY_LISTED(pool, id, ...) say_phrase((pool), (id), (const StatementPart[]){__VA_ARGS__})

/* The arguments end with one that has no name. NO_PHRASE gives NULL. */
const Statement *say_phrase(Pool *pool, PhraseId id, const StatementPart *arguments);
const Statement *say_passage(Pool *pool, const char *path, const StatementPart *arguments);

const Statement *say_name(Pool *pool, const char *text);
const Statement *say_quoted(Pool *pool, const void *bytes, size_t length); /* as a C string */
const Statement *say_words(Pool *pool, const char *text);
const Statement *say_fence(Pool *pool, const char *text);
const Statement *say_code(Pool *pool, const Statement *plain);

/* Our own punctuation and digits, or an author's CommonMark. Never the program's text. */
const Statement *say_markup(Pool *pool, const char *text);

/* NULL if C cannot say it briefly. */
const Statement *say_term(Pool *pool, const Image *image, const Term *term);

/* What these refer to must last as long as the statement. An unknown value gives NULL. */
const Statement *say_path(Pool *pool, const Path *path);
const Statement *say_value(Pool *pool, const Value *value);

/* Words that rest on a claim, and a claim's value as those words. An unknown value claims nothing.
 */
const Statement *say_claim(Pool *pool, const Claim *claim, const Statement *words);
const Statement *say_claimed_value(Pool *pool, const Claim *claim);

typedef enum { UNIT_BIT, UNIT_BYTE, UNIT_FRAME, UNIT_INSTRUCTION, UNIT_PLACE, UNIT_STEP } Unit;

const Statement *say_count(Pool *pool, uint64_t count, Unit unit); /* 1 byte, 3,000 steps */
const Statement *say_number(Pool *pool, uint64_t number);
const Statement *say_digits(Pool *pool, uint64_t number); /* one that is no amount: line 1024 */
const Statement *say_ordinal(Pool *pool, uint64_t number);
const Statement *say_address(Pool *pool, uint64_t address);

/* A `size` of 0 is the register's full width. */
const Statement *say_register(Pool *pool, Register reg, unsigned size);

/* A register; or memory at a register plus a constant, and the address of that. */
const Statement *say_operand(Pool *pool, const Operand *operand);
const Statement *say_offset(Pool *pool, const Operand *memory);

/* These leave out the parts that are NULL, and give NULL if all are. */
#define JOIN(pool, separator, ...)                                                                 \
    say_sequence((pool), (separator), (const Statement *[]){__VA_ARGS__},                          \
                 G_N_ELEMENTS(((const Statement *[]){__VA_ARGS__})))
#define SENTENCES(pool, ...) JOIN(pool, " ", __VA_ARGS__)
#define PARAGRAPHS(pool, ...) JOIN(pool, "\n\n", __VA_ARGS__)
const Statement *say_sequence(Pool *pool, const char *separator, const Statement *const *parts,
                              size_t count);
const Statement *say_joined(Pool *pool, const char *separator, const GPtrArray *parts);

/* "a, b and c", with a count in place of any past the sixth. NULL if it is empty. */
const Statement *say_list(Pool *pool, const GPtrArray *items);

/* Adds to an array for say_list or say_joined, unless the item is NULL. */
void statements_add(GPtrArray *items, const Statement *item);

/* The same, unless the array has that name already. */
void statements_add_new(GPtrArray *names, const Statement *name);

/* Whether two statements name the same thing in the same way. NULL names nothing. */
bool names_equal(const Statement *a, const Statement *b);

const Statement *say_capitalized(Pool *pool, const Statement *sentence);
const Statement *say_continuing(Pool *pool, const Statement *sentence);
const Statement *say_bracketed(Pool *pool, const Statement *inner); /* (inner); () for NULL */

/* `then` if `measured` is at most so wide as plain text; otherwise `instead`, which may be NULL. */
const Statement *say_if_fits(Pool *pool, const Statement *measured, unsigned columns,
                             const Statement *then, const Statement *instead);

/* `then` if `a` and `b` read the same, so that nothing is said twice; otherwise `instead`. */
const Statement *say_if_alike(Pool *pool, const Statement *a, const Statement *b,
                              const Statement *then, const Statement *instead);
