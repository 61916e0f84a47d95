/* A temporary project folder for tests of compiling and loading, which stop short of a run. */
#pragma once

#include "image/image.h"

typedef struct {
    char *folder;
    Options *options;
    Program *program;
    Image *image;
    GError *error;
} Scratch;

Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Names are relative to the folder. */
void scratch_write(const Scratch *scratch, const char *name, const char *text);
void scratch_shell(const Scratch *scratch, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes a command line of inputs and options, and replaces the options; builds nothing yet. */
void scratch_configure(Scratch *scratch, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Compiles and loads by the current options. NULL, with the error kept, if either fails. */
const Image *scratch_try(Scratch *scratch);

/* Both steps at once. Each fails the test if the outcome is the other one. */
const Image *scratch_load(Scratch *scratch, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *scratch_refusal(Scratch *scratch, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The names of the example's functions, separated by spaces. */
char *function_names(const Image *image);

/* Every instruction with its address, line and comment: all that a page takes from the code. */
char *image_summary(const Image *image);

/* Registers a test for each architecture that has glibc. Its data is the Arch. */
void add_for_each_arch(const char *path, GTestDataFunc test);
