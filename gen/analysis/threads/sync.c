#include "analysis/threads/sync.h"

#include "analysis/hazards/report.h"
#include "image/subobject.h"

SyncHistory *sync_history_new(const Trace *trace) {
    SyncHistory *history = g_new(SyncHistory, 1);
    *history = (SyncHistory){
        .trace = trace,
        .states = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .calls = g_array_new(FALSE, FALSE, sizeof(SyncCall)),
        .handles = g_new0(uint64_t, trace->threads->len),
        .stuck = g_array_new(FALSE, FALSE, sizeof(StuckThread)),
    };
    return history;
}

void sync_history_free(SyncHistory *history) {
    g_hash_table_unref(history->states);
    g_array_unref(history->calls);
    g_array_unref(history->stuck);
    g_free(history->handles);
    g_free(history);
}

SyncState sync_state_at(const SyncHistory *history, uint64_t key, StepNumber step) {
    const GArray *states = g_hash_table_lookup(history->states, GSIZE_TO_POINTER(key));
    unsigned count = states ? steps_count_up_to(states, step) : 0;
    return count ? g_array_index(states, SyncState, count - 1) : (SyncState){0};
}

/* A thread that has been joined may leave its handle to a later one. */
int sync_thread_with_handle(const SyncHistory *history, uint64_t handle, StepNumber step) {
    for (unsigned i = history->trace->threads->len; handle && i-- > 0;)
        if (history->handles[i] == handle && trace_thread(history->trace, i)->created <= step)
            return (int)i;
    return NO_THREAD;
}

const SyncCall *sync_call_at(const SyncHistory *history, StepNumber step) {
    unsigned count = steps_count_up_to(history->calls, step);
    const SyncCall *call = count ? &g_array_index(history->calls, SyncCall, count - 1) : NULL;
    return call && call->step == step ? call : NULL;
}

EventSubject sync_subject(const Shadow *shadow, uint64_t address) {
    Range first_byte = {address, address + 1};
    LocatedObject object;
    if (!object_holding(shadow, address, &object) || !object.type)
        return (EventSubject){0};
    const Type *type = subobject_holding(object.type, object.address, first_byte).type;
    return type->sync ? report_subject(shadow, &object, first_byte) : (EventSubject){0};
}

SyncState *sync_change(SyncHistory *history, uint64_t key, StepNumber step) {
    GArray *states = g_hash_table_lookup(history->states, GSIZE_TO_POINTER(key));
    if (!states) {
        states = g_array_new(FALSE, FALSE, sizeof(SyncState));
        g_hash_table_insert(history->states, GSIZE_TO_POINTER(key), states);
    }
    SyncState state =
        states->len ? g_array_index(states, SyncState, states->len - 1) : (SyncState){0};
    if (state.since != step) {
        state.since = step;
        g_array_append_val(states, state);
    }
    return &g_array_index(states, SyncState, states->len - 1);
}
