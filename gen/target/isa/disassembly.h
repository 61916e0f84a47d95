/* Capstone, for the instruction sets that use it. It only splits bytes into a mnemonic and its
 * written operands. What they mean comes from our tables, which are keyed by mnemonic because
 * Capstone's numbering changes between versions. */
#pragma once

#include <capstone.h>

#include "target/instruction_set.h"

typedef struct {
    const Arch *arch;
    csh capstone;
    cs_insn *raw; /* the last that was read */
} Disassembly;

Disassembly *disassembly_new(const Arch *arch, cs_arch family, cs_mode mode);
void disassembly_free(void *disassembly);

/* Reads one instruction into `raw`. False if the bytes are none. */
bool disassembly_read(Disassembly *code, const uint8_t *bytes, size_t size, uint64_t address);

/* Written operands, split at their commas. What is between brackets or braces stays whole. */
GStrv disassembly_split(const char *text);
