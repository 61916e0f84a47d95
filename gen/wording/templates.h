/* Templates: the files of templates/, embedded in the binary, with an author's overrides on top.
 *
 * A file is a skeleton or a block of prose, except under wording/, where each `key=text` line of a
 * `[group]` is one phrase, known as "group.key". `{{name}}` marks where a value goes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Templates Templates;

/* `overrides` is a folder laid out like templates/, or NULL. It may replace single phrases. An
 * override that uses a name its original lacks is an error here, so filling can never fail. */
Templates *templates_load(const char *overrides, GError **error);
void templates_free(Templates *templates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Templates, templates_free)

/* A file, by its path: "primer/stack.md". For phrases, see phrases.h. */
const char *templates_text(const Templates *templates, const char *path);

/* Takes name and value pairs up to a NULL. Values go in as they are and are not scanned again. */
char *templates_fill(const Templates *templates, const char *path, ...) G_GNUC_NULL_TERMINATED;

/* Whether templates/ has this file. An override can only replace one. */
bool template_exists(const char *path);

/* The next `{{name}}` in a template's text, and its length with the braces; or NULL. */
const char *template_next_name(const char *text, size_t *length);

/* The paths of the override files that were read, in a fixed order. */
const GPtrArray *templates_override_paths(const Templates *templates);
