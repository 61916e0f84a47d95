/* Linking with picolibc, on a target that has no glibc. templates/runtime/picolibc.c connects it
 * to Linux, and is built into the program beside it. */
#include "compile/build.h"
#include "wording/embedded.h"

#define RUNTIME_SOURCE "runtime/picolibc.c"
/* Not named *.o, which the linker script takes for the example's. */
#define RUNTIME_OBJECT TOOL_WORKSPACE "/runtime.obj"

static GString *runtime_text(void) {
    const EmbeddedFile *file = embedded_files;
    while (!g_str_equal(file->path, RUNTIME_SOURCE))
        file++;
    return g_string_new((const char *)file->text);
}

bool picolibc_add(Build *build, GPtrArray *command, GError **error) {
    g_autoptr(GString) text = runtime_text();
    g_autofree char *path = workspace_write(build->workspace, "runtime.c", text, error);
    g_autoptr(GPtrArray) compile = build_compiler_command(build);
    command_add(compile, PICOLIBC_FLAG, "-O1", "-w", "-c", "-o", RUNTIME_OBJECT, path, NULL);
    for (char **flag = build->flags; *flag; flag++)
        if (g_str_has_prefix(*flag, "-march=") || g_str_has_prefix(*flag, "-mabi="))
            command_add(compile, *flag, NULL);
    command_add(command, "-nostartfiles", "-Wl,--no-gc-sections", RUNTIME_OBJECT, NULL);
    return path && build_run(build, compile, NULL, error);
}
