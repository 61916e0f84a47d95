/* --help, the manual page and the completion script: three views of the same two tables. */
#include <string.h>

#include "cli/cli.h"
#include "options/table.h"
#include "wording/templates.h"

#define HELP_COLUMN 27

static const char *const section_titles[SECTION_COUNT] = {
    "What to build",  "How to run it", "What to tell",
    "How to draw it", "What to write", "For the commands",
};

static char *usage_of(const Command *command) {
    bool named = command != commands;
    return g_strchomp(g_strdup_printf("stackstep %s%s%s", named ? command->name : "",
                                      named ? " " : "", command->operands));
}

static char *spelling_of(const OptionSpec *spec) {
    g_autofree char *letter = spec->letter ? g_strdup_printf("-%c, ", spec->letter) : g_strdup("");
    return g_strchomp(
        g_strdup_printf("%s--%s %s", letter, spec->name, spec->argument ? spec->argument : ""));
}

static bool starts_section(const OptionSpec *spec) {
    return spec == option_table || spec[-1].section != spec->section;
}

static void append_row(GString *out, const char *term, const char *help) {
    if (strlen(term) + 1 < HELP_COLUMN)
        g_string_append_printf(out, "  %-*s%s\n", HELP_COLUMN, term, help);
    else
        g_string_append_printf(out, "  %s\n  %*s%s\n", term, HELP_COLUMN, "", help);
}

char *cli_help(void) {
    GString *out = g_string_new("Usage:\n");
    for (const Command *command = commands; command->name; command++) {
        g_autofree char *usage = usage_of(command);
        append_row(out, usage, command->help);
    }
    for (const OptionSpec *spec = option_table; spec->name; spec++) {
        g_autofree char *spelling = spelling_of(spec);
        if (starts_section(spec))
            g_string_append_printf(out, "\n%s:\n", section_titles[spec->section]);
        append_row(out, spelling, spec->help);
    }
    g_string_append(out, "\nExit codes: 0 done, 1 check or audit found something, 2 bad usage or "
                         "input,\n3 the run was cut short, or audit could not read a diagram.\n");
    return g_string_free(out, FALSE);
}

static void append_roff_item(GString *out, const char *term, const char *help) {
    g_autoptr(GString) item = g_string_new(NULL);
    g_string_printf(item, ".TP\n\\fB%s\\fR\n%s.\n", term, help);
    g_string_replace(item, "-", "\\-", 0);
    g_string_replace(item, "'", "\\(aq", 0);
    g_string_append(out, item->str);
}

static int print_filled(const char *id, const char *command_text, const char *option_text,
                        GError **error) {
    g_autoptr(Templates) templates = templates_load(NULL, error);
    g_autofree char *text = templates_fill(templates, id, "commands", command_text, "options",
                                           option_text, "version", STACKSTEP_VERSION, NULL);
    return cli_print(text, error) ? EXIT_DONE : EXIT_BAD;
}

int command_man(const Options *options G_GNUC_UNUSED, GError **error) {
    g_autoptr(GString) usages = g_string_new(NULL);
    g_autoptr(GString) items = g_string_new(NULL);
    for (const Command *command = commands; command->name; command++) {
        g_autofree char *usage = usage_of(command);
        append_roff_item(usages, usage, command->help);
    }
    for (const OptionSpec *spec = option_table; spec->name; spec++) {
        g_autofree char *spelling = spelling_of(spec);
        if (starts_section(spec))
            g_string_append_printf(items, ".SS %s\n", section_titles[spec->section]);
        append_roff_item(items, spelling, spec->help);
    }
    return print_filled("manual/stackstep.1", g_strchomp(usages->str), g_strchomp(items->str),
                        error);
}

/* What completes an option's value: words to choose from, <file>, <text>, or nothing for a flag. */
static char *completion_of(const OptionSpec *spec) {
    if (!spec->argument || strchr(spec->argument, '|'))
        return g_strdelimit(g_strdup(spec->argument ? spec->argument : ""), "|", ' ');
    return g_strdup(spec->kind == OPTION_PATH || spec->kind == OPTION_PATHS ? "<file>" : "<text>");
}

int command_completion(const Options *options G_GNUC_UNUSED, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) items = g_string_new(NULL);
    for (const Command *command = commands + 1; command->name; command++)
        g_string_append_printf(names, "%s ", command->name);
    for (const OptionSpec *spec = option_table; spec->name; spec++) {
        g_autofree char *values = completion_of(spec);
        g_string_append_printf(items, "\n        [--%s]='%s'", spec->name, values);
        if (spec->letter)
            g_string_append_printf(items, " [-%c]='%s'", spec->letter, values);
    }
    return print_filled("manual/completion.bash", g_strchomp(names->str), items->str, error);
}
