/* A new event that speaks of the machine needs a row in gen/explain/source/plain_phrases.c. */
#include "explain/source/plain_phrases.h"
#include "support/example.h"

#define CAUSE_ROW(id, kind) {PHRASE_EVENT_##id, EVENT_##kind},
#define TITLE_ROW(id, name, is_hazard) {PHRASE_EVENT_TITLE_##id, EVENT_##id},

static bool speaks_of_machine(PhraseId id) {
    return g_regex_match_simple("(?<!\\{)\\b(regist|address|offset|instruction|canary|padding)",
                                phrase_text(builtin_templates(), id), G_REGEX_CASELESS, 0);
}

static void expect_plain(PhraseId id) {
    g_auto(Pool) pool = pool_new();
    if (speaks_of_machine(say_plainly(&pool, SAY(&pool, id))->phrase))
        g_test_fail_printf("%s speaks of the machine", phrase_name(id));
}

static void test_events(void) {
    static const struct {
        PhraseId phrase;
        EventKind kind;
    } rows[] = {EVENT_CAUSES(CAUSE_ROW) EVENT_KINDS(TITLE_ROW)};
    g_assert_true(speaks_of_machine(PHRASE_EVENT_RETURN_ADDRESS));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (event_is_told(rows[i].kind, LEVEL_SOURCE))
            expect_plain(rows[i].phrase);
}

static void test_their_parts(void) {
    for (PhraseId id = NO_PHRASE + 1; id < PHRASES_END; id++)
        if (g_regex_match_simple("^(noun|gone|event_noun|event_cause|event_sequel|ending)\\.",
                                 phrase_name(id), 0, 0))
            expect_plain(id);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plain-phrases/events", test_events);
    g_test_add_func("/plain-phrases/parts", test_their_parts);
    return g_test_run();
}
