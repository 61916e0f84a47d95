/* Registers, without reference to any one architecture. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The content of any register. An x87 register fills the low 80 bits. */
__extension__ typedef unsigned __int128 Bits;

/* An integer with room for the exact result of arithmetic on any two of C's. */
__extension__ typedef __int128 Exact;

/* An index into Arch.registers. The order is the one in which a page lists registers. */
typedef uint8_t Register;
#define REGISTER_LIMIT 72
#define NO_REGISTER ((Register)0xff)

typedef Bits RegisterSet;

typedef enum { BANK_GENERAL, BANK_VECTOR, BANK_X87, BANK_FLAGS, BANK_PC, BANK_COUNT } Bank;

typedef struct {
    const char *name; /* at full width */
    Bank bank;
    uint8_t size;
    int16_t dwarf; /* its DWARF number, or -1 */
    /* Names for its low 1, 2, 4, 8 and 16 bytes. From its own size on, other names for it. */
    const char *parts[5];
    const char *second_byte; /* "ah"; of a float register, the name of its upper half */
} RegisterInfo;

static inline RegisterSet register_bit(Register reg) {
    return reg == NO_REGISTER ? 0 : (RegisterSet)1 << reg;
}

static inline bool register_in(RegisterSet set, Register reg) {
    return (set & register_bit(reg)) != 0;
}

/* The lowest register of a set that is not empty. */
static inline Register register_first(RegisterSet set) {
    uint64_t low = (uint64_t)set;
    return (Register)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(set >> 64)));
}

#define FOR_EACH_REGISTER(reg, set)                                                                \
    for (RegisterSet reg##_left = (set), reg##_once = 1; reg##_once; reg##_once = 0)               \
        for (Register(reg); reg##_left && ((reg) = register_first(reg##_left), true);              \
             reg##_left &= reg##_left - 1)

/* The low `size` bytes of a value, extended with zeros or with their sign. */
static inline Bits bits_truncate(Bits value, unsigned size) {
    return size >= sizeof value ? value : value & (((Bits)1 << (8 * size)) - 1);
}

static inline int64_t bits_signed(Bits value, unsigned size) {
    unsigned spare = size >= 8 || size == 0 ? 0 : 64 - 8 * size;
    return (int64_t)((uint64_t)value << spare) >> spare;
}
