/* A C object in memory, or the part of one that is there. */
#pragma once

#include "image/image.h"

#define NO_CALL UINT32_MAX
#define NO_BLOCK UINT32_MAX

typedef struct {
    const Variable *variable; /* NULL for a heap block */
    const Type *type;         /* with run-time lengths filled in; NULL if it has none */
    uint64_t address;         /* where its first byte is, or would be */
    Range range;
    uint32_t call;  /* whose variable it is, or NO_CALL */
    uint32_t block; /* or NO_BLOCK */
    bool in_scope;
    bool is_contested; /* another variable claims some of its bytes */
} LocatedObject;
