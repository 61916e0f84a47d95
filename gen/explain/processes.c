#include "explain/processes.h"

#include "base/arrays.h"

const Statement *say_process(Pool *pool, const Process *process) {
    return SAY(pool, PHRASE_PROCESS_NAME, {"id", say_digits(pool, process_id(process))});
}

static const Process *process_of(const Trace *trace, const Record *record) {
    return trace_process(trace, trace_thread(trace, record->thread)->process);
}

static const Process *child_made_at(const Trace *trace, StepNumber step) {
    for (unsigned i = 1; i < trace->processes->len; i++)
        if (trace_process(trace, i)->created == step)
            return trace_process(trace, i);
    return NULL;
}

static bool is_childs_first(const Trace *trace, const Record *record) {
    const Process *process = process_of(trace, record);
    FOR_EACH_IN (const ThreadSwitch, turn, trace->switches)
        if (turn->to == process->thread)
            return process->created && turn->step == record->step;
    return false;
}

bool process_inherits_output(const Trace *trace, const Record *record) {
    return record->detail && record->detail->out && trace_has_processes(trace) &&
           is_childs_first(trace, record);
}

static const Statement *say_fate(Pool *pool, const Process *process, const PhraseId phrases[]) {
    const Ending *ending = &process->ending;
    const char *signal = ending->kind == END_SIGNAL ? trace_signal_name(ending->signal) : NULL;
    return SAY(pool, phrases[ending->kind], {"process", say_process(pool, process)},
               {"status", say_digits(pool, (unsigned)ending->status)},
               {"signal", say_name(pool, signal)}, {"program", say_name(pool, ending->cut.name)});
}

static const Statement *say_childs_return(Pool *pool, const Trace *trace, const Record *record) {
    gsize size = 0;
    const void *text = process_inherits_output(trace, record)
                           ? g_bytes_get_data(record->detail->out, &size)
                           : NULL;
    return SAY(pool, text ? PHRASE_PROCESS_INHERITS : PHRASE_PROCESS_IN_CHILD,
               {"text", text ? say_quoted(pool, text, size) : NULL});
}

const Statement *process_deed(Pool *pool, const Trace *trace, const Record *record) {
    static const PhraseId collects[] = {[END_EXIT] = PHRASE_PROCESS_COLLECTS,
                                        [END_SIGNAL] = PHRASE_PROCESS_COLLECTS_KILLED,
                                        [END_CUT_SHORT] = PHRASE_PROCESS_COLLECTS_REPLACED};
    const RecordDetail *detail = record->detail;
    if (!detail)
        return NULL;
    if (record->outcome == OUTCOME_BLOCKED)
        return SAY(pool, detail->awaited == AWAITS_CHILD  ? PHRASE_PROCESS_AWAITS_CHILD
                         : detail->awaited == AWAITS_PIPE ? PHRASE_PROCESS_AWAITS_PIPE
                                                          : NO_PHRASE);
    if (detail->reaped)
        return say_fate(pool, trace_process(trace, detail->reaped), collects);
    const Process *child = child_made_at(trace, record->step);
    if (child)
        return SAY(pool, child->borrows_memory ? PHRASE_PROCESS_LENDS : PHRASE_PROCESS_FORKS,
                   {"process", say_process(pool, child)});
    if (trace_has_processes(trace) && is_childs_first(trace, record))
        return say_childs_return(pool, trace, record);
    bool ends_fork = record->kind == RECORD_LIBRARY_RETURN && record->outcome == OUTCOME_DONE &&
                     detail->name && g_str_has_suffix(detail->name, "fork");
    return ends_fork ? SAY(pool, PHRASE_PROCESS_IN_PARENT) : NULL;
}

const Statement *say_process_changes(Pool *pool, const Trace *trace, StepNumber first,
                                     StepNumber last) {
    static const PhraseId ends[] = {[END_EXIT] = PHRASE_PROCESS_EXITS,
                                    [END_SIGNAL] = PHRASE_PROCESS_IS_KILLED,
                                    [END_CUT_SHORT] = PHRASE_PROCESS_IS_REPLACED};
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    FOR_EACH_IN (const Process, process, trace->processes) {
        bool is_first_child = process == trace_process(trace, 1);
        if (process->created >= first && process->created <= last &&
            (is_first_child || process->borrows_memory))
            statements_add(told, SAY(pool, process->borrows_memory ? PHRASE_PROCESS_SAME_MEMORY
                                                                   : PHRASE_PROCESS_OWN_MEMORY));
        if (process->ended < first || process->ended > last)
            continue;
        statements_add(told, say_capitalized(pool, say_fate(pool, process, ends)));
        if (process->ending.kind == END_CUT_SHORT && process->ended < trace->step_count)
            statements_add(told, SAY(pool, PHRASE_PROCESS_AS_IF));
    }
    return say_joined(pool, " ", told);
}
