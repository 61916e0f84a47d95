/* The project: its root, and the files in it. */
#pragma once

#include <glib.h>

/* The real path of the git work tree around `path`, or NULL. */
char *project_work_tree(const char *path);

/* The files under a folder, in order, but for links, hidden folders and node_modules. */
GPtrArray *project_walk(const char *folder);

/* The files of the whole project, spelled from the current folder: those that git does not ignore,
 * or without git those that a walk finds. */
GPtrArray *project_files(const char *root);
