/* The tokens of one line of a diagram, a caption or a listing. Every layout is made of the same
 * few: numbers, registers, offsets, walls, rules and arrows. */
#pragma once

#include "page/page.h"
#include "target/arch.h"

/* A longer line is prose. */
#define DIAGRAM_LINE_BYTES 1024

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_REGISTER,
    TOKEN_OFFSET, /* from the stack or frame pointer: `rbp-0x4`, `-4(%rbp)`, `[sp, #12]` */
    TOKEN_QUOTED,
    TOKEN_WALL,
    TOKEN_RULE,
    TOKEN_LEFT, /* arrows */
    TOKEN_RIGHT,
    TOKEN_DOTS,
    TOKEN_SIGN, /* any other character */
} TokenKind;

typedef struct {
    TokenKind kind;
    Span span;
    unsigned gap;    /* spaces before it */
    char sign;       /* a TOKEN_SIGN's character, or a number's `+` or `-`; else 0 */
    uint64_t value;  /* a number or an offset, with its sign applied */
    unsigned digits; /* how many, if it is hexadecimal; else 0 */
    Operand operand; /* a register, or an offset's base */
    bool taken;      /* a parser has found its meaning */
} Token;

/* `at[count]` and the two after it are TOKEN_END, so a parser may look ahead freely. */
typedef struct {
    const char *text;
    unsigned count;
    Token *at;
} Tokens;

Tokens tokens_read(const char *text, const Arch *arch);
void tokens_clear(Tokens *tokens);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tokens, tokens_clear)

/* `list` is lower-case words with single spaces between them. Letter case is ignored. */
bool word_is_any(const char *word, const char *list);
bool token_in(const Tokens *tokens, unsigned index, const char *list);
bool tokens_mention(const Tokens *tokens, unsigned start, unsigned end, const char *list);

static inline bool token_is_sign(const Token *token, char sign) {
    return token->kind == TOKEN_SIGN && token->sign == sign;
}

/* True if all of `text` is one integer, in decimal or hexadecimal. */
bool number_parse(const char *text, uint64_t *value);
