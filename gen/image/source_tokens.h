/* The tokens of a C source as it was written: no macro is expanded, and comments and preprocessor
 * lines are left out. An operator of several characters is as many tokens. */
#pragma once

#include "base/range.h"
#include "compile/compile.h"

typedef struct {
    Range bytes; /* within the source's text */
    unsigned line;
    bool is_word; /* a name, a keyword or a number */
} SourceToken;

/* An array of SourceToken, in order. */
GArray *source_tokens(const Source *source);

static inline bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}
