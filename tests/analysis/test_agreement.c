/* A prologue and an argument's role are found twice: by meaning/ from the code alone, for the
 * listing, and by the analysis from the run, for the diagram. A page shows both, so they must
 * agree. */
#include "analysis/shadow/shadow.h"
#include "meaning/meaning.h"
#include "support/example.h"
#include "support/recording.h"

typedef struct {
    unsigned saves, frame_pointers, spills, arguments;
} Seen;

static void assert_agree(const Shadow *shadow, const char *what, bool in_code, bool in_run) {
    if (in_code != in_run)
        g_test_fail_printf("%s, step %u, %s: only the %s shows %s", shadow->site->function->name,
                           shadow->step, shadow->site->instruction->mnemonic,
                           in_code ? "code" : "run", what);
}

/* The cell that the step has stored to, or NULL. */
static const ShadowCell *stored_cell(const Shadow *shadow, const Record *record) {
    const Access *last = record->access_count ? &record->accesses[record->access_count - 1] : NULL;
    return last && last->is_write ? cells_at(&shadow->cells, last->address) : NULL;
}

static bool stores_to_parameter(const Meaning *meaning) {
    const Term *root = term_root(meaning->object[0]);
    return term_is(root, TERM_VARIABLE) && root->variable->is_parameter;
}

static void compare_step(Shadow *shadow, const Record *record, const Meaning *meaning, Seen *seen) {
    uint64_t frame_base = shadow->top->frame_base;
    shadow_advance(shadow, record);
    const InstructionSite *site = shadow->site;
    const ShadowCell *cell = stored_cell(shadow, record);
    bool saves = cell && (cell->purpose == CELL_SAVED || cell->purpose == CELL_RETURN);
    bool sets_frame = shadow->top->frame_base != frame_base;
    bool passes = meaning->purpose.kind == PURPOSE_ARGUMENT ||
                  meaning->purpose.kind == PURPOSE_RESULT_ADDRESS;
    /* A realigned frame gets a copy of the return address, through which nothing returns. */
    bool copies_return_address =
        meaning->is_realigned && record->instruction->src[0].kind == OPERAND_MEMORY;
    assert_agree(shadow, "a save", meaning->act == ACT_SAVE && !copies_return_address, saves);
    assert_agree(shadow, "a new frame pointer", meaning->act == ACT_SET_FRAME, sets_frame);
    if (shadow->top->facts->is_plain && (meaning->act == ACT_SPILL || site->stores_parameter) &&
        !site->stores_result_pointer)
        assert_agree(shadow, "a parameter's store", stores_to_parameter(meaning),
                     site->stores_parameter);
    /* Where the code alone does not tell the stack pointer, it claims nothing of arguments. */
    assert_agree(shadow, "a stacked argument", cell && passes,
                 site->stores_argument && meaning->sp);
    if (site->stores_argument && passes)
        assert_agree(shadow, "this argument's number",
                     meaning->purpose.number == site->argument.number, true);
    seen->saves += saves;
    seen->frame_pointers += sets_frame;
    seen->spills += site->stores_parameter;
    seen->arguments += site->stores_argument && passes;
}

static void test_build(const void *data) {
    const char *build = data;
    if (!recording_can_build(build))
        return;
    g_autoptr(Run) run = example_run_file("tests/analysis/data/calls.c", build);
    g_autoptr(Meanings) meanings = meanings_new(run->image);
    g_autoptr(Shadow) shadow = shadow_new(run->analysis, run->analysis->tables->array_types);
    Seen seen = {0};
    for (const Record *record; (record = cursor_peek(shadow->cursor));) {
        if (record->kind == RECORD_INSTRUCTION &&
            !operation_is(record->instruction->operation, TRAIT_TRANSFERS))
            compare_step(shadow, record, meaning_of(meanings, record->instruction), &seen);
        else
            shadow_advance(shadow, record);
    }
    g_assert_cmpuint(seen.saves, >, 0);
    g_assert_cmpuint(seen.arguments, >, 0);
    g_assert_true(strstr(build, "-O2") || (seen.frame_pointers > 0 && seen.spills > 0));
}

int main(int argc, char **argv) {
    static const char *const builds[] = {"--cc gcc",        "--cc clang",      "--arch i386",
                                         "--arch arm64",    "--cc gcc -O2",    "--cc clang -O2",
                                         "--arch i386 -O2", "--arch arm64 -O2"};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        g_autofree char *path = g_strconcat("/agreement/", builds[i], NULL);
        g_test_add_data_func(g_strdelimit(path, " ", '_'), builds[i], test_build);
    }
    return g_test_run();
}
