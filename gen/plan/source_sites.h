/* Which clause each instruction carries out, by the line table's columns. */
#pragma once

#include "analysis/analysis.h"
#include "image/clauses.h"

typedef struct {
    const Clause *clause; /* where the line table places it; may be NULL */

    /* It does that clause's work. The others only make a frame or lead from clause to clause, or
     * have no source, and belong to whichever step is under way. */
    bool works;
    bool is_first;    /* of those that work for its clause, by address */
    bool in_epilogue; /* it takes the frame down, or returns */
} SourceSite;

typedef struct {
    SourceSite *sites;      /* by Instruction.index */
    const Clause **headers; /* by Function.index; NULL for a function that has no C source */
} SourceSites;

/* Fails, and says why, if the run cannot be told in terms of its source. */
SourceSites *source_sites_new(const Analysis *analysis, GError **error);
void source_sites_free(SourceSites *sites);

/* Whether any instruction of the function works for a clause that the condition governs. */
bool source_sites_body_has_code(const SourceSites *sites, const Function *function,
                                const Clause *condition);
