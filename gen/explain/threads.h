/* Sentences on threads, which both levels share: switches, waits, locks, races and deadlocks. */
#pragma once

#include "analysis/event.h"
#include "explain/statement.h"
#include "inspect/inspector.h"

/* "the main thread", "thread 2", "process 1001", or a list of such. An empty set gives NULL. */
const Statement *say_thread(Pool *pool, const Trace *trace, ThreadNumber thread);
const Statement *say_threads(Pool *pool, const Trace *trace, ThreadSet threads);

/* A sentence, but for its capital. */
const Statement *say_switch(Pool *pool, const Trace *trace, const ThreadSwitch *turn);

/* For a library call that the inspector's replay has just applied: adds what it did to threads,
 * processes and locks, and that it waits if it does. */
void add_thread_deeds(const Inspector *inspector, const Record *record, GPtrArray *deeds);

/* Whether those deeds stand for all that the call wrote, which is only the library's business. */
bool deeds_cover_writes(const Record *record);

/* event_threads.c */
const Statement *say_race(Pool *pool, const Event *event, PhraseId phrase);
const Statement *say_deadlock(Pool *pool, const Event *event, PhraseId phrase);
