/* The writers of a story's parts. Each fills in its own fields. */
#pragma once

#include "explain/narrator.h"
#include "lesson/lesson.h"

/* A register's row as it was last shown, if the same write would always read the same. */
typedef struct {
    RegisterState state;
    RegisterRow row; /* with no name if there is none */
} SettledRow;

typedef struct {
    Story *story;
    const Analysis *analysis;
    const Image *image;
    const Arch *arch;
    const Options *options;
    Meanings *meanings;
    Words words;
    GArray *registers; /* Register: the column's, in order */
    SettledRow settled[REGISTER_LIMIT];
} Author;

bool author_choose_registers(Author *author, GError **error);
bool author_write_scenes(Author *author, GError **error);
void author_write_listing(Author *author);
const char *author_run_length(Author *author); /* "30 steps" */
void author_write_introduction(Author *author);
void author_write_primer(Author *author);
void author_write_legend(Author *author);
void author_write_summary(Author *author);

/* An instruction in C terms, for the listing; NULL if there is nothing to add to it. */
const char *author_comment(Author *author, const Function *function,
                           const Instruction *instruction);

/* Which registers hold what, to tell later which have changed. */
typedef struct {
    RegisterSet set;
    Bits bits[REGISTER_LIMIT];
} RegisterMemory;

void author_remember_registers(const Author *author, const Replay *replay, RegisterMemory *memory);
GArray *author_register_rows(Author *author, const Replay *replay, const Telling *telling,
                             const RegisterMemory *before);
