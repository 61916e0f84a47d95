/* Conditions and jumps. Which way one went is seen from the clause that runs next. */
#include "explain/source/context.h"

enum { MOST_JUMPS = 8 }; /* from one clause to the next */

static const Clause *next_clause(const SourceContext *context) {
    const SourceStep *step = context->step;
    const SourceStep *next = source_step_following(context->route, step);
    if (!next || next->returned == NO_CALL)
        return next ? next->clause : NULL;
    const Route *route = context->route;
    return route->sites->sites[route->steps[next->first].instruction].clause;
}

/* A `do` loop that is all of an endless one goes back to its body whichever way its test goes. */
static bool exit_leads_to_body(const SourceContext *context, const Function *function) {
    const Clause *condition = context->step->clause;
    const SourceSite *sites = context->route->sites->sites;
    const Instruction *at = NULL;
    if (condition->body.start > condition->bytes.start)
        return false;
    for (unsigned i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function->instructions->pdata[i];
        if (sites[instruction->index].works && sites[instruction->index].clause == condition)
            at = instruction;
    }
    for (unsigned count = 0; at && count < MOST_JUMPS; count++) {
        at = image_instruction_at(context->image, at->operation == OP_JUMP
                                                      ? (uint64_t)at->src[0].value
                                                      : instruction_next(at));
        if (at && sites[at->index].works)
            return clause_governs(condition, sites[at->index].clause);
    }
    return false;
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
    if (enters && exit_leads_to_body(context, function))
        return PHRASE_FLOW_UNSEEN;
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
