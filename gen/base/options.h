/* Options. One table serves the command line, source comments and regions; this is what it fills.
 * A NULL string means "not given": the stage that uses it knows the default. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { FORMAT_MD, FORMAT_HTML, FORMAT_TEXT, FORMAT_SVG, FORMAT_PNG, FORMAT_JSON } Format;
typedef enum { GROUP_NONE, GROUP_AUTO, GROUP_LINE } Grouping;
typedef enum { SYNTAX_INTEL, SYNTAX_ATT } Syntax;
typedef enum { PART_PAGE, PART_STEPS, PART_DIAGRAM, PART_LISTING, PART_SOURCE } Part;

/* Pages and source comments come from contributors: what they set cannot run a command, write a
 * file or name a file outside the root. */
typedef enum { FROM_COMMAND_LINE, FROM_DOCUMENT } OptionOrigin;

typedef struct Options {
    /* What to build. */
    GStrv inputs;    /* as the user wrote them */
    char *directory; /* what relative paths start from; NULL for the current folder */
    char *root;      /* the example and its compiler read nothing outside it but the toolchain */
    char *arch;
    char *cc;
    char *optimize; /* what follows -O */
    GStrv cflags;
    char *entry;
    char *sysroot;

    /* How to run it. */
    GStrv arguments; /* argv[1] onward */
    char *stdin_path;
    GStrv files;
    uint64_t stack; /* 0 for the architecture's default */
    bool aslr;
    uint64_t aslr_seed;
    uint64_t max_steps;

    /* What to tell. */
    char *steps;
    Grouping group;
    char *compare;
    char *title;
    bool no_primer;
    bool worksheet;
    char *blanks; /* which values a worksheet hides */

    /* How to draw it. */
    Syntax syntax;
    bool pc_next;
    bool bytes;
    bool chain; /* the saved frame pointers as a linked list */
    bool ascii;
    bool flip; /* low addresses at the top */
    bool hex;  /* integers in hexadecimal */
    char *registers;
    unsigned width;

    /* What to write. */
    Format format;
    Part part;
    bool poster;
    bool front_matter;
    char *templates;
    char *output;
    char *answers;
    char *keep_elf;
    char *gdb_script;
} Options;

/* The defaults. Every GStrv is empty rather than NULL. */
Options *options_new(void);
Options *options_copy(const Options *options);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

/* Sets the option with this long name. `value` is NULL for a flag. */
bool options_set(Options *options, const char *name, const char *value, OptionOrigin origin,
                 GError **error);

/* Applies options written as on a command line: "--arch i386 -O2". */
bool options_parse_text(Options *options, const char *text, OptionOrigin origin, GError **error);

/* Where to open a path that the options name. */
char *options_resolve_path(const Options *options, const char *path);
