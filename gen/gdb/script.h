/* gdb commands with which a reader stops a real run of the example's ELF at each step of a page,
 * and sees the same registers and memory. The ELF must exist, so the example is no listing. */
#pragma once

#include "lesson/lesson.h"

GBytes *gdb_script_write(const Lesson *lesson, const Trace *trace, const RunOptions *run);
