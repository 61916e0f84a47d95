/* Random C programs with defined behavior, from csmith. */
#pragma once

#include <stdbool.h>

/* What such a program needs after --cflags. */
#define CSMITH_CFLAGS "-w -I/usr/include/csmith"

bool csmith_is_installed(void);

/* A small program, the same for the same seed. It prints a checksum of its globals. About one in
 * ten runs for too long to finish, so give --max-steps. */
char *csmith_program(unsigned seed);
