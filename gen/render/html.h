/* The pieces of an HTML page. templates/html/ holds the styles and the script that go with them.
 *
 * What is written for every step is kept terse, since a page may have thousands. */
#pragma once

#include "layout/diagram.h"

/* html.c: the style sheets, joined. */
char *html_style(const Templates *templates, bool is_page, bool has_stepper);

/* html_code.c */
void html_append_sources(GString *out, const Lesson *lesson);
void html_append_listing(GString *out, const Lesson *lesson, unsigned build);
void html_append_both_listings(GString *out, const Lesson *const builds[2]);

/* html_steps.c. The diagram is text; the style sheet draws its boxes. */
void html_append_steps(GString *out, const Lesson *lesson, unsigned build, const char *id_prefix);
void html_append_diagrams(GString *out, const Lesson *lesson);
void html_append_both_stacks(GString *out, const Lesson *const builds[2]);

/* html_stepper.c: the controls, hidden until the script runs, and the data that it draws from. */
void html_append_stepper(GString *out, const Lesson *lesson, unsigned build, const char *name);

/* The class that gives a band its look. */
const char *html_band_class(const Band *band);
