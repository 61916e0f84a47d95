/* Encodings that every x86 processor refuses, but that Unicorn runs or aborts on. */
#include <string.h>

#include "target/isa/x86/cpu.h"

enum { LOCK = 0xf0, ESCAPE = 0x0f, FAR_CALL = 3, FAR_JUMP = 5 };

/* The opcodes that may follow `lock`, with a bit for each value of the ModRM byte's middle field
 * that they allow. Those behind the escape byte have 0x100 added. */
static unsigned lockable_forms(unsigned opcode) {
    static const struct {
        uint16_t first, last;
        uint8_t forms;
    } lockable[] = {
        {0x80, 0x83, 0x7f},   /* arithmetic with a constant, but not cmp */
        {0x86, 0x87, 0xff},   /* xchg */
        {0xf6, 0xf7, 0x0c},   /* not, neg */
        {0xfe, 0xff, 0x03},   /* inc, dec */
        {0x1ab, 0x1ab, 0xff}, /* bts */
        {0x1b0, 0x1b1, 0xff}, /* cmpxchg */
        {0x1b3, 0x1b3, 0xff}, /* btr */
        {0x1ba, 0x1ba, 0xe0}, /* bts, btr and btc with a constant */
        {0x1bb, 0x1bb, 0xff}, /* btc */
        {0x1c0, 0x1c1, 0xff}, /* xadd */
        {0x1c7, 0x1c7, 0x02}, /* cmpxchg8b */
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(lockable); i++)
        if (opcode >= lockable[i].first && opcode <= lockable[i].last)
            return lockable[i].forms;
    return opcode < 0x38 && opcode % 8 < 2 ? 0xff : 0; /* add, or, adc, sbb, and, sub, xor */
}

static bool is_prefix(const Arch *arch, uint8_t byte) {
    static const uint8_t prefixes[] = {LOCK, 0xf2, 0xf3, 0x26, 0x2e, 0x36,
                                       0x3e, 0x64, 0x65, 0x66, 0x67};
    return memchr(prefixes, byte, sizeof prefixes) || (arch->word == 8 && byte >> 4 == 4);
}

bool x86_is_illegal(const Arch *arch, const uint8_t *bytes, size_t size) {
    const uint8_t *end = bytes + size;
    bool is_locked = false;
    for (; bytes < end && is_prefix(arch, *bytes); bytes++)
        is_locked |= *bytes == LOCK;
    bool is_escaped = bytes < end && *bytes == ESCAPE;
    if (end - bytes < 2 + is_escaped)
        return false;
    unsigned opcode = is_escaped ? 0x100 + bytes[1] : bytes[0];
    unsigned modrm = bytes[1 + is_escaped], form = modrm >> 3 & 7;
    bool is_register = modrm >> 6 == 3;
    if (is_locked)
        return is_register || !(lockable_forms(opcode) >> form & 1);
    return opcode == 0xff && is_register && (form == FAR_CALL || form == FAR_JUMP);
}
