/* Confinement. A compiler opens whatever its input names, so it runs under Landlock: it can read
 * the toolchain and the example's own files, and write only its temporary folder. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool sandbox_is_available(void);

/* A Landlock ruleset for running `tool`, or -1 with errno set. `readable` holds real paths. */
int sandbox_new(const char *tool, const GPtrArray *readable, const char *writable);

/* Confines the calling process. It makes only system calls, so it is safe after vfork. */
bool sandbox_enter(int ruleset);
