/* A real CPU: the same ELF in a real process that a test controls. It is the host's own processor
 * under ptrace for x86-64, and qemu-user behind its gdb stub for the others. */
#pragma once

#include "pipeline/run.h"

typedef struct {
    int signal;     /* that it stopped with or died of; 0 after a step or at a breakpoint */
    bool has_ended; /* by that signal, or else with `status` */
    int status;
} RealStop;

typedef struct RealCpu RealCpu;

struct RealCpu {
    const Arch *arch;
    RegisterSet cheap; /* the registers that one request gives */
    RegisterSet readable;

    /* Registers are indexed as in gen/target, and the program counter is among them. */
    void (*get)(RealCpu *cpu, RegisterSet set, Bits *values);
    void (*set)(RealCpu *cpu, RegisterSet set, const Bits *values);
    bool (*read)(RealCpu *cpu, uint64_t address, size_t size, void *out);
    void (*write)(RealCpu *cpu, uint64_t address, size_t size, const void *bytes);
    RealStop (*step)(RealCpu *cpu);
    /* Delivers `signal`, unless it is 0, and runs to `address`, a signal or the end. */
    RealStop (*run)(RealCpu *cpu, uint64_t address, int signal);
    void (*free)(RealCpu *cpu);
};

/* What one is started with: a temporary folder that holds the ELF and, later, the output. */
typedef struct {
    const Run *run;
    char *folder, *elf, *name, *in, *out;
} Launch;

Launch *launch_new(const Run *run);
void launch_free(Launch *launch); /* removes the folder, with all that it holds */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)

/* Each is stopped at its first instruction. The first gives NULL where ptrace is not allowed. */
RealCpu *real_cpu_start_native(const Launch *launch);
RealCpu *real_cpu_start_qemu(const Launch *launch);

bool real_cpu_is_native(const Arch *arch);
const char *real_cpu_qemu_name(const Arch *arch);

/* Starts qemu-user, which waits for gdb on the unix socket "gdb" in the launch's folder. */
GPid real_cpu_spawn_qemu(const Launch *launch);
