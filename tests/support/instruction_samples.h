/* Real instructions for testing the decoder: a few of each shape that the target's C library and
 * the compilers' output hold. */
#pragma once

#include "target/target.h"

typedef struct {
    uint8_t size;
    uint8_t bytes[15];
} InstructionSample;

/* An array of InstructionSample, or NULL after skipping the test if the target's compiler is
 * missing. $STACKSTEP_SAMPLE_FILES names more ELF files to draw from, separated by colons. */
GArray *instruction_samples(const Arch *arch);

/* What a command prints. It must succeed. */
char *command_output(const char *format, ...) G_GNUC_PRINTF(1, 2);
