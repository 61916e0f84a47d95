#include "audit/read/machine.h"

#include <string.h>

#define LONGEST_NAME 4

static const Arch *arch_at(unsigned index) {
    return target_at(index) ? target_at(index)->arch : NULL;
}

static RegisterUse shared_use(const char *name) {
    static const struct {
        const char *name;
        RegisterUse use;
    } shared[] = {{"sp", USE_STACK}, {"fp", USE_FRAME}, {"bp", USE_FRAME},
                  {"pc", USE_PC},    {"lr", USE_LINK},  {"ra", USE_LINK}};
    for (unsigned i = 0; i < G_N_ELEMENTS(shared); i++) {
        if (!g_ascii_strcasecmp(name, shared[i].name))
            return shared[i].use;
    }
    return USE_NONE;
}

static RegisterUse use_in(const Arch *arch, Register reg) {
    return reg == arch->sp     ? USE_STACK
           : reg == arch->fp   ? USE_FRAME
           : reg == arch->pc   ? USE_PC
           : reg == arch->link ? USE_LINK
                               : USE_GENERAL;
}

static RegisterUse pointer_use(const Arch *arch, const char *name) {
    const Register pointers[] = {arch->sp, arch->fp, arch->pc, arch->link};
    for (unsigned i = 0; i < G_N_ELEMENTS(pointers); i++) {
        if (pointers[i] != NO_REGISTER &&
            !g_ascii_strcasecmp(name, arch->registers[pointers[i]].name))
            return use_in(arch, pointers[i]);
    }
    return USE_NONE;
}

RegisterUse register_use(const char *name, const Arch *arch) {
    if (!*name || !name[1] || strlen(name) > LONGEST_NAME + 1)
        return USE_NONE;
    RegisterUse use = shared_use(name);
    Operand operand;
    if (!use && arch && arch_register_parse(arch, name, &operand))
        return use_in(arch, operand.reg);
    /* A page may mix `ebp` and `rbp`, but `s0` is a register only on its own machine. */
    for (unsigned i = 0; !use && name[2] && arch_at(i); i++)
        use = pointer_use(arch_at(i), name);
    return use;
}

static void vote(MachineVotes *votes, const char *name) {
    votes->links += shared_use(name) == USE_LINK;
    for (unsigned i = 0; i < MOST_MACHINES && arch_at(i); i++) {
        const Arch *arch = arch_at(i);
        Operand operand;
        if (!arch_register_parse(arch, name, &operand))
            continue;
        const RegisterInfo *info = &arch->registers[operand.reg];
        bool is_full_name = !g_ascii_strcasecmp(name, info->name);
        if (pointer_use(arch, name) && !shared_use(name))
            votes->pointers[i]++;
        else if (info->bank == BANK_GENERAL && (is_full_name || !shared_use(name)))
            votes->others[i] += 1 + is_full_name;
    }
}

MachineVotes machine_votes(const PageLine *lines, unsigned count) {
    MachineVotes votes = {0};
    for (unsigned i = 0; i < count; i++) {
        for (const char *at = lines[i].text; *at;) {
            size_t length = 0;
            while (g_ascii_isalnum(at[length]))
                length++;
            char name[LONGEST_NAME + 1] = "";
            if (length >= 2 && length <= LONGEST_NAME && g_ascii_isalpha(*at))
                memcpy(name, at, length);
            if (*name && strchr("0123456789xpira", g_ascii_tolower(name[length - 1])))
                vote(&votes, name);
            at += MAX(length, 1);
        }
    }
    return votes;
}

const Arch *machine_named(const MachineVotes *votes, bool *is_alone) {
    unsigned best = 0;
    for (unsigned i = 1; i < MOST_MACHINES; i++)
        best = votes->pointers[i] > votes->pointers[best] ? i : best;
    bool has_rival = false;
    for (unsigned i = 0; i < MOST_MACHINES && arch_at(i); i++)
        has_rival |= arch_at(i)->word != arch_at(best)->word && votes->pointers[i];
    if (is_alone)
        *is_alone = votes->pointers[best] && !has_rival;
    return votes->pointers[best] ? arch_at(best) : NULL;
}

static int compare_likelihood(const MachineVotes *code, const MachineVotes *page, unsigned a,
                              unsigned b) {
    const unsigned *counts[] = {code->pointers, page->pointers, code->others, page->others};
    for (unsigned i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (counts[i][a] != counts[i][b])
            return counts[i][a] > counts[i][b] ? 1 : -1;
    }
    return (a < b) - (a > b);
}

const Arch *machine_guessed(const MachineVotes *code, const MachineVotes *page, unsigned rank) {
    for (unsigned i = 0; i < MOST_MACHINES && arch_at(i); i++) {
        unsigned likelier = 0;
        for (unsigned other = 0; other < MOST_MACHINES && arch_at(other); other++)
            likelier += compare_likelihood(code, page, other, i) > 0;
        if (likelier == rank)
            return arch_at(i);
    }
    return NULL;
}
