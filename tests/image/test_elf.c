/* ELFs that something else built, whole and damaged. */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "image/image.h"
#include "image/location.h"
#include "support/recording.h"
#include "support/sample.h"
#include "support/scratch.h"

static Scratch *scratch_with_source(void) {
    Scratch *scratch = scratch_new();
    g_autofree char *text =
        text_read_file("tests/image/data/library_user.c", LIMIT_SOURCE_SIZE, NULL);
    scratch_write(scratch, "a.c", text);
    return scratch;
}

/* The i386 helpers that read the program counter are example code too. */
static unsigned count_own_functions(const Image *image) {
    unsigned count = 0;
    for (unsigned i = 0; i < image->functions->len; i++)
        count += ((const Function *)image->functions->pdata[i])->instructions->len > 2;
    return count;
}

static void test_every_linkage(const void *data) {
    static const char *const builds[] = {"-g",
                                         "-O2 -no-pie",
                                         "-static",
                                         "-static -g -O2",
                                         "-s",
                                         "-s -O2 -no-pie",
                                         "-fno-plt -Wl,-z,now"};
    const Arch *arch = data;
    if (!recording_needs_compiler(arch->name))
        return;
    g_autoptr(Scratch) scratch = scratch_with_source();
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        scratch_shell(scratch, "%s-gcc %s a.c -o a.out", recording_triple(arch), builds[i]);
        const Image *image = scratch_load(scratch, "a.out");
        g_assert_true(image->target->arch == arch);
        g_assert_cmpstr(image->start->name, ==, "main");
        g_assert_cmpuint(count_own_functions(image), ==, 2);
        g_assert_cmpint(image_line_at(image, image->start->entry).source != NULL, ==,
                        strstr(builds[i], "-g") != NULL);
        g_autofree char *summary = image_summary(image);
        if (!strstr(builds[i], "no-plt") && !arch->callee_address) /* then calls name no target */
            assert_holds(summary, "<sscanf>");
    }
}

static void test_kept_elf(void) {
    g_autoptr(Scratch) scratch = scratch_with_source();
    g_autofree char *built = image_summary(scratch_load(scratch, "a.c --entry 'count(\"a\", 1)'"));
    g_autoptr(Scratch) elsewhere = scratch_with_source();
    g_autofree char *path = g_build_filename(elsewhere->folder, "kept", NULL);
    GBytes *elf = scratch->program->elf;
    g_file_set_contents(path, g_bytes_get_data(elf, NULL), (gssize)g_bytes_get_size(elf), NULL);
    const Image *image = scratch_load(elsewhere, "kept --root '%s'", elsewhere->folder);
    g_autofree char *kept = image_summary(image);
    g_assert_cmpstr(kept, ==, built);
    g_assert_cmpstr(image->start->name, ==, "count");
    g_assert_cmpstr(image->producer, ==, scratch->program->compiler);
    g_assert_cmpuint(elsewhere->program->dependencies->len, ==, 2);
}

static void test_refusals(void) {
    static const char *const cases[][2] = {
        {"gcc -static -s a.c -o bad", "bad is static and stripped"},
        {"gcc -c a.c -o bad", "bad is not a whole program"},
        {"head -c 40 a.out > bad", "bad is truncated or damaged"},
        {"head -c 9000 a.out > bad", "bad is truncated or damaged"},
        {"head -c -100 a.out > bad", "bad is truncated or damaged"},
        {"(head -c 18 a.out; printf '\\053'; tail -c +20 a.out) > bad", "bad is built for a proc"},
        {": > bad", "bad is not a Linux ELF"},
    };
    g_autoptr(Scratch) scratch = scratch_with_source();
    scratch_shell(scratch, "gcc a.c");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        scratch_shell(scratch, "%s", cases[i][0]);
        const char *message = scratch_refusal(scratch, "bad");
        assert_holds(message, cases[i][1]);
        g_assert_null(strchr(message, '\n'));
    }
    assert_holds(scratch_refusal(scratch, "a.out --arch i386"), "not i386");
    assert_holds(scratch_refusal(scratch, "a.out --entry 'count(0, 0)'"), "already built");
}

static bool read_any_register(const FrameState *frame, Register reg, Bits *value) {
    *value = frame->pc + reg;
    return true;
}

static bool read_any_memory(const FrameState *frame, uint64_t address, size_t size, void *out) {
    memset(out, (int)(address + frame->pc), size);
    return true;
}

static void query_everything(const Image *image) {
    g_free(image_summary(image));
    for (unsigned i = 0; i < image->instructions->len; i += 7) {
        uint64_t pc = ((const Instruction *)image->instructions->pdata[i])->address;
        const Function *function = image_function_at(image, pc);
        FrameState frame = {
            pc, 0x7000, NULL, read_any_register, read_any_register, read_any_memory, NULL};
        if (function->type)
            call_layout_free(call_layout_new(function->type, NULL));
        for (unsigned v = 0; v < function->variables->len; v++) {
            const Variable *variable = function->variables->pdata[v];
            Location location;
            uint64_t length = 0;
            location_find(image, function, variable, &frame, &location);
            location_array_length(image, function, variable->type, &frame, &length);
            g_assert_cmpuint(location.count, <=, LOCATION_PIECES);
        }
    }
}

/* Most of the file is padding, so only bytes that are not zero are changed. */
static GBytes *damage(GBytes *whole, GRand *random) {
    size_t size = g_bytes_get_size(whole);
    uint8_t *bytes = g_memdup2(g_bytes_get_data(whole, NULL), size);
    for (int left = g_rand_int_range(random, 1, 12); left > 0;) {
        uint8_t *byte = &bytes[g_rand_int_range(random, 0, (int)size)];
        if (*byte) {
            byte[byte + 1 < bytes + size && g_rand_boolean(random)] = g_rand_int(random);
            left--;
        }
    }
    return g_bytes_new_take(bytes, size);
}

/* STACKSTEP_DAMAGE_ROUNDS asks for a longer run. */
static void test_damaged(const void *arguments) {
    const char *asked = g_getenv("STACKSTEP_DAMAGE_ROUNDS");
    uint64_t rounds = asked ? g_ascii_strtoull(asked, NULL, 10) : 150;
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *data = g_canonicalize_filename("tests/image/data", NULL);
    scratch_shell(scratch, "cp '%s'/*.c .", data);
    scratch_load(scratch, "%s", (const char *)arguments);
    Program *program = scratch->program;
    g_autoptr(GBytes) whole = g_bytes_ref(program->elf);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned loaded = 0;
    for (uint64_t i = 0; i < rounds; i++) {
        g_bytes_unref(program->elf);
        program->elf = damage(whole, random);
        g_autoptr(Image) image = image_load(program, &scratch->options->build, NULL);
        if (image)
            query_everything(image);
        loaded += image != NULL;
    }
    g_assert_cmpuint(loaded, >, rounds / 2);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_for_each_arch("/elf/every-linkage", test_every_linkage);
    g_test_add_func("/elf/kept", test_kept_elf);
    g_test_add_func("/elf/refusals", test_refusals);
    g_test_add_data_func("/elf/damaged/types", "types.c", test_damaged);
    g_test_add_data_func("/elf/damaged/optimized", "locations.c -O2", test_damaged);
    g_test_add_data_func("/elf/damaged/stripped", "library_user.c --cflags=-s", test_damaged);
    return g_test_run();
}
