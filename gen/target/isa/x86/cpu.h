/* What the set-up files for x86-64 and i386 share. */
#pragma once

#include "target/cpu.h"

#define X86_ENTRY_FLAGS 0x202
#define X86_SYSCALL_INTERRUPT 0x80

#define X86_CPU_FIELDS                                                                             \
    .engine_arch = UC_ARCH_X86, .engine_model = UC_CPU_X86_HASWELL,                                \
    .register_id = x86_register_id, .needs_repair = x86_needs_repair, .repair = x86_repair,        \
    .is_lacking = x86_is_lacking, .stand_in = x86_stand_in, .is_illegal = x86_is_illegal,          \
    .entry_flags = X86_ENTRY_FLAGS

int x86_register_id(const RegisterInfo *info, unsigned ordinal);
void x86_set_up(Core *core);

/* Any interrupt but a system call. */
Trap x86_exception(unsigned interrupt);

bool x86_needs_repair(const Instruction *instruction);
void x86_repair(Core *core, const Instruction *instruction, const Bits *registers, CoreStore store);
bool x86_is_lacking(const Instruction *instruction);
void x86_stand_in(Core *core, const Instruction *instruction, const Bits *registers,
                  uint64_t source);
bool x86_is_illegal(const Arch *arch, const uint8_t *bytes, size_t size);
