/* The title and the introduction: what the program does, and how it was built and run. */
#include <string.h>

#include "explain/background.h"
#include "plan/plan.h"

enum { MOST_CALLERS = 4 };

/* The functions that this one was seen to call by name, or NULL. */
static const Statement *callees_of(const PageContext *context, Meanings *meanings,
                                   const Function *function) {
    Pool *pool = context->pool;
    g_autoptr(GPtrArray) callees = g_ptr_array_new();
    for (unsigned i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function->instructions->pdata[i];
        if (context->analysis->run_counts[instruction->index] == 0)
            continue;
        const Callee *callee = &meaning_of(meanings, instruction)->callee;
        const SourceSites *sites = context->route->sites;
        if (sites && !clause_names(sites->sites[instruction->index].clause, callee->name))
            continue; /* the compiler's own doing */
        statements_add_new(callees, callee->function == function ? SAY(pool, PHRASE_INTRO_ITSELF)
                                                                 : say_name(pool, callee->name));
    }
    return say_list(pool, callees);
}

static const Statement *shape_of_calls(const PageContext *context, Meanings *meanings) {
    Pool *pool = context->pool;
    const GArray *calls = context->analysis->calls;
    g_autofree bool *seen = g_new0(bool, context->image->functions->len);
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    for (unsigned i = 0; i < calls->len && told->len < MOST_CALLERS; i++) {
        const Function *function = g_array_index(calls, Call, i).function;
        const Statement *callees =
            seen[function->index] ? NULL : callees_of(context, meanings, function);
        seen[function->index] = true;
        if (callees)
            statements_add(told,
                           SAY(pool, PHRASE_INTRO_CALLS, {"caller", say_name(pool, function->name)},
                               {"callees", callees}));
    }
    return say_joined(pool, " ", told);
}

const Statement *explain_run_length(const PageContext *context) {
    if (context->plan->level == LEVEL_SOURCE)
        return say_count(context->pool, route_heading_count(context->route), UNIT_STEP);
    return say_count(context->pool, context->analysis->trace->step_count,
                     context->plan->group == GROUP_NONE ? UNIT_STEP : UNIT_INSTRUCTION);
}

static const Statement *run_sentence(const PageContext *context) {
    const GString *out = context->analysis->trace->out;
    bool quotes_output = out->len && out->len <= MOST_QUOTED && !context->lesson->worksheet;
    return SAY(context->pool, quotes_output ? PHRASE_INTRO_RUN_PRINTS : PHRASE_INTRO_RUN,
               {"steps", explain_run_length(context)},
               {"text", say_quoted(context->pool, out->str, MIN(out->len, MOST_QUOTED))});
}

static const Statement *build_sentence(const PageContext *context) {
    Pool *pool = context->pool;
    const Program *program = context->image->program;
    const char *compiler = program->compiler ? program->compiler : context->image->producer;
    bool has_flags = program->compiler && program->flags && *program->flags;
    PhraseId id = has_flags  ? PHRASE_INTRO_BUILT
                  : compiler ? PHRASE_INTRO_BUILT_BY
                             : PHRASE_INTRO_LOADED;
    return SAY(pool, program->is_listing ? PHRASE_INTRO_LISTED : id,
               {"arch", say_markup(pool, context->image->arch->name)},
               {"compiler", say_name(pool, compiler)}, {"flags", say_name(pool, program->flags)});
}

static const Statement *arguments_sentence(Pool *pool, char *const *arguments) {
    g_autoptr(GPtrArray) quoted = g_ptr_array_new();
    for (; *arguments; arguments++)
        statements_add(quoted, say_quoted(pool, *arguments, strlen(*arguments)));
    return quoted->len ? SAY(pool, PHRASE_INTRO_ARGUMENTS, {"arguments", say_list(pool, quoted)})
                       : NULL;
}

const Statement *explain_title(Pool *pool, const LessonOptions *options, const char *name) {
    const Statement *title = options->title
                                 ? say_words(pool, options->title)
                                 : SAY(pool, PHRASE_INTRO_TITLE, {"name", say_name(pool, name)});
    if (!options->worksheet)
        return title;
    return SAY(pool, options->key ? PHRASE_WORKSHEET_KEY_TITLE : PHRASE_WORKSHEET_TITLE,
               {"title", title});
}

const Statement *explain_introduction(const PageContext *context, Meanings *meanings,
                                      const BuildOptions *build, const RunOptions *run) {
    Pool *pool = context->pool;
    const Image *image = context->image;
    g_autofree char *preface = image->sources->len ? marks_preface(image->sources->pdata[0]) : NULL;
    const Statement *follows =
        SAY(pool, PHRASE_INTRO_FOLLOWS, {"name", say_name(pool, image->program->name)});
    const Statement *aslr =
        build->aslr ? SAY(pool, PHRASE_INTRO_ASLR, {"seed", say_digits(pool, build->aslr_seed)})
                    : NULL;
    const Statement *what =
        SENTENCES(pool, follows, shape_of_calls(context, meanings), run_sentence(context));
    if (context->plan->level == LEVEL_SOURCE)
        return PARAGRAPHS(pool, say_markup(pool, preface),
                          SENTENCES(pool, what, arguments_sentence(pool, run->arguments)));
    const Statement *how =
        SENTENCES(pool, build_sentence(context), arguments_sentence(pool, run->arguments), aslr);
    return PARAGRAPHS(pool, say_markup(pool, preface), what, how);
}
