/* What compilers, assemblers and the kernel's loader do differently on each architecture. */
#pragma once

#include "target/arch.h"

typedef struct {
    unsigned elf_machine;
    const char *host;      /* as `uname -m` prints it */
    const char *multiarch; /* Debian's folder under /usr/lib */
    const char *libc_package;
    const char *sibling_host; /* a host whose own gcc builds for this target, given... */
    const char *sibling_flag; /* ...this flag. Both NULL if there is none */
    const char *no_hardening; /* the flag that turns off branch protection */

    const char *nasm_format; /* NULL where there is neither NASM nor an Intel syntax */
    bool hash_comments;      /* `#` starts a comment anywhere on a line */
    const char *objdump_format;
    const char *relative_mnemonics; /* a pattern for those whose last operand is an address */
    const char *page_mnemonic;      /* the one among them that counts in 4 KiB pages, or NULL */
    const char *page_template;      /* that instruction, from its first operand and the count */
    const char *padding; /* a pattern for no-ops whose text does not tell their length, or NULL */
    const char *long_form_prefix; /* asks the assembler for a 4-byte displacement, or NULL */

    uint64_t pie_base;  /* where a position-independent program is loaded under gdb */
    unsigned aslr_bits; /* of randomness in its page number otherwise */

    bool char_is_signed;
    unsigned long_double_size;
    unsigned scalar_alignment; /* the most that an integer or a `double` needs */
} ToolchainFacts;

const ToolchainFacts *arch_toolchain(const Arch *arch);
