/* The project: its root, the files in it, and what git knows of them. */
#pragma once

#include <glib.h>

/* The real path of the git work tree around `path`, or NULL. */
char *project_work_tree(const char *path);

/* The files under a folder, in order, but for links, hidden folders and node_modules. */
GPtrArray *project_walk(const char *folder);

/* The files of the whole project, spelled from the current folder: those that git does not ignore,
 * or without git those that a walk finds. */
GPtrArray *project_files(const char *root);

/* The innermost of a real path and its folders that git ignores, in any work tree around it. NULL
 * if there is none, and also, with an error, if git cannot tell. */
char *project_ignored_part(const char *path, GError **error);

/* Git is asked once for each work tree, until this is called. */
void project_forget_ignored(void);

/* The text of a file in one of git's revisions, such as "HEAD" or ":2". NULL if there is none. */
char *project_file_in(const char *revision, const char *path);
