/* The C that a page puts on a register or an address must be true, so gdb evaluates it there in a
 * real run. */
#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

#include "meaning/meaning.h"
#include "support/csmith.h"
#include "support/example.h"
#include "support/recording.h"

enum { MOST_ADDRESSES = 400 };

static bool is_checkable(const Term *term) {
    if (!term)
        return true;
    bool is_float = term_has_type(term, TYPE_FLOAT);
    return term->kind != TERM_CALL && !is_float && is_checkable(term->left) &&
           is_checkable(term->right);
}

static void append_address(GString *claims, const Arch *arch, const Operand *memory) {
    g_string_append_printf(claims, "(%" PRId64 "L", memory->value);
    if (memory->reg != NO_REGISTER)
        g_string_append_printf(claims, " + (long)$%s", arch->registers[memory->reg].name);
    if (memory->index != NO_REGISTER)
        g_string_append_printf(claims, " + ((long)$%s << %u)", arch->registers[memory->index].name,
                               memory->amount);
    g_string_append(claims, ")");
}

static void add_claim(GString *claims, const Image *image, const Instruction *instruction,
                      const Operand *operand, const Term *term) {
    static const char *const types[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    g_autofree char *text = is_checkable(term) && term_type(term) && term->kind != TERM_CONSTANT
                                ? term_text(image, term)
                                : NULL;
    unsigned size = MIN(term_size(term), operand->size);
    if (!text || size > 8 || !types[size] || type_is_aggregate(term->type))
        return;
    if (operand->kind == OPERAND_REGISTER &&
        image->arch->registers[operand->reg].bank == BANK_GENERAL) {
        g_string_append_printf(claims, "%" PRIx64 "\t(%s)(%s) == (%s)$%s\n", instruction->address,
                               types[size], text, types[size],
                               image->arch->registers[operand->reg].name);
    } else if (operand->kind == OPERAND_MEMORY && term_is_object(term)) {
        g_string_append_printf(claims, "%" PRIx64 "\t(%s)(%s) == *(%s *)", instruction->address,
                               types[size], text, types[size]);
        append_address(claims, image->arch, operand);
        g_string_append_c(claims, '\n');
    }
}

/* gdb looks for an argument in its slot even before it has been stored there. */
static bool is_in_prologue(const Image *image, const Instruction *instruction) {
    const Function *function = image_function_at(image, instruction->address);
    return !function->is_optimized && image_line_at(image, instruction->address).line ==
                                          image_line_at(image, function->entry).line;
}

static char *claims_of(const Run *run) {
    const Image *image = run->image;
    g_autoptr(Meanings) meanings = meanings_new(image);
    GString *claims = g_string_new(NULL);
    for (unsigned i = 0, addresses = 0; i < image->instructions->len && addresses < MOST_ADDRESSES;
         i++) {
        const Instruction *instruction = image->instructions->pdata[i];
        const Meaning *meaning = meaning_of(meanings, instruction);
        if (!run->analysis->run_counts[i] || is_in_prologue(image, instruction) ||
            meaning->act == ACT_SPILL)
            continue;
        size_t before = claims->len;
        for (unsigned j = 0; j < instruction->src_count; j++)
            add_claim(claims, image, instruction, &instruction->src[j], meaning->src[j]);
        if (instruction->dst[0].kind == OPERAND_MEMORY)
            add_claim(claims, image, instruction, &instruction->dst[0], meaning->object[0]);
        addresses += claims->len > before;
    }
    return g_string_free(claims, FALSE);
}

static char *ask_gdb(const Run *run, const char *claims) {
    g_autofree char *folder = g_dir_make_tmp("stackstep-test-XXXXXX", NULL);
    g_autofree char *elf = g_build_filename(folder, "example", NULL);
    g_autofree char *list = g_build_filename(folder, "claims.txt", NULL);
    g_autofree char *script = g_canonicalize_filename("tests/lesson/evaluate_claims.py", NULL);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(run->program->elf, &size);
    g_assert_true(
        g_file_set_contents_full(elf, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
    g_assert_true(g_file_set_contents(list, claims, -1, NULL));
    char *command[] = {"gdb", "-nx", "-batch", "-x", script, elf, NULL};
    char *verdicts = NULL;
    g_assert_true(g_spawn_sync(folder, command, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                               &verdicts, NULL, NULL, NULL));
    g_remove(elf);
    g_remove(list);
    g_rmdir(folder);
    return verdicts;
}

/* Returns how many claims gdb confirmed. */
static unsigned check_terms(const Run *run) {
    g_autofree char *claims = claims_of(run);
    g_autofree char *verdicts = ask_gdb(run, claims);
    g_auto(GStrv) lines = g_strsplit(verdicts, "\n", -1);
    unsigned confirmed = 0;
    for (char **line = lines; *line; line++) {
        confirmed += g_str_has_prefix(*line, "TRUE");
        if (g_str_has_prefix(*line, "FALSE")) {
            g_test_message("%s", *line);
            g_test_fail();
        }
    }
    g_test_message("%u claims confirmed", confirmed);
    return confirmed;
}

static bool has_tools(const char *flags) {
    return recording_needs("gdb") && recording_needs(strstr(flags, "clang") ? "clang" : "gcc");
}

static void test_expressions(gconstpointer flags) {
    if (!has_tools(flags))
        return;
    g_autoptr(Run) run = example_run_file("tests/lesson/data/expressions.c", flags);
    g_assert_cmpuint(check_terms(run), >=, strstr(flags, "-O0") ? 200 : 30);
}

/* STACKSTEP_SEEDS runs more of them. */
static void test_generated(gconstpointer flags) {
    if (!has_tools(flags) || !recording_needs("csmith"))
        return;
    const char *wanted = g_getenv("STACKSTEP_SEEDS");
    unsigned confirmed = 0;
    for (unsigned seed = 1; seed <= (wanted ? g_ascii_strtoull(wanted, NULL, 10) : 2); seed++) {
        g_autofree char *text = csmith_program(seed);
        g_autofree char *all = g_strdup_printf("%s --max-steps 100000 --cflags '%s'",
                                               (const char *)flags, CSMITH_CFLAGS);
        g_autoptr(Run) run = example_run("random.c", text, all);
        g_test_message("seed %u", seed);
        confirmed += check_terms(run);
    }
    g_assert_cmpuint(confirmed, >, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/terms/expressions/gcc-O0", "--cc gcc -O0", test_expressions);
    g_test_add_data_func("/terms/expressions/gcc-O2", "--cc gcc -O2", test_expressions);
    g_test_add_data_func("/terms/expressions/clang-O0", "--cc clang -O0", test_expressions);
    g_test_add_data_func("/terms/expressions/clang-O2", "--cc clang -O2", test_expressions);
    g_test_add_data_func("/terms/generated/gcc-O0", "--cc gcc -O0", test_generated);
    g_test_add_data_func("/terms/generated/clang-O1", "--cc clang -O1", test_generated);
    return g_test_run();
}
