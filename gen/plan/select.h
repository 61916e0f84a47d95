/* Selecting: from an author's selectors to the steps that they name. docs/steps.md has the
 * grammar. */
#pragma once

#include "plan/route.h"

typedef enum __attribute__((packed)) {
    CHOICE_NONE,
    CHOICE_FOLDED,   /* selected, and then folded away */
    CHOICE_FOLDABLE, /* selected along with others of its kind */
    CHOICE_FIXED,    /* asked for by number or on its own, so never folded */
} Choice;

/* A choice for each step number. A group's stands at its first step, and the rest have none. With
 * no selectors, every step is foldable. */
Choice *select_steps(const Route *route, const char *selectors, GError **error);

/* A tour accounts for the steps that it leaves out. `selectors` may be NULL. */
bool selectors_ask_for_tour(const char *selectors);
