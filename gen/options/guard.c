#include "options/guard.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "options/access.h"

#define COMPILER_NAME "([a-z0-9_]+-linux-gnu-)?(gcc|clang)(-[0-9]+)?"

/* Flags that only shape the code. No part of one can be taken for a file, a program or an @file. */
static const char *const harmless_flags[] = {
    "-[DU][A-Za-z_].*",
    "-O([0-3gsz]|fast)?|-g(gdb)?[0-3]?|-gdwarf(-[2-5])?",
    "-std=[a-z0-9:]+|-ansi|-pedantic(-errors)?|-w|-W[a-z][a-z0-9+=-]*",
    "-static(-pie)?|-(no-)?pie|-nostdlib|-nostartfiles|-pthread|-l[mc]",
    "-(Wl,-z,|z)((no)?execstack|(no)?relro|now|lazy)",
    "-f(no-)?(omit-frame-pointer|stack-(protector(-all|-strong|-explicit)?|clash-protection))",
    "-f(no-)?(pic|PIC|pie|PIE|plt|common|builtin(-[a-z0-9_]+)?|freestanding|hosted|permissive)",
    "-f(no-)?(inline[a-z-]*|optimize-sibling-calls|defer-pop|shrink-wrap|unroll-loops|peel-loops)",
    "-f(no-)?((tree|ipa|align|reorder)-[a-z-]+|(slp-)?vectorize|jump-tables|if-conversion2?)",
    "-f(no-)?(wrapv|trapv|strict-(aliasing|overflow)|fast-math|math-errno|float-store)",
    "-f(no-)?((un)?signed-(char|bitfields)|short-enums|pack-struct|(pcc|reg)-struct-return)",
    "-f(no-)?((asynchronous-)?unwind-tables|delete-null-pointer-checks|toplevel-reorder)",
    "-f(no-)?(caller-saves|dce|dse|gcse|peephole2?|schedule-insns2?|var-tracking|ident)",
    "-f(no-)?gnu89-inline",
    "-f(cf-protection|stack-reuse|trivial-auto-var-init|zero-call-used-regs)(=[a-z_-]+)?",
    "-f(fixed|call-used|call-saved)-[a-z0-9]+|--param=ssp-buffer-size=[0-9]+",
    "-m(32|64|(no-)?(red-zone|omit-leaf-frame-pointer|stackrealign|general-regs-only|80387))",
    "-m(no-)?(sse[0-9.]*|mmx|push-args|accumulate-outgoing-args|outline-atomics|rtd)",
    "-m(arch|tune|cpu|fpmath|abi|branch-protection|stack-protector-guard)=[a-z0-9][a-z0-9.+-]*",
    "-m((preferred|incoming)-stack-boundary|stack-alignment|regparm)=[0-9]+",
};

static bool matches(const char *pattern, const char *text) {
    g_autofree char *whole = g_strdup_printf("^(?:%s)\\z", pattern);
    return g_regex_match_simple(whole, text, G_REGEX_RAW, 0);
}

size_t options_path_flag(const char *flag) {
    static const char *const names[] = {"-I", "-iquote", "-isystem", "-include"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_has_prefix(flag, names[i]))
            return strlen(names[i]);
    return 0;
}

/* Compilers read a name that starts with one of these as an option, a file of options, or a path
 * in the sysroot. */
static bool guard_path(const Options *options, const char *path, GError **error) {
    if (g_regex_match_simple("(^|/)[-@=$]", path, G_REGEX_RAW, 0))
        return error_set(error, "a compiler would take %s for an option; rename it", path);
    return access_check(&options->paths, path, error);
}

static bool is_allowed(const Options *options, const char *word) {
    return g_strv_contains((const char *const *)options->paths.allowed, word);
}

static bool guard_flag(const Options *options, const char *flag, GError **error) {
    size_t length = options_path_flag(flag);
    if (length && flag[length])
        return guard_path(options, flag + length, error);
    for (size_t i = 0; i < G_N_ELEMENTS(harmless_flags); i++)
        if (matches(harmless_flags[i], flag))
            return true;
    return is_allowed(options, flag) ||
           error_set(error,
                     "the compiler flag %s is not allowed in a page or a source comment; "
                     "if you trust it, give --allow %s",
                     flag, flag);
}

static bool guard_flags(const Options *options, const char *text, GError **error) {
    g_auto(GStrv) flags = NULL;
    g_shell_parse_argv(text, NULL, &flags, NULL); /* setting the option reports bad quoting */
    for (char **flag = flags; flag && *flag; flag++) {
        bool takes_next = flag[1] && matches("-[DUIz]|-i(quote|system|nclude)", *flag);
        g_autofree char *whole = g_strconcat(*flag, takes_next ? flag[1] : "", NULL);
        if (!guard_flag(options, whole, error))
            return false;
        flag += takes_next;
    }
    return true;
}

bool options_guard_steps(const Options *options, GError **error) {
    return options->run.max_steps <= LIMIT_PAGE_STEPS || is_allowed(options, "max-steps") ||
           error_set(error,
                     "max-steps is past the limit of %llu million for a page or a source comment; "
                     "if you trust it, give --allow max-steps",
                     LIMIT_PAGE_STEPS / 1000000);
}

bool options_guard(const Options *options, const OptionSpec *spec, const char *value,
                   GError **error) {
    if (spec->section >= SECTION_OUTPUT || g_str_equal(spec->name, "sysroot"))
        return error_set(error,
                         "--%s is not allowed in a page or a source comment; "
                         "give it on the command line",
                         spec->name);
    if (g_str_equal(spec->name, "cc") && !matches(COMPILER_NAME, value) &&
        !is_allowed(options, value))
        return error_set(error,
                         "the compiler %s is not allowed in a page or a source comment; "
                         "use a bare name such as gcc or clang-14, or give it to --allow",
                         value);
    if (g_str_equal(spec->name, "cflags"))
        return guard_flags(options, value, error);
    if (spec->kind == OPTION_PATH || spec->kind == OPTION_PATHS)
        return guard_path(options, value, error);
    return true;
}
