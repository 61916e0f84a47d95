/* Writing files so that neither a failure nor Ctrl-C leaves a partial or a temporary one. */
#pragma once

#include "pipeline/product.h"
#include "publish/signature.h"

/* Call once, before any thread starts. A signal then waits for a write that is under way, stops the
 * compilers, and ends the process. */
void output_guard_signals(void);

/* Writes each OutputFile beside its place, and renames them only when all are whole. A file keeps
 * its mode, and a link keeps pointing to it. */
bool output_write(const GPtrArray *files, GError **error);

/* A device, a pipe or an open descriptor cannot be replaced, only written to. */
bool output_is_stream(const char *path);

OutputFile *output_add_text(GPtrArray *files, const char *path, const char *text);

/* Moves a product's new pins into `files`. */
void output_take_pins(GPtrArray *files, Product *product);

/* Fails if one of `files` is something that the product was made from. */
bool output_spares_inputs(const GPtrArray *files, const Product *product, GError **error);

/* Writes one report or list of rules, replacing only an earlier one. */
bool output_write_report(const char *path, const char *text, SignedKind kind, GError **error);
