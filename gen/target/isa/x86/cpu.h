/* What the set-up files for x86-64 and i386 share. */
#pragma once

#include <signal.h>

#include "machine/process.h"

#define X86_FEATURES 0x07808111 /* CPUID leaf 1, edx: x87, TSC, CX8, CMOV, MMX, FXSR, SSE, SSE2 */
#define X86_ENTRY_FLAGS 0x202
#define X86_RETURN 0xc3
#define X86_SYSCALL_INTERRUPT 0x80

#define X86_CPU_FIELDS                                                                             \
    .engine_arch = UC_ARCH_X86, .engine_model = UC_CPU_X86_HASWELL,                                \
    .register_id = x86_register_id, .needs_repair = x86_needs_repair, .repair = x86_repair,        \
    .stand_in = x86_stand_in, .is_illegal = x86_is_illegal, .return_code = {X86_RETURN},           \
    .syscall_size = 2, .entry_flags = X86_ENTRY_FLAGS, .code_alignment = 1,                        \
    .privileged_signal = SIGSEGV, .capabilities = X86_FEATURES, .gdb_flags_name = "eflags"

int x86_register_id(const RegisterInfo *info, unsigned ordinal);
void x86_set_up(Machine *machine);

/* Any interrupt but a system call. */
void x86_exception(Machine *machine, unsigned number);

bool x86_needs_repair(const Instruction *instruction);
void x86_repair(Machine *machine, const Instruction *instruction);
bool x86_stand_in(Machine *machine, const Instruction *instruction);
bool x86_is_illegal(const Arch *arch, const uint8_t *bytes, size_t size);
