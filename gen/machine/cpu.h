/* What the machine must know of a processor and of Linux on it, beyond gen/arch's descriptor, and
 * the machine's way to the emulator's registers. */
#pragma once

#include <unicorn/unicorn.h>

#include "target/arch.h"

typedef struct Machine Machine;

/* Where `struct stat` keeps what we fill in. The device is first. */
typedef struct {
    uint8_t length, inode, mode, links, special_device, size, block_size;
} StatLayout;

typedef struct {
    unsigned elf_machine;
    uc_arch engine_arch;
    uc_mode engine_mode;
    int engine_model; /* the default differs between versions */

    /* Unicorn's number for a register, which is the `ordinal`th of its bank. */
    int (*register_id)(const RegisterInfo *info, unsigned ordinal);
    void (*set_up)(Machine *machine);
    void (*set_thread_pointer)(Machine *machine, uint64_t address);
    void (*interrupt)(Machine *machine, unsigned number);

    /* For instructions that Unicorn gets wrong; both may be NULL. A repair follows the run. */
    bool (*needs_repair)(const Instruction *instruction);
    void (*repair)(Machine *machine, const Instruction *instruction);

    /* For one that Unicorn calls invalid: does its work, or is false. May be NULL. */
    bool (*stand_in)(Machine *machine, const Instruction *instruction);

    /* Whether bytes start an invalid instruction that Unicorn takes for valid. May be NULL. */
    bool (*is_illegal)(const Arch *arch, const uint8_t *bytes, size_t size);

    uint8_t return_code[4];
    uint32_t syscall_code;
    unsigned syscall_size;
    unsigned mmap_number; /* of the call that takes its arguments in registers */
    uint64_t entry_flags;
    unsigned code_alignment;
    bool checks_stack_alignment; /* an access through a misaligned stack pointer faults */
    unsigned canonical_bits;     /* other addresses fault before they are used; 0 if none do */
    int privileged_signal;

    uint64_t address_end;  /* of user space */
    uint64_t library_end;  /* where Linux would start to place libraries, downward */
    uint64_t aslr_range;   /* how far --aslr moves things, at most */
    uint64_t capabilities; /* AT_HWCAP */
    const char *platform;
    const char *gdb_flags_name;
    StatLayout stat;
} Cpu;

extern const Cpu cpu_x86_64, cpu_i386, cpu_arm64;

/* ISO C has no way to pass a function as Unicorn asks for it. */
#define HOOK(function) (__extension__(void *)(function))

const Cpu *cpu_for(const Arch *arch);

/* Chooses the machine's Cpu and opens an engine for it. */
bool cpu_open(Machine *machine, GError **error);

uint64_t cpu_read(const Machine *machine, Register reg);
void cpu_write(Machine *machine, Register reg, uint64_t value);

/* `values` is indexed by Register. The program counter is left out, and so are writes to x87. */
void cpu_read_set(const Machine *machine, RegisterSet set, Bits *values);
void cpu_write_set(Machine *machine, RegisterSet set, const Bits *values);

/* For the set-up files: by Unicorn's own numbers. */
uint64_t cpu_read_id(const Machine *machine, int id);
void cpu_write_id(Machine *machine, int id, uint64_t value);

bool cpu_is_canonical(const Cpu *cpu, uint64_t address);
