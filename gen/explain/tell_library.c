/* Sentences for what happens out of sight: a library call or a system call, as one step. */
#include "base/text.h"
#include "explain/step_context.h"

enum { MOST_WRITES = 4 };

static void add(GPtrArray *effects, const char *effect) {
    if (effect)
        g_ptr_array_add(effects, (gpointer)effect);
}

static const char *input_read(StepContext *context, GBytes *bytes) {
    gsize size = 0;
    const void *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (size == 0)
        return NULL;
    const char *quoted = words_keep(context->words, text_quote(data, size, MOST_QUOTED));
    return SAY(context->words, "library.reads", "text", words_code(context->words, quoted));
}

/* "sets `k` to 17", if these bytes are exactly one object. */
static const char *assignment(StepContext *context, uint64_t address, uint64_t size) {
    Words *words = context->words;
    g_auto(Place) place;
    replay_place(context->replay, address, size, &place);
    if (!place.is_whole || !place.name || place.role != ROLE_VARIABLE)
        return NULL;
    const char *value =
        words_keep(words, replay_memory_text(context->replay, address, size, place.type));
    if (!value || text_width(value) > MOST_VALUE_COLUMNS)
        return NULL;
    return SAY(words, "effect.sets", "name", operand_place_name(context, &place), "value",
               words_value(words, value));
}

/* Neighbors that were written together, as by scanf, come as one write. */
static bool add_assignments(StepContext *context, const Access *write, GPtrArray *effects) {
    unsigned before = effects->len;
    for (uint64_t done = 0, size = 0; done < write->size; done += size) {
        const char *effect = NULL;
        for (size = MIN(write->size - done, 8);
             size >= 2 && !(effect = assignment(context, write->address + done, size));)
            size /= 2;
        if (!effect || effects->len - before == MOST_WRITES) {
            g_ptr_array_set_size(effects, (gint)before);
            return false;
        }
        add(effects, effect);
    }
    return true;
}

static void add_write(StepContext *context, const Access *write, GPtrArray *effects) {
    Words *words = context->words;
    const char *whole = assignment(context, write->address, write->size);
    g_auto(Place) place;
    replay_place(context->replay, write->address, write->size, &place);
    const char *name = place.name ? operand_place_name(context, &place) : NULL;
    add(effects, whole);
    if (whole || (!name && add_assignments(context, write, effects)))
        return;
    const char *bytes = words_count(words, write->size, "byte");
    if (name) {
        add(effects, SAY(words, "effect.writes", "bytes", bytes, "name", name));
        return;
    }
    g_auto(Place) first;
    replay_place(context->replay, write->address, 1, &first);
    if (first.name)
        name = operand_place_name(context, &first);
    else if (first.area == AREA_STACK)
        name = words_address(words, write->address);
    add(effects,
        SAY(words, name ? "library.writes-from" : "library.writes", "bytes", bytes, "name", name));
}

static void add_writes(StepContext *context, GPtrArray *effects) {
    const Record *record = context->record;
    unsigned count = 0;
    for (unsigned i = 0; i < record->access_count; i++) {
        const Access *access = &record->accesses[i];
        bool is_own_push = access->address < context->sp_before &&
                           context->sp_before - access->address <= context->arch->word;
        if (!access->is_write || is_own_push)
            continue;
        if (count++ < MOST_WRITES)
            add_write(context, access, effects);
    }
    if (count > MOST_WRITES)
        add(effects, SAY(context->words, "library.more-writes", "count",
                         words_count(context->words, count - MOST_WRITES, "place")));
}

static void add_allocations(StepContext *context, GPtrArray *effects) {
    const GArray *allocations = context->record->detail->allocations;
    for (unsigned i = 0; allocations && i < MIN(allocations->len, MOST_WRITES); i++) {
        const Allocation *block = &g_array_index(allocations, Allocation, i);
        add(effects, SAY(context->words, block->is_free ? "library.frees" : "library.allocates",
                         "bytes", words_count(context->words, block->size, "byte")));
    }
}

static void add_effects(StepContext *context, GPtrArray *effects) {
    const RecordDetail *detail = context->record->detail;
    if (!detail)
        return;
    add(effects, input_read(context, detail->in));
    add_allocations(context, effects);
    add_writes(context, effects);
    if (detail->err)
        add(effects, SAY(context->words, "library.complains"));
}

static const char *library_outcome(StepContext *context) {
    Words *words = context->words;
    const Record *record = context->record;
    const CallLayout *layout = context->callee.layout;
    const char *result = NULL;
    switch (record->outcome) {
    case OUTCOME_DONE:
        result = layout ? arguments_result(context, &layout->result) : NULL;
        return result ? SAY(words, "library.returns", "result", result)
                      : SAY(words, "library.returns-nothing");
    case OUTCOME_CALLED_BACK:
        return SAY(words, "library.calls-back");
    case OUTCOME_JUMPED:
        return SAY(words, "library.jumps", "destination",
                   sentence_destination(context, record->next_pc));
    case OUTCOME_FAULTED:
        return SAY(words, record->detail->fault == FAULT_NONE ? "library.raises" : "library.faults",
                   "signal", words_code(words, trace_signal_name(record->detail->signal)));
    default:
        return SAY(words, "library.never-returns");
    }
}

const char *tell_library(StepContext *context) {
    Words *words = context->words;
    const Record *record = context->record;
    const char *call = context->call_text && *context->call_text
                           ? words_code(words, context->call_text)
                           : SAY(words, "library.unnamed");
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    add_effects(context, effects);
    add(effects, library_outcome(context));
    sentence_brief(context, record->kind == RECORD_LIBRARY_RETURN ? "back-from" : "called",
                   record->detail->name);
    const char *id = context->instruction->operation == OP_CALL ? "library.call" : "library.tail";
    if (record->kind == RECORD_LIBRARY_RETURN)
        id = "library.resume";
    bool only_returns = effects->len == 1 && record->outcome == OUTCOME_DONE &&
                        record->kind == RECORD_LIBRARY_CALL &&
                        context->instruction->operation == OP_CALL &&
                        (!context->callee.layout || context->callee.layout->result.part_count == 0);
    return SAY(words, only_returns ? "library.call-only" : id, "call", call, "effects",
               words_list(words, effects), "function", context->function);
}

const char *tell_syscall(StepContext *context) {
    Words *words = context->words;
    const Record *record = context->record;
    const char *name = record->detail ? record->detail->name : NULL;
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    add_effects(context, effects);
    Operand result = {.kind = OPERAND_REGISTER,
                      .reg = context->arch->syscall.result,
                      .size = (uint8_t)context->arch->word};
    const char *value = record->outcome == OUTCOME_DONE
                            ? value_in_register(words, context->replay, &result, NULL)
                            : NULL;
    const char *returned = value ? SAY(words, "return.value", "value", words_value(words, value),
                                       "places", words_register_code(words, result.reg))
                                 : NULL;
    add(effects, returned ? SAY(words, "library.returns", "result", returned)
                          : SAY(words, record->outcome == OUTCOME_DONE ? "library.returns-nothing"
                                                                       : "library.never-returns"));
    sentence_brief(context, "syscall", name);
    NOTE(context, "note.syscall");
    return SAY(words, name ? "library.syscall" : "library.unknown-syscall", "call",
               words_code(words, name), "effects", words_list(words, effects));
}
