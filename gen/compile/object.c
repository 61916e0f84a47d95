#include "compile/object.h"

#include <dwarf.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

/* libdw would open whatever file an "altlink" names, and inflate a section to any size. */
static gboolean is_safe_for_libdw(const ElfObject *object) {
    uint64_t room = LIMIT_INPUT_SIZE;
    GElf_Shdr header;
    GElf_Chdr compressed;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? object_section_name(object, &header) : "";
        uint64_t size = gelf_getchdr(section, &compressed) ? compressed.ch_size : 0;
        if (strstr(name, "debugaltlink") || g_str_has_prefix(name, ".zdebug") || size > room)
            return FALSE;
        room -= size;
    }
    return TRUE;
}

ElfObject *object_open(GBytes *bytes) {
    g_autoptr(ElfObject) object = g_new0(ElfObject, 1);
    object->size = g_bytes_get_size(bytes);
    object->copy = g_memdup2(g_bytes_get_data(bytes, NULL), object->size);
    elf_version(EV_CURRENT);
    object->elf =
        object->size >= sizeof(Elf64_Ehdr) ? elf_memory(object->copy, object->size) : NULL;
    if (!object->elf || !gelf_getehdr(object->elf, &object->header))
        return NULL;
    if (object->header.e_type != ET_REL && is_safe_for_libdw(object))
        object->dwarf = dwarf_begin_elf(object->elf, DWARF_C_READ, NULL);
    return g_steal_pointer(&object);
}

void object_free(ElfObject *object) {
    dwarf_end(object->dwarf);
    elf_end(object->elf);
    g_free(object->copy);
    g_free(object);
}

const char *object_section_name(const ElfObject *object, const GElf_Shdr *header) {
    size_t names = 0;
    elf_getshdrstrndx(object->elf, &names);
    const char *name = elf_strptr(object->elf, names, header->sh_name);
    return name ? name : "";
}

Elf_Scn *object_section_named(const ElfObject *object, const char *name) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));)
        if (gelf_getshdr(section, &header) && !strcmp(object_section_name(object, &header), name))
            return section;
    return NULL;
}

/* Asking for no split unit keeps libdw from opening the .dwo file that a unit may name. */
GArray *object_units(const ElfObject *object) {
    GArray *units = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    Dwarf_Die die;
    uint8_t kind = 0;
    for (Dwarf_CU *unit = NULL; object->dwarf && dwarf_get_units(object->dwarf, unit, &unit, NULL,
                                                                 &kind, &die, NULL) == 0;)
        if (kind == DW_UT_compile && dwarf_tag(&die) == DW_TAG_compile_unit)
            g_array_append_val(units, die);
    return units;
}

gboolean object_relocation(Elf_Scn *section, int index, GElf_Rela *relocation) {
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Rel plain;
    if (!data || gelf_getrela(data, index, relocation))
        return data != NULL;
    if (!gelf_getrel(data, index, &plain))
        return FALSE;
    *relocation = (GElf_Rela){.r_offset = plain.r_offset, .r_info = plain.r_info};
    return TRUE;
}

bool object_imports(const ElfObject *object) {
    Elf_Scn *table = object_section_named(object, ".dynsym");
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!table || !gelf_getshdr(table, &header))
        return false;
    for (int i = 1; gelf_getsym(elf_getdata(table, NULL), i, &symbol); i++) {
        const char *name = elf_strptr(object->elf, header.sh_link, symbol.st_name);
        bool is_optional = GELF_ST_BIND(symbol.st_info) == STB_WEAK && symbol.st_shndx == SHN_UNDEF;
        bool is_runtimes = !name || !*name ||
                           word_in("__libc_start_main abort __global_pointer$ _IO_stdin_used "
                                   "_DYNAMIC_LINKING __RLD_MAP",
                                   name);
        bool is_own = GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF;
        if (!is_optional && !is_runtimes && !is_own)
            return true;
    }
    return false;
}
