/* The bytes of those instructions that a listing gives only as text. They are assembled one after
 * another, each behind its length, with every address turned into a distance from the instruction.
 * That way the listing's own addresses may leave gaps or overlap. Each is assembled in a short and
 * a long form, since its text does not say which it had. */
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "compile/assembly.h"
#include "compile/build.h"
#include "compile/object.h"

#define PAGE_BITS 12
#define SECTION ".listing" /* not one of code, where RISC-V leaves lengths to the linker */
#define RECORD(instruction) ".long 2f-1f; 1: " instruction "; 2: "

typedef struct {
    const Arch *arch;
    const ToolchainFacts *facts;
    GArray *listing;
    GHashTable *labels; /* name to ListedInstruction */
    GRegex *relative, *plain, *padding;
    uint64_t unlisted; /* an address for the next function that is only named */
} ListingAssembler;

static ListedInstruction *listed(const ListingAssembler *writer, unsigned index) {
    return &g_array_index(writer->listing, ListedInstruction, index);
}

/* How many bytes the listing leaves for an instruction. 0 for the last. */
static uint64_t room_at(const ListingAssembler *writer, unsigned index) {
    return index + 1 < writer->listing->len
               ? listed(writer, index + 1)->address - listed(writer, index)->address
               : 0;
}

/* `operand` is an address, a label, or a function that the listing lacks. False for a register. */
static bool resolve_target(ListingAssembler *writer, ListedInstruction *instruction,
                           const char *operand, const char *name) {
    const ListedInstruction *labeled = *name ? NULL : g_hash_table_lookup(writer->labels, operand);
    char *end = NULL;
    uint64_t number = g_ascii_strtoull(operand, &end, 16);
    Operand reg;
    if (labeled) {
        instruction->target = labeled->address;
    } else if (!*end && (*name || strpbrk(operand, G_CSET_DIGITS))) {
        instruction->target = number;
    } else if (arch_register_parse(writer->arch, operand, &reg)) {
        return false;
    } else {
        instruction->target = writer->unlisted += 16;
        name = operand;
    }
    g_free(instruction->target_name);
    instruction->target_name = *name ? g_strdup(name) : NULL;
    return true;
}

static char *spell_page_address(const ListingAssembler *writer,
                                const ListedInstruction *instruction, const char *operands) {
    int64_t pages =
        (int64_t)((instruction->target >> PAGE_BITS) - (instruction->address >> PAGE_BITS));
    g_autofree char *count = g_strdup_printf("%" PRId64, pages);
    const char *digits = operands + strcspn(operands, G_CSET_DIGITS);
    g_autofree char *number = g_strndup(digits, strspn(digits, G_CSET_DIGITS));
    GString *text = g_string_new(writer->facts->page_template);
    g_string_replace(text, "COUNT", count, 0);
    g_string_replace(text, "REGISTER", number, 0);
    return g_string_free(text, FALSE);
}

/* The instruction with its target as a distance, or NULL if it has no target. */
static char *spell_relative(ListingAssembler *writer, unsigned index) {
    ListedInstruction *instruction = listed(writer, index);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(writer->relative, instruction->text, 0, &match))
        return NULL;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *mnemonic = parts[2];
    if (!resolve_target(writer, instruction, parts[4], parts[5] ? parts[5] : ""))
        return NULL;
    if (writer->facts->page_mnemonic && !g_ascii_strcasecmp(mnemonic, writer->facts->page_mnemonic))
        return spell_page_address(writer, instruction, parts[3]);
    if (writer->facts->absolute_mnemonics && word_in(writer->facts->absolute_mnemonics, mnemonic))
        return g_strdup_printf("%s %" PRIu64, mnemonic, instruction->target);
    return g_strdup_printf("%s%s %s .%+" PRId64, parts[1], mnemonic, parts[3],
                           (int64_t)(instruction->target - instruction->address));
}

/* NULL if the text could be more than one instruction. */
static char *spell(ListingAssembler *writer, unsigned index) {
    const char *text = listed(writer, index)->text;
    char *relative = spell_relative(writer, index);
    if (relative)
        return relative;
    /* Padding has many encodings that print alike. */
    uint64_t room = room_at(writer, index);
    bool is_padding = writer->facts->padding && g_regex_match(writer->padding, text, 0, NULL);
    if (is_padding && room > 0 && room <= sizeof listed(writer, index)->bytes)
        return g_strdup_printf(".nops %" PRIu64, room);
    bool is_literal = g_regex_match_simple("^\\.word\\s+0x[0-9a-f]+$", text, 0, 0);
    return is_literal || g_regex_match(writer->plain, text, 0, NULL) ? g_strdup(text) : NULL;
}

static bool is_att(const ListingAssembler *writer) {
    for (unsigned i = 0; i < writer->listing->len; i++)
        if (strpbrk(listed(writer, i)->text, "%$"))
            return true;
    return false;
}

/* Leaves `text` empty if the listing gives every instruction's bytes. */
static bool write_assembly(ListingAssembler *writer, const char *input, GString *text,
                           GError **error) {
    for (unsigned i = 0; i < writer->listing->len; i++) {
        const ListedInstruction *instruction = listed(writer, i);
        g_autofree char *spelled = spell(writer, i);
        if (instruction->size)
            continue;
        if (writer->arch->mode_bit && room_at(writer, i) % writer->arch->word)
            return error_set(
                error,
                "%s:%u: Thumb code needs its bytes; list it with objdump -d, or gdb's disas /r",
                input, instruction->line);
        if (!spelled)
            return error_set(error,
                             "%s:%u: this is not one instruction; correct or remove the line",
                             input, instruction->line);
        const char *widen = *spelled == '.' ? NULL : writer->facts->long_form_prefix;
        const char *narrow = writer->facts->short_form_prefix;
        g_string_append_printf(text, "# %u \"<listing>\"\n", instruction->line);
        g_string_append_printf(text, RECORD("%s %s") RECORD("%s %s") "\n", narrow ? narrow : "",
                               spelled, widen ? widen : "", spelled);
    }
    if (text->len)
        g_string_prepend(text, ".section " SECTION ", \"a\"\n");
    if (!text->len || !writer->facts->nasm_format)
        return true;
    g_autofree char *sized = assembly_spell_sizes(text->str);
    g_string_printf(text, ".allow_index_reg\n%s\n%s",
                    is_att(writer) ? "" : ".intel_syntax noprefix", sized);
    return true;
}

/* Takes the record at `*at` if it is the first for its instruction, or fills the room exactly. */
static bool read_record(const ListingAssembler *writer, unsigned index, const Elf_Data *data,
                        size_t *at) {
    ListedInstruction *instruction = listed(writer, index);
    const uint8_t *record = (const uint8_t *)data->d_buf + *at;
    if (*at + 4 > data->d_size || !*record || *record > sizeof instruction->bytes ||
        (*at += 4 + *record) > data->d_size)
        return false;
    /* Between functions, a gap is more likely padding than the long form of a compressed return. */
    bool may_end_function = g_str_has_prefix(instruction->text, "ret") || *instruction->text == 'j';
    bool may_be_padded = writer->facts->short_form_prefix && may_end_function &&
                         room_at(writer, index) && listed(writer, index + 1)->label;
    if (!instruction->size || (*record == room_at(writer, index) && !may_be_padded)) {
        instruction->size = *record;
        memcpy(instruction->bytes, record + 4, instruction->size);
    }
    return true;
}

static bool read_bytes(const ListingAssembler *writer, const ElfObject *object) {
    Elf_Scn *code = object_section_named(object, SECTION);
    Elf_Scn *relocations = object_section_named(object, ".rela" SECTION);
    relocations = relocations ? relocations : object_section_named(object, ".rel" SECTION);
    const Elf_Data *data = code ? elf_getdata(code, NULL) : NULL;
    size_t at = 0;
    int next_relocation = 0;
    for (unsigned i = 0; data && i < writer->listing->len; i++) {
        if (listed(writer, i)->size)
            continue;
        for (int form = 0; form < 2; form++)
            if (!read_record(writer, i, data, &at))
                return false;
        GElf_Rela relocation;
        for (; object_relocation(relocations, next_relocation, &relocation) &&
               relocation.r_offset < at;
             next_relocation++)
            listed(writer, i)->is_unlinked |=
                !g_regex_match(writer->relative, listed(writer, i)->text, 0, NULL);
    }
    return data != NULL;
}

static bool assemble(Build *build, const ListingAssembler *writer, const GString *text,
                     GError **error) {
    const char *input = build->options->inputs[0];
    if (!build_prepare_tools(build, NULL, error))
        return false;
    g_autofree char *path = workspace_write(build->workspace, "listing.s", text, error);
    g_autofree char *output = workspace_path(build->workspace, "listing.o");
    g_autoptr(GPtrArray) command = build_compiler_command(build);
    command_add(command, "-c", "-o", TOOL_WORKSPACE "/listing.o", path, NULL);
    g_autoptr(GError) failure = NULL;
    if (!path)
        return false;
    if (!build_run(build, command, NULL, &failure)) {
        g_autoptr(GString) message = g_string_new(failure->message);
        g_string_replace(message, "<listing>", input, 0);
        return error_set(error, "%s", message->str);
    }
    g_string_replace(build->messages, "<listing>", input, 0);
    g_autoptr(GBytes) bytes = text_read_bytes(output, LIMIT_INPUT_SIZE, error);
    g_autoptr(ElfObject) object = bytes ? object_open(bytes) : NULL;
    return bytes &&
           ((object && read_bytes(writer, object)) ||
            error_set(error, "%s has a line that is not one instruction; remove it", input));
}

bool listing_assemble(Build *build, GError **error) {
    const ToolchainFacts *facts = &build->program->target->toolchain;
    g_autofree char *pattern = g_strdup_printf(
        "^((?:bnd |addr32 )?)(%s)\\s+((?:[\\w#$]+\\s*,\\s*)*)<?([\\w.@]+)>?(?:\\s*<(.*)>)?$",
        facts->relative_mnemonics);
    g_autoptr(GRegex) relative = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) plain = g_regex_new(
        "^[a-z][\\w.]*(\\s+(?![\\s:])[-+*\\w\\s,.:%$#!()[\\]{}]*)?$", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) padding = g_regex_new(facts->padding ? facts->padding : "", 0, 0, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    ListingAssembler writer = {build->program->target->arch,
                               facts,
                               build->program->listing,
                               labels,
                               relative,
                               plain,
                               padding,
                               0};
    writer.unlisted = (listed(&writer, writer.listing->len - 1)->address | 0xffff) + 0x10001;
    for (unsigned i = 0; i < writer.listing->len; i++)
        if (listed(&writer, i)->label)
            g_hash_table_insert(labels, listed(&writer, i)->label, listed(&writer, i));
    g_autoptr(GString) text = g_string_new(NULL);
    return write_assembly(&writer, build->options->inputs[0], text, error) &&
           (!text->len || assemble(build, &writer, text, error));
}
