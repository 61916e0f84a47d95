/* What a program does on the host, for a run in the emulator to be held to. */
#pragma once

typedef struct {
    char *out;
    int status;
} NativeRun;

/* Builds it with gcc and runs it, once for each path. The result lasts until native_forget. */
const NativeRun *native_run(const char *path);
void native_forget(void);
