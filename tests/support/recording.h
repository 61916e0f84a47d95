/* Examples taken as far as their trace, and questions about it. Any error fails the test. */
#pragma once

#include "pipeline/run.h"
#include "trace/cursor.h"

/* As example_run and example_run_file, but with no analysis. `name` gives the language. */
Run *recording_of(const char *name, const char *text, const char *flags);
Run *recording_of_file(const char *path, const char *flags);

/* NULL if the options' program does not build or cannot start. */
Run *recording_try(const Options *options, GError **error);

/* Marks the test as skipped, and is false, unless the program is installed. */
bool recording_needs(const char *program);
bool recording_needs_compiler(const char *arch);

/* What the names of an architecture's tools start with. */
const char *recording_triple(const Arch *arch);
bool recording_can_build(const char *flags); /* the compilers that these options name */

/* Adds `path`/ARCH for each architecture. The test gets "--arch ARCH". */
void recording_add_for_each_arch(const char *path, void (*test)(const char *flags));

/* The entries, library calls, system calls and faults in order, as "start printf qsort( callback
 * )qsort". A jump ends in `~`, a fault in `!` and the end of the run in `.`. */
char *recording_outline(const Run *run);

/* A cursor that peeks at the `ordinal`th record (from 1) with this name in its detail. */
Cursor *recording_find(const Run *run, const char *name, unsigned ordinal);

void recording_assert_exit(const Run *run, int status);
void recording_assert_signal(const Run *run, int signal, Fault fault);
void recording_assert_cut_short(const Run *run, const char *part_of_reason, bool at_limit);

/* Skips the test, and is true, if these flags or this name are MIPS's. It lacks `what`. */
bool recording_mips_lacks(const char *flags, const char *what);
