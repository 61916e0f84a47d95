/* Builds and runs examples for tests. Any error on the way fails the test. */
#pragma once

#include "pipeline/run.h"

/* `flags` is written as on a command line, as "--cc clang -O2". */
Options *example_options(const char *path, const char *flags);
Run *example_run_file(const char *path, const char *flags);

/* Saves `text` under `name` in a temporary folder, and runs that. */
Run *example_run(const char *name, const char *text, const char *flags);

/* The same, with another way to run the file. */
typedef Run *ExampleRunner(const char *path, const char *flags);
Run *example_run_saved(const char *name, const char *text, const char *flags,
                       ExampleRunner *runner);
