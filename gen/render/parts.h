/* The pieces of a page that read the same in every format. */
#pragma once

#include "layout/diagram.h"

/* The primer's sections, then those that only the second build (or NULL) has. Borrowed. */
GPtrArray *parts_primer(const Lesson *lesson, const Lesson *other);

/* "Step 5" */
char *parts_step_name(const Templates *templates, const Scene *scene);

/* "[0x401029]", "[0x401029 / 0x401030]" or "[0x401029–0x40103a]" */
void parts_append_addresses(GString *out, const Scene *scene);

/* Prose: the step's name, its instructions and their addresses. */
void parts_append_heading(GString *out, const Templates *templates, const Scene *scene);

/* Prose: "Line 10: `int y = 7;`", or the same with no number, for a page whose source has none.
 * NULL if the scene starts no statement. */
char *parts_statement(const Lesson *lesson, const Scene *scene, bool numbered);

/* A source as it is shown: verbatim, without the lines that only spoke to stackstep. `numbers`,
 * unless NULL, receives the number in the file of each line that is left, as unsigned. */
char *parts_source(const Lesson *lesson, const Source *source, GArray *numbers);

/* Prose: the event's sentence, after its title in bold. */
char *parts_event(const Templates *templates, const Event *event);

/* Source or output, with C escapes for all that cannot be shown but tabs and line ends. */
char *parts_verbatim(const Options *options, const char *text);

/* The same for a listing, whose comments may hold signs that --ascii spells out. */
char *parts_listing_text(const Options *options, const char *text);

/* The columns that a function's instructions need, so that its comments line up. */
unsigned parts_listing_width(const ListingFunction *function);

/* A body may be megabytes long, so a skeleton is filled with a mark and then put around it. */
#define BODY_MARK "\x02"
void parts_wrap_body(GString *body, const char *skeleton);

/* Whether a page has outgrown its limit, so that there is no use in going on with it. */
bool parts_too_large(const GString *page);
