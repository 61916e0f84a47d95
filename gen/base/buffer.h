/* Appending to a GString where a page does it millions of times. These are inline, which GLib's own
 * are only from 2.76 on, and they spell numbers without printf. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* Makes the string longer, and gives the new bytes for the caller to fill. */
static inline char *buffer_extend(GString *out, size_t length) {
    size_t start = out->len;
    if (G_UNLIKELY(start + length >= out->allocated_len))
        g_string_set_size(out, start + length);
    out->len = start + length;
    out->str[out->len] = '\0';
    return out->str + start;
}

static inline GString *buffer_empty(GString *out) {
    out->len = 0;
    out->str[0] = '\0';
    return out;
}

/* Takes over a reference, and the memory too if that was the only one. */
static inline GString *buffer_from_bytes(GBytes *bytes) {
    GString *out = g_string_new(NULL);
    g_free(out->str);
    void *data = g_bytes_unref_to_data(bytes, &out->len);
    out->allocated_len = out->len + 1;
    out->str = g_realloc(data, out->allocated_len);
    out->str[out->len] = '\0';
    return out;
}

/* The bytes may not be the string's own. */
static inline void buffer_add_bytes(GString *out, const char *bytes, size_t length) {
    memcpy(buffer_extend(out, length), bytes, length);
}

static inline void buffer_add(GString *out, const char *text) {
    buffer_add_bytes(out, text, strlen(text));
}

static inline void buffer_pad(GString *out, unsigned spaces) {
    memset(buffer_extend(out, spaces), ' ', spaces);
}

/* Holds a number's digits, so that they need no allocation. */
typedef struct {
    char room[sizeof "18446744073709551615"];
} Digits;

static inline char *digits_in_base(Digits *digits, uint64_t number, unsigned base) {
    char *at = digits->room + sizeof digits->room - 1;
    *at = '\0';
    do
        *--at = "0123456789abcdef"[number % base];
    while (number /= base);
    return at;
}

/* "42" and "0x2a". The text lasts until the end of the block that asks for it. */
#define DECIMAL_TEXT(number) ((const char *)digits_in_base(&(Digits){""}, (number), 10))
#define HEX_TEXT(number) digits_in_hex(&(Digits){""}, (number))

static inline const char *digits_in_hex(Digits *digits, uint64_t number) {
    char *at = digits_in_base(digits, number, 16);
    *--at = 'x';
    *--at = '0';
    return at;
}
