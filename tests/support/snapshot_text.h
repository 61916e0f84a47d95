/* Snapshots as text, so that two can be compared. */
#pragma once

#include "view/snapshot.h"

/* Every field of every frame and row. */
char *snapshot_text(const Snapshot *snapshot);
