/* The commands, and what they share. This folder holds the only code that prints or exits. */
#pragma once

#include "options/options.h"
#include "pipeline/batch.h"

enum { EXIT_DONE, EXIT_FOUND, EXIT_BAD, EXIT_CUT_SHORT };

/* Returns the exit code. Options.inputs holds the words after the command's name. An error that is
 * set is printed for it. */
typedef int CommandFunction(const Options *options, GError **error);

CommandFunction command_walk, command_update, command_check, command_audit, command_filter,
    command_mdbook, command_site, command_man, command_completion;

typedef struct {
    const char *name;
    const char *operands;
    const char *help;
    CommandFunction *run;
} Command;

/* The first is the main one, which is not named on the command line. A row of NULLs ends it. */
extern const Command commands[];

char *cli_help(void);

/* All of stdin, which may be a socket and so cannot be opened by name. */
GBytes *cli_read_stdin_bytes(GError **error);
char *cli_read_stdin(GError **error);

/* To stdout. */
bool cli_print(const char *text, GError **error);
bool cli_print_bytes(GBytes *bytes, GError **error);

/* To stderr. */
void cli_warn(const char *text);
void cli_report(const GError *error);

/* Runs the jobs, with progress on a terminal. */
void cli_run_jobs(const GPtrArray *jobs, const Options *options, PinPolicy pins);

/* A copy without the command's operands, for the examples that it builds. */
Options *cli_shared_options(const Options *options);
