/* The loader and the shared libraries: the only host files that a guest can reach. */
#pragma once

#include <libelf.h>

#include "image/image.h"

typedef struct {
    char *name;
    int descriptor;
    GMappedFile *file;
    Elf *elf;
    uint64_t base; /* where it was mapped; 0 until then */
} Library;

typedef struct Libraries Libraries;

Libraries *libraries_new(const Program *program);
void libraries_free(Libraries *libraries);

/* Only the last part of the path counts, since the path comes from the example's ELF. NULL unless
 * that names a shared object for the target which really lies in its library folder. */
Library *libraries_open(Libraries *libraries, const char *path);

/* Among the dynamic symbols of those that are mapped. 0 or NULL if there is none. */
uint64_t libraries_object_address(const Libraries *libraries, const char *name);
const char *libraries_name_at(const Libraries *libraries, uint64_t address);
