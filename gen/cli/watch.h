/* Waiting for a change to the files that pages are made from. It polls, because that also works on
 * shared folders and with editors that save by renaming. */
#pragma once

#include "options/options.h"

typedef struct Watch Watch;

/* `options` are the command's, and must outlive the watch. */
Watch *watch_new(const Options *options);
void watch_free(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)

/* Returns once anything has changed since it last returned, or since the watch was made. `pages`
 * are the Documents that have been built since then, or NULL. */
void watch_wait(Watch *watch, const GPtrArray *pages);
