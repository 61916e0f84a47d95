/* The formatter against objdump, on real instructions. */
#include <glib/gstdio.h>

#include "support/instruction_samples.h"
#include "support/recording.h"

#define BASE 0x800000

typedef struct {
    const char *arch, *flags;
    Syntax syntax;
} Dialect;

/* Removes what we spell differently on purpose: spaces, comments, prefixes and segments that change
 * nothing, a count of 1, which versions of objdump disagree on, and a suffix that it leaves out on
 * i386. */
static GRegex *noise_of(const Dialect *dialect) {
    if (g_str_equal(dialect->arch, "arm64"))
        return g_regex_new("\\s+//.*|\\s", 0, 0, NULL);
    if (g_str_equal(dialect->arch, "arm"))
        return g_regex_new("\\s+[@;].*|\\s|\\b(sl|r10)\\b", 0, 0, NULL);
    return g_regex_new("#.*|\\b(data16|cs|ds|bnd|notrack|repz(?= ret)) |%?[cdes]s:|\\s|[][]|"
                       "\\+eiz\\*1|,%eiz,1|\\$(0x)?1,|0x(?=1\\b)|(?<=cvtsi2s[sd])l",
                       0, 0, NULL);
}

/* We also differ in padding, floats, register lists, a negative offset from rip, and the size of
 * the accumulator's absolute operand. */
static bool is_comparable(const Instruction *instruction, const char *theirs) {
    /* On ARM, we give large constants in hex, both registers of a pair, and floats as such. */
    if (g_regex_match_simple(", #-?\\d{4,}\\t@|\\t(mov[wt]|(ldr|str)d|v(mov|cmp)\\S*\\t.*#)",
                             theirs, 0, 0) &&
        instruction->size == 4 && strpbrk(theirs, "#["))
        return false;
    return !instruction->unsupported && !instruction->privileged &&
           instruction->operation != OP_NOP && !strstr(theirs, "e+0") && !strstr(theirs, "e-0") &&
           !strchr(theirs, '{') && !strstr(theirs, "rip+0xffff") &&
           (strstr(theirs, "PTR") || strchr(theirs, '%') || !strstr(theirs, "s:0x"));
}

static char *objdump(const Arch *arch, const Dialect *dialect, const GArray *samples) {
    g_autoptr(GByteArray) code = g_byte_array_new();
    for (unsigned i = 0; i < samples->len; i++) {
        const InstructionSample *sample = &g_array_index(samples, InstructionSample, i);
        g_byte_array_append(code, sample->bytes, sample->size);
    }
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("stackstep-test-XXXXXX", &path, NULL), NULL);
    g_assert_true(g_file_set_contents(path, (char *)code->data, code->len, NULL));
    g_autofree char *quoted = g_shell_quote(path);
    char *listing =
        command_output("%s-objdump -Dz -b binary --no-show-raw-insn --adjust-vma=%d %s %s",
                       recording_triple(arch), BASE, dialect->flags, quoted);
    g_remove(path);
    return listing;
}

static void compare(const Arch *arch, const Dialect *dialect, const GArray *samples) {
    g_autoptr(Decoder) decoder = decoder_new(arch);
    g_autoptr(GRegex) noise = noise_of(dialect);
    g_autofree char *listing = objdump(arch, dialect, samples);
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    char **line = lines, *rest = NULL;
    uint64_t address = BASE;
    unsigned compared = 0;
    for (unsigned i = 0; i < samples->len; i++) {
        const InstructionSample *sample = &g_array_index(samples, InstructionSample, i);
        Instruction instruction;
        g_assert_true(decoder_decode(decoder, sample->bytes, sample->size, address, &instruction));
        address += sample->size;
        while (line[1] &&
               (g_ascii_strtoull(*line, &rest, 16) < instruction.address || *rest != ':'))
            line++;
        if (g_ascii_strtoull(*line, &rest, 16) != instruction.address ||
            !is_comparable(&instruction, rest))
            continue;
        g_autofree char *text = decoder_format(decoder, &instruction, dialect->syntax, NULL, NULL);
        g_autofree char *ours = g_regex_replace_literal(noise, text, -1, 0, "", 0, NULL);
        g_autofree char *theirs = g_regex_replace_literal(noise, rest + 2, -1, 0, "", 0, NULL);
        compared++;
        if (!g_str_equal(ours, theirs)) {
            g_test_message("%s, but objdump says %s", text, rest + 2);
            g_test_fail();
        }
    }
    g_assert_cmpuint(compared, >, samples->len / 2);
}

static void test_against_objdump(const void *name) {
    static const Dialect dialects[] = {
        {"x86-64", "-m i386:x86-64", SYNTAX_ATT},
        {"x86-64", "-m i386:x86-64 -M intel", SYNTAX_INTEL},
        {"i386", "-m i386", SYNTAX_ATT},
        {"i386", "-m i386 -M intel", SYNTAX_INTEL},
        {"arm64", "-m aarch64", SYNTAX_INTEL},
        {"arm", "-m arm", SYNTAX_INTEL},
    };
    const Arch *arch = target_by_name(name, NULL)->arch;
    g_autoptr(GArray) samples = instruction_samples(arch);
    for (size_t i = 0; samples && i < G_N_ELEMENTS(dialects); i++)
        if (g_str_equal(dialects[i].arch, name))
            compare(arch, &dialects[i], samples);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/format/x86-64", "x86-64", test_against_objdump);
    g_test_add_data_func("/format/i386", "i386", test_against_objdump);
    g_test_add_data_func("/format/arm64", "arm64", test_against_objdump);
    g_test_add_data_func("/format/arm", "arm", test_against_objdump);
    return g_test_run();
}
