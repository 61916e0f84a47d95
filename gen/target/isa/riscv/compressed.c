/* The C extension: each 16-bit instruction is short for one of 32 bits. */
#include "target/isa/riscv/riscv.h"

// clang-format off
enum {
    LOAD = 0x03, LOAD_FLOAT = 0x07, WITH_IMM = 0x13, WITH_IMM_W = 0x1b, STORE = 0x23,
    STORE_FLOAT = 0x27, INT = 0x33, LUI = 0x37, INT_W = 0x3b, BRANCH = 0x63, JALR = 0x67, JAL = 0x6f,
};
// clang-format on

enum { X_ZERO, X_RA, X_SP };

#define EBREAK 0x100073
#define UNIMP 0xc0001073

/* An immediate's bits are shuffled. As in the manual's figures, `places` says which bit of it each
 * of the bits 12 down to 2 is, as a base-36 digit, with `.` for one that is no part of it. */
static uint32_t gather(uint16_t half, const char *places) {
    uint32_t value = 0;
    for (unsigned i = 0; places[i]; i++) {
        unsigned place = g_ascii_isdigit(places[i]) ? places[i] - '0' : places[i] - 'a' + 10;
        if (places[i] != '.')
            value |= riscv_field(half, 12 - i, 1) << place;
    }
    return value;
}

static uint32_t i_type(unsigned opcode, unsigned f3, unsigned rd, unsigned rs1, uint32_t value) {
    return opcode | rd << 7 | f3 << 12 | rs1 << 15 | value << 20;
}

static uint32_t r_type(unsigned opcode, unsigned f7, unsigned f3, unsigned rd, unsigned rs1,
                       unsigned rs2) {
    return i_type(opcode, f3, rd, rs1, f7 << 5 | rs2);
}

static uint32_t branch(uint16_t half, unsigned f3, unsigned rs1) {
    uint32_t offset = riscv_signed(gather(half, "843...76215"), 9);
    return r_type(BRANCH, riscv_field(offset, 12, 1) << 6 | riscv_field(offset, 5, 6), f3,
                  (offset & 0x1e) | riscv_field(offset, 11, 1), rs1, X_ZERO);
}

static uint32_t jump(uint16_t half, unsigned rd) {
    uint32_t offset = riscv_signed(gather(half, "b498a673215"), 12);
    return JAL | rd << 7 | (offset & 0xff000) | riscv_field(offset, 11, 1) << 20 |
           riscv_field(offset, 1, 10) << 21 | riscv_field(offset, 20, 1) << 31;
}

/* The registers x8 to x15, which three bits name. */
static unsigned short_register(uint16_t half, unsigned at) {
    return 8 + riscv_field(half, at, 3);
}

static uint32_t load_or_store(uint16_t half, bool is_64) {
    static const char *const offsets[][2][2] = {
        {{"543...26...", "543...76..."}, {"543...26...", "543...76..."}},
        {{"5.....43276", "5.....43876"}, {"543276.....", "543876....."}},
    };
    unsigned kind = riscv_field(half, 13, 2);
    bool from_sp = half & 2, stores = half >> 15;
    bool is_double = kind == 1 || (kind == 3 && is_64);
    bool is_float = kind == 1 || (kind == 3 && !is_64);
    uint32_t offset = gather(half, offsets[from_sp][stores][is_double]);
    unsigned base = from_sp ? X_SP : short_register(half, 7);
    unsigned data = from_sp ? riscv_field(half, stores ? 2 : 7, 5) : short_register(half, 2);
    if (stores)
        return r_type(is_float ? STORE_FLOAT : STORE, offset >> 5, 2 + is_double, offset & 31, base,
                      data);
    if (!is_float && data == X_ZERO)
        return 0;
    return i_type(is_float ? LOAD_FLOAT : LOAD, 2 + is_double, data, base, offset);
}

static uint32_t arithmetic(uint16_t half, uint32_t constant) {
    static const struct {
        uint8_t opcode, f7, f3;
    } between_registers[8] = {{INT, 0x20, 0}, {INT, 0, 4},      {INT, 0, 6},
                              {INT, 0, 7},    {INT_W, 0x20, 0}, {INT_W, 0, 0}};
    unsigned rd = short_register(half, 7), kind = riscv_field(half, 10, 2);
    if (kind < 2)
        return i_type(WITH_IMM, 5, rd, rd, kind << 10 | (constant & 63));
    if (kind == 2)
        return i_type(WITH_IMM, 7, rd, rd, constant);
    unsigned row = gather(half, "2.....10...");
    if (!between_registers[row].opcode)
        return 0;
    return r_type(between_registers[row].opcode, between_registers[row].f7,
                  between_registers[row].f3, rd, rd, short_register(half, 2));
}

static uint32_t upper_or_sp(uint16_t half, unsigned rd, uint32_t constant) {
    if (!constant)
        return 0;
    if (rd != X_SP)
        return LUI | rd << 7 | constant << 12;
    return i_type(WITH_IMM, 0, rd, rd, riscv_signed(gather(half, "9.....46875"), 10));
}

static uint32_t jump_or_move(uint16_t half, unsigned rd) {
    unsigned rs2 = riscv_field(half, 2, 5);
    bool is_second_form = riscv_field(half, 12, 1);
    if (rs2)
        return is_second_form ? r_type(INT, 0, 0, rd, rd, rs2) : i_type(WITH_IMM, 0, rd, rs2, 0);
    if (rd)
        return i_type(JALR, 0, is_second_form ? X_RA : X_ZERO, rd, 0);
    return is_second_form ? EBREAK : 0;
}

uint32_t riscv_expand(uint16_t half, bool is_64) {
    unsigned rd = riscv_field(half, 7, 5);
    uint32_t constant = riscv_signed(gather(half, "5.....43210"), 6);
    uint32_t from_sp = gather(half, "54987623...");
    /* In octal: the quadrant, then the function. */
    switch ((half & 3) << 3 | half >> 13) {
    case 000:
        if (!from_sp)
            return half ? 0 : UNIMP;
        return i_type(WITH_IMM, 0, short_register(half, 2), X_SP, from_sp);
    case 004:
        return 0;
    case 010:
        return i_type(WITH_IMM, 0, rd, rd, constant);
    case 011:
        if (!is_64)
            return jump(half, X_RA);
        return rd ? i_type(WITH_IMM_W, 0, rd, rd, constant) : 0;
    case 012:
        return i_type(WITH_IMM, 0, rd, X_ZERO, constant);
    case 013:
        return upper_or_sp(half, rd, constant);
    case 014:
        return arithmetic(half, constant);
    case 015:
        return jump(half, X_ZERO);
    case 016:
    case 017:
        return branch(half, riscv_field(half, 13, 1), short_register(half, 7));
    case 020:
        return i_type(WITH_IMM, 1, rd, rd, constant & 63);
    case 024:
        return jump_or_move(half, rd);
    default:
        return load_or_store(half, is_64);
    }
}
