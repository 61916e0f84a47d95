/* What is asked of a value must agree with how it is shown. */
#include <string.h>

#include "analysis/replay.h"
#include "inspect/format.h"
#include "inspect/memory.h"
#include "support/example.h"

static const char program[] =
    "#include <stdio.h>\n"
    "enum color { RED, GREEN } color = GREEN;\n"
    "int five = 5, minus = -5, letter = 97, word[2], *array = word, *single = &five;\n"
    "long wide = 5, wide_minus = -5;\n"
    "unsigned large = -5;\n"
    "char a = 'a', text[] = \"hi\", other[] = \"ho\", *literal = \"hi\";\n"
    "float tenth = 0.1F, none = __builtin_nanf(\"\");\n"
    "double wide_tenth = 0.1, zero = 0.0, minus_zero = -0.0, huge = 1e20, real = 5;\n"
    "void *raw = (void *)16, *null;\n"
    "union { int i; char c[4]; } both = {5}, twin = {5}, third = {6};\n"
    "FILE *file;\n"
    "int main(void) { file = fmemopen(text, 2, \"r\"); return 0; }\n";

static void check_questions(const Value *value, const char *text) {
    g_assert_cmpint(value_is_negative(value), ==, text[0] == '-');
    g_assert_cmpint(value_is_nan(value), ==, g_str_equal(text, "NaN"));
    g_assert_cmpint(value_is_string(value), ==, text[0] == '"');
    g_assert_cmpint(value_is_address(value), ==, g_str_has_prefix(text, "0x"));
    g_assert_cmpint(value_is_withheld(value), ==, text[0] == '(');
    g_assert_cmpint(value_takes_address(value), ==, text[0] == '&');
    g_assert_cmpint(value_names_array(value), ==, g_str_equal(text, "word"));
    g_assert_cmpint(value_is_decimal(value), ==, text[strspn(text, "-.0123456789")] == '\0');
}

static void test_questions(const void *hex) {
    g_autoptr(Run) run = example_run("values.c", program, "");
    g_autoptr(Templates) templates = templates_load(NULL, NULL);
    g_autoptr(Replay) replay = replay_new(run->analysis);
    replay_seek(replay, run->trace->step_count);
    g_autoptr(Memory) memory =
        memory_read(replay, (MemoryRequest){.extent = MEMORY_ALL, .hex = hex != NULL});
    g_assert_cmpuint(memory->slots->len, >, 25);
    for (unsigned i = 0; i < memory->slots->len; i++) {
        const Value *value = &memory_slot(memory, i)->value;
        g_autofree char *text = value_to_text(templates, value);
        if (!text || !value->type)
            continue;
        g_test_message("%s", text);
        check_questions(value, text);
        for (unsigned k = 0; k < memory->slots->len; k++) {
            const Value *other = &memory_slot(memory, k)->value;
            g_autofree char *others = value_to_text(templates, other);
            g_assert_cmpint(values_equal(value, other), ==, g_strcmp0(text, others) == 0);
            g_assert_true(!values_equal(value, other) || value_hash(value) == value_hash(other));
        }
    }
}

static void test_long_numbers(void) {
    static const struct {
        int32_t number;
        const char *text;
    } cases[] = {{9999999, "9999999"},
                 {10000000, "0x989680"},
                 {-999999, "-999999"},
                 {-1000000, "0xfff0bdc0"}};
    g_autoptr(Templates) templates = templates_load(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Value value = value_readable((Value){.kind = VALUE_INTEGER,
                                             .bits = (uint32_t)cases[i].number,
                                             .size = 4,
                                             .is_signed = true});
        g_autofree char *text = value_to_text(templates, &value);
        g_assert_cmpstr(text, ==, cases[i].text);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/value/questions/decimal", NULL, test_questions);
    g_test_add_data_func("/value/questions/hex", "hex", test_questions);
    g_test_add_func("/value/long-numbers", test_long_numbers);
    return g_test_run();
}
