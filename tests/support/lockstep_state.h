/* What lockstep.c, which compares instructions, shares with lockstep_border.c, which takes the
 * process across the example's border. */
#pragma once

#include "support/lockstep.h"
#include "support/real_cpu.h"
#include "trace/cursor.h"

enum { BYTE_UNKNOWN, BYTE_SAME, BYTE_DIFFERS };

typedef struct {
    uint64_t sp; /* ours */
    uint64_t return_address;
    Bits registers[REGISTER_LIMIT];
} RealEntry;

typedef struct {
    const Run *run;
    const Arch *arch;
    RealCpu *cpu;
    Cursor *cursor; /* it has applied the record */
    const Record *record;
    LockstepCounts *counts;
    char *disagreement;

    Bits real[REGISTER_LIMIT];
    RegisterSet differing;
    uint8_t *stack; /* the state of each byte */
    GArray *entries;
    int pending_signal;
} Lockstep;

void lockstep_disagree(Lockstep *lockstep, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool lockstep_expect(Lockstep *lockstep, RealStop stop, int signal);

/* Runs the record's instruction in the process, with its delay slot. */
RealStop lockstep_step(Lockstep *lockstep);
bool lockstep_is_foreign(const Lockstep *lockstep, uint64_t value);
uint8_t *lockstep_state_at(const Lockstep *lockstep, uint64_t address);
void lockstep_compare_writes(Lockstep *lockstep, bool may_differ);

void lockstep_prepare(Lockstep *lockstep);
void lockstep_enter(Lockstep *lockstep);
bool lockstep_is_at_gate(const Lockstep *lockstep);
void lockstep_leave(Lockstep *lockstep);
void lockstep_follow_library(Lockstep *lockstep);
void lockstep_adopt_clobbered(Lockstep *lockstep);
