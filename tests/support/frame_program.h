/* Random C programs that are all about frames: many arguments of many types, structs by value,
 * arrays, pointers to callers' variables, blocks, recursion and inlining. They call no library
 * function and have defined behavior. */
#pragma once

char *frame_program(unsigned seed);
