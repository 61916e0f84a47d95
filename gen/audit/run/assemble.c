/* A listing, taken to decoded instructions. A line that cannot be costs only itself. */
#include <string.h>

#include "audit/check/checks.h"
#include "audit/run/follow.h"
#include "audit/run/programs.h"
#include "base/error.h"

#define MOST_ATTEMPTS 6
#define MOST_GUESSES 3
#define MADE_UP_START 0x401000
#define MADE_UP_SPACING 16

/* Each line of the listing is two of the text, the first for its label. */
static char *write_text(const MachineCode *code, const bool *is_bad) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < code->lines->len; i++) {
        const AssembledLine *line = machine_code_line(code, i);
        const char *label = line->listed->label, *bytes = line->listed->bytes;
        g_string_append_printf(text, "%s%s\n0x%" PRIx64 ": ", label ? label : "", label ? ":" : "",
                               line->address);
        bool is_word = !code->arch->pushed_by_call && strcspn(bytes, " ") == 8;
        unsigned digits = 0;
        for (; !is_bad[i] && *bytes; bytes++) {
            if (g_ascii_isxdigit(*bytes))
                g_string_append_printf(text, "%c%s", *bytes,
                                       ++digits % (is_word ? 8 : 2) ? "" : " ");
        }
        g_string_append_printf(text, "%s\n", is_bad[i] ? "nop" : line->listed->text);
    }
    return g_string_free(text, FALSE);
}

/* False if the message blames no line that was not known to be bad. */
static bool mark_bad_lines(const char *message, bool *is_bad, unsigned count) {
    bool is_new = false;
    for (const char *at = message; (at = strstr(at, ".lst:")); at++) {
        uint64_t index = (g_ascii_strtoull(at + strlen(".lst:"), NULL, 10) - 1) / 2;
        is_new |= index < count && !is_bad[index];
        is_bad[MIN(index, count)] = true;
    }
    return is_new;
}

static Program *assemble(const MachineCode *code, const Options *options, bool *is_bad,
                         GError **error) {
    for (unsigned attempt = 1;; attempt++) {
        g_autofree char *text = write_text(code, is_bad);
        g_autoptr(Options) own = options_for_shown_code(options, "page.lst", text, code->arch);
        g_autoptr(GError) failure = NULL;
        Program *program = compile_program(&own->build, &own->paths, &failure);
        if (program)
            return program;
        if (!mark_bad_lines(failure->message, is_bad, code->lines->len) ||
            attempt == MOST_ATTEMPTS) {
            error_set(error, "%.*s", (int)strcspn(failure->message, "\n"), failure->message);
            return NULL;
        }
    }
}

/* Another machine's bytes may decode, but not to what is written beside them. */
static bool is_as_written(const AssembledLine *line) {
    return !*line->listed->bytes || *line->instruction.mnemonic == *line->spelling.mnemonic ||
           !line->instruction.src_count;
}

/* Machines that differ only in their word take the same text, but save an address in its own size.
 */
static bool saves_part_of_address(const Arch *arch, const Instruction *instruction) {
    const Operand *source = instruction->src, *slot = instruction->dst;
    return operation_is(instruction->operation, TRAIT_COPIES) && source->kind == OPERAND_REGISTER &&
           slot->kind == OPERAND_MEMORY && slot->size < arch->word && arch->link != NO_REGISTER &&
           source->reg == arch->link;
}

static unsigned decode(MachineCode *code, const Program *program, const bool *is_bad) {
    g_autoptr(Decoder) decoder = decoder_new(code->arch);
    unsigned decoded = 0;
    FOR_EACH_IN (ListedInstruction, listed, program->listing) {
        AssembledLine *line = g_hash_table_lookup(code->by_address, &listed->address);
        unsigned size = listed->size;
        listed->size = 0; /* so that check_lengths passes over what is not decoded */
        if (!line || is_bad[line - machine_code_line(code, 0)])
            continue;
        line->spelling = spelling_of(line->listed->text, code->arch);
        line->is_unlinked = listed->is_unlinked;
        line->is_decoded =
            decoder_decode(decoder, listed->bytes, size, listed->address, &line->instruction) &&
            line->instruction.size == size && is_as_written(line);
        listed->size = line->is_decoded ? size : 0;
        if (line->is_decoded && saves_part_of_address(code->arch, &line->instruction))
            return 0;
        decoded += line->is_decoded;
    }
    return decoded;
}

static MachineCode *start_code(const Listing *listing, const Arch *arch) {
    MachineCode code = {listing, arch, g_array_new(FALSE, TRUE, sizeof(AssembledLine)),
                        .by_address = g_hash_table_new(g_int64_hash, g_int64_equal)};
    g_array_set_size(code.lines, listing->lines->len);
    for (unsigned i = 0; i < listing->lines->len; i++) {
        AssembledLine *line = &g_array_index(code.lines, AssembledLine, i);
        line->listed = &g_array_index(listing->lines, ListedLine, i);
        line->address =
            listing->has_addresses ? line->listed->address : MADE_UP_START + MADE_UP_SPACING * i;
        g_hash_table_insert(code.by_address, &line->address, line);
    }
    return g_memdup2(&code, sizeof code);
}

static MachineCode *attempt(const Listing *listing, const Arch *arch, const Options *options,
                            Report *report, GError **error) {
    g_autoptr(MachineCode) code = start_code(listing, arch);
    g_autofree bool *is_bad = g_new0(bool, listing->lines->len + 1);
    g_autoptr(Program) program = assemble(code, options, is_bad, error);
    if (!program)
        return NULL;
    if (3 * decode(code, program, is_bad) < 2 * listing->lines->len) {
        error_set(error, "it is not code for %s", arch->name);
        return NULL;
    }
    code->convention = program->target->convention;
    code->is_illustrative = listing->has_addresses && !check_lengths(listing, program, report);
    return g_steal_pointer(&code);
}

MachineCode *machine_code_new(const Claims *claims, const Listing *listing, const Options *options,
                              Report *report, GError **error) {
    const Target *given = options->build.arch ? target_by_name(options->build.arch, NULL) : NULL;
    MachineCode *code = NULL;
    g_autoptr(GError) first = NULL;
    for (unsigned rank = 0; !code && rank < (given ? 1 : MOST_GUESSES); rank++) {
        const Arch *arch =
            given ? given->arch : machine_guessed(&listing->votes, &claims->votes, rank);
        code = attempt(listing, arch, options, report, first ? NULL : &first);
    }
    if (!code)
        error_set(error, "%s", first->message);
    return code;
}

void machine_code_free(MachineCode *code) {
    g_hash_table_unref(code->by_address);
    g_array_unref(code->lines);
    g_free(code);
}
