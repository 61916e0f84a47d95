/* Errors. Every failure that reaches the user is bad usage, bad input or a missing tool, so there
 * is one domain and one code. A message is one line that gives the cause and then the remedy. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define STACKSTEP_ERROR (error_domain())

GQuark error_domain(void);

/* Always returns false, so that a caller can write `return error_set(...)`. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
