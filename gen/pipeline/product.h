/* A product: all that the commands need from an example, once its run is gone. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A file that is still to be written. */
typedef struct {
    char *path;
    GBytes *content;
    bool executable;
    bool make_folder; /* if it is missing */
} OutputFile;

GPtrArray *output_files_new(void);

/* Takes over the reference to `content`. */
OutputFile *output_files_add(GPtrArray *files, const char *path, GBytes *content);

typedef struct {
    GBytes *page;
    char *title, *introduction; /* prose, for an index */
    char *glimpse;              /* its picture there, as SVG; "" unless it is a site's HTML */
    char *compiler;             /* "gcc 12.2.0", or "" */
    unsigned first_shown;       /* the number of the first step on the page, or 0 */
    char *notes;                /* the names of those that it shows, between spaces */
    bool cut_short;
    char *warnings; /* whole lines, or "" */

    /* Short digests of the example, its options and its compiler, joined by dots. A page keeps
     * them so that `check` can tell which changed. See origin.h. */
    char *origin;
    char *data_names;        /* its input files, as a message lists them */
    GPtrArray *dependencies; /* the real paths of the user's files that it was made from */

    GPtrArray *sought; /* see headers.h */
    bool has_stale_pin;

    /* What was asked for beside the page. A product that has any of it is not cached. */
    GBytes *elf, *gdb_script; /* or NULL */
    GPtrArray *new_pins;      /* OutputFile */
} Product;

Product *product_new(void);
void product_free(Product *product);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Product, product_free)

void product_depend(Product *product, const char *path);
