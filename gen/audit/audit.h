/* The audit: a page's claims, held to each other and to the runs that the page is about. */
#pragma once

#include "audit/check/subject.h"

/* Adds what it finds to the report, which points into the claims. The subjects may have come from
 * another copy of the page, as long as it has the same code. */
void audit_claims(const Claims *claims, const GPtrArray *subjects, Report *report);
