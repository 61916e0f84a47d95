/* PNG and PDF, by way of rsvg-convert. It reads and writes files in memory, so none can be left
 * behind. */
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

static bool convert(const char *program, const GString *svg, const char *format, double zoom,
                    const int *files, GError **error) {
    if (files[OUTPUT] < 0 || files[MESSAGES] < 0 ||
        pwrite(files[INPUT], svg->str, svg->len, 0) != (ssize_t)svg->len)
        return error_set(error, "cannot hand the picture to rsvg-convert: %s; write SVG instead",
                         g_strerror(errno));
    char factor[G_ASCII_DTOSTR_BUF_SIZE];
    char *arguments[] = {(char *)program,
                         "--format",
                         (char *)format,
                         "--zoom",
                         g_ascii_formatd(factor, sizeof factor, "%.3f", zoom),
                         NULL};
    /* A PDF records when it was made. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "SOURCE_DATE_EPOCH", "0", FALSE);
    GPid child = 0;
    if (!g_spawn_async_with_fds(NULL, arguments, environment, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                &child, files[INPUT], files[OUTPUT], files[MESSAGES], error))
        return false;
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0)
        return true;
    g_autoptr(GString) message = read_back(files[MESSAGES]);
    return error_set(error, "rsvg-convert failed: %s; write SVG instead",
                     g_strstrip(g_strdelimit(message->str, "\n", ' ')));
}

static GString *print_as(const char *format, double zoom, const Shape *picture,
                         const Templates *templates, GError **error) {
    g_autofree char *program = g_find_program_in_path("rsvg-convert");
    if (!program) {
        error_set(error,
                  "--format %s needs rsvg-convert, which is not installed; install "
                  "librsvg2-bin, or write SVG instead",
                  format);
        return NULL;
    }
    g_autoptr(GString) svg = svg_print(picture, templates, error);
    int files[STREAMS];
    for (int i = 0; i < STREAMS; i++)
        files[i] = memfd_create("stackstep", MFD_CLOEXEC);
    bool is_made = convert(program, svg, format, zoom, files, error);
    GString *made = is_made ? read_back(files[OUTPUT]) : NULL;
    for (int i = 0; i < STREAMS; i++)
        close(files[i]);
    return made;
}

GString *pdf_print(const Shape *picture, const Templates *templates, GError **error) {
    /* Readers refuse a page of more than 200 inches. */
    double zoom = fmin(1, (double)LIMIT_PDF_SIDE / MAX(picture->size.width, picture->size.height));
    return print_as("pdf", zoom, picture, templates, error);
}

GString *png_print(const Shape *picture, const Templates *templates, GError **error) {
    Size size = picture->size;
    /* Twice the size looks sharp on slides. */
    double zoom = fmin(2, sqrt((double)LIMIT_PNG_PIXELS / size.width / size.height));
    zoom = fmin(zoom, (double)LIMIT_PNG_SIDE / MAX(size.width, size.height));
    if (zoom < 0.75) {
        error_set(error, "the picture is too large to be legible as PNG; choose fewer steps with "
                         "--steps, or write SVG instead");
        return NULL;
    }
    return print_as("png", zoom, picture, templates, error);
}
