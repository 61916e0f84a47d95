/* Fusing: an assembler makes several instructions of some lines, as of `la a0, text`. Where the
 * first only prepares a constant or a comparison for the next, they are one instruction to the
 * author, and to us.
 */
#pragma once

#include "target/arch.h"

/* Makes `first` stand for both. False, with nothing changed, if they are no such pair. */
bool instruction_fuse(const Arch *arch, Instruction *first, const Instruction *second);
