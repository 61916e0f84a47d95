/* Sentences for what happens out of sight: a library call or a system call, as one step. */
#include "explain/step_context.h"

enum { MOST_WRITES = 4 };

static const Statement *input_read(StepContext *context, GBytes *bytes) {
    gsize size = 0;
    const void *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return size ? SAY(context->pool, PHRASE_LIBRARY_READS,
                      {"text", say_quoted(context->pool, data, size)})
                : NULL;
}

static const Statement *write_into(StepContext *context, const Statement *name, uint64_t size) {
    return SAY(context->pool, PHRASE_EFFECT_WRITES,
               {"bytes", say_count(context->pool, size, UNIT_BYTE)}, {"name", name});
}

/* "sets `k` to 17", if these bytes are exactly one object. */
static const Statement *assignment(StepContext *context, uint64_t address, uint64_t size) {
    Place place = inspect_place(context->inspector, address, size);
    bool is_variable = place.role == ROLE_VARIABLE && place.is_whole && place.path;
    const Statement *value =
        is_variable ? memory_content(context, address, size, place.type) : NULL;
    if (!value)
        return NULL;
    const Statement *name = place_name_in_step(context, &place);
    return say_if_fits(context->pool, value, MOST_VALUE_COLUMNS,
                       SAY(context->pool, PHRASE_EFFECT_SETS, {"name", name}, {"value", value}),
                       write_into(context, name, size));
}

/* Neighbors that were written together, as by scanf, come as one write. */
static bool add_assignments(StepContext *context, const Access *write, GPtrArray *effects) {
    unsigned before = effects->len;
    for (uint64_t done = 0, size = 0; done < write->size; done += size) {
        const Statement *effect = NULL;
        for (size = MIN(write->size - done, 8);
             size >= 2 && !(effect = assignment(context, write->address + done, size));)
            size /= 2;
        if (!effect || effects->len - before == MOST_WRITES) {
            g_ptr_array_set_size(effects, (gint)before);
            return false;
        }
        statements_add(effects, effect);
    }
    return true;
}

static const Statement *unnamed_write(StepContext *context, const Access *write) {
    Pool *pool = context->pool;
    Place first = inspect_place(context->inspector, write->address, 1);
    const Statement *start = first.path ? place_name_in_step(context, &first) : NULL;
    if (!start && first.area == AREA_STACK)
        start = say_address(pool, write->address);
    return SAY(pool, start ? PHRASE_LIBRARY_WRITES_FROM : PHRASE_LIBRARY_WRITES,
               {"bytes", say_count(pool, write->size, UNIT_BYTE)}, {"name", start});
}

static void add_write(StepContext *context, const Access *write, GPtrArray *effects) {
    const Statement *whole = assignment(context, write->address, write->size);
    Place place = inspect_place(context->inspector, write->address, write->size);
    if (whole)
        statements_add(effects, whole);
    else if (place.path)
        statements_add(effects,
                       write_into(context, place_name_in_step(context, &place), write->size));
    else if (!add_assignments(context, write, effects))
        statements_add(effects, unnamed_write(context, write));
}

static void add_writes(StepContext *context, GPtrArray *effects) {
    const Record *record = context->record;
    unsigned count = 0;
    for (unsigned i = 0; i < record->access_count; i++) {
        const Access *access = &record->accesses[i];
        bool is_own_push = access->address < context->sp_before &&
                           context->sp_before - access->address <= context->arch->word;
        if (access->is_write && !is_own_push && count++ < MOST_WRITES)
            add_write(context, access, effects);
    }
    if (count > MOST_WRITES)
        statements_add(effects,
                       SAY(context->pool, PHRASE_LIBRARY_MORE_WRITES,
                           {"count", say_count(context->pool, count - MOST_WRITES, UNIT_PLACE)}));
}

static void add_effects(StepContext *context, GPtrArray *effects) {
    Pool *pool = context->pool;
    const RecordDetail *detail = context->record->detail;
    if (!detail)
        return;
    statements_add(effects, input_read(context, detail->in));
    for (unsigned i = 0; detail->allocations && i < MIN(detail->allocations->len, MOST_WRITES);
         i++) {
        const Allocation *block = &g_array_index(detail->allocations, Allocation, i);
        statements_add(effects,
                       SAY(pool, block->is_free ? PHRASE_LIBRARY_FREES : PHRASE_LIBRARY_ALLOCATES,
                           {"bytes", say_count(pool, block->size, UNIT_BYTE)}));
    }
    add_writes(context, effects);
    if (detail->err)
        statements_add(effects, SAY(pool, PHRASE_LIBRARY_COMPLAINS));
}

/* `result` may be NULL. */
static const Statement *returning(StepContext *context, const Statement *result) {
    return SAY(context->pool, result ? PHRASE_LIBRARY_RETURNS : PHRASE_LIBRARY_RETURNS_NOTHING,
               {"result", result});
}

static const Statement *library_outcome(StepContext *context) {
    Pool *pool = context->pool;
    const Record *record = context->record;
    const CallLayout *layout = context->callee.layout;
    switch (record->outcome) {
    case OUTCOME_DONE:
        return returning(context, layout ? arguments_result(context, &layout->result) : NULL);
    case OUTCOME_CALLED_BACK:
        return SAY(pool, PHRASE_LIBRARY_CALLS_BACK);
    case OUTCOME_JUMPED:
        return SAY(pool, PHRASE_LIBRARY_JUMPS,
                   {"destination", sentence_destination(context, record->next_pc)});
    case OUTCOME_FAULTED:
        return SAY(pool,
                   record->detail->fault == FAULT_NONE ? PHRASE_LIBRARY_RAISES
                                                       : PHRASE_LIBRARY_FAULTS,
                   {"signal", say_name(pool, trace_signal_name(record->detail->signal))});
    default:
        return SAY(pool, PHRASE_LIBRARY_NEVER_RETURNS);
    }
}

const Statement *tell_library(StepContext *context) {
    Pool *pool = context->pool;
    const Record *record = context->record;
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    add_effects(context, effects);
    bool has_result = context->callee.layout && context->callee.layout->result.part_count;
    bool only_returns = effects->len == 0 && record->outcome == OUTCOME_DONE && !has_result;
    bool resumes = record->kind == RECORD_LIBRARY_RETURN;
    statements_add(effects, library_outcome(context));
    sentence_brief(context, resumes ? PHRASE_BRIEF_BACK_FROM : PHRASE_BRIEF_CALLED,
                   say_name(pool, record->detail->name));
    PhraseId id = resumes ? PHRASE_LIBRARY_RESUME : PHRASE_LIBRARY_TAIL;
    if (!resumes && context->instruction->operation == OP_CALL)
        id = only_returns ? PHRASE_LIBRARY_CALL_ONLY : PHRASE_LIBRARY_CALL;
    const Statement *call =
        context->written_call ? context->written_call : SAY(pool, PHRASE_LIBRARY_UNNAMED);
    return SAY(pool, id, {"call", call}, {"effects", say_list(pool, effects)},
               {"function", context->function});
}

static const Statement *syscall_outcome(StepContext *context, const Service *service) {
    Pool *pool = context->pool;
    if (context->record->outcome != OUTCOME_DONE)
        return SAY(pool, PHRASE_LIBRARY_NEVER_RETURNS);
    Operand result = {.kind = OPERAND_REGISTER,
                      .reg = context->arch->syscall.result,
                      .size = (uint8_t)context->arch->word};
    if (service)
        result = service_result(service, context->image->simulator, context->arch);
    if (result.kind == OPERAND_NONE)
        return NULL;
    bool is_float = context->arch->registers[result.reg].bank == BANK_VECTOR;
    const Statement *value = is_float ? NULL : register_content(context, &result);
    return returning(context, value ? SAY(pool, PHRASE_RETURN_VALUE, {"value", value},
                                          {"places", say_operand(pool, &result)})
                                    : NULL);
}

static const Statement *tell_service(StepContext *context, const Service *service) {
    Pool *pool = context->pool;
    const Statement *name = say_name(pool, service->name);
    const Statement *simulator = say_markup(pool, context->image->simulator->name);
    GBytes *out = context->record->detail->out;
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    if (out)
        statements_add(effects, SAY(pool, PHRASE_LIBRARY_PRINTS,
                                    {"text", say_quoted(pool, g_bytes_get_data(out, NULL),
                                                        g_bytes_get_size(out))}));
    add_effects(context, effects);
    statements_add(effects, syscall_outcome(context, service));
    if (!effects->len)
        statements_add(effects, returning(context, NULL));
    sentence_brief(context, PHRASE_BRIEF_CALLED, name);
    NOTE(context, PHRASE_NOTE_SERVICE, {"simulator", simulator},
         {"register", say_register(pool, context->image->simulator->abi.number, 0)});
    return SAY(pool, PHRASE_LIBRARY_SERVICE, {"simulator", simulator}, {"call", name},
               {"effects", say_list(pool, effects)});
}

const Statement *tell_syscall(StepContext *context) {
    Pool *pool = context->pool;
    const char *called = context->record->detail ? context->record->detail->name : NULL;
    const Service *service = simulator_service_named(context->image->simulator, called);
    if (service)
        return tell_service(context, service);
    const Statement *name = say_name(pool, called);
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    add_effects(context, effects);
    statements_add(effects, syscall_outcome(context, NULL));
    sentence_brief(context, PHRASE_BRIEF_SYSCALL, name);
    NOTE(context, PHRASE_NOTE_SYSCALL);
    return SAY(pool, name ? PHRASE_LIBRARY_SYSCALL : PHRASE_LIBRARY_UNKNOWN_SYSCALL, {"call", name},
               {"effects", say_list(pool, effects)});
}
