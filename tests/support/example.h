/* Builds and runs examples for tests. Any error on the way fails the test. */
#pragma once

#include "pipeline/run.h"
#include "wording/templates.h"

/* `flags` is written as on a command line, as "--cc clang -O2". */
Options *example_options(const char *path, const char *flags);
Run *example_try(const Options *options, GError **error);
Run *example_run_file(const char *path, const char *flags);

/* A run keeps no options, so tests remember them beside it. */
void remember_options(const Run *run, const Options *options);
Options *options_of(const Run *run);
const Templates *builtin_templates(void);

/* Saves `text` under `name` in a temporary folder, and runs that. */
Run *example_run(const char *name, const char *text, const char *flags);

/* The same, with another way to run the file. */
typedef Run *ExampleRunner(const char *path, const char *flags);
Run *example_run_saved(const char *name, const char *text, const char *flags,
                       ExampleRunner *runner);
