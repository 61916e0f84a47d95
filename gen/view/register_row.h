/* A row of the register column. */
#pragma once

#include "view/slot_text.h"

typedef struct {
    Value content; /* what `value` is the text of */
    Bits bits;     /* its true value after the step, at full width; for pc, the next address */
    Register reg;
    const char *name;    /* as drawn: "rax", "edi", "%rsp" */
    const char *value;   /* as drawn, or NULL for a dash */
    const char *pointee; /* what it points to ("&x", "\"%d\""), or NULL */
    const char *remark;  /* a more telling word than "updated": "arg1 = x", "store y"; or NULL */
    uint64_t target;     /* the stack address that it points to, or 0 */
    bool changed;
    bool hidden; /* a worksheet withholds its value and bits */
    Direction direction;
} RegisterRow;
