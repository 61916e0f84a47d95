/* Digests: what the cache, pins and pages record in order to notice a change. All are SHA-256 in
 * hexadecimal. */
#pragma once

#include "base/options_table.h"

/* Each item is delimited, so that no two sequences run together into the same bytes. */
void digest_add_text(GChecksum *digest, const char *text); /* NULL is allowed */
void digest_add_bytes(GChecksum *digest, GBytes *bytes);
void digest_add_file(GChecksum *digest, const char *path); /* a missing file is allowed */

/* The options that were given, up to section `last`, with their paths spelled from `folder`. */
void digest_add_options(GChecksum *digest, const Options *options, OptionSection last,
                        const char *folder);

/* The first `length` digits. Nothing can be added afterwards. */
char *digest_finish(GChecksum *digest, size_t length);

#define DIGEST_WHOLE 64
#define digest_new() g_checksum_new(G_CHECKSUM_SHA256)
