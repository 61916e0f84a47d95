/* A verdict: what `check` has to say about one region, and the forms in which CI systems read it.
 */
#pragma once

#include "publish/document.h"

typedef enum { VERDICT_PASSED, VERDICT_FAILED, VERDICT_ERROR } VerdictKind;

typedef struct {
    VerdictKind kind;
    char *path;
    unsigned line;
    char *summary; /* one line; NULL if it passed */
    char *detail;  /* whole lines, or "" */
} Verdict;

Verdict *verdict_on_region(const Document *document, const Region *region);

/* For a page or a region that could not be checked. */
Verdict *verdict_on_error(const char *path, unsigned line, const char *message);
void verdict_free(Verdict *verdict);

char *verdict_as_text(const Verdict *verdict);

/* GitHub wants the path from the root. */
char *verdict_as_annotation(const Verdict *verdict, const char *root);
char *verdicts_as_junit(const GPtrArray *verdicts);
