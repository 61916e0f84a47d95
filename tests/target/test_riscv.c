/* Our RISC-V decoder against objdump: on every instruction of the C library, and on all 16-bit
 * patterns. */
#include <glib/gstdio.h>

#include "base/text.h"
#include "support/instruction_samples.h"
#include "support/recording.h"

typedef struct {
    const char *arch, *machine, *library;
} Variant;

static void add_word(GByteArray *code, GHashTable *seen, uint32_t word) {
    bool is_longer_than_ours = (word & 0x1f) == 0x1f;
    if (!is_longer_than_ours && g_hash_table_add(seen, GUINT_TO_POINTER(word)))
        g_byte_array_append(code, (const uint8_t *)&word, (word & 3) == 3 ? 4 : 2);
}

/* Each encoding once. */
static GByteArray *encodings(const Target *target, const char *library) {
    g_autofree char *path = command_output(
        "%s-gcc %s %s -print-file-name=%s", target->toolchain.triple,
        target->toolchain.machine_flags ? target->toolchain.machine_flags : "",
        target->toolchain.picolibc ? "-B/usr/lib/picolibc/riscv64-unknown-elf/lib/" : "", library);
    g_autofree char *listing = command_output("%s-objdump -d %s", target->toolchain.triple, path);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GByteArray *code = g_byte_array_new();
    for (const char *at = listing; *at; at++) {
        char *end = NULL;
        uint32_t word = at[0] == ':' && at[1] == '\t' ? g_ascii_strtoull(at + 2, &end, 16) : 0;
        if (end && (end - at == 6 || end - at == 10))
            add_word(code, seen, word);
    }
    g_assert_cmpuint(g_hash_table_size(seen), >, 10000);
    for (uint32_t half = 0; half <= UINT16_MAX; half++)
        if ((half & 3) != 3)
            add_word(code, seen, half);
    return code;
}

static GStrv words_of(const char *text) {
    g_autofree char *code = g_strndup(text, strcspn(text, "#"));
    g_auto(GStrv) pieces = g_strsplit_set(code, " \t,()", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++) {
        char *end = NULL;
        uint32_t number = g_ascii_strtoull(*piece, &end, 0);
        g_autofree char *word = *end ? g_strdup(*piece) : g_strdup_printf("%u", number);
        if (**piece)
            g_strv_builder_add(words, word);
    }
    return g_strv_builder_end(words);
}

/* Textbooks write `addi`, where some versions of objdump leave the `i` out. */
static bool is_same_mnemonic(const char *ours, const char *theirs) {
    g_autoptr(GString) plain = g_string_new(ours);
    g_string_replace(plain, "i", "", 1);
    return g_str_equal(ours, theirs) || g_str_equal(plain->str, theirs);
}

/* An instruction that changes nothing has several names: a hint, a `mv` onto itself, an `add`. */
static bool is_hint(const Instruction *instruction, const char *theirs) {
    const Operand *dst = instruction->dst;
    return g_str_has_prefix(theirs, "c.") ||
           (instruction->operation == OP_MOVE && dst->kind == OPERAND_REGISTER &&
            dst->reg == instruction->src[0].reg && instruction->src[0].kind == OPERAND_REGISTER);
}

/* objdump also takes these, which the manual reserves. */
static bool is_reserved(const Arch *arch, GStrv theirs) {
    bool shifts_far = arch->word == 4 && word_in("sll srl sra slli srli srai", theirs[0]) &&
                      g_ascii_strtoull(theirs[3], NULL, 10) >= 32;
    return shifts_far || g_str_has_prefix(theirs[0], "c.") ||
           (word_in("add addi", theirs[0]) && g_str_equal(theirs[1], "sp") &&
            g_str_equal(theirs[3], "0"));
}

static bool agrees(Decoder *decoder, const Arch *arch, const GByteArray *code, uint64_t at,
                   const char *text) {
    g_auto(GStrv) theirs = words_of(text);
    Instruction instruction;
    if (!decoder_decode(decoder, code->data + at, code->len - at, at, &instruction))
        return theirs[0][0] == '.' || is_reserved(arch, theirs);
    g_autofree char *formatted = decoder_format(decoder, &instruction, SYNTAX_INTEL, NULL, NULL);
    g_auto(GStrv) ours = words_of(formatted);
    return is_hint(&instruction, theirs[0]) ||
           (is_same_mnemonic(ours[0], theirs[0]) &&
            g_strv_equal((const char *const *)ours + 1, (const char *const *)theirs + 1));
}

static void test_against_objdump(const void *data) {
    const Variant *variant = data;
    const Target *target = target_by_name(variant->arch, NULL);
    if (!recording_needs_compiler(variant->arch))
        return;
    g_autoptr(GByteArray) code = encodings(target, variant->library);
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("stackstep-test-XXXXXX", &path, NULL), NULL);
    g_assert_true(g_file_set_contents(path, (char *)code->data, code->len, NULL));
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *listing =
        command_output("%s-objdump -Dz -b binary -m %s --no-show-raw-insn %s",
                       target->toolchain.triple, variant->machine, quoted);
    g_remove(path);
    g_autoptr(Decoder) decoder = decoder_new(target->arch);
    unsigned compared = 0, wrong = 0;
    for (char *rest = listing, *line; (line = strsep(&rest, "\n"));) {
        char *text = NULL;
        uint64_t at = g_ascii_strtoull(line, &text, 16);
        if (text[0] != ':' || text[1] != '\t')
            continue;
        compared++;
        if (!agrees(decoder, target->arch, code, at, text + 2) && wrong++ < 20)
            g_test_message("we do not agree with %s", line);
    }
    g_test_message("%u encodings", compared);
    g_assert_cmpuint(compared, >, 55000);
    g_assert_cmpuint(wrong, ==, 0);
}

int main(int argc, char **argv) {
    static const Variant variants[] = {{"riscv64", "riscv:rv64", "libc.so.6"},
                                       {"riscv32", "riscv:rv32", "libc.a"}};
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/riscv/objdump/riscv64", &variants[0], test_against_objdump);
    g_test_add_data_func("/riscv/objdump/riscv32", &variants[1], test_against_objdump);
    return g_test_run();
}
