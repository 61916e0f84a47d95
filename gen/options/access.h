/* Access: which files a page, a source comment or an #include may bring into a page.
 *
 * Those come from contributors. Once links are followed, such a file must lie in the root, and must
 * be neither hidden (a name that starts with a dot) nor ignored by git, since that is where secrets
 * are kept. Only the command line can vouch for anything else. */
#pragma once

#include "options/options.h"

/* Sets the root for a page or an example in `folder`, unless the user chose one: the git work tree,
 * or outside git the folder itself. */
void access_enter(PathOptions *paths, const char *folder);

/* Whether the root is a whole project, rather than one file's folder. */
bool access_has_project(const PathOptions *paths);

/* Whether a page may spell out the way to this path: it lies in the root or, if there is no
 * project, under the current folder. */
bool access_is_near(const PathOptions *paths, const char *path);

/* The error names the file and the remedy. With no root, any path will do. */
bool access_check(const PathOptions *paths, const char *path, GError **error);

/* Lets documents read this file, or all that is not hidden in this folder. */
void access_vouch(PathOptions *paths, const char *path);

/* Vouches for what the command line names, but for its operands: --allow, flags and files. */
void access_trust_command_line(Options *options);

/* A page tells nothing of its machine, so it spells a path outside the project as this and its
 * last name. Such a name stands for the allowed path that ends with it. */
#define HIDDEN_FOLDER ".../"
char *access_hide_path(const char *path);

/* A compiler or one of its flags, with any absolute path in it hidden. */
char *access_hide_in_word(const char *word);

/* The allowed path or word that `hidden` stands for, or NULL. */
const char *access_find_hidden(const PathOptions *paths, const char *hidden);
