/* The machine's way to the emulator's registers. */
#pragma once

#include "target/cpu.h"

typedef struct Machine Machine;

/* Opens an engine for the target's processor. */
bool cpu_open(Machine *machine, GError **error);

uint64_t cpu_read(const Machine *machine, Register reg);
unsigned cpu_mode(const Machine *machine); /* see Cpu.mode */
void cpu_write(Machine *machine, Register reg, uint64_t value);

/* `values` is indexed by Register. The program counter is left out, and so are writes to x87. */
void cpu_read_set(const Machine *machine, RegisterSet set, Bits *values);
void cpu_write_set(Machine *machine, RegisterSet set, const Bits *values);

void cpu_set_thread_pointer(Machine *machine, uint64_t address);

bool cpu_is_canonical(const Cpu *cpu, uint64_t address);

/* NULL gives NULL. */
uc_context *cpu_copy_context(const Machine *machine, const uc_context *context);
