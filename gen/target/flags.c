#include "target/flags.h"

#include "target/instruction_set.h"

static const NamedFlag *named_flags(const Arch *arch) {
    return arch->instruction_set->flags.named;
}

/* Parity matters only after comparing floats, so it is left out while it would be noise. */
void flags_append_values(GString *out, const Arch *arch, uint64_t flags) {
    for (const NamedFlag *flag = named_flags(arch); flag->name; flag++)
        if (flag->mask != arch->instruction_set->flags.parity)
            g_string_append_printf(out, "%s%s=%d", flag == named_flags(arch) ? "" : " ", flag->name,
                                   (flags & flag->mask) != 0);
}

/* Whether turning one flag over changes the outcome, for some setting of the others. */
static bool depends_on(const Arch *arch, Condition condition, uint64_t mask) {
    const FlagBits *bits = &arch->instruction_set->flags;
    uint64_t all = bits->zero | bits->negative | bits->overflow | bits->carry | bits->parity;
    for (uint64_t flags = all; flags; flags = (flags - 1) & all)
        if (arch_condition_holds(arch, condition, flags) !=
            arch_condition_holds(arch, condition, flags ^ mask))
            return true;
    return false;
}

void flags_append_read(GString *out, const Arch *arch, Condition condition) {
    size_t start = out->len;
    for (const NamedFlag *flag = named_flags(arch); flag->name; flag++)
        if (depends_on(arch, condition, flag->mask))
            g_string_append_printf(out, "%s%s", out->len > start ? " " : "", flag->name);
}
