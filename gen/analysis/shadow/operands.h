/* An instruction's operands, read and written as shadow values. */
#pragma once

#include "analysis/shadow/memory.h"

/* Where a memory operand is, and which object its address came from. */
MemoryReference operand_reference(Shadow *shadow, const Operand *operand);

/* The same for one that is read or written, with the hazards of doing so reported. */
MemoryReference operand_access(Shadow *shadow, const Operand *operand, bool is_write);

/* The undefined bits of the registers that make up a memory operand's address. */
ShadowValue operand_address_meta(const Shadow *shadow, const Operand *operand);

void operand_read(Shadow *shadow, const Operand *operand, ShadowValue *meta);

/* A source's own bits before the step. */
Bits operand_bits(Shadow *shadow, const Operand *operand);

/* `source` is the operand that was copied unchanged, or NULL. */
void operand_write(Shadow *shadow, const Operand *operand, const ShadowValue *meta,
                   const Operand *source);
