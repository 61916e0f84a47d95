/* Pins: the compiler's output for an example, kept as text in `.stackstep/` beside its source, so
 * that a machine with another compiler makes the same page. A pin names the sources that it was
 * made from, and is used only while they are unchanged. */
#pragma once

#include "compile/compile.h"
#include "pipeline/product.h"

typedef enum {
    PINS_READ,  /* use a pin if there is one */
    PINS_KEEP,  /* and in a folder that has pins, make the ones that are missing or out of date */
    PINS_RENEW, /* compile afresh, and pin that */
} PinPolicy;

typedef enum {
    PIN_SETTLED, /* there is none, or it is in use */
    PIN_NEW,     /* it is still to be saved */
    PIN_STALE,   /* its folder has pins, but it is missing, out of date or damaged */
} PinState;

/* Sets options->build.pinned if a pin applies. */
bool pin_attach(Options *options, PinPolicy policy, PinState *state, GError **error);

/* Adds the file for a new pin, from which `program` was built, to `files`. */
void pin_save(const Options *options, const Program *program, GPtrArray *files);
