/* The names of what the example uses from libraries: GOT slots, PLT entries and linked-in code. */
#include <string.h>

#include "image/tables.h"
#include "libc/functions.h"

const char *image_spell_library_name(Image *image, const char *name) {
    static const char *const prefixes[] = {".pic.", "__isoc99_", "__isoc23_", "__sysv_", "__xpg_"};
    static const char *const renamed[][2] = {
        {"_setjmp", "setjmp"}, {"__sigsetjmp", "sigsetjmp"},
        {"_IO_getc", "getc"},  {"cfree", "free"},
        {"_IO_putc", "putc"},  {"__stack_chk_fail_local", "__stack_chk_fail"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            name += strlen(prefixes[i]);
    g_autofree char *bare = g_strndup(name, strcspn(name, "@"));
    for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
        if (strcmp(bare, renamed[i][0]) == 0)
            return renamed[i][1];
    return image_string(image, bare);
}

/* Of a library's several names for one thing, the public one is global and has no underscores. */
static unsigned obscurity(const Symbol *symbol) {
    bool is_unknown = !libc_function(symbol->name)->prototype;
    return 32 * (symbol->type != STT_GNU_IFUNC) + 8 * MIN(strspn(symbol->name, "_"), 2) +
           4 * is_unknown + 2 * (symbol->binding == STB_LOCAL) + (symbol->binding == STB_WEAK);
}

static const Symbol *best_symbol_at(const Image *image, uint64_t address) {
    const GArray *symbols = image->tables->symbols;
    const Symbol *best = NULL;
    for (unsigned i = ranges_first_from(symbols, address); i < symbols->len; i++) {
        const Symbol *symbol = &g_array_index(symbols, Symbol, i);
        if (symbol->range.start != address)
            break;
        if (symbol->section && symbol->type != STT_NOTYPE &&
            (!best || obscurity(symbol) < obscurity(best)))
            best = symbol;
    }
    return best;
}

static void add_name(Image *image, GArray *names, Range range, const char *name) {
    Name entry = {range, image_spell_library_name(image, name)};
    g_array_append_val(names, entry);
}

/* A static program's relocations name no symbol, only the function that picks an implementation. */
static const char *relocation_name(const Image *image, const GElf_Shdr *header,
                                   const GElf_Rela *relocation) {
    Elf *elf = image->tables->object->elf;
    if (!GELF_R_SYM(relocation->r_info)) {
        uint64_t chooser = relocation->r_addend
                               ? image->bias + (uint64_t)relocation->r_addend
                               : image_word_at(image, image->bias + relocation->r_offset);
        const Symbol *symbol = best_symbol_at(image, arch_code_address(image->arch, chooser));
        return symbol && symbol->type == STT_GNU_IFUNC ? symbol->name : NULL;
    }
    Elf_Scn *table = elf_getscn(elf, header->sh_link);
    GElf_Shdr table_header;
    GElf_Sym symbol;
    if (!table || !gelf_getshdr(table, &table_header) ||
        !gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(relocation->r_info), &symbol))
        return NULL;
    return elf_strptr(elf, table_header.sh_link, symbol.st_name);
}

static void read_slots(Image *image, Elf_Scn *relocations, const GElf_Shdr *header) {
    GElf_Rela relocation;
    for (int i = 0; object_relocation(relocations, i, &relocation); i++) {
        uint64_t slot = image->bias + relocation.r_offset;
        const ElfSection *section = ranges_find(image->tables->sections, slot);
        bool in_got = section && g_str_has_prefix(section->name, ".got");
        const char *name = in_got ? relocation_name(image, header, &relocation) : NULL;
        if (name)
            add_name(image, image->tables->library_names, (Range){slot, slot + image->arch->word},
                     name);
    }
}

/* An entry runs from the end of one jump to the end of the next, which goes through its slot. */
static void read_stubs(Image *image, const ElfSection *section, GArray *stubs) {
    Constants constants = {0};
    uint64_t start = section->range.start;
    Instruction instruction;
    for (uint64_t at = start; at < section->range.end;) {
        if (!image_decode_at(image, at, &instruction)) {
            at++;
            continue;
        }
        at += instruction.size;
        uint64_t origin = constants_origin(&constants, image, &instruction.src[0]);
        constants_step(&constants, image, &instruction);
        uint64_t onward = 0; /* an entry may start with a jump that only leaves Thumb */
        if (instruction.operation != OP_JUMP ||
            (instruction_target(&instruction, &onward) && onward == at + 2))
            continue;
        const Name *slot = ranges_find(image->tables->library_names, origin);
        if (slot)
            add_name(image, stubs, (Range){start, at}, slot->name);
        start = at;
    }
}

static uint64_t dynamic_value(const Image *image, int64_t tag) {
    Elf_Scn *section = object_section_named(image->tables->object, ".dynamic");
    GElf_Dyn entry;
    for (int i = 0; section && gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++)
        if (entry.d_tag == tag)
            return entry.d_un.d_val;
    return 0;
}

/* MIPS's GOT has no relocations: after its local entries come the last dynamic symbols, in order.
 * Code keeps an address far into it, so that 16 bits reach all of it. */
static void read_mips_slots(Image *image) {
    enum { GP_OFFSET = 0x7ff0 };
    Elf *elf = image->tables->object->elf;
    Elf_Scn *table = object_section_named(image->tables->object, ".dynsym");
    uint64_t got = image->bias + dynamic_value(image, DT_PLTGOT), word = image->arch->word;
    uint64_t slot = got + dynamic_value(image, DT_MIPS_LOCAL_GOTNO) * word;
    GElf_Shdr header;
    GElf_Sym symbol;
    image->tables->got = got + GP_OFFSET;
    for (int i = (int)dynamic_value(image, DT_MIPS_GOTSYM);
         table && gelf_getshdr(table, &header) && gelf_getsym(elf_getdata(table, NULL), i, &symbol);
         i++, slot += word) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (name && symbol.st_shndx == SHN_UNDEF)
            add_name(image, image->tables->library_names, (Range){slot, slot + word}, name);
    }
}

static uint64_t find_got(const Image *image) {
    uint64_t got = 0;
    FOR_EACH_IN (ElfSection, section, image->tables->sections)
        if (strcmp(section->name, ".got.plt") == 0 || (!got && strcmp(section->name, ".got") == 0))
            got = section->range.start;
    return got;
}

void image_read_library_names(Image *image) {
    ImageTables *tables = image->tables;
    tables->got = find_got(image);
    FOR_EACH_IN (Symbol, symbol, tables->symbols)
        symbol->c_name = image_spell_library_name(image, symbol->name);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(tables->object->elf, section));)
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_ALLOC) &&
            (header.sh_type == SHT_RELA || header.sh_type == SHT_REL))
            read_slots(image, section, &header);
    if (tables->object->header.e_machine == EM_MIPS && image->interpreter)
        read_mips_slots(image);
    ranges_sort(tables->library_names);

    g_autoptr(GArray) stubs = g_array_new(FALSE, FALSE, sizeof(Name));
    FOR_EACH_IN (ElfSection, section, tables->sections)
        if (section->executable && section->data && strstr(section->name, "plt"))
            read_stubs(image, section, stubs);
    g_array_append_vals(tables->library_names, stubs->data, stubs->len);
    ranges_sort(tables->library_names);
}

const char *image_library_name_at(const Image *image, uint64_t address) {
    const Name *name = ranges_find(image->tables->library_names, address);
    if (name)
        return name->name;
    const Symbol *symbol = best_symbol_at(image, address);
    if (!symbol || image_function_at(image, address) || image_global_at(image, address))
        return NULL;
    return symbol->c_name;
}

bool image_uses_library(const Image *image, const char *function) {
    FOR_EACH_IN (Name, name, image->tables->library_names)
        if (g_str_equal(name->name, function))
            return true;
    return false;
}
