/* What we know of the C library's functions. Each list ends with NULL. */
#pragma once

/* Every type is one word and its stars; `llong` is `long long`, and so on. */
extern const char *const library_prototypes[];

/* These take and return `double`; with an `f` or an `l` added, `float` or `long double`. */
extern const char *const unary_math_functions[];
extern const char *const binary_math_functions[];

/* The compiler's helpers for `long double`, where there is no x87 to work with it. */
extern const char *const soft_float_prototypes[];
