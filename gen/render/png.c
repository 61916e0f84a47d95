/* PNG, by way of rsvg-convert. It reads and writes files in memory, so none can be left behind. */
#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/limits.h"
#include "render/formats.h"

enum { INPUT, OUTPUT, MESSAGES, STREAMS };

static GString *read_back(int file) {
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    return g_string_new_len(mapped ? g_mapped_file_get_contents(mapped) : NULL,
                            mapped ? (gssize)g_mapped_file_get_length(mapped) : 0);
}

static bool convert(const char *program, const GString *svg, double zoom, const int *files,
                    GError **error) {
    if (files[OUTPUT] < 0 || files[MESSAGES] < 0 ||
        pwrite(files[INPUT], svg->str, svg->len, 0) != (ssize_t)svg->len)
        return error_set(error, "cannot hand the picture to rsvg-convert: %s; write SVG instead",
                         g_strerror(errno));
    char factor[G_ASCII_DTOSTR_BUF_SIZE];
    char *arguments[] = {(char *)program, "--zoom",
                         g_ascii_formatd(factor, sizeof factor, "%.3f", zoom), NULL};
    GPid child = 0;
    if (!g_spawn_async_with_fds(NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                &child, files[INPUT], files[OUTPUT], files[MESSAGES], error))
        return false;
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0)
        return true;
    g_autoptr(GString) message = read_back(files[MESSAGES]);
    return error_set(error, "rsvg-convert failed: %s; write SVG instead",
                     g_strstrip(g_strdelimit(message->str, "\n", ' ')));
}

GString *png_print(const Shape *picture, const Templates *templates, GError **error) {
    Size size = picture->size;
    g_autofree char *program = g_find_program_in_path("rsvg-convert");
    if (!program) {
        error_set(error, "PNG needs rsvg-convert, which is not installed; install librsvg2-bin, or "
                         "write SVG instead");
        return NULL;
    }
    /* Twice the size looks sharp on slides. */
    double zoom = fmin(2, sqrt((double)LIMIT_PNG_PIXELS / size.width / size.height));
    zoom = fmin(zoom, (double)LIMIT_PNG_SIDE / MAX(size.width, size.height));
    if (zoom < 0.75) {
        error_set(error, "the picture is too large to be legible as PNG; choose fewer steps with "
                         "--steps, or write SVG instead");
        return NULL;
    }
    g_autoptr(GString) svg = svg_print(picture, templates, error);
    int files[STREAMS];
    for (int i = 0; i < STREAMS; i++)
        files[i] = memfd_create("stackstep", MFD_CLOEXEC);
    GString *png = convert(program, svg, zoom, files, error) ? read_back(files[OUTPUT]) : NULL;
    for (int i = 0; i < STREAMS; i++)
        close(files[i]);
    return png;
}
