/* Conditions and jumps. Which way one went is seen from the clause that runs next. */
#include "explain/source/context.h"

static const Clause *next_clause(const SourceContext *context) {
    const SourceStep *step = context->step;
    const SourceStep *next = source_step_following(context->route, step);
    if (!next || next->returned == NO_CALL)
        return next ? next->clause : NULL;
    const Route *route = context->route;
    return route->sites->sites[route->steps[next->first].instruction].clause;
}

static PhraseId verdict_on(const SourceContext *context, const Clause *next) {
    const Clause *condition = context->step->clause;
    const Function *function = source_call(context, context->step->call)->function;
    bool has_body = source_sites_body_has_code(context->route->sites, function, condition);
    bool enters = clause_governs(condition, next);
    if (condition->kind == CLAUSE_IF)
        return !has_body ? PHRASE_FLOW_UNSEEN : enters ? PHRASE_FLOW_TRUE : PHRASE_FLOW_FALSE;
    if (condition->kind == CLAUSE_SWITCH)
        return enters && next->labels ? PHRASE_FLOW_CASE : PHRASE_FLOW_NO_CASE;
    bool repeats = enters || (!has_body && next == condition);
    return repeats ? PHRASE_FLOW_LOOP_RUNS : PHRASE_FLOW_LOOP_ENDS;
}

static const Statement *tell_condition(const SourceContext *context, const Clause *next) {
    Pool *pool = context->pool;
    PhraseId id = verdict_on(context, next);
    const Statement *reason = id == PHRASE_FLOW_UNSEEN ? NULL : readings_tell(context, NULL);
    const Statement *verdict = SAY(pool, id, {"labels", say_name(pool, next->labels)});
    return say_capitalized(pool, SAY(pool, reason ? PHRASE_STEP_SO : PHRASE_STEP_SENTENCE,
                                     {"reason", reason}, {"clause", verdict}));
}

const Statement *control_tell(const SourceContext *context) {
    Pool *pool = context->pool;
    const Clause *next = next_clause(context);
    if (!next)
        return NULL;
    switch (context->step->clause->kind) {
    case CLAUSE_IF:
    case CLAUSE_SWITCH:
    case CLAUSE_LOOP_TEST:
        return tell_condition(context, next);
    case CLAUSE_GOTO:
        return SAY(pool, PHRASE_FLOW_GOTO, {"line", say_digits(pool, next->first_line)});
    case CLAUSE_CONTINUE:
        return SAY(pool, PHRASE_FLOW_CONTINUE);
    case CLAUSE_BREAK_LOOP:
        return SAY(pool, PHRASE_FLOW_BREAK_LOOP);
    case CLAUSE_BREAK_SWITCH:
        return SAY(pool, PHRASE_FLOW_BREAK_SWITCH);
    default:
        return NULL;
    }
}
