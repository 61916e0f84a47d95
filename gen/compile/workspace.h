/* A workspace: a temporary folder, and the one tool at a time that may write to it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* What tools are told their current folder is called. They record it, and it is always right. */
#define TOOL_FOLDER "/proc/self/cwd"

/* Likewise for the workspace, which they get as an open descriptor. */
#define TOOL_WORKSPACE_DESCRIPTOR 3
#define TOOL_WORKSPACE "/proc/self/fd/" G_STRINGIFY(TOOL_WORKSPACE_DESCRIPTOR)

/* Another way to a tool's stdout, which its own parts may have put to other use. */
#define TOOL_OUTPUT_DESCRIPTOR 4
#define TOOL_OUTPUT "/proc/self/fd/" G_STRINGIFY(TOOL_OUTPUT_DESCRIPTOR)

typedef struct {
    char *folder;
    pid_t running; /* the tool's process group, or 0 */
} Workspace;

typedef struct {
    char *const *arguments; /* the first is an absolute path */
    const char *folder;     /* to run in */
    int ruleset;            /* from sandbox_new, or -1 to run unconfined */
    const GString *in;      /* its stdin, as a file in memory; may be NULL */
    GString *out, *err;
    int status; /* as waitpid gives it */
} ToolRun;

Workspace *workspace_new(GError **error);
void workspace_free(Workspace *workspace);

/* Where stackstep itself finds a file that a tool wrote. */
char *workspace_path(const Workspace *workspace, const char *name);

/* Returns the new file's path as tools know it. */
char *workspace_write(const Workspace *workspace, const char *name, const GString *content,
                      GError **error);

/* Runs a tool in a scrubbed environment, under limits on time, memory and output. Fails only if it
 * cannot start or runs out of time. */
bool workspace_run(Workspace *workspace, ToolRun *run, GError **error);
