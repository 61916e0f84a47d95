/* Reporting: how a check adds an event to the analysis. A replay reports nothing. */
#pragma once

#include "analysis/shadow/objects.h"

/* Counts an event at this step, and gives it for the check to add its facts to. NULL if it is not
 * kept. It lasts until the next report. */
Event *report_event(Shadow *shadow, EventCause cause);

/* `range` is the object's own, or a part of it. */
EventSubject report_subject(const Shadow *shadow, const LocatedObject *object, Range range);

/* Lists what the event's access covers outside of its subject. */
void report_victims(const Shadow *shadow, Event *event);
