/* Classroom assembly as a list of plain statements: its macros and `.eqv` names are expanded, and
 * its operands are told apart whether or not commas stand between them. */
#pragma once

#include "compile/assembly.h"

/* A label, or else an instruction or a directive. */
typedef struct {
    unsigned line; /* of the source, from 0; a macro's statements have that of its use */
    char *label;
    char *mnemonic; /* in lower case; NULL for a label */
    GStrv operands;
} ClassroomStatement;

/* ClassroomStatement. NULL if a macro never stops growing. */
GArray *classroom_statements(const Source *source, const Target *target, GError **error);

static inline const ClassroomStatement *classroom_statement(const GArray *statements, unsigned i) {
    return &g_array_index(statements, ClassroomStatement, i);
}

bool classroom_defines(const GArray *statements, const char *label);
