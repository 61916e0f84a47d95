/* Numbers as text that needs no freeing, to pass straight to a phrase or a join. */
#pragma once

#include <stdint.h>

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
