/* The names that an author gives to --highlight, --hide, --show and --callout, and what they stand
 * for at each step. */
#pragma once

#include "inspect/memory.h"

typedef struct Directions Directions;

/* The callouts' texts go in `strings`. */
Directions *directions_new(const Image *image, const Templates *templates, const ViewOptions *view,
                           Level level, Pool *strings, GError **error);
void directions_free(Directions *directions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Directions, directions_free)

/* Sets the Direction of each frame, object and slot that is named. */
void directions_apply(Directions *directions, Memory *memory);

Direction directions_for_register(const Directions *directions, Register reg);

/* Those that are named, and so belong in the column. */
RegisterSet directions_registers(const Directions *directions);

/* Fails if a name stood for nothing in any of the memories. */
bool directions_check(const Directions *directions, GError **error);
