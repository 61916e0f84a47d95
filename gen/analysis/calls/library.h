/* Library calls. The trace holds what a library wrote, but not how, so its effect on the shadow
 * comes from its prototype and from what the C standard says of it. */
#pragma once

#include "analysis/shadow/shadow.h"

/* Applies a library call or return, to the cursor too. */
void library_follow(Shadow *shadow);

/* What a library allocated and wrote on its way to an entry. */
void library_follow_entry(Shadow *shadow);

/* The block that a simulator's service hands out, if it does. Gives the tag of its result. */
ProvenanceTag library_follow_service(Shadow *shadow);
