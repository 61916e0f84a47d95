/* A trial: a page's diagrams held to a run under one reading of its conventions. */
#pragma once

#include "audit/check/timeline.h"
#include "audit/report/report.h"

typedef enum { PC_THIS_OR_TARGET, PC_THIS, PC_NEXT, PC_RULE_COUNT } PcRule;

typedef struct {
    Timeline *timeline;
    const GArray *placements;
    StepSide side;
    bool is_settled; /* stackstep drew the page, so its options give the conventions */
    unsigned shift_votes;
    uint64_t shift;
    PcRule pc_rule;
    GHashTable *code;
    struct Fit {
        Report *report; /* NULL if the diagram was held to no step */
        unsigned rank;
        StepNumber step;
    } * fits;
    unsigned wrong;
} ConventionFit;

static inline const Placement *placement_at(const ConventionFit *conventions, unsigned index) {
    return &g_array_index(conventions->placements, Placement, index);
}

static inline StepNumber likeliest(const Placement *placement) {
    return g_array_index(placement->steps, StepNumber, 0);
}

/* What most diagrams add to the run's stack addresses. */
void convention_fit_find_shift(ConventionFit *conventions);

/* Given the timeline, the placements and the side, works out the rest and fits each diagram. */
void convention_fit_run(ConventionFit *conventions);

void convention_fit_clear(ConventionFit *conventions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ConventionFit, convention_fit_clear)
