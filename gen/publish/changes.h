/* Changes: how one rendering of an example differs from another. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The first few differences between their diagrams, in words: "step 7: `y` moved from `rbp-0x8` to
 * `rbp-0xc`". `first_step` names a diagram that has no heading. */
GPtrArray *changes_in_words(const char *before, const char *after, bool is_html,
                            unsigned first_step);

/* The start of their unified diff, made safe for a terminal. */
char *changes_as_diff(const char *before, const char *after, const char *label);

/* changes_tex.c: the same sentences for TikZ; and generated LaTeX without its commands. */
GPtrArray *changes_in_tikz(const char *before, const char *after);
char *changes_text_of_tex(const char *tex);
