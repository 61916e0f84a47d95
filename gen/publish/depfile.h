/* Make rules that name what an output was made from, as `gcc -MM -MP` writes them. */
#pragma once

#include <glib.h>

/* `products` holds Product. */
void depfile_append(GString *depfile, const char *target, const GPtrArray *products);
