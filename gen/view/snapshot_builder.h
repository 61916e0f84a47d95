/* A camera takes the snapshots of one shadow, and keeps what the next of them can reuse. */
#pragma once

#include "analysis/shadow/shadow.h"
#include "view/snapshot.h"

typedef struct SnapshotBuilder SnapshotBuilder;

SnapshotBuilder *snapshot_builder_new(Shadow *shadow);
void snapshot_builder_free(SnapshotBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SnapshotBuilder, snapshot_builder_free)

/* See replay_snapshot and replay_running_rows. */
Snapshot *snapshot_builder_build(SnapshotBuilder *builder, StepNumber since);
GArray *snapshot_builder_running_rows(SnapshotBuilder *builder, StepNumber since);
