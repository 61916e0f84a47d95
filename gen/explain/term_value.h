/* What a term comes to in the run, by the rules of C and from the variables alone. */
#pragma once

#include "inspect/inspector.h"
#include "meaning/term.h"

/* Unknown if that takes a call, floating-point arithmetic, or a variable that has no value now. */
Value term_value(const Inspector *inspector, const Term *term);

/* False if the object is not known to lie in memory. */
bool term_address(const Inspector *inspector, const Term *object, uint64_t *address);
