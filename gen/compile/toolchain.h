/* The host's tools and C library for one target. */
#pragma once

#include "arch/toolchain.h"

typedef struct {
    char *compiler; /* an absolute path */
    bool is_clang;
    char *target_flag; /* NULL if the compiler needs none */
} Toolchain;

/* The architecture that the options ask for, by --arch or by a flag such as -m32. */
const Arch *toolchain_arch(const Options *options, GError **error);

/* `cc` is NULL for gcc. The error names the package to install. */
Toolchain *toolchain_find(const Arch *arch, const char *cc, GError **error);
void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

/* The folder with the target's C library, or nothing if it is not installed. */
GStrv toolchain_library_dirs(const Arch *arch, const Options *options);

/* `file` is "libc.so.6" to run a program, and "crt1.o" to link one as well. */
bool toolchain_require_library(const Arch *arch, const Options *options, const char *file,
                               GError **error);
