/* Types from both compilers' debug information, and those of the C library. */
#include <string.h>

#include "image/library_types.h"
#include "libc/functions.h"
#include "support/recording.h"
#include "support/scratch.h"

static const Variable *global_named(const Image *image, const char *name) {
    return image_global_at(image, image_symbol_address(image, name));
}

static void check_globals(const Image *image) {
    static const char *const globals[][2] = {
        {"list", "struct list"},    {"nodes", "struct node[2]"},
        {"packet", "Packet"},       {"tight", "struct tight"},
        {"sign", "enum sign"},      {"grid", "int[2][200]"},
        {"row", "int (*)[200]"},    {"words", "char **"},
        {"count", "unsigned long"}, {"handlers", "long (*[2])(int, char *, ...)"},
        {"byte", "uint8_t"},        {"flag", "bool"},
        {"wide", "long double"},    {"wave", "double complex"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(globals); i++) {
        const Type *type = global_named(image, globals[i][0])->type;
        g_autofree char *name = g_strconcat(globals[i][0], "_fact", NULL);
        size_t size = 0;
        uint32_t fact[2];
        memcpy(fact, image_constant_at(image, image_symbol_address(image, name), &size),
               sizeof fact);
        g_assert_cmpstr(type->name, ==, globals[i][1]);
        g_assert_true(image_pointer_type(image, type)->target == type);
        g_assert_cmpuint(type->size, ==, fact[0]);
        g_assert_cmpuint(type->alignment, ==, fact[1]);
    }
}

static void check_members(const Image *image) {
    const Member *members = global_named(image, "packet")->type->members;
    g_assert_cmpuint(8 * members[1].offset + members[1].bit_offset, ==, 8);
    g_assert_cmpuint(members[1].bit_size, ==, 3);
    g_assert_cmpuint(8 * members[2].offset + members[2].bit_offset, ==, 32);
    g_assert_null(members[3].name);
    g_assert_cmpint(members[3].type->kind, ==, TYPE_UNION);
    const Type *list = global_named(image, "list")->type;
    g_assert_true(list->members[0].type->target->members[0].type == list);
    const Type *sign = global_named(image, "sign")->type;
    g_assert_true(sign->is_signed);
    g_assert_cmpint(sign->enumerators[0].value, ==, -1);
    g_assert_cmpint(sign->enumerators[1].value, ==, 200);
    g_assert_cmpint(global_named(image, "byte")->type->kind, ==, TYPE_INTEGER);
    g_assert_cmpint(global_named(image, "wide")->type->is_x87, ==, image->arch->x87 != NO_REGISTER);
}

static void check_scopes(const Image *image) {
    const Function *function = image->start;
    g_assert_false(function->is_optimized);
    g_assert_true(function->convention == image->target->convention);
    g_assert_true(function->type->convention == function->convention);
    g_assert_cmpuint(function->variables->len, ==, 2);
    const Variable *outer = function->variables->pdata[0];
    const Variable *inner = function->variables->pdata[1];
    g_assert_true(inner->scope->parent == outer->scope);
    g_assert_true(image_scope_at(function, function->entry) == outer->scope);
    uint64_t inside = g_array_index(inner->scope->ranges, Range, 0).start;
    g_assert_true(image_scope_at(function, inside) == inner->scope);
}

static void test_debug_types(const void *data) {
    static const char *const builds[] = {"", "--cflags=-gdwarf-4", "--cc clang"};
    const Arch *arch = data;
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = g_canonicalize_filename("tests/image/data/types.c", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(builds) && recording_needs_compiler(arch->name); i++) {
        if (strstr(builds[i], "clang") && !recording_needs("clang"))
            return;
        const Image *image =
            scratch_load(scratch, "'%s' --arch %s %s", path, arch->name, builds[i]);
        check_globals(image);
        check_members(image);
        check_scopes(image);
    }
}

static void assert_format(const Image *image, const char *function, const char *format,
                          const char *expected) {
    g_autoptr(GPtrArray) types = library_format_types(image, function, format);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < types->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", ((const Type *)types->pdata[i])->name);
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_library_types(void) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.c", "int ffs(int); int main(int n, char **v) { return ffs(n); }\n");
    const Image *image = scratch_load(scratch, "a.c --cflags=-fno-builtin");
    g_assert_cmpstr(library_function_type(image, "fgets")->name, ==, "char *(char *, int, FILE *)");
    g_assert_cmpstr(library_function_type(image, "strcpy")->members[0].name, ==, "dest");
    g_assert_cmpstr(library_function_type(image, "powf")->name, ==, "float(float, float)");
    g_assert_cmpstr(library_function_type(image, "ceil")->name, ==, "double(double)");
    g_assert_null(library_function_type(image, "str"));
    g_assert_cmpuint(libc_function("snprintf")->format, ==, 3);
    g_assert_cmpuint(libc_function("vprintf")->format, ==, 0);
    assert_format(
        image, "printf", "100%% %-*.*f %hhu %c %zu %s %p %Lg %m %",
        "int, int, double, unsigned int, int, unsigned long, char *, void *, long double");
    assert_format(image, "printf", "%2$s %1$ld", "long, char *");
    assert_format(image, "sscanf", "%*d %hd %f %lf %9[^]%d] %c",
                  "short *, float *, double *, char *, char *");
    assert_format(image, "scanf", "%ms %mls %p %hhn", "char **, int **, void **, signed char *");
}

/* gcc passes a static function's arguments in registers on i386, where the ABI stacks them. */
static void test_private_convention(void) {
    if (!recording_needs_compiler("i386"))
        return;
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.c",
                  "__attribute__((noinline)) static int mix(int a, int b) { return a * 7 ^ b; }\n"
                  "int main(int n, char **v) { return mix(n, **v) + mix(**v, n); }\n");
    const Image *image = scratch_load(scratch, "a.c --arch i386 -O2");
    const Function *mix = image_function_named(image, "mix");
    g_assert_cmpstr(image_convention(image, mix)->name, ==, "regparm(2)");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_for_each_arch("/types/debug-information", test_debug_types);
    g_test_add_func("/types/library", test_library_types);
    g_test_add_func("/types/private-convention", test_private_convention);
    return g_test_run();
}
