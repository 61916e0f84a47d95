/* The first pass's view of threads. It fills the SyncHistory, and finds races and deadlocks. */
#pragma once

#include "analysis/shadow/shadow.h"
#include "analysis/threads/order.h"
#include "analysis/threads/sync.h"

/* The library call that a thread is in, from its first record on. */
typedef struct {
    SyncCall call;
    const LibraryFunction *function;
    uint64_t third; /* argument */
    bool is_waiting;
    StuckThread place;
} OpenSyncCall;

typedef struct ThreadSurvey {
    SyncHistory *history;
    ThreadOrder *order;
    struct Races *races; /* NULL until there is a second thread */
    OpenSyncCall *open;  /* by thread */
    unsigned created;    /* how many threads there have been */
} ThreadSurvey;

/* survey.c */
ThreadSurvey *threads_new(Analysis *analysis);
void threads_free(ThreadSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThreadSurvey, threads_free)

/* Does shadow_advance, and follows the record too. */
void threads_advance(ThreadSurvey *survey, Shadow *shadow, const Record *record);

/* races.c */
typedef struct Races Races;
typedef enum { RACER_READS, RACER_WRITES, RACER_IS_ATOMIC } RacerKind;

Races *races_new(const Trace *trace, ThreadOrder *order);
void races_free(Races *races);
void races_check_instruction(Races *races, Shadow *shadow, const Record *record);

/* What the step's library call does to some bytes. */
void races_check_library(Shadow *shadow, Range range, RacerKind kind);

/* deadlock.c, after the last step. */
void deadlock_report(const ThreadSurvey *survey, Shadow *shadow);
