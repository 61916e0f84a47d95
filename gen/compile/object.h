/* An ELF file in memory, opened with libelf and libdw. */
#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>
#include <glib.h>

typedef struct {
    void *copy; /* libelf may write to what it is given */
    size_t size;
    Elf *elf;
    GElf_Ehdr header;
    Dwarf *dwarf; /* NULL without debug information */
} ElfObject;

/* NULL if the bytes are no ELF. */
ElfObject *object_open(GBytes *bytes);
void object_free(ElfObject *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfObject, object_free)

/* "" if it has none. */
const char *object_section_name(const ElfObject *object, const GElf_Shdr *header);
Elf_Scn *object_section_named(const ElfObject *object, const char *name);

/* The DIE of each compilation unit. */
GArray *object_units(const ElfObject *object);

/* Entry `index` of a section of relocations, with or without addends. False past the last. */
gboolean object_relocation(Elf_Scn *section, int index, GElf_Rela *relocation);

/* Whether it takes anything from a shared library besides what the start files may. */
bool object_imports(const ElfObject *object);
