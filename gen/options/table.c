#include "options/table.h"

#include <stddef.h>
#include <string.h>

#include "base/limits.h"

#define AT(field) offsetof(Options, field)
#define FLAG(field) NULL, OPTION_FLAG, AT(field)
#define BUILD(text) .section = SECTION_BUILD, .help = (text)
#define RUN(text) .section = SECTION_RUN, .help = (text)
#define TELL(text) .section = SECTION_TELL, .help = (text)
#define DRAW(text) .section = SECTION_DRAW, .help = (text)
#define OUTPUT(text) .section = SECTION_OUTPUT, .help = (text)
#define COMMAND(text) .section = SECTION_COMMAND, .help = (text)

const OptionSpec option_table[] = {
    {"src", 0, "FILE", OPTION_PATHS, AT(build.inputs), BUILD("An input, as a region names it")},
    {"arch", 0, "ARCH", OPTION_TEXT, AT(build.arch),
     BUILD("x86-64 (default), i386, arm64, arm, riscv64, riscv32 or mips")},
    {"dialect", 0, "NAME", OPTION_TEXT, AT(build.dialect),
     BUILD("Whose assembly it is: rars, venus or gnu")},
    {"cc", 0, "CC", OPTION_TEXT, AT(build.cc), BUILD("The compiler: gcc (default) or clang")},
    {"optimize", 'O', "LEVEL", OPTION_TEXT, AT(build.optimize),
     BUILD("0 (default), 1, 2, 3, g, s, z or fast")},
    {"cflags", 0, "FLAGS", OPTION_WORDS, AT(build.cflags), BUILD("More flags for the compiler")},
    {"entry", 0, "CALL", OPTION_TEXT, AT(build.entry),
     BUILD("Walk through one call, such as 'f(3, 4)'")},
    {"sysroot", 0, "DIR", OPTION_PATH, AT(build.sysroot),
     BUILD("Use the C library under this folder")},

    {"args", 0, "WORDS", OPTION_WORDS, AT(run.arguments),
     RUN("The example's arguments, as after --")},
    {"stdin", 0, "FILE", OPTION_PATH, AT(run.stdin_path),
     RUN("The example's input; - for stackstep's own")},
    {"file", 0, "[NAME=]PATH", OPTION_PATHS, AT(run.files),
     RUN("A file that the example may open")},
    {"stack", 0, "ADDR", OPTION_ADDRESS, AT(run.stack), RUN("The stack pointer on entry"),
     .least = 1},
    {"aslr", 0, "SEED", OPTION_NUMBER, AT(build.aslr_seed),
     RUN("Randomize the layout from this seed")},
    {"schedule", 0, "SEED", OPTION_NUMBER, AT(run.schedule_seed),
     RUN("Switch threads at random, from this seed")},
    {"switch", 0, "STEP[:THREAD]", OPTION_TEXT, AT(run.switches),
     RUN("Switch threads after these steps: 14,22:2")},
    {"max-steps", 0, "N", OPTION_NUMBER, AT(run.max_steps),
     RUN("Stop after N steps (default 10,000,000)"), .least = 1, .most = LIMIT_MOST_STEPS},

    {"level", 0, "instruction|source", OPTION_CHOICE, AT(plan.level),
     TELL("A step for each instruction (default) or C statement")},
    {"steps", 0, "SELECTORS", OPTION_TEXT, AT(plan.steps),
     TELL("Which steps to show: 3-9, fact#3:ready, line:12")},
    {"group", 0, "none|auto|line", OPTION_CHOICE, AT(plan.group),
     TELL("Merge related steps into one")},
    {"compare", 0, "OPTIONS", OPTION_TEXT, AT(product.compare),
     TELL("Show a second build side by side")},
    {"value", 0, "WHAT", OPTION_TEXT, AT(product.value), TELL("Give one value at the chosen step"),
     .commands = "walk"},
    {"title", 0, "TEXT", OPTION_TEXT, AT(lesson.title), TELL("The page's title")},
    {"no-primer", 0, FLAG(lesson.no_primer), TELL("Leave out the primer")},
    {"no-notes", 0, FLAG(lesson.no_notes), TELL("Leave out the notes on new ideas")},
    {"worksheet", 0, FLAG(lesson.worksheet), TELL("Leave values blank for students")},
    {"key", 0, FLAG(lesson.key), TELL("A worksheet with its blanks filled in")},
    {"blanks", 0, "WHICH", OPTION_TEXT, AT(lesson.blanks),
     TELL("The values that a worksheet hides")},

    {"format", 0, "md|html|text|svg|png|json|pdf|tikz|beamer", OPTION_CHOICE, AT(product.format),
     DRAW("Default: by the output's extension, or md"), .commands = "walk filter mdbook audit"},
    {"part", 0, "page|steps|diagram|listing|source|map", OPTION_CHOICE, AT(product.part),
     DRAW("Default: page; in a region, steps")},
    {"syntax", 0, "intel|att", OPTION_CHOICE, AT(view.syntax),
     DRAW("How x86 instructions are spelled")},
    {"pc", 0, "step|next", OPTION_FLAG, AT(view.pc_next), DRAW("Which address the pc row shows")},
    {"bytes", 0, FLAG(view.bytes), DRAW("Show each row's bytes in memory order")},
    {"words", 0, FLAG(view.words), DRAW("Show the stack as raw machine words")},
    {"chain", 0, FLAG(view.chain), DRAW("Show the chain of saved frame pointers")},
    {"ascii", 0, FLAG(view.ascii), DRAW("Use no character outside ASCII")},
    {"flip", 0, FLAG(view.flip), DRAW("Put low addresses at the top")},
    {"hex", 0, FLAG(view.hex), DRAW("Show integers in hexadecimal")},
    {"registers", 0, "LIST", OPTION_TEXT, AT(view.registers),
     DRAW("The registers to show: rax,rdi,flags")},
    {"highlight", 0, "NAMES", OPTION_TEXTS, AT(view.highlighted),
     DRAW("Mark these variables, frames or registers")},
    {"hide", 0, "NAMES", OPTION_TEXTS, AT(view.hidden), DRAW("Fold these away")},
    {"show", 0, "NAMES", OPTION_TEXTS, AT(view.shown), DRAW("Never fold these")},
    {"callout", 0, "NAME=TEXT", OPTION_TEXTS, AT(view.callouts), DRAW("Put a remark beside a row")},
    {"width", 0, "N", OPTION_COUNT, AT(view.width),
     DRAW("Columns in a diagram (default 80; 120 for several stacks)"), .least = 48, .most = 400},
    {"poster", 0, FLAG(product.poster), DRAW("Put all the chosen steps in one picture")},
    {"front-matter", 0, FLAG(product.front_matter), DRAW("Start Markdown with YAML front matter")},
    {"templates", 0, "DIR", OPTION_PATH, AT(product.templates),
     DRAW("Overrides for wording and layout")},

    {"output", 'o', "FILE", OPTION_PATH, AT(command.output),
     OUTPUT("Where to write (default: stdout)"), .commands = "walk site"},
    {"answers", 0, "FILE", OPTION_PATH, AT(command.answers),
     OUTPUT("Write a worksheet's answer key"), .commands = "walk"},
    {"keep-elf", 0, "FILE", OPTION_PATH, AT(command.keep_elf),
     OUTPUT("Save the program that was run"), .commands = "walk"},
    {"gdb-script", 0, "FILE", OPTION_PATH, AT(command.gdb_script),
     OUTPUT("Write gdb commands that stop at each step"), .commands = "walk"},
    {"depfile", 0, "FILE", OPTION_PATH, AT(command.depfile),
     OUTPUT("Write the files read as a Make rule"), .commands = "walk update filter"},
    {"pin", 0, FLAG(command.pin), OUTPUT("Save the compiler's output for later runs"),
     .commands = "walk update site"},
    {"force", 0, FLAG(command.force), OUTPUT("Overwrite what was written or edited by hand"),
     .commands = "walk update site"},

    {"root", 0, "DIR", OPTION_PATH, AT(paths.root), COMMAND("The folder that examples may read")},
    {"allow", 0, "PATH|FLAG", OPTION_PATHS, AT(paths.allowed),
     COMMAND("Let pages use this file, folder or flag")},
    {"unconfined", 0, FLAG(paths.unconfined), COMMAND("Build examples even without Landlock")},
    {"no-cache", 0, FLAG(command.no_cache), COMMAND("Neither read nor write the cache")},
    {"jobs", 'j', "N", OPTION_COUNT, AT(command.jobs),
     COMMAND("How many examples to build at once"), .least = 1, .most = 256},
    {"watch", 0, FLAG(command.watch), COMMAND("update: go on as the sources change"),
     .commands = "update"},
    {"github", 0, FLAG(command.github), COMMAND("check: print GitHub annotations"),
     .commands = "check"},
    {"junit", 0, "FILE", OPTION_PATH, AT(command.junit), COMMAND("check: write a JUnit XML report"),
     .commands = "check"},
    {"source", 0, "PATH", OPTION_PATH, AT(command.source),
     COMMAND("filter: the page that stdin holds"), .commands = "filter"},
    {"example", 0, "FILE", OPTION_PATH, AT(command.example), COMMAND("audit: the page's program"),
     .commands = "audit"},
    {"fix", 0, FLAG(command.fix), COMMAND("audit: print the corrected diagrams"),
     .commands = "audit"},
    {"help", 'h', FLAG(command.help), COMMAND("Print this summary")},
    {"version", 0, FLAG(command.version), COMMAND("Print the version")},
    {0},
};

G_STATIC_ASSERT(G_N_ELEMENTS(option_table) <= MOST_OPTIONS);

const OptionSpec *option_find(const char *name) {
    for (const OptionSpec *spec = option_table; spec->name; spec++)
        if (g_ascii_strcasecmp(name, spec->name) == 0 ||
            (spec->letter && name[0] == spec->letter && !name[1]))
            return spec;
    return NULL;
}

/* Levenshtein's, kept as one row. */
static size_t edit_distance(const char *from, const char *to) {
    size_t length = strlen(to);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*from) != to[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *option_nearest(const char *name) {
    const char *nearest = NULL;
    size_t least = strlen(name) > 3 ? 3 : 2;
    for (const OptionSpec *spec = option_table; spec->name; spec++) {
        size_t distance = edit_distance(name, spec->name);
        if (strlen(name) > 2 && strstr(spec->name, name))
            distance = MIN(distance, 2);
        if (distance < least) {
            least = distance;
            nearest = spec->name;
        }
    }
    return nearest;
}

bool option_is_given(const Options *options, const OptionSpec *spec) {
    return options->given[spec - option_table];
}
