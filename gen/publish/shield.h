/* Shields: what keeps Jekyll and Hugo from reading an example's braces as their own templates. */
#pragma once

#include <stdbool.h>

/* Markdown that comes through them as `text` reads. `path` is the page that it is for, or NULL. */
char *shield_markdown(const char *text, const char *path, bool is_inline);
