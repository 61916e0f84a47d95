#include "target/toolchain.h"

#include <elf.h>

static const ToolchainFacts toolchains[] = {
    {
        .elf_machine = EM_X86_64,
        .host = "x86_64",
        .multiarch = "x86_64-linux-gnu",
        .libc_package = "libc6-dev-amd64-cross",
        .no_hardening = "-fcf-protection=none",
        .nasm_format = "elf64",
        .hash_comments = true,
        .objdump_format = "elf64-x86-64",
        .relative_mnemonics = "call[lq]?|j[a-z]+|loop[a-z]*",
        .padding = "\\bnop.*[[(]",
        .long_form_prefix = "{disp32}",
        .pie_base = 0x555555554000,
        .aslr_bits = 28,
        .char_is_signed = true,
        .long_double_size = 16,
        .scalar_alignment = 16,
    },
    {
        .elf_machine = EM_386,
        .host = "i686",
        .multiarch = "i386-linux-gnu",
        .libc_package = "libc6-dev-i386-cross",
        .sibling_host = "x86_64",
        .sibling_flag = "-m32",
        .no_hardening = "-fcf-protection=none",
        .nasm_format = "elf32",
        .hash_comments = true,
        .objdump_format = "elf32-i386",
        .relative_mnemonics = "calll?|j[a-z]+|loop[a-z]*",
        .padding = "\\bnop.*[[(]|^lea +(?:%cs:)?0x0\\((%e[sd]i)(,%eiz,1)?\\),\\1$|"
                   "^lea +(e[sd]i),(?:cs:)?\\[\\3(\\+eiz\\*1)?\\+0x0\\]$",
        .long_form_prefix = "{disp32}",
        .pie_base = 0x56555000,
        .aslr_bits = 8,
        .char_is_signed = true,
        .long_double_size = 12,
        .scalar_alignment = 4,
    },
    {
        .elf_machine = EM_AARCH64,
        .host = "aarch64",
        .multiarch = "aarch64-linux-gnu",
        .libc_package = "libc6-dev-arm64-cross",
        .no_hardening = "-mbranch-protection=none",
        .objdump_format = "elf64-littleaarch64",
        .relative_mnemonics =
            "bl?|b\\.?(?:eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)|[ct]bn?z|adrp?|ldr",
        .page_mnemonic = "adrp",
        .page_template = ".inst 0x90000000 | REGISTER | (((COUNT) & 3) << 29) | "
                         "((((COUNT) >> 2) & 0x7ffff) << 5)",
        .pie_base = 0xaaaaaaaa0000,
        .aslr_bits = 18,
        .long_double_size = 16,
        .scalar_alignment = 16,
    },
};

const ToolchainFacts *arch_toolchain(const Arch *arch) {
    const ToolchainFacts *facts = toolchains;
    while (facts->elf_machine != arch->elf_machine)
        facts++;
    return facts;
}
