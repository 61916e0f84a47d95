/* Folders. One exists if the example has made it, or if a file's name leads through it. */
#pragma once

#include "machine/files.h"

bool folder_exists(Machine *machine, const char *path);

/* A descriptor from which getdents reads the names that it now has; or -errno. */
int64_t folder_open(Machine *machine, const char *path, unsigned flags);

/* These give 0 or -errno. */
int64_t folder_remove(Machine *machine, const char *path);
int64_t folder_rename(Machine *machine, const char *from, const char *to);
