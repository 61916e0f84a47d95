/* A document: a page's bytes, and the places in it that stackstep fills. It is never parsed and
 * printed again; new text is spliced into the original. */
#pragma once

#include "page/lines.h"
#include "pipeline/batch.h"
#include "publish/marker.h"

typedef enum {
    REGION_BLOCK,
    REGION_VALUE, /* one value, inside a sentence */
    REGION_PAGE,  /* the whole of a generated page, which then has no other region */
} RegionKind;

typedef struct {
    RegionKind kind;
    RegionMarker *marker; /* the one with the options */
    unsigned line;        /* that marker's, from 1 */
    size_t start, end;    /* the bytes that filling it replaces */
    char *margin;         /* what its lines start with, in a list or a quotation */
    char *line_end;
    bool in_table;
    bool follows_error; /* a marker above it, which it may go on from, could not be read */

    char *fence; /* the last `c` fence since the block before it, or NULL */
    unsigned fence_line;

    /* What it was last filled with. Each is NULL if the page does not have it. */
    char *body;
    char *sum;
    char *loose_sum; /* see loose.h */
    char *origin;

    /* See conflict.h. The rest of the region is then as our side of the merge has it. */
    enum { CONFLICT_NONE, CONFLICT_GENERATED, CONFLICT_EDITED } conflict;
    bool needs_same_example; /* its example was found by name, and has yet to prove itself */

    Job job; /* see region.h */
} Region;

typedef struct {
    unsigned line;
    char *message;
} DocumentError;

typedef struct {
    char *path;
    PageKind kind;
    char *text;
    char *saved;        /* the text with its merge conflicts, or NULL if it has none */
    GPtrArray *regions; /* Region, in order */
    GArray *errors;     /* DocumentError, by line. A document that has any is not written */
} Document;

/* Any other page is read as Markdown. */
#define DOCUMENT_MARKUP_EXTENSIONS "html htm svg"
#define DOCUMENT_TEX_EXTENSIONS "tex ltx tikz"
#define DOCUMENT_RST_EXTENSIONS "rst rest"
PageKind document_kind_of(const char *path);

/* Reads past mistakes, and keeps them as the document's errors. */
Document *document_open(const char *path, const char *text);
/* The same, but a merge conflict is text like any other. */
Document *document_scan(const char *path, const char *text);
void document_add_error(Document *document, unsigned line, const char *message);

/* These fail at the first mistake, with an error that starts with "path:line: ". */
Document *document_parse(const char *path, const char *text, GError **error);
Document *document_read(const char *path, GError **error);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* A page's exact bytes, as a string. */
char *document_read_text(const char *path, GError **error);

/* The region of a generated page, or NULL if the document is an author's own. */
Region *document_whole_page(const Document *document);
