#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"
#include "publish/changes.h"

#define MOST_LINES 200
#define MOST_COLUMNS 300

/* A file with no name, which nothing has to remove. -1 on failure, which diff then reports. */
static int memory_file(const char *text) {
    g_autofree char *lines = g_strconcat(text, *text ? "\n" : "", NULL);
    int file = memfd_create("stackstep", 0);
    if (write(file, lines, strlen(lines)) == (ssize_t)strlen(lines))
        return file;
    close(file);
    return -1;
}

static char *run_diff(const char *before, const char *after, const char *label) {
    int old = memory_file(before), new = memory_file(after);
    g_autofree char *old_path = g_strdup_printf("/dev/fd/%d", old);
    g_autofree char *new_path = g_strdup_printf("/dev/fd/%d", new);
    g_autofree char *old_label = g_strdup_printf("--label=%s (published)", label);
    g_autofree char *new_label = g_strdup_printf("--label=%s (from the example)", label);
    char *command[] = {"diff", "-u", old_label, new_label, old_path, new_path, NULL};
    char *output = NULL;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                      NULL, NULL, &output, NULL, NULL, NULL))
        output = g_strdup("(install diffutils to see a diff)\n");
    close(old);
    close(new);
    return output;
}

char *changes_as_diff(const char *before, const char *after, const char *label) {
    g_autofree char *output = run_diff(before, after, label);
    g_auto(GStrv) lines = g_strsplit(output, "\n", MOST_LINES + 1);
    GString *diff = g_string_new(NULL);
    for (unsigned i = 0; lines[i] && lines[i][0]; i++) {
        if (i == MOST_LINES) {
            g_string_append(diff, "(the rest of the diff is left out)\n");
            break;
        }
        g_autofree char *line = text_printable(g_strdelimit(lines[i], "\t", ' '));
        bool cut = g_utf8_strlen(line, -1) > MOST_COLUMNS;
        if (cut)
            *g_utf8_offset_to_pointer(line, MOST_COLUMNS) = '\0';
        g_string_append_printf(diff, "%s%s\n", line, cut ? "..." : "");
    }
    return g_string_free(diff, FALSE);
}
