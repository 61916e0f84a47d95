/* A target: all that differs between the machines that an example can be built for. Each is one
 * constant in its folder under isa/, and a line in target.c. No other code knows one by name. */
#pragma once

#include "target/abi/convention.h"
#include "target/linux.h"
#include "target/simulator.h"
#include "target/toolchain.h"

typedef struct {
    const Arch *arch;
    const Arch *second_mode_arch; /* in its place for an example with Arch.mode_bit; or NULL */
    const char *spellings;        /* that --arch accepts, in lower case */
    unsigned elf_machine;
    const Convention *convention; /* of C functions that ask for no other, and of the C library */
    const Convention *const *other_conventions; /* up to a NULL, the likeliest first; may be NULL */
    const Convention *soft_float_convention;    /* in its place, unless the ELF header has... */
    unsigned hard_float_flags; /* ...one of these flags. NULL and 0 if there is only the one */
    const Simulator *const *simulators; /* up to a NULL, the commonest first; may be NULL */
    LinuxFacts os;
    ToolchainFacts toolchain;
    const struct Cpu *cpu; /* see cpu.h */
} Target;

const Target *target_at(unsigned index); /* the default first; NULL past the last */
const Target *target_default(void);

/* Accepts the usual other spellings (amd64, x86_64, aarch64) in any letter case. */
const Target *target_by_name(const char *name, GError **error);

/* By an ELF header's e_ident and e_machine. NULL if it is none of ours. */
const Target *target_by_elf(const unsigned char *ident, unsigned machine);

/* NULL if unknown. Names are the kernel's: "openat", "mmap2". */
const char *target_syscall_name(const Target *target, uint64_t number);

/* In any letter case. NULL if it has none of that name. */
const Simulator *target_simulator(const Target *target, const char *name);
