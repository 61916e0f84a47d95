/* SHA-256 in hexadecimal. It is Nettle's, which uses the processor's own instructions: every input,
 * page and cache entry is summed, even when nothing has changed, and GLib's is far slower. */
#pragma once

#include <glib.h>
#include <nettle/sha2.h>

#define CHECKSUM_DIGITS 64

typedef struct sha256_ctx Checksum;

Checksum checksum_start(void);
void checksum_add(Checksum *checksum, const void *bytes, size_t size);

/* The first `digits` digits. */
char *checksum_finish(Checksum *checksum, size_t digits);
char *checksum_of(const void *bytes, size_t size, size_t digits);
