#include "target/target.h"

#include <elf.h>

#include "base/error.h"
#include "base/text.h"

/* One line for each target. */
#define TARGETS(X)                                                                                 \
    X(target_x86_64)                                                                               \
    X(target_i386)                                                                                 \
    X(target_arm64)                                                                                \
    X(target_arm)                                                                                  \
    X(target_riscv64)                                                                              \
    X(target_riscv32)                                                                              \
    X(target_mips)

#define DECLARE(name) extern const Target name;
#define LIST(name) &(name),
TARGETS(DECLARE)
static const Target *const registry[] = {TARGETS(LIST)};

const Target *target_at(unsigned index) {
    return index < G_N_ELEMENTS(registry) ? registry[index] : NULL;
}

const Target *target_default(void) {
    return registry[0];
}

const Target *target_by_name(const char *name, GError **error) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(registry); i++) {
        if (word_in(registry[i]->spellings, lower))
            return registry[i];
        g_string_append_printf(choices, "%s%s", i ? ", " : "", registry[i]->arch->name);
    }
    g_autofree char *shown = text_printable(name);
    error_set(error, "unknown architecture '%s'; choose one of %s", shown, choices->str);
    return NULL;
}

const Target *target_by_elf(const unsigned char *ident, unsigned machine) {
    for (size_t i = 0; i < G_N_ELEMENTS(registry) && ident[EI_DATA] == ELFDATA2LSB; i++) {
        unsigned class = registry[i]->arch->word == 8 ? ELFCLASS64 : ELFCLASS32;
        if (registry[i]->elf_machine == machine && ident[EI_CLASS] == class)
            return registry[i];
    }
    return NULL;
}

const char *target_syscall_name(const Target *target, uint64_t number) {
    for (const SyscallNames *table = target->os.syscalls; table; table = table->others) {
        uint64_t index = number - table->first;
        if (index < table->count && table->names[index])
            return table->names[index];
    }
    return NULL;
}

const Simulator *target_simulator(const Target *target, const char *name) {
    for (const Simulator *const *each = target->simulators; each && *each; each++)
        if (g_ascii_strcasecmp((*each)->name, name) == 0)
            return *each;
    return NULL;
}
