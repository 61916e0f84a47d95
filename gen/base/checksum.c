#include "base/checksum.h"

#include <nettle/base16.h>

Checksum checksum_start(void) {
    Checksum checksum;
    sha256_init(&checksum);
    return checksum;
}

void checksum_add(Checksum *checksum, const void *bytes, size_t size) {
    if (size)
        sha256_update(checksum, size, bytes);
}

char *checksum_finish(Checksum *checksum, size_t digits) {
    uint8_t sum[SHA256_DIGEST_SIZE];
    char text[CHECKSUM_DIGITS];
    sha256_digest(checksum, sizeof sum, sum);
    base16_encode_update(text, sizeof sum, sum);
    return g_strndup(text, MIN(digits, sizeof text));
}

char *checksum_of(const void *bytes, size_t size, size_t digits) {
    Checksum checksum = checksum_start();
    checksum_add(&checksum, bytes, size);
    return checksum_finish(&checksum, digits);
}
