/* The phrases for each condition that an instruction may test. */
#pragma once

#include "target/instruction.h"
#include "wording/phrases.h"

typedef struct {
    PhraseId flags;    /* "the flags say less" */
    PhraseId comment;  /* "less" */
    PhraseId relation; /* "a is less than b". This one and the next two may be missing */
    PhraseId float_relation;
    PhraseId common_bits; /* after a test of the bits that two values share */
} ConditionPhrases;

const ConditionPhrases *condition_phrases(Condition condition);
