/* Markers: the comments that stackstep reads and writes in a page.
 *
 * Users keep these in their repositories, so every later release must read them, and the checksum
 * of a text must never change. A new fact goes in a new attribute: on a region's `made` and
 * closing lines, a reader ignores those that it does not know. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    MARKER_OPEN,  /* stackstep src="fact.c": the author's own */
    MARKER_BEGIN, /* stackstep:begin */
    MARKER_MADE,  /* stackstep:made from=ORIGIN loose=SUM */
    MARKER_CLOSE, /* /stackstep sum=SUM */
    MARKER_PAGE,  /* stackstep:page src="fact.c" from=ORIGIN loose=SUM sum=SUM ends a page */
} MarkerKind;

/* The last two are comments that end with their line. */
typedef enum { STYLE_HTML, STYLE_MDX, STYLE_TEX, STYLE_RST } MarkerStyle;

typedef struct {
    char *name;
    char *value; /* NULL for a bare name */
} Attribute;

typedef struct {
    MarkerKind kind;
    MarkerStyle style;
    size_t length;      /* in bytes, delimiters included */
    GArray *attributes; /* Attribute */
} RegionMarker;

/* Whether `text` starts like a marker. */
bool marker_starts(const char *text);

/* Reads the marker that `line` starts with. */
RegionMarker *marker_parse(const char *line, GError **error);
void marker_free(RegionMarker *marker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegionMarker, marker_free)

/* NULL if the attribute is missing or has no value. */
const char *marker_value(const RegionMarker *marker, const char *name);

/* Whether an attribute of a generated page records how it was made, rather than sets an option. */
bool marker_is_record(const char *name);

/* Appends ` name="value"`, spelled so that no value can end a comment or wake a template engine. */
void marker_append_attribute(GString *attributes, const char *name, const char *value);

/* `attributes` is empty or starts with a space. */
char *marker_format(MarkerKind kind, MarkerStyle style, const char *attributes);

/* Generated text without what editors and checkouts change freely: the kind of line end, spaces at
 * the ends of lines, and empty lines before and after. */
char *marker_normal_text(const char *text);

/* The checksum of that. */
char *marker_sum(const char *text);
