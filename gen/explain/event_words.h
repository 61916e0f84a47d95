/* The parts of an event's text, which explain/event.c puts together. */
#pragma once

#include "analysis/threads/sync.h"
#include "explain/statement.h"
#include "image/subobject.h"

/* event_subject.c: what it is about. Each is NULL if there is no such thing. */
const Path *whole_path(Pool *pool, const LocatedObject *object);
const Statement *say_subject(Pool *pool, const EventSubject *subject);
/* The subject's path, if it is a whole array, which then is left in `array`. */
const Path *subject_array(Pool *pool, const EventSubject *subject, Subobject *array);
const Statement *say_bytes(Pool *pool, uint64_t count);

/* The source's words for the null pointer, the divisor or the argument in question. */
const Statement *say_culprit(Pool *pool, const Event *event);

/* threads.c: its name, or else what kind of object such a call takes. */
const Statement *say_sync_object(Pool *pool, const EventSubject *subject, SyncEffect effect);

/* event.c */
const Statement *say_victims(Pool *pool, const Event *event, PhraseId phrase);

/* event_finding.c: what happened, for an event that has a finding. */
const Statement *say_finding(Pool *pool, const Event *event, PhraseId phrase,
                             const Statement *actor);

/* event_history.c: whole sentences on where its cause lies, and on what came of it. */
const Statement *say_cause(Pool *pool, const Event *event);
const Statement *say_sequel(Pool *pool, const Event *event);

/* "line 7", with its file if there are several. NULL if the line is not known. */
const Statement *say_line_in(Pool *pool, const Image *image, SourceLine line);
