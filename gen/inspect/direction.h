/* How an author wants something drawn, by --highlight, --hide, --show and --callout. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool is_emphasized;
    enum { FOLDING_USUAL, FOLDING_HIDDEN, FOLDING_SHOWN } folding;
    const char *remark; /* plain text, or NULL */
} Direction;
