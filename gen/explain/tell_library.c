/* Sentences for what happens out of sight: a library call or a system call, as one step. */
#include "base/text.h"
#include "explain/step_context.h"

enum { MOST_WRITES = 4 };

static void add(GPtrArray *effects, const char *effect) {
    if (effect)
        g_ptr_array_add(effects, (gpointer)effect);
}

static const char *input_read(Moment *moment, GBytes *bytes) {
    gsize size = 0;
    const void *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (size == 0)
        return NULL;
    const char *quoted = words_keep(moment->words, text_quote(data, size, MOST_QUOTED));
    return SAY(moment->words, "library.reads", "text", words_code(moment->words, quoted));
}

/* "sets `k` to 17", if these bytes are exactly one object. */
static const char *assignment(Moment *moment, uint64_t address, uint64_t size) {
    Words *words = moment->words;
    g_auto(Place) place;
    replay_place(moment->replay, address, size, &place);
    if (!place.is_whole || !place.name || place.role != ROLE_VARIABLE)
        return NULL;
    const char *value =
        words_keep(words, replay_memory_text(moment->replay, address, size, place.type));
    if (!value || text_width(value) > MOST_VALUE_COLUMNS)
        return NULL;
    return SAY(words, "effect.sets", "name", thing_place_name(moment, &place), "value",
               words_value(words, value));
}

/* Neighbors that were written together, as by scanf, come as one write. */
static bool add_assignments(Moment *moment, const Access *write, GPtrArray *effects) {
    unsigned before = effects->len;
    for (uint64_t done = 0, size = 0; done < write->size; done += size) {
        const char *effect = NULL;
        for (size = MIN(write->size - done, 8);
             size >= 2 && !(effect = assignment(moment, write->address + done, size));)
            size /= 2;
        if (!effect || effects->len - before == MOST_WRITES) {
            g_ptr_array_set_size(effects, (gint)before);
            return false;
        }
        add(effects, effect);
    }
    return true;
}

static void add_write(Moment *moment, const Access *write, GPtrArray *effects) {
    Words *words = moment->words;
    const char *whole = assignment(moment, write->address, write->size);
    g_auto(Place) place;
    replay_place(moment->replay, write->address, write->size, &place);
    const char *name = place.name ? thing_place_name(moment, &place) : NULL;
    add(effects, whole);
    if (whole || (!name && add_assignments(moment, write, effects)))
        return;
    const char *bytes = words_count(words, write->size, "byte");
    if (name) {
        add(effects, SAY(words, "effect.writes", "bytes", bytes, "name", name));
        return;
    }
    g_auto(Place) first;
    replay_place(moment->replay, write->address, 1, &first);
    if (first.name)
        name = thing_place_name(moment, &first);
    else if (first.area == AREA_STACK)
        name = words_address(words, write->address);
    add(effects,
        SAY(words, name ? "library.writes-from" : "library.writes", "bytes", bytes, "name", name));
}

static void add_writes(Moment *moment, GPtrArray *effects) {
    const Record *record = moment->record;
    unsigned count = 0;
    for (unsigned i = 0; i < record->access_count; i++) {
        const Access *access = &record->accesses[i];
        bool is_own_push = access->address < moment->sp_before &&
                           moment->sp_before - access->address <= moment->arch->word;
        if (!access->is_write || is_own_push)
            continue;
        if (count++ < MOST_WRITES)
            add_write(moment, access, effects);
    }
    if (count > MOST_WRITES)
        add(effects, SAY(moment->words, "library.more-writes", "count",
                         words_count(moment->words, count - MOST_WRITES, "place")));
}

static void add_allocations(Moment *moment, GPtrArray *effects) {
    const GArray *allocations = moment->record->detail->allocations;
    for (unsigned i = 0; allocations && i < MIN(allocations->len, MOST_WRITES); i++) {
        const Allocation *block = &g_array_index(allocations, Allocation, i);
        add(effects, SAY(moment->words, block->is_free ? "library.frees" : "library.allocates",
                         "bytes", words_count(moment->words, block->size, "byte")));
    }
}

static void add_effects(Moment *moment, GPtrArray *effects) {
    const RecordDetail *detail = moment->record->detail;
    if (!detail)
        return;
    add(effects, input_read(moment, detail->in));
    add_allocations(moment, effects);
    add_writes(moment, effects);
    if (detail->err)
        add(effects, SAY(moment->words, "library.complains"));
}

static const char *library_outcome(Moment *moment) {
    Words *words = moment->words;
    const Record *record = moment->record;
    const CallLayout *layout = moment->callee.layout;
    const char *result = NULL;
    switch (record->outcome) {
    case OUTCOME_DONE:
        result = layout ? arguments_result(moment, &layout->result) : NULL;
        return result ? SAY(words, "library.returns", "result", result)
                      : SAY(words, "library.returns-nothing");
    case OUTCOME_CALLED_BACK:
        return SAY(words, "library.calls-back");
    case OUTCOME_JUMPED:
        return SAY(words, "library.jumps", "destination",
                   sentence_destination(moment, record->next_pc));
    case OUTCOME_FAULTED:
        return SAY(words, record->detail->fault == FAULT_NONE ? "library.raises" : "library.faults",
                   "signal", words_code(words, trace_signal_name(record->detail->signal)));
    default:
        return SAY(words, "library.never-returns");
    }
}

const char *tell_library(Moment *moment) {
    Words *words = moment->words;
    const Record *record = moment->record;
    const char *call = moment->call_text && *moment->call_text
                           ? words_code(words, moment->call_text)
                           : SAY(words, "library.unnamed");
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    add_effects(moment, effects);
    add(effects, library_outcome(moment));
    sentence_brief(moment, record->kind == RECORD_LIBRARY_RETURN ? "back-from" : "called",
                   record->detail->name);
    const char *id = moment->instruction->operation == OP_CALL ? "library.call" : "library.tail";
    if (record->kind == RECORD_LIBRARY_RETURN)
        id = "library.resume";
    bool only_returns = effects->len == 1 && record->outcome == OUTCOME_DONE &&
                        record->kind == RECORD_LIBRARY_CALL &&
                        moment->instruction->operation == OP_CALL &&
                        (!moment->callee.layout || moment->callee.layout->result.part_count == 0);
    return SAY(words, only_returns ? "library.call-only" : id, "call", call, "effects",
               words_list(words, effects), "function", moment->function);
}

const char *tell_syscall(Moment *moment) {
    Words *words = moment->words;
    const Record *record = moment->record;
    const char *name = record->detail ? record->detail->name : NULL;
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    add_effects(moment, effects);
    Operand result = {.kind = OPERAND_REGISTER,
                      .reg = moment->arch->syscall.result,
                      .size = (uint8_t)moment->arch->word};
    const char *value = record->outcome == OUTCOME_DONE
                            ? value_in_register(words, moment->replay, &result, NULL)
                            : NULL;
    const char *returned = value ? SAY(words, "return.value", "value", words_value(words, value),
                                       "places", words_register_code(words, result.reg))
                                 : NULL;
    add(effects, returned ? SAY(words, "library.returns", "result", returned)
                          : SAY(words, record->outcome == OUTCOME_DONE ? "library.returns-nothing"
                                                                       : "library.never-returns"));
    sentence_brief(moment, "syscall", name);
    NOTE(moment, "note.syscall");
    return SAY(words, name ? "library.syscall" : "library.unknown-syscall", "call",
               words_code(words, name), "effects", words_list(words, effects));
}
