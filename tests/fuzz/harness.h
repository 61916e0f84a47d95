/* What the libFuzzer targets share. Each fuzz_NAME.c takes bytes where a user's file would come in,
 * and aborts if a rule that holds for every input is broken. */
#pragma once

#include "pipeline/run.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* From here on no compiler or assembler can be found, so that an input costs no process. */
void fuzz_hide_tools(void);

/* The defaults, with the current folder as the root, and few steps. */
Options *fuzz_options(void);

/* A path that holds these bytes until the next call. */
const char *fuzz_file(const uint8_t *data, size_t size);

/* The bytes as stackstep reads a text file, or NULL if it refuses them. */
char *fuzz_text(const uint8_t *data, size_t size);

/* Aborts unless there is either a result, or an error with a message. Frees the error. */
bool fuzz_expect_answer(const void *result, GError **error);

/* Loads the example. The fuzzer's bytes pick whether one that needs no C library is also run to its
 * page, and in which format. */
void fuzz_example(Options *options, const uint8_t *data, size_t size);
