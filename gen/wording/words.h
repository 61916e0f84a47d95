/* Phrases from the templates, and the small grammar that joins them. Every string returned belongs
 * to the Words and lasts until words_reset, so sentences can be nested freely. */
#pragma once

#include "base/pool.h"
#include "meaning/term.h"

/* Characters of the program's input or output that a sentence quotes. */
#define MOST_QUOTED 40

typedef struct {
    const Templates *templates;
    const Image *image;
    Syntax syntax;
    Pool pool;
    GHashTable *terms; /* Term to its text, which a reset leaves */
} Words;

void words_init(Words *words, const Templates *templates, const Image *image, Syntax syntax);
void words_reset(Words *words);
void words_clear(Words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)

/* Frees `text`, which may be NULL, and gives a copy. */
const char *words_keep(Words *words, char *text);
const char *words_format(Words *words, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Plain text: see term_text. The term must outlive the Words. */
const char *words_term(Words *words, const Term *term);

/* A phrase with its name and value pairs. */
#define SAY(words, ...) words_fill((words), __VA_ARGS__, NULL)
const char *words_fill(Words *words, const char *id, ...) G_GNUC_NULL_TERMINATED;

/* The phrase "group.key". */
const char *words_id(Words *words, const char *group, const char *key);

/* Two sentences in a row. Either may be NULL. */
const char *words_then(Words *words, const char *first, const char *second);

/* "a, b and c", with a count in place of any past the sixth. */
const char *words_list(Words *words, const GPtrArray *items);

/* "1 byte", "3,000 steps": `noun` is a key of the [one] and [many] groups. */
const char *words_count(Words *words, uint64_t count, const char *noun);
const char *words_number(Words *words, uint64_t number);
const char *words_ordinal(Words *words, unsigned number);

/* Prose: a code span; or a value, which stays bare if it is a decimal number. NULL gives NULL. */
const char *words_code(Words *words, const char *text);
const char *words_value(Words *words, const char *text);
const char *words_address(Words *words, uint64_t address);

/* Plain text. A `size` of 0 is the register's full width. */
const char *words_hex(Words *words, uint64_t number);
const char *words_register(Words *words, Register reg, unsigned size);
const char *words_operand_register(Words *words, const Operand *operand);

/* A register at full width, as a code span. */
const char *words_register_code(Words *words, Register reg);

/* A condition's key in the wording: "less-equal". */
const char *condition_key(Condition condition);
