/* Assembly that was written for a classroom simulator. It is rewritten for GNU as, line for line,
 * and linked with no library at the simulator's own addresses. */
#pragma once

#include "compile/build.h"

/* dialect.c: sets Build.simulator from --dialect or else from the sources, or leaves it NULL. */
bool classroom_choose_simulator(Build *build, GError **error);

/* rewrite.c: what goes before a source's first line, and its lines. */
bool classroom_rewrite(const Build *build, const Source *source, GString *head, GString *body,
                       GError **error);
GString *classroom_linker_script(const Simulator *simulator);
