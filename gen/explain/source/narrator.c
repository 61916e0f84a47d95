#include "explain/ending.h"
#include "explain/source/context.h"
#include "explain/stacks.h"
#include "explain/threads.h"

struct SourceNarrator {
    SourceContext context;
    Inspector inspector;
};

SourceNarrator *source_narrator_new(const Route *route, Meanings *meanings, Pool *pool, bool hex) {
    SourceNarrator *narrator = g_new(SourceNarrator, 1);
    Replay *replay = replay_new(route->analysis);
    narrator->inspector = (Inspector){replay, pool, hex};
    narrator->context = (SourceContext){.pool = pool,
                                        .route = route,
                                        .analysis = route->analysis,
                                        .image = route->analysis->image,
                                        .replay = replay,
                                        .inspector = &narrator->inspector,
                                        .meanings = meanings,
                                        .readings = g_array_new(FALSE, FALSE, sizeof(Reading)),
                                        .changes = g_array_new(FALSE, FALSE, sizeof(ObjectChange)),
                                        .effects = g_ptr_array_new()};
    return narrator;
}

void source_narrator_free(SourceNarrator *narrator) {
    replay_free(narrator->context.replay);
    g_array_unref(narrator->context.readings);
    g_array_unref(narrator->context.changes);
    g_ptr_array_unref(narrator->context.effects);
    g_free(narrator);
}

const Replay *source_narrator_replay(const SourceNarrator *narrator) {
    return narrator->context.replay;
}

static bool gives_result(const SourceContext *context, uint32_t call) {
    const Type *type = source_call(context, call)->function->type;
    return type && type->target && type->target->kind != TYPE_VOID;
}

/* A large struct is stored where the caller has said. Unknown once the call has ended. */
static Value result_in_memory(const SourceContext *context, uint32_t call, const Passed *result) {
    const Shadow *shadow = source_shadow(context);
    const Frame *frame = shadow_frame_of_call(shadow, call);
    const PassedPart *pointer = result->parts;
    Bits address = 0;
    if (frame && pointer->reg == NO_REGISTER)
        address = shadow_read_word(shadow, frame->cfa + pointer->stack_offset);
    else if (!frame || !frame_entry_value(shadow->tables, frame, pointer->reg, &address))
        return (Value){0};
    return inspect_memory(context->inspector, (uint64_t)address, result->type->size, result->type);
}

/* Unknown for a function that reaches its end without a `return`, unless that is `main`. */
static Value result_of(const SourceContext *context, const SourceStep *last) {
    const Function *function = source_call(context, last->call)->function;
    bool is_given = last->clause->kind == CLAUSE_RETURN || g_str_equal(function->name, "main");
    if (!last->ends_call || !is_given || !gives_result(context, last->call))
        return (Value){0};
    g_autoptr(CallLayout) layout = call_layout_new(function->type, NULL);
    return layout->result.by_reference ? result_in_memory(context, last->call, &layout->result)
                                       : inspect_result(context->inspector, &layout->result);
}

/* Runs the step's instructions. It gives what a call that it comes back from returned. */
static Value observe(SourceContext *context) {
    const SourceStep *step = context->step;
    StepNumber resumes =
        step->returned == NO_CALL ? 0 : source_call(context, step->returned)->leave;
    Value returned = {0};
    replay_seek(context->replay, step->first);
    for (StepNumber number = step->first; number <= step->shown; number++) {
        const Record *record = replay_seek(context->replay, number);
        const Meaning *meaning = meaning_of(context->meanings, record->instruction);
        if (!deeds_cover_writes(record))
            changes_observe(context, record, meaning);
        if (record->kind != RECORD_INSTRUCTION) {
            library_observe(context, record, meaning);
            continue;
        }
        if (context->route->sites->sites[record->instruction->index].works)
            readings_observe(context, record, meaning);
        StackNumber stack = source_shadow(context)->stack;
        replay_apply(context->replay);
        if (source_shadow(context)->stack != stack)
            statements_add(
                context->effects,
                SAY(context->pool, PHRASE_SWITCH_PASSES,
                    {"stack", say_stack(context->inspector, source_shadow(context)->stack)}));
        if (number == resumes)
            returned = result_of(context, source_step_before(context->route, step));
    }
    return returned;
}

/* "`n` = 3 and `p` pointing to `x`", as the new call has them. */
static const Statement *parameters_of(const SourceContext *caller) {
    SourceStep step = *caller->step;
    SourceContext callee = *caller, *context = &callee;
    step.call = step.called;
    callee.step = &step;
    const Shadow *shadow = source_shadow(context);
    const Frame *frame = shadow_frame_of_call(shadow, context->step->called);
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(LocatedObject));
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    if (frame)
        variables_place(shadow, frame, variables);
    for (unsigned i = 0; i < variables->len; i++) {
        const LocatedObject *object = &g_array_index(variables, LocatedObject, i);
        if (!object->variable->is_parameter || !object->variable->name || !object->type)
            continue;
        Value value =
            inspect_memory(context->inspector, object->address, object->type->size, object->type);
        const Statement *target = source_target(context, &value);
        const Statement *given = target ? target : source_value(context, &value);
        statements_add(told, SAY(context->pool,
                                 target  ? PHRASE_STEP_POINTING
                                 : given ? PHRASE_STEP_EQUAL
                                         : PHRASE_STEP_UNSET,
                                 {"name", say_name(context->pool, object->variable->name)},
                                 {"value", given}));
    }
    return say_list(context->pool, told);
}

static const Statement *opening_of(const SourceContext *context, const RecordDetail *entry) {
    static const PhraseId causes[] = {[ENTRY_START] = PHRASE_STEP_STARTS,
                                      [ENTRY_CONSTRUCTOR] = PHRASE_STEP_CONSTRUCTOR,
                                      [ENTRY_CALLBACK] = PHRASE_STEP_CALLS,
                                      [ENTRY_EXIT_HANDLER] = PHRASE_STEP_EXIT_HANDLER,
                                      [ENTRY_SIGNAL] = PHRASE_STEP_SIGNAL,
                                      [ENTRY_RESUME] = PHRASE_STEP_CALLS,
                                      [ENTRY_THREAD] = PHRASE_THREAD_STARTS_CLAUSE};
    Pool *pool = context->pool;
    const Call *call = source_call(context, context->step->called);
    const Call *parent = call->parent == NO_CALL ? NULL : source_call(context, call->parent);
    const char *caller = entry ? entry->name : parent ? parent->function->name : NULL;
    PhraseId id = entry ? causes[entry->cause] : PHRASE_STEP_CALLS;
    if (!entry && parent && parent->function == call->function)
        id = PHRASE_STEP_RECURSES;
    if (!entry && !parent && call->stack > 0)
        id = PHRASE_SWITCH_BEGINS;
    if (call->arrival != ARRIVAL_BY_CALL)
        id = call->arrival == ARRIVAL_INSIDE ? PHRASE_STEP_UNCALLED_INSIDE : PHRASE_STEP_UNCALLED;
    return SAY(pool, id, {"function", say_name(pool, call->function->name)},
               {"caller", caller ? say_name(pool, caller) : SAY(pool, PHRASE_USES_LIBRARY)},
               {"signal",
                entry && entry->signal ? say_name(pool, trace_signal_name(entry->signal)) : NULL});
}

static const Statement *tell_call(const SourceContext *context, const RecordDetail *entry) {
    Pool *pool = context->pool;
    const Statement *parameters = parameters_of(context);
    const Statement *opening =
        SAY(pool, parameters ? PHRASE_STEP_WITH : PHRASE_STEP_SENTENCE,
            {"clause", opening_of(context, entry)}, {"parameters", parameters});
    return SENTENCES(pool, say_capitalized(pool, opening),
                     entry && entry->signal ? say_handlers_stack(context->inspector) : NULL);
}

static const Statement *tell_resumption(const SourceContext *context, const Value *returned) {
    const SourceStep *step = context->step;
    const Statement *value = source_value(context, returned);
    bool recurses = source_call(context, step->returned)->function ==
                    source_call(context, step->call)->function;
    PhraseId with = recurses ? PHRASE_STEP_BACK_OUTER_WITH : PHRASE_STEP_BACK_WITH;
    PhraseId without = recurses ? PHRASE_STEP_BACK_OUTER : PHRASE_STEP_BACK;
    return SAY(context->pool, value ? with : without, {"value", value},
               {"function", source_function(context, step->returned)},
               {"caller", source_function(context, step->call)});
}

static const Statement *tell_result(const SourceContext *context) {
    Pool *pool = context->pool;
    const SourceStep *step = context->step;
    Value result = result_of(context, step);
    const Statement *value = source_value(context, &result);
    bool is_garbage = result.size && !type_is_aggregate(result.type);
    PhraseId id = step->clause->kind != CLAUSE_RETURN
                      ? (value ? PHRASE_STEP_ENDS_WITH : PHRASE_STEP_ENDS)
                  : value                             ? PHRASE_STATE_RETURNS
                  : is_garbage                        ? PHRASE_STEP_RETURNS_GARBAGE
                  : gives_result(context, step->call) ? PHRASE_STEP_RETURNS_UNSEEN
                                                      : PHRASE_STEP_RETURNS;
    const Statement *reason =
        value && !type_is_aggregate(result.type) ? readings_tell(context, &result) : NULL;
    return SAY(pool, reason ? PHRASE_STEP_SO : PHRASE_STEP_SENTENCE, {"reason", reason},
               {"clause", SAY(pool, id, {"function", source_function(context, step->call)},
                              {"value", value})});
}

/* For a step that crashes, or has nothing else to show for itself. */
static const Statement *tell_readings(const SourceContext *context) {
    const Statement *readings = readings_tell(context, NULL);
    return readings ? SAY(context->pool, PHRASE_STEP_SENTENCE, {"clause", readings}) : NULL;
}

/* NULL unless the step ends in a return that leads into a function which nothing called. */
static const Statement *tell_going_astray(const SourceContext *context) {
    const SourceStep *step = context->step;
    if (step->last == context->route->count || step[1].called == NO_CALL)
        return NULL;
    const Call *next = source_call(context, step[1].called);
    return next->arrival != ARRIVAL_BY_CALL && next->enter == step->last
               ? SAY(context->pool, PHRASE_STEP_GOES_ASTRAY,
                     {"function", source_function(context, step[1].called)})
               : NULL;
}

/* NULL unless the step ends the call that a buffer's stack began with. */
static const Statement *tell_end_of_stack(const SourceContext *context) {
    const Call *call = source_call(context, context->step->call);
    bool is_first = call->stack > 0 && call->parent == NO_CALL && !call->from_outside &&
                    call->arrival == ARRIVAL_BY_CALL;
    return context->step->ends_call && is_first
               ? SAY(context->pool, PHRASE_SWITCH_NO_CALLER,
                     {"stack", say_stack(context->inspector, call->stack)})
               : NULL;
}

static const Statement *tell_work(const SourceContext *context, const RecordDetail *entry) {
    const SourceStep *step = context->step;
    if (step->first != step->whole.first && step->shown < step->first)
        return NULL; /* an earlier turn has told it */
    const Statement *control = step->is_unfinished ? NULL : control_tell(context);
    const Statement *outcome = step->called != NO_CALL ? tell_call(context, entry)
                               : step->ends_call       ? tell_result(context)
                                                       : NULL;
    const Statement *changes =
        changes_tell(context, !control && !outcome && !context->effects->len);
    bool tests_first = readings_tell(context, NULL) != NULL;
    bool arrives_first =
        step->called != NO_CALL && source_call(context, step->called)->arrival != ARRIVAL_BY_CALL;
    return SENTENCES(context->pool, arrives_first ? outcome : NULL,
                     say_joined(context->pool, " ", context->effects),
                     tests_first ? control : changes, tests_first ? changes : control,
                     arrives_first ? NULL : outcome, tell_going_astray(context),
                     tell_end_of_stack(context));
}

SourceTelling source_narrator_tell(SourceNarrator *narrator, const SourceStep *step) {
    SourceContext *context = &narrator->context;
    Pool *pool = context->pool;
    context->step = step;
    context->has_untold_reading = false;
    context->untold = context->outputs = context->quoted_outputs = 0;
    g_array_set_size(context->readings, 0);
    g_array_set_size(context->changes, 0);
    g_ptr_array_set_size(context->effects, 0);
    replay_seek(context->replay, step->first);
    const RecordDetail *entry = step->called == step->call ? replay_entry(context->replay) : NULL;
    Value returned = observe(context);

    const Trace *trace = context->analysis->trace;
    const Ending *ending = trace_ending_at(trace, step->last);
    bool crashes = ending && ending->kind == END_SIGNAL && !step->ends_call;
    bool has_only_read = step->is_unfinished && !context->effects->len && !context->changes->len;
    const Statement *told = SENTENCES(
        pool, step->returned != NO_CALL ? tell_resumption(context, &returned) : NULL,
        crashes || has_only_read ? tell_readings(context) : NULL, tell_work(context, entry),
        step->is_unfinished ? SAY(pool, PHRASE_THREAD_UNFINISHED) : NULL,
        endings_within(pool, trace, step->first, step->last));
    if (step->first != step->whole.first)
        told = SENTENCES(pool, SAY(pool, told ? PHRASE_THREAD_CONTINUED : PHRASE_THREAD_FINISHES),
                         told);
    if (!told)
        told = SENTENCES(pool, tell_readings(context), SAY(pool, PHRASE_CHANGE_NONE));
    return (SourceTelling){told, context->outputs == context->quoted_outputs};
}
