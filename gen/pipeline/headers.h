/* The places where a header could appear. A new file in one of them changes an example, though no
 * file that it was built from has changed. */
#pragma once

#include "compile/compile.h"

/* For each name that the sources include, its path in every folder of the user's that is searched
 * for it, whether or not it is there. Links are not followed. */
GPtrArray *headers_sought(const Options *options, const Program *program);
