/* --part map: an address map as a snapshot, so that every format can draw it. Each region stands in
 * for a frame, and each object for a slot. */
#pragma once

#include "view/snapshot.h"

/* `entries` are MapEntry, as map_read gives them. */
Snapshot *snapshot_of_map(const GArray *entries, const Templates *templates, bool is_flipped);
