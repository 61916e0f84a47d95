/* An ELF's segments, sections and symbols. No size or offset in the file is trusted. */
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "image/tables.h"

#define PAGE_SIZE 4096

static bool file_holds(const ElfObject *object, uint64_t offset, uint64_t size) {
    return offset <= object->size && size <= object->size - offset;
}

static bool fits_address_space(const Image *image, uint64_t address, uint64_t size) {
    uint64_t top = image->arch->word == 8 ? 1ULL << 48 : 1ULL << 32;
    return address < top && size < top && image->bias + address + size < top;
}

static uint64_t choose_bias(const Image *image, const BuildOptions *options) {
    const LinuxFacts *facts = &image->target->os;
    if (image->tables->object->header.e_type != ET_DYN)
        return 0;
    if (!options->aslr)
        return facts->pie_base;
    uint64_t scattered = (options->aslr_seed + 1) * 0x9e3779b97f4a7c15; /* 2^64 / golden ratio */
    return facts->pie_base + (scattered >> (64 - facts->aslr_bits)) * PAGE_SIZE;
}

static bool add_segment(Image *image, const GElf_Phdr *header) {
    const ElfObject *object = image->tables->object;
    uint64_t start = image->bias + header->p_vaddr;
    GArray *segments = image->segments;
    if (header->p_filesz > header->p_memsz ||
        !fits_address_space(image, header->p_vaddr, header->p_memsz) ||
        (segments->len && start < g_array_index(segments, Segment, segments->len - 1).range.end))
        return false;
    Segment segment = {
        .range = {start, start + header->p_memsz},
        .data = (const uint8_t *)object->copy + (header->p_filesz ? header->p_offset : 0),
        .data_size = header->p_filesz,
        .writable = header->p_flags & PF_W,
        .executable = header->p_flags & PF_X,
    };
    if (header->p_memsz)
        g_array_append_val(segments, segment);
    uint64_t table = object->header.e_phoff;
    if (table >= header->p_offset && table - header->p_offset < header->p_filesz)
        image->program_headers = start + table - header->p_offset;
    return true;
}

static bool read_program_header(Image *image, const GElf_Phdr *header) {
    const ElfObject *object = image->tables->object;
    if (header->p_filesz && !file_holds(object, header->p_offset, header->p_filesz))
        return false;
    if (header->p_type == PT_TLS) {
        image->tls_size = header->p_memsz;
        image->tls_alignment = header->p_align;
    }
    if (header->p_type == PT_GNU_STACK)
        image->executable_stack = header->p_flags & PF_X;
    if (header->p_type == PT_INTERP && header->p_filesz) {
        g_autofree char *path =
            g_strndup((const char *)object->copy + header->p_offset, header->p_filesz);
        image->interpreter = image_string(image, path);
    }
    return header->p_type != PT_LOAD || add_segment(image, header);
}

static bool read_segments(Image *image) {
    const ElfObject *object = image->tables->object;
    image->elf_entry = image->bias + object->header.e_entry;
    image->program_header_count = object->header.e_phnum;
    for (unsigned i = 0; i < image->program_header_count; i++) {
        GElf_Phdr header;
        if (!gelf_getphdr(object->elf, (int)i, &header) || !read_program_header(image, &header))
            return false;
    }
    return image->segments->len > 0 && image->segments->len <= LIMIT_SEGMENTS;
}

/* A section is kept only where a segment loads it, and its bytes are that segment's. */
static void add_section(Image *image, const GElf_Shdr *header) {
    uint64_t start = image->bias + header->sh_addr;
    const Segment *segment = ranges_find(image->segments, start);
    if (!(header->sh_flags & SHF_ALLOC) || (header->sh_flags & SHF_TLS) || !header->sh_size ||
        !segment || header->sh_size > segment->range.end - start)
        return;
    uint64_t offset = start - segment->range.start;
    ElfSection section = {
        .range = {start, start + header->sh_size},
        .name = object_section_name(image->tables->object, header),
        .data = offset + header->sh_size <= segment->data_size ? segment->data + offset : NULL,
        .writable = header->sh_flags & SHF_WRITE,
        .executable = header->sh_flags & SHF_EXECINSTR,
    };
    g_array_append_val(image->tables->sections, section);
}

static void add_symbol(Image *image, const GElf_Sym *entry, const char *name, const char *file) {
    uint64_t start = image->bias + entry->st_value;
    if (GELF_ST_TYPE(entry->st_info) == STT_FUNC || GELF_ST_TYPE(entry->st_info) == STT_GNU_IFUNC)
        start = arch_code_address(image->arch, start);
    bool is_placed = entry->st_shndx != SHN_ABS && GELF_ST_TYPE(entry->st_info) != STT_TLS;
    const ElfSection *section = is_placed ? ranges_find(image->tables->sections, start) : NULL;
    Symbol symbol = {
        .range = {start, start + (section ? MIN(entry->st_size, section->range.end - start) : 0)},
        .name = name,
        .file = GELF_ST_BIND(entry->st_info) == STB_LOCAL ? file : "",
        .section = section,
        .type = GELF_ST_TYPE(entry->st_info),
        .binding = GELF_ST_BIND(entry->st_info),
    };
    g_array_append_val(image->tables->symbols, symbol);
}

static void read_symbols(Image *image, Elf_Scn *table) {
    GElf_Shdr header;
    Elf_Data *data = table && gelf_getshdr(table, &header) ? elf_getdata(table, NULL) : NULL;
    const char *file = "";
    GElf_Sym entry;
    for (int i = 1; data && gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(image->tables->object->elf, header.sh_link, entry.st_name);
        if (!name || !*name || entry.st_shndx == SHN_UNDEF ||
            strnlen(name, LIMIT_SYMBOL_LENGTH) == LIMIT_SYMBOL_LENGTH)
            continue;
        if (GELF_ST_TYPE(entry.st_info) == STT_FILE)
            file = name;
        else if (GELF_ST_TYPE(entry.st_info) != STT_SECTION)
            add_symbol(image, &entry, name, file);
    }
    ranges_sort(image->tables->symbols);
}

static bool read_sections(Image *image) {
    const ElfObject *object = image->tables->object;
    const GElf_Ehdr *file = &object->header;
    if (!file_holds(object, file->e_shoff, (uint64_t)file->e_shnum * file->e_shentsize))
        return false;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));)
        if (gelf_getshdr(section, &header))
            add_section(image, &header);
    ranges_sort(image->tables->sections);
    Elf_Scn *symbols = object_section_named(object, ".symtab");
    read_symbols(image, symbols ? symbols : object_section_named(object, ".dynsym"));
    return true;
}

bool image_read_elf(Image *image, const BuildOptions *options, GError **error) {
    const char *name = image->program->name;
    image->tables->object = object_open(image->program->elf);
    if (image->tables->object)
        image->bias = choose_bias(image, options);
    if (!image->tables->object || !read_segments(image) || !read_sections(image))
        return error_set(error, "%s is truncated or damaged; build or copy it again", name);
    uint64_t total = 0;
    FOR_EACH_IN (Segment, segment, image->segments)
        total += segment->range.end - segment->range.start;
    return total <= LIMIT_GUEST_MEMORY ||
           error_set(error, "the globals of %s are past the limit of %llu MiB; make them smaller",
                     name, LIMIT_GUEST_MEMORY / MIB);
}
