/* The check of claims, what happens to a step that fails it, and how conversions are told. */
#include <string.h>

#include "explain/claim_check.h"
#include "explain/narrator.h"
#include "explain/wording.h"
#include "support/recording.h"
#include "support/story.h"

static const char program[] = "int main(void) {\n int a = -5, b = 1;\n unsigned u = a + b;\n"
                              " return u & 1;\n}\n";

static StepNumber step_of(const Run *run, Operation operation) {
    g_autoptr(Replay) replay = replay_new(run->analysis);
    StepNumber step = 1;
    while (replay_seek(replay, step)->instruction->operation != operation)
        step++;
    return step;
}

static Value integer(int32_t number, bool is_signed) {
    return (Value){.kind = VALUE_INTEGER,
                   .bits = (uint32_t)number,
                   .defined = UINT32_MAX,
                   .size = sizeof number,
                   .is_signed = is_signed};
}

static void expect_fault(const StepSides *sides, Claim claim, const char *reason) {
    Pool *pool = sides->before->pool;
    const Statement *sentence =
        SAY(pool, PHRASE_MOVE_REPLACES, {"value", say_claimed_value(pool, &claim)});
    const char *fault = statement_fault(sides, sentence);
    g_assert_true(reason ? fault && strstr(fault, reason) : !fault);
}

/* At `add eax, edx`, which makes -4 of `a + b`. Each lie changes one thing in a true claim. */
static void test_lies(void) {
    g_autoptr(Run) run = example_run("example.c", program, "");
    g_autoptr(Meanings) meanings = meanings_new(run->image);
    g_autoptr(Replay) before = replay_new(run->analysis);
    g_autoptr(Replay) after = replay_new(run->analysis);
    g_auto(Pool) pool = pool_new();
    StepNumber step = step_of(run, OP_ADD);
    const Instruction *add = replay_seek(before, step)->instruction;
    const Meaning *meaning = meaning_of(meanings, add);
    replay_seek(after, step);
    replay_apply(after);
    StepSides sides = {step, &(Inspector){before, &pool, false}, &(Inspector){after, &pool, false}};
    const Claim truth = {.value = integer(-4, true),
                         .when = {step, true},
                         .reg = add->dst[0].reg,
                         .size = 4,
                         .term = meaning->dst[0],
                         .calculation = &(Calculation){OP_ADD, {-5, 1}, false}};
    expect_fault(&sides, truth, NULL);

    Claim lies[] = {truth, truth, truth, truth, truth, truth, truth};
    lies[0].when.is_after = false;
    expect_fault(&sides, lies[0], "the bytes hold another number");
    lies[1].size = 8;
    expect_fault(&sides, lies[1], "the bytes hold another number");
    lies[2].type = image_scalar_type(run->image, TYPE_INTEGER, 4, false);
    expect_fault(&sides, lies[2], "in the type of their place");
    lies[3].term = meaning->src[0];
    expect_fault(&sides, lies[3], "the expression has another value");
    lies[4].value = integer(-4, false);
    expect_fault(&sides, lies[4], "the expression has another value");
    lies[5].calculation = &(Calculation){OP_ADD, {UINT32_MAX - 4, 1}, false};
    expect_fault(&sides, lies[5], "does not add up");
    lies[6].calculation = &(Calculation){OP_ADD, {-5, 1}, true};
    expect_fault(&sides, lies[6], "does not add up");
}

/* The sentence for that addition, once its meaning has mixed up `a` and `b`. */
static char *tell_with_wrong_names(void) {
    g_autoptr(Run) run = example_run("example.c", program, "");
    g_autoptr(Meanings) meanings = meanings_new(run->image);
    g_autoptr(Replay) replay = replay_new(run->analysis);
    g_autoptr(Narrator) narrator = narrator_new(run->analysis, meanings, false);
    g_auto(Pool) pool = pool_new();
    StepNumber step = step_of(run, OP_ADD);
    Meaning *meaning = (Meaning *)meaning_of(meanings, replay_seek(replay, step)->instruction);
    meaning->src[0] = meaning->src[1];
    narrator_approach(narrator, step);
    Wording wording = {.templates = builtin_templates(), .arch = run->image->arch};
    return g_strdup(
        statement_text(&pool, &wording, narrator_tell(narrator, step)->sentences, AS_PROSE));
}

static void test_fallback(void) {
    g_autofree char *strict = g_strdup(g_getenv("STACKSTEP_STRICT"));
    g_unsetenv("STACKSTEP_STRICT");
    g_autofree char *sentence = tell_with_wrong_names();
    if (strict)
        g_setenv("STACKSTEP_STRICT", strict, true);
    g_assert_cmpstr(sentence, ==, "Add `eax` (1) and `edx` (-5): `eax` = -4.");
}

static void test_strict(void) {
    if (g_test_subprocess()) {
        g_setenv("STACKSTEP_STRICT", "1", true);
        g_free(tell_with_wrong_names());
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr(
        "*false claim in step *, add at 0x*: the expression has another value*");
}

typedef struct {
    const char *file, *flags, *sentences[5];
} Expected;

static const Expected pages[] = {
    {"cases/convert_on_store.c",
     "",
     {"Store `(unsigned int)n` (4294967295) in `u`", "Store `(unsigned char)n` (255) in `c`",
      "The conversion to `unsigned char` turns -1 into 255.", "Store `(int)u` (-1) in `back`"}},
    {"cases/small_unsigned.c", "", {"Store `u + 1` (200) in `u`", "`w` = 40002"}},
    {"cases/signed_division.c",
     "",
     {"Store `n / 3` (-2) in `third`", "(1): `eax` = -6", "(-3) in `half`"}},
    {"cases/typedef_name.c", "", {"Store `'k'` in `p`", "Store `'k'` in `q`"}},
    {"numbers.c",
     "--arch arm64 --cc clang",
     {"Divide `a` (-34) by `b` (7): `w8` = -4.", "Divide `(unsigned int)a` (4294967262) by",
      "Converted to `short` that is 12037, the first argument of `narrow`.", "`(short)big` (12037)",
      "old `count` is 2"}},
    {"numbers.c", "--arch i386", {"(-3.4) in `real`", "The old `st0` is -50.1"}},
};

static void test_page(gconstpointer data) {
    const Expected *page = data;
    if (!recording_can_build(page->flags))
        return;
    g_autofree char *path = g_build_filename("tests/oracle/data", page->file, NULL);
    g_autoptr(Run) run = example_run_file(path, page->flags);
    g_autoptr(Lesson) story = story_of(run);
    for (size_t i = 0; i < G_N_ELEMENTS(page->sentences) && page->sentences[i]; i++)
        story_expect(story, page->sentences[i]);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/claims/lies", test_lies);
    g_test_add_func("/claims/fallback", test_fallback);
    g_test_add_func("/claims/strict", test_strict);
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autofree char *name = g_strdup_printf("/claims/page/%zu", i);
        g_test_add_data_func(name, &pages[i], test_page);
    }
    return g_test_run();
}
