#include "analysis/hazards/events.h"

#include "base/text.h"
#include "wording/phrases.h"

#define KEPT_PER_INSTRUCTION 3
#define MOST_VICTIMS 5
#define FARTHEST_VICTIM 4096

bool event_begin(Shadow *shadow, EventKind kind) {
    Analysis *analysis = shadow->recording;
    if (!analysis || shadow->tables->last_events[kind] == shadow->step)
        return false;
    shadow->tables->last_events[kind] = shadow->step;
    analysis->event_counts[kind]++;
    if (shadow->site->events_kept[kind] == KEPT_PER_INSTRUCTION)
        return false;
    shadow->site->events_kept[kind]++;
    return true;
}

void event_add(Shadow *shadow, EventKind kind, const char *phrase, ...) {
    g_autofree char *id = g_strconcat("event.", phrase, NULL);
    va_list pairs;
    va_start(pairs, phrase);
    Event event = {kind, shadow->step,
                   templates_fill_valist(shadow->analysis->templates, id, pairs)};
    va_end(pairs);
    g_array_append_val(shadow->recording->events, event);
}

static char *noun(const Shadow *shadow, const char *id, const char *name) {
    g_autofree char *code = text_code(name);
    return templates_fill(shadow->analysis->templates, id, "name", code, NULL);
}

char *event_actor(const Shadow *shadow) {
    const Record *record = shadow->record;
    const char *name = record->detail ? record->detail->name : NULL;
    if (record->kind == RECORD_ENTRY)
        name = shadow->top ? shadow->top->library : NULL;
    if (name)
        return text_code(name);
    return noun(shadow, record->kind == RECORD_INSTRUCTION ? "noun.instruction" : "noun.library",
                "");
}

char *event_bytes(const Shadow *shadow, uint64_t count) {
    g_autofree char *number = text_count(count);
    return templates_fill(shadow->analysis->templates, count == 1 ? "noun.byte" : "noun.bytes",
                          "count", number, NULL);
}

char *event_function(const Shadow *shadow, const char *name) {
    return name ? text_code(name) : noun(shadow, "noun.function", "");
}

static char *register_name(const Shadow *shadow, Register reg) {
    const Arch *arch = shadow->arch;
    g_auto(Pool) pool = pool_new();
    return g_strdup(arch_spell_register(&pool, arch, shadow->analysis->options->view.syntax, reg,
                                        arch->word, 0));
}

char *event_register(const Shadow *shadow, Register reg) {
    g_autofree char *name = register_name(shadow, reg);
    return text_code(name);
}

char *event_object(const Shadow *shadow, const LocatedObject *located, Range range) {
    LocatedObject part;
    bool is_all = ranges_equal(range, located->range);
    g_autofree char *name =
        is_all ? place_name(shadow, located) : place_part_name(shadow, located, range, &part);
    char *code = text_code(name);
    if (located->call == NO_CALL || (shadow->top && located->call == shadow->top->call))
        return code;
    g_autofree char *variable = code;
    g_autofree char *function = text_code(shadow_call(shadow, located->call)->function->name);
    return phrase_fill(shadow->analysis->templates, PHRASE_NOUN_OWNED, "name", variable, "function",
                       function, NULL);
}

/* What is at an address, or NULL. `end` is moved to where that ends. */
static char *victim_at(const Shadow *shadow, uint64_t address, uint64_t *end) {
    const ShadowCell *cell = cells_at(&shadow->cells, address);
    bool is_live = cell->marks[address % LANE] & MARK_LIVE;
    uint64_t word_end = address - address % shadow->arch->word + shadow->arch->word;
    LocatedObject located;
    *end = word_end;
    if (is_live && cell->purpose == CELL_RETURN)
        return noun(shadow, "noun.return-address", "");
    if (is_live && cell->purpose == CELL_CANARY)
        return noun(shadow, "noun.canary", "");
    if (is_live && cell->purpose == CELL_SAVED) {
        g_autofree char *name = register_name(shadow, (Register)cell->note);
        return noun(shadow, "noun.saved", name);
    }
    *end = address + 1;
    if (!object_holding(shadow, address, &located) || object_is_gone(shadow, &located))
        return NULL;
    *end = MAX(located.range.end, *end);
    return event_object(shadow, &located, located.range);
}

static char *join(const Shadow *shadow, GPtrArray *names) {
    g_autofree char *last = g_ptr_array_steal_index(names, names->len - 1);
    if (names->len == 0)
        return g_steal_pointer(&last);
    g_ptr_array_add(names, NULL);
    g_autofree char *first = g_strjoinv(", ", (char **)names->pdata);
    return phrase_fill(shadow->analysis->templates, PHRASE_WORD_AND, "first", first, "last", last,
                       NULL);
}

char *event_victims(const Shadow *shadow, Range range, Range spared) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    uint64_t limit = MIN(range.end, MAX(range.start, spared.end) + FARTHEST_VICTIM);
    for (uint64_t at = range.start, end; at < limit; at = end) {
        end = spared.end;
        char *name = range_holds(spared, at) ? NULL : victim_at(shadow, at, &end);
        if (name && g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_clear_pointer(&name, g_free);
        if (!name)
            continue;
        g_ptr_array_add(names, name);
        if (names->len > MOST_VICTIMS) {
            g_free(name);
            names->pdata[MOST_VICTIMS] = noun(shadow, "noun.more", "");
            break;
        }
    }
    return names->len ? join(shadow, names) : NULL;
}
