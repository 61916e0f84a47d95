/* Reading a listing: objdump's, gdb's, or lines of address, instruction and comment. Any other
 * line is prose, and is passed over. */
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "compile/build.h"

#define HEX "[0-9a-f]"
#define HEX_DIGITS G_CSET_DIGITS "abcdefABCDEF"

typedef struct {
    GArray *listing;
    GRegex *heading, *instruction, *generated_comment;
    char *label; /* for the next instruction */
} ListingReader;

static char *fetch(const GMatchInfo *match, const char *group) {
    char *text = g_match_info_fetch_named(match, group);
    if (text && *g_strstrip(text))
        return text;
    g_free(text);
    return NULL;
}

/* Where objdump prints whole words, they are little-endian. */
static void append_bytes(ListedInstruction *instruction, const char *text) {
    for (char *end = NULL; text && *text; text = end + strcspn(end, HEX_DIGITS)) {
        uint64_t value = g_ascii_strtoull(text, &end, 16);
        for (const char *at = text; at < end && instruction->size < sizeof instruction->bytes;
             at += 2, value >>= 8)
            instruction->bytes[instruction->size++] = (uint8_t)value;
    }
}

static void listed_clear(ListedInstruction *instruction) {
    g_free(instruction->text);
    g_free(instruction->label);
    g_free(instruction->comment);
    g_free(instruction->target_name);
}

/* A disassembler's own remark is not the author's, but it may name an address. */
static void read_comment(const ListingReader *reader, ListedInstruction *instruction,
                         char *comment) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!comment || !g_regex_match(reader->generated_comment, comment, 0, &match)) {
        instruction->comment = comment;
        return;
    }
    g_autofree char *address = fetch(match, "address");
    instruction->target = address ? g_ascii_strtoull(address, NULL, 16) : 0;
    instruction->target_name = fetch(match, "name");
    g_free(comment);
}

static void read_instruction(ListingReader *reader, const GMatchInfo *match, unsigned line) {
    g_autofree char *address = fetch(match, "address");
    g_autofree char *bytes = fetch(match, "bytes");
    g_autofree char *text = fetch(match, "text");
    GArray *listing = reader->listing;
    ListedInstruction *last =
        listing->len ? &g_array_index(listing, ListedInstruction, listing->len - 1) : NULL;
    /* objdump wraps the bytes of a long instruction, and with -r it lists relocations. */
    if (!text || g_str_has_prefix(text, "R_")) {
        if (last && text)
            last->is_unlinked = true;
        else if (last)
            append_bytes(last, bytes);
        return;
    }
    ListedInstruction instruction = {
        .address = g_ascii_strtoull(address, NULL, 16),
        .line = line,
        .text = g_steal_pointer(&text),
        .label = reader->label ? g_steal_pointer(&reader->label) : fetch(match, "label"),
    };
    append_bytes(&instruction, bytes);
    instruction.is_in_halfwords = bytes && strspn(bytes, HEX_DIGITS) == 4;
    read_comment(reader, &instruction, fetch(match, "comment"));
    g_array_append_val(listing, instruction);
}

static void read_line(ListingReader *reader, const char *text, unsigned line) {
    g_autoptr(GMatchInfo) heading = NULL;
    g_autoptr(GMatchInfo) instruction = NULL;
    if (g_regex_match(reader->heading, text, 0, &heading)) {
        g_free(reader->label);
        reader->label = g_match_info_fetch(heading, 1);
    } else if (g_regex_match(reader->instruction, text, 0, &instruction)) {
        read_instruction(reader, instruction, line);
    }
}

static void read_lines(GArray *listing, const char *text) {
    g_autoptr(GRegex) heading =
        g_regex_new("^\\s*(?|(?:0x)?" HEX "+ <(.+)>|Dump of assembler code for function (.+)|"
                    "<?([a-z_.][\\w.$@]*)>?(?:\\(.*\\))?):\\s*(?:(?:;|#|//).*)?$",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) instruction = g_regex_new(
        "^\\s*(?:=>\\s*)?(?<address>0x" HEX "{1,16}|" HEX "{1,16}(?=:)|(?=\\w*\\d)" HEX "{5,16})"
        "(?:\\s*<(?:(?<label>[\\w.@]+)(?:\\+0)?|[^>]*)>)?:?\\s+"
        "(?<bytes>(?:" HEX "{2}(?:\\s+|$))+|" HEX "{8}\\s+|" HEX "{4}(?: " HEX
        "{4} *| +)\\t|(?=\\w*\\d)" HEX "{4}\\s+)?+"
        "(?<text>[a-z.(].*?)?(?:(?:;|//|#(?![-\\d])|(?<=\\s)@)(?<comment>.*))?$",
        G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) generated = g_regex_new(
        "^(?:(?<address>(?:0x)?" HEX "+)(?: <(?<name>[^>]+)>)|0x" HEX
        "+(?: +-?\\d[\\d.e+-]*)?|\\((?:(?:0x)?" HEX
        "+ <.*>|(?:mov|str|ldr|adr) .*)\\)|<UNDEFINED>.*|#-?\\d+|b\\.\\w+(, b\\.\\w+)*)$",
        0, 0, NULL);
    ListingReader reader = {listing, heading, instruction, generated, NULL};
    unsigned line = 1;
    for (const char *at = text; *at; line++) {
        const char *end = strchrnul(at, '\n');
        g_autoptr(GString) copy = g_string_new_len(at, end - at);
        g_string_replace(copy, "\u2212", "-", 0); /* a word processor's minus sign */
        read_line(&reader, copy->str, line);
        at = *end ? end + 1 : end;
    }
    g_free(reader.label);
}

static bool mentions(const GArray *listing, const char *pattern) {
    g_autoptr(GRegex) name = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    for (unsigned i = 0; i < listing->len; i++)
        if (g_regex_match(name, g_array_index(listing, ListedInstruction, i).text, 0, NULL))
            return true;
    return false;
}

static bool mentions_register(const GArray *listing, const Arch *arch, Register reg) {
    g_autofree char *pattern = g_strdup_printf("\\b%s\\b", arch->registers[reg].name);
    return mentions(listing, pattern);
}

/* objdump names the architecture. Any other listing gives it away by its mnemonics or registers. */
static const Target *infer_target(const GArray *listing, const char *text) {
    for (unsigned i = 0; target_at(i); i++)
        if (strstr(text, target_at(i)->toolchain.objdump_format))
            return target_at(i);
    for (unsigned i = 0; target_at(i); i++)
        if (target_at(i)->toolchain.telltale && mentions(listing, target_at(i)->toolchain.telltale))
            return target_at(i);
    for (unsigned i = 0; target_at(i); i++) {
        const Target *target = target_at(i);
        if (mentions_register(listing, target->arch, target->arch->sp) ||
            mentions_register(listing, target->arch, target->arch->fp))
            return target;
    }
    return target_default();
}

static int by_address(const void *left, const void *right) {
    const ListedInstruction *a = left;
    const ListedInstruction *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* A page may show the same line twice; two instructions at one address are a mistake. */
static bool drop_repeats(GArray *listing, const char *input, GError **error) {
    ListedInstruction *all = (ListedInstruction *)listing->data;
    for (unsigned i = 1; i < listing->len; i++)
        if (all[i].address == all[i - 1].address && strcmp(all[i].text, all[i - 1].text) != 0)
            return error_set(error,
                             "%s:%u: line %u already has an instruction at 0x%" PRIx64
                             "; correct one of the addresses",
                             input, all[i].line, all[i - 1].line, all[i].address);
    unsigned kept = 1;
    for (unsigned i = 1; i < listing->len; i++) {
        ListedInstruction instruction = all[i];
        all[i] = (ListedInstruction){0};
        if (instruction.address == all[kept - 1].address)
            listed_clear(&instruction);
        else
            all[kept++] = instruction;
    }
    g_array_set_size(listing, kept);
    return true;
}

/* A delay slot is part of its branch's bytes. Our own pages give a `nop` there as `jr $ra; nop`. */
static void join_delay_slots(GArray *listing, const Arch *arch) {
    g_autoptr(Decoder) decoder = decoder_new(arch);
    for (unsigned i = 0; i < listing->len; i++) {
        ListedInstruction *line = &g_array_index(listing, ListedInstruction, i);
        bool is_followed = i + 1 < listing->len && line[1].address == line->address + line->size;
        bool says_nop = line->comment && g_str_has_prefix(line->comment, "nop");
        uint8_t bytes[2 * sizeof line->bytes] = {0}; /* a `nop` is all zeros */
        memcpy(bytes, line->bytes, line->size);
        if (is_followed)
            memcpy(bytes + line->size, line[1].bytes, line[1].size);
        Instruction whole;
        if (!(is_followed || says_nop) ||
            !decoder_decode(decoder, bytes, sizeof bytes, line->address, &whole) ||
            !whole.has_delay_slot || whole.unsupported)
            continue;
        memcpy(line->bytes, bytes, line->size = whole.size);
        if (is_followed)
            g_array_remove_index(listing, i + 1);
        else
            g_clear_pointer(&line->comment, g_free);
    }
}

bool build_load_listing(Build *build, GError **error) {
    const BuildOptions *options = build->options;
    const char *input = options->inputs[0];
    Program *program = build->program;
    const Source *source = program->sources->pdata[0];
    program->is_listing = true;
    program->elf = g_bytes_new(NULL, 0);
    program->listing = g_array_new(FALSE, FALSE, sizeof(ListedInstruction));
    g_array_set_clear_func(program->listing, (GDestroyNotify)listed_clear);
    g_autofree char *text = text_as_seen(source->text);
    read_lines(program->listing, text);
    if (!program->listing->len)
        return error_set(error,
                         "%s has no line with an address and an instruction; if it is "
                         "assembly without addresses, name it .s or .asm",
                         input);
    program->target = options->arch ? target_by_name(options->arch, error)
                                    : infer_target(program->listing, source->text);
    g_array_sort(program->listing, by_address);
    if (!program->target || !drop_repeats(program->listing, input, error) ||
        !listing_assemble(build, error))
        return false;
    join_delay_slots(program->listing, program->target->arch);
    return true;
}
