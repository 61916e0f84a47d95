/* A target: all that differs between the machines that an example can be built for. */
#pragma once

#include "target/arch.h"

typedef struct {
    unsigned canary_offset; /* from the thread pointer; 0 where it is `__stack_chk_guard` */
} LinuxFacts;

typedef struct {
    const Arch *arch;
    const Convention *convention; /* of C functions that ask for no other, and of the C library */
    LinuxFacts os;
} Target;

const Target *target_of(const Arch *arch);
