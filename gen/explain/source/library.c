/* What a library call does within a step. Its writes are told with the step's other changes. */
#include "explain/processes.h"
#include "explain/source/context.h"
#include "explain/stacks.h"
#include "explain/threads.h"
#include "libc/functions.h"

enum { MOST_EFFECTS = 6 };

static const Statement *block_name(const SourceContext *context, uint32_t block) {
    return say_path(context->pool,
                    path_new(context->pool, (Path){PATH_BLOCK, .number = block + 1}));
}

static const Statement *allocation(const SourceContext *context, uint32_t block, bool is_zeroed) {
    Pool *pool = context->pool;
    LocatedObject object = object_of_block(source_shadow(context), block);
    uint64_t bytes = object.range.end - object.range.start;
    const Type *type = object.type;
    bool is_array = type && type->kind == TYPE_ARRAY;
    PhraseId id = !type || type->size != bytes    ? PHRASE_USES_ROOM_BYTES
                  : is_array && type->length != 1 ? PHRASE_USES_ROOM_MANY
                                                  : PHRASE_USES_ROOM_ONE;
    const Statement *room =
        SAY(pool, id, {"bytes", say_count(pool, bytes, UNIT_BYTE)},
            {"type", type ? say_name(pool, (is_array ? type->target : type)->name) : NULL},
            {"count", is_array ? say_number(pool, type->length) : NULL});
    return SAY(pool, is_zeroed ? PHRASE_USES_ALLOCATES_ZEROS : PHRASE_USES_ALLOCATES,
               {"name", block_name(context, block)}, {"room", room});
}

static const Allocation *allocation_at(const RecordDetail *detail, unsigned index) {
    bool has_it = detail->allocations && index < MIN(detail->allocations->len, MOST_EFFECTS);
    return has_it ? &g_array_index(detail->allocations, Allocation, index) : NULL;
}

/* A statement that does nothing but free a block leaves its pointer as it was. */
static const Statement *release(const SourceContext *context, uint32_t block, bool is_alone) {
    const Statement *pointer = is_alone ? readings_pointing_to(context, block) : NULL;
    return SAY(context->pool, pointer ? PHRASE_USES_FREES_LEAVING : PHRASE_USES_FREES,
               {"name", block_name(context, block)}, {"pointer", pointer});
}

static void add_frees(const SourceContext *context, const RecordDetail *detail, GPtrArray *deeds) {
    const Allocation *freed = NULL;
    LocatedObject object;
    bool is_alone = !context->changes->len && !strpbrk(context->step->clause->text, ",=") &&
                    clause_names(context->step->clause, "free");
    for (unsigned i = 0; (freed = allocation_at(detail, i)); i++)
        if (freed->is_free && object_holding(source_shadow(context), freed->address, &object) &&
            object.block != NO_BLOCK)
            statements_add(deeds, release(context, object.block, is_alone));
}

static void add_allocations(const SourceContext *context, const RecordDetail *detail,
                            uint32_t block, GPtrArray *deeds) {
    const Allocation *made = NULL;
    for (unsigned i = 0; (made = allocation_at(detail, i)); i++)
        if (!made->is_free && block < source_shadow(context)->block_count)
            statements_add(deeds, allocation(context, block++, made->is_zeroed));
}

/* NULL for no bytes. `instead` is said of more than a sentence can quote. */
static const Statement *transfer(Pool *pool, GBytes *bytes, PhraseId quoting, PhraseId instead) {
    gsize size = 0;
    const void *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return size ? SAY(pool, size > MOST_QUOTED ? instead : quoting,
                      {"text", say_quoted(pool, data, size)})
                : NULL;
}

static void add_transfers(SourceContext *context, const RecordDetail *detail, GPtrArray *deeds) {
    Pool *pool = context->pool;
    statements_add(deeds, transfer(pool, detail->in, PHRASE_USES_READS, PHRASE_USES_READS));
    statements_add(deeds, transfer(pool, detail->out, PHRASE_USES_PRINTS, PHRASE_USES_IS_CALLED));
    statements_add(deeds,
                   transfer(pool, detail->err, PHRASE_USES_COMPLAINS, PHRASE_USES_COMPLAINS_LONG));
    GBytes *const streams[] = {detail->out, detail->err};
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        context->outputs += streams[i] != NULL;
        context->quoted_outputs += streams[i] && g_bytes_get_size(streams[i]) <= MOST_QUOTED &&
                                   context->effects->len < MOST_EFFECTS;
    }
}

static const Statement *outcome_of(const SourceContext *context, const Record *record,
                                   StackNumber old_stack) {
    Pool *pool = context->pool;
    if (record->outcome == OUTCOME_JUMPED && source_shadow(context)->stack != old_stack)
        return say_jump_to_stack(context->inspector);
    if (record->outcome == OUTCOME_JUMPED)
        return SAY(pool, PHRASE_USES_JUMPS,
                   {"line", say_digits(pool, image_line_at(context->image, record->next_pc).line)});
    if (record->outcome == OUTCOME_CALLED_BACK)
        return SAY(pool, PHRASE_USES_CALLS_BACK);
    bool finishes = record->kind == RECORD_LIBRARY_RETURN && record->outcome == OUTCOME_DONE;
    return finishes ? SAY(pool, PHRASE_USES_FINISHES) : NULL;
}

static Value result_of(const SourceContext *context, const Record *record, const Meaning *meaning) {
    g_auto(Callee) callee = {.name = record->detail->name};
    if (!callee.name || record->outcome != OUTCOME_DONE)
        return (Value){0};
    callee_describe(&callee, context->image, meaning->callee.type, NULL);
    return callee.layout ? inspect_result(context->inspector, &callee.layout->result) : (Value){0};
}

static bool has_writes(const SourceContext *context, const Record *record) {
    for (unsigned i = 0; i < record->access_count; i++) {
        const Access *access = &record->accesses[i];
        if (access->is_write &&
            changes_overlap(context, (Range){access->address, access->address + access->size}))
            return true;
    }
    return false;
}

/* What a call did that leaves no mark on memory or on the output. */
static PhraseId deed_by_result(const char *name, const Value *result) {
    if (result->kind != VALUE_INTEGER || !value_is_known(result))
        return NO_PHRASE;
    int32_t answer = (int32_t)result->bits;
    if (libc_function(name)->scans && answer <= 0)
        return answer < 0 ? PHRASE_USES_SCANS_END : PHRASE_USES_SCANS_NOTHING;
    return g_str_equal(name, "fclose") && answer == 0 ? PHRASE_USES_CLOSES : NO_PHRASE;
}

void library_observe(SourceContext *context, const Record *record, const Meaning *meaning) {
    Pool *pool = context->pool;
    const RecordDetail *detail = record->detail;
    g_autoptr(GPtrArray) deeds = g_ptr_array_new();
    uint32_t next_block = source_shadow(context)->block_count;
    StackNumber stack = source_shadow(context)->stack;
    add_frees(context, detail, deeds);
    replay_apply(context->replay);
    add_allocations(context, detail, next_block, deeds);
    if (!process_inherits_output(context->analysis->trace, record))
        add_transfers(context, detail, deeds);
    unsigned told = deeds->len;
    add_thread_deeds(context->inspector, record, deeds);
    if (deeds->len == told || record->outcome != OUTCOME_DONE)
        statements_add(deeds, outcome_of(context, record, stack));

    /* The compiler calls some functions for itself, as to copy a struct or to find `errno`. */
    const Clause *clause = context->step->clause;
    bool is_written = clause_names(clause, detail->name);
    const char *name = is_written ? detail->name : spelling_replaced_by(clause, detail->name);
    const Statement *function = name ? say_name(pool, name) : SAY(pool, PHRASE_USES_LIBRARY);
    Value result = result_of(context, record, meaning);
    statements_add(deeds, SAY(pool, deed_by_result(detail->name, &result)));
    bool only_answers = !deeds->len && !has_writes(context, record);
    bool stands_alone = is_written && g_str_has_prefix(clause->text, detail->name);
    bool is_used = clause->kind != CLAUSE_STATEMENT || (only_answers && !stands_alone);
    if (is_written && is_used && !detail->allocations)
        readings_add_result(context, function, &result);
    if (is_written && only_answers && (!is_used || !value_is_known(&result)))
        statements_add(deeds, SAY(pool, PHRASE_USES_IS_CALLED));
    if (deeds->len && context->effects->len == MOST_EFFECTS)
        context->untold++;
    else if (deeds->len)
        statements_add(context->effects,
                       say_capitalized(pool, SAY(pool, PHRASE_USES_SENTENCE, {"function", function},
                                                 {"deeds", say_list(pool, deeds)})));
}
