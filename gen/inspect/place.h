/* Places: the names of objects. */
#pragma once

#include "analysis/shadow/objects.h"

/* Of the words that a bare _start finds on its stack: "argc", "argv[0]". */
char *place_start_name(unsigned index);

/* "x", "heap#1" */
char *place_name(const Shadow *shadow, const LocatedObject *located);

/* The same, as the start of a path into it. */
GString *place_path_name(const Shadow *shadow, const LocatedObject *located);

/* The name of the smallest part of it that holds the range, and that part's type and address. */
char *place_part_name(const Shadow *shadow, const LocatedObject *located, Range range,
                      LocatedObject *part);
