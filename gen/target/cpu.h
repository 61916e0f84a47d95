/* How Unicorn is made to act as a target's processor. These functions see only the emulator: they
 * say what happened, and machine/ decides what follows. */
#pragma once

#include <unicorn/unicorn.h>

#include "target/arch.h"

/* One emulated processor. */
typedef struct {
    uc_engine *engine;
    const Arch *arch;
    int register_ids[REGISTER_LIMIT]; /* Unicorn's numbers */
    uint64_t page;                    /* guest memory whose lower half is free for tables... */
    uint8_t *page_bytes;              /* ...and where the host has it */
    uc_context *context;              /* for cut and hidden registers, a copy of all its state... */
    uint8_t *generals;                /* ...where that has the general registers, if needed... */
    uint8_t *floats;                  /* ...and where that has the float registers */
} Core;

typedef enum {
    TRAP_SYSCALL,
    TRAP_FOREIGN_SYSCALL, /* made in the way of another target */
    TRAP_BREAKPOINT,      /* the program counter is still at it */
    TRAP_AFTER_BREAKPOINT,
    TRAP_FETCH,
    TRAP_MISALIGNED,
    TRAP_DIVIDE,
    TRAP_FLOATING_POINT,
    TRAP_INVALID,
    TRAP_PRIVILEGED,
} Trap;

/* The memory that an instruction has just changed. */
typedef struct {
    unsigned size;
    const uint8_t *before, *after;
} CoreStore;

typedef struct Cpu {
    uc_arch engine_arch;
    uc_mode engine_mode;
    int engine_model; /* the default differs between versions */

    /* Unicorn's number for a register, which is the `ordinal`th of its bank. */
    int (*register_id)(const RegisterInfo *info, unsigned ordinal);
    void (*set_up)(Core *core);
    /* With `is_alone`, no C library runs that would do its part of the work. */
    void (*set_thread_pointer)(Core *core, uint64_t address, bool is_alone);
    Trap (*trap_of)(unsigned interrupt);
    unsigned (*mode)(const Core *core); /* Arch.mode_bit or 0, as it now runs; NULL if always 0 */

    /* Where a system call is no interrupt: Unicorn's number for the instruction, and what does the
     * processor's part of it and gives the address to go on at. Otherwise 0 and NULL. */
    int syscall_instruction;
    uint64_t (*enter_syscall)(Core *core);

    /* Unicorn's faults. Each may be NULL, and `registers` is the state before the instruction. */
    bool (*needs_repair)(const Instruction *instruction); /* it runs this one wrongly */
    void (*repair)(Core *core, const Instruction *instruction, const Bits *registers,
                   CoreStore store);
    bool (*is_lacking)(const Instruction *instruction); /* it calls this one invalid */
    void (*stand_in)(Core *core, const Instruction *instruction, const Bits *registers,
                     uint64_t source);
    bool (*is_illegal)(const Arch *arch, const uint8_t *bytes, size_t size); /* but it runs them */
    bool overshoots; /* it ignores a stop within a block that it translated just after an `it` */
    const char *breakpoint; /* the mnemonic, if it calls that instruction invalid too */
    int first_cut_float; /* from this number on, it gives only a word of each float register; or 0
                          */
    /* Reads or writes a HIDDEN_REGISTER in Core.context. NULL if there is none. */
    void (*copy_hidden)(const Core *core, Register reg, Bits *value, bool is_write);

    uint64_t entry_flags;
    bool checks_stack_alignment; /* an access through a misaligned stack pointer faults */
    unsigned canonical_bits;     /* other addresses fault before they are used; 0 if none do */
} Cpu;

/* In place of the number of a register that Unicorn neither reads nor writes. */
#define HIDDEN_REGISTER 0

/* The i386 segment descriptor that the system call set_thread_area fills. */
#define THREAD_AREA_ENTRY 12

/* ISO C has no way to pass a function as Unicorn asks for it. */
#define HOOK(function) (__extension__(void *)(function))

/* A register by Unicorn's own number. */
static inline uint64_t core_read(const Core *core, int id) {
    Bits value = 0;
    uc_reg_read(core->engine, id, &value);
    return (uint64_t)value;
}

static inline void core_write(Core *core, int id, uint64_t value) {
    Bits bits = value;
    uc_reg_write(core->engine, id, &bits);
}
