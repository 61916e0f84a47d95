/* A quote: one value of the run, for an author's own sentence. */
#pragma once

#include "analysis/analysis.h"
#include "inspect/memory.h"
#include "options/options.h"

typedef struct {
    Value value;
    bool is_row;    /* it is one row of the step's diagram, and should read as that does */
    Memory *memory; /* holds what the value refers to */
} Quote;

typedef struct {
    const Analysis *analysis;
    const Templates *templates; /* they spell the names that the author has seen */
    const PlanOptions *plan;    /* for its level and its grouping */
    const ViewOptions *view;
} QuoteInputs;

/* The value of `what` after the one step that `selector` picks. `what` is a register (`eax`, `pc`),
 * an object (see lvalue.h), its address or size, a frame's return address, the distance between two
 * addresses, or `step` for the number in that step's heading. */
Quote *quote_new(const QuoteInputs *inputs, const char *selector, const char *what, GError **error);
void quote_free(Quote *quote);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Quote, quote_free)

/* Plain text, which the caller must escape. */
char *quote_text(const Templates *templates, const Quote *quote);
