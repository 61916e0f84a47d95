#include "support/frame_program.h"

#include <glib.h>

#define FUNCTIONS 3
#define MOST_PARAMETERS 9

static const char *const TYPES[] = {
    "int", "unsigned", "long", "short", "signed char", "unsigned long long", "double", "float",
};

static const char PRELUDE[] =
    "struct small { signed char tag; int n; };\n"
    "struct large { long a; short b; double c; unsigned lo : 3; int hi : 9; };\n"
    "volatile unsigned source = 7;\n"
    "static inline unsigned mix(unsigned m) { unsigned t = m * 3u; return t ^ source; }\n";

typedef struct {
    GRand *random;
    GString *text;
    GPtrArray *scalars; /* the lvalues that are in scope */
    unsigned names;
    unsigned parameter_counts[FUNCTIONS];
} Writer;

static unsigned below(Writer *writer, unsigned limit) {
    return g_rand_int_range(writer->random, 0, (int)limit);
}

static const char *any_scalar(Writer *writer) {
    return writer->scalars->pdata[below(writer, writer->scalars->len)];
}

/* From 0 to 99, so that it fits every type. */
static void write_number(Writer *writer) {
    const char *first = any_scalar(writer), *second = any_scalar(writer);
    const char *function = below(writer, 4) ? "" : "mix";
    g_string_append_printf(writer->text, "%s((unsigned)%s * %uu + (unsigned)%s) %% 100u", function,
                           first, below(writer, 9) + 1, second);
}

static void write_assignment(Writer *writer, const char *target) {
    g_string_append_printf(writer->text, "%s = ", target);
    write_number(writer);
    g_string_append(writer->text, ";\n");
}

static void declare_scalar(Writer *writer, char *name) {
    g_string_append_printf(writer->text, "%s ", TYPES[below(writer, G_N_ELEMENTS(TYPES))]);
    write_assignment(writer, name);
    g_ptr_array_add(writer->scalars, name);
}

static void declare_array(Writer *writer) {
    unsigned id = writer->names++, length = below(writer, 3) + 2;
    g_string_append_printf(writer->text, "int a%u[%u];\nfor (int i%u = 0; i%u < %u; i%u++)\n", id,
                           length, id, id, length, id);
    g_autofree char *element = g_strdup_printf("a%u[i%u]", id, id);
    write_assignment(writer, element);
    g_ptr_array_add(writer->scalars, g_strdup_printf("a%u[source %% %u]", id, length));
}

static void write_call(Writer *writer, unsigned callee) {
    unsigned id = writer->names++;
    g_string_append_printf(writer->text,
                           "int v%u = source;\nstruct small s%u = {-3, v%u};\n"
                           "struct large l%u;\nl%u.a = 1; l%u.b = -2; l%u.c = 0.25;\n"
                           "l%u.lo = 5; l%u.hi = -200;\n",
                           id, id, id, id, id, id, id, id, id);
    g_string_append_printf(writer->text, "unsigned r%u = f%u(%u, &v%u, s%u, l%u", id, callee,
                           callee == 0, id, id, id);
    for (unsigned i = 0; i < writer->parameter_counts[callee]; i++)
        g_string_append_printf(writer->text, ", %s", any_scalar(writer));
    g_string_append_printf(writer->text, ") + v%u;\nsource = r%u %% 100u;\n", id, id);
}

static void write_statements(Writer *writer, unsigned count, unsigned depth) {
    for (unsigned i = 0; i < count; i++) {
        unsigned choice = below(writer, depth ? 4 : 5), kept = writer->scalars->len;
        if (choice < 2) {
            declare_scalar(writer, g_strdup_printf("x%u", writer->names++));
        } else if (choice == 2) {
            write_assignment(writer, any_scalar(writer));
        } else if (choice == 3) {
            declare_array(writer);
        } else {
            g_string_append(writer->text, "{\n");
            write_statements(writer, 2, depth + 1);
            write_assignment(writer, "source");
            g_string_append(writer->text, "}\n");
            g_ptr_array_set_size(writer->scalars, (int)kept);
        }
    }
}

static void write_function(Writer *writer, unsigned index) {
    unsigned count = writer->parameter_counts[index] = below(writer, MOST_PARAMETERS);
    g_autoptr(GString) again = g_string_new(NULL);
    g_ptr_array_set_size(writer->scalars, 0);
    g_ptr_array_add(writer->scalars, g_strdup("*out"));
    g_ptr_array_add(writer->scalars, g_strdup("s.n"));
    g_ptr_array_add(writer->scalars, g_strdup("l.a"));
    g_string_append_printf(writer->text,
                           "__attribute__((noinline)) unsigned f%u(int depth, int *out, "
                           "struct small s, struct large l",
                           index);
    for (unsigned i = 0; i < count; i++) {
        g_string_append_printf(writer->text, ", %s p%u", TYPES[below(writer, G_N_ELEMENTS(TYPES))],
                               i);
        g_string_append_printf(again, ", p%u", i);
        g_ptr_array_add(writer->scalars, g_strdup_printf("p%u", i));
    }
    g_string_append(writer->text, ") {\n");
    write_statements(writer, 2, 0);
    if (index > 0)
        write_call(writer, index - 1);
    else
        g_string_append_printf(
            writer->text, "if (depth > 0)\nsource += f0(depth - 1, out, s, l%s);\n", again->str);
    write_statements(writer, 1, 0);
    g_string_append(writer->text, "return ");
    write_number(writer);
    g_string_append(writer->text, " + (l.hi < s.tag);\n}\n");
}

char *frame_program(unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) scalars = g_ptr_array_new_with_free_func(g_free);
    Writer writer = {.random = random, .text = g_string_new(PRELUDE), .scalars = scalars};
    for (unsigned i = 0; i < FUNCTIONS; i++)
        write_function(&writer, i);
    g_ptr_array_set_size(scalars, 0);
    g_ptr_array_add(scalars, g_strdup("first"));
    g_string_append(writer.text, "int main(void) {\nunsigned first = source;\n");
    write_call(&writer, FUNCTIONS - 1);
    g_string_append(writer.text, "return source % 100u;\n}\n");
    return g_string_free(writer.text, FALSE);
}
