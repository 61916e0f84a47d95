/* A camera takes the snapshots of one shadow, and keeps what the next of them can reuse. */
#pragma once

#include "analysis/shadow/shadow.h"
#include "view/snapshot.h"

typedef struct Camera Camera;

Camera *camera_new(Shadow *shadow);
void camera_free(Camera *camera);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Camera, camera_free)

/* See replay_snapshot and replay_running_rows. */
Snapshot *camera_take(Camera *camera, StepNumber since);
GArray *camera_running_rows(Camera *camera, StepNumber since);
