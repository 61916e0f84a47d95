#include "support/real_cpu.h"
#include "support/example.h"

#include <glib/gstdio.h>

Launch *launch_new(const Run *run) {
    const char *stdin_path = options_of(run)->run.stdin_path;
    g_autofree char *in =
        paths_resolve(&options_of(run)->paths, stdin_path ? stdin_path : "/dev/null");
    char *folder = g_dir_make_tmp("stackstep-oracle-XXXXXX", NULL);
    Launch launch = {
        .run = run,
        .folder = folder,
        .elf = g_build_filename(folder, "program", NULL),
        .name = g_strndup(run->program->name, strcspn(run->program->name, ".")),
        .in = g_canonicalize_filename(in, NULL),
        .out = g_build_filename(folder, "out", NULL),
    };
    gsize size;
    const char *elf = g_bytes_get_data(run->program->elf, &size);
    g_assert_true(g_file_set_contents_full(launch.elf, elf, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                           0700, NULL));
    return g_memdup2(&launch, sizeof launch);
}

void launch_free(Launch *launch) {
    g_autoptr(GDir) listing = g_dir_open(launch->folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(launch->folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(launch->folder);
    char *owned[] = {launch->folder, launch->elf, launch->name, launch->in, launch->out};
    for (unsigned i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
    g_free(launch);
}
