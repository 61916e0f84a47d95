/* The neutral instruction: an operation with every source and destination spelled out, implicit
 * ones included. Narration and value-following key on it, so they are written once.
 *
 * Two-operand forms are unfolded: `add eax, edx` has dst = {eax} and src = {eax, edx}. The zero
 * register is the immediate 0, a pc-relative operand has its absolute address, and an idiom is
 * decoded as what it means: `xor eax, eax` is a move of 0 with `is_idiom` set. */
#pragma once

#include "target/register.h"

typedef enum {
    OP_OTHER, /* only the operands and the register sets are known */
    OP_NOP,

    /* dst[i] = src[i], all at once: several for a pair, a list or an exchange. */
    OP_MOVE,
    OP_PUSH, /* a move to memory that lowers the stack pointer, as `push` or `stp` with `!` */
    OP_POP,
    OP_LEAVE,       /* sp = fp, then dst[0] (fp) = src[0] (the word at fp) is popped */
    OP_ZERO_EXTEND, /* dst[i] = src[i], which is narrower */
    OP_SIGN_EXTEND,
    OP_SIGN_FILL, /* dst[0] = copies of src[0]'s sign bit, as `cdq` */
    OP_ADDRESS,   /* dst[0] = the address of src[0], which is not read */
    OP_CONVERT,   /* dst[0] = src[0], from `source_number` to `number` */
    OP_FILL,      /* `rep stos`: dst[0] (memory) = src[0], src[1] times */
    OP_COPY,      /* `rep movs`: dst[0] (memory) = src[0] (memory), src[1] times */

    /* dst[0] = src[0] op src[1]. `number` says whether it is signed, unsigned or floating. */
    OP_ADD,
    OP_SUBTRACT,
    OP_ADD_CARRY,
    OP_SUBTRACT_BORROW,
    OP_MULTIPLY,      /* dst[1], if there is one, gets the high half */
    OP_MULTIPLY_HIGH, /* dst[0] gets only the high half */
    OP_MULTIPLY_ADD,  /* dst[0] = src[2] + src[0] * src[1] */
    OP_MULTIPLY_SUBTRACT,
    OP_DIVIDE, /* dst[1], if any, gets the remainder; src[2], if any, is src[0]'s high half */
    OP_REMAINDER,
    OP_AND,
    OP_AND_NOT, /* src[0] & ~src[1] */
    OP_OR,
    OP_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT, /* arithmetic when `number` is signed */
    OP_ROTATE_LEFT,
    OP_ROTATE_RIGHT,
    OP_NEGATE,
    OP_NOT,
    OP_ABSOLUTE,
    OP_SQUARE_ROOT,
    OP_BYTE_SWAP,
    OP_EXTRACT_BITS, /* dst[0] = src[2] bits of src[0] from bit src[1], extended by `number` */
    OP_INSERT_BITS,  /* dst[0] = src[3], with src[2] bits from bit src[1] set to src[0] */

    OP_COMPARE, /* flags from src[0] - src[1] */
    OP_TEST,    /* flags from src[0] & src[1] */
    OP_SET,     /* dst[0] = condition ? 1 : 0 */
    OP_SELECT,  /* dst[0] = condition ? src[0] : src[1] */

    /* src[0] is where control goes: an immediate, a register or memory. */
    OP_JUMP,    /* with src[1], src[0] only picks a distance from that, as in a `switch` */
    OP_BRANCH,  /* on the flags or, as `cbz` and `tbz`, on src[1] (& src[2]) against zero */
    OP_CALL,    /* dst[0] gets the return address: stack memory or the link register */
    OP_RETURN,  /* it may pop other registers too: dst[i] = src[i + 1] */
    OP_SYSCALL, /* src[0] is its number; which arguments it reads depends on that */
    OP_TRAP,

    OPERATION_COUNT,
} Operation;

typedef enum {
    TRAIT_MOVES = 1 << 0,   /* it carries a value somewhere, perhaps in another form */
    TRAIT_COPIES = 1 << 1,  /* a move that leaves the bits as they are */
    TRAIT_EXTENDS = 1 << 2, /* a move that widens them */
    TRAIT_COMPUTES = 1 << 3,
    TRAIT_BITWISE = 1 << 4, /* it combines two values bit by bit */
    TRAIT_SHIFTS = 1 << 5,  /* or rotates */
    TRAIT_COMPARES = 1 << 6,
    TRAIT_TRANSFERS = 1 << 7,       /* control may go elsewhere than to the next instruction */
    TRAIT_JUMPS = 1 << 8,           /* a transfer by a jump or a branch */
    TRAIT_LEAVES_FUNCTION = 1 << 9, /* any other: to a callee, the caller or the kernel */
} OperationTrait;

extern const uint16_t operation_traits[OPERATION_COUNT];

/* Whether it has any of these OperationTraits. */
static inline bool operation_is(Operation operation, unsigned traits) {
    return operation_traits[operation] & traits;
}

/* Of src[0] against src[1] in the comparison that set the flags, or see Instruction.compares. */
typedef enum {
    CONDITION_NONE,
    CONDITION_EQUAL,
    CONDITION_NOT_EQUAL,
    CONDITION_LESS,
    CONDITION_LESS_EQUAL,
    CONDITION_GREATER,
    CONDITION_GREATER_EQUAL,
    CONDITION_BELOW,
    CONDITION_BELOW_EQUAL,
    CONDITION_ABOVE,
    CONDITION_ABOVE_EQUAL,
    CONDITION_NEGATIVE,
    CONDITION_NOT_NEGATIVE,
    CONDITION_OVERFLOW,
    CONDITION_NO_OVERFLOW,
    CONDITION_PARITY, /* after a floating comparison: unordered */
    CONDITION_NO_PARITY,

    CONDITION_COUNT,
} Condition;

static inline bool condition_is_equality(Condition condition) {
    return condition == CONDITION_EQUAL || condition == CONDITION_NOT_EQUAL;
}

static inline bool condition_is_unsigned(Condition condition) {
    return condition == CONDITION_BELOW || condition == CONDITION_BELOW_EQUAL ||
           condition == CONDITION_ABOVE || condition == CONDITION_ABOVE_EQUAL;
}

/* How an instruction reads its bits. A float's precision is its operand's size: 4, 8 or 10. */
typedef enum { NUMBER_BITS, NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_FLOAT, NUMBER_PACKED } Number;

typedef enum __attribute__((packed)) {
    OPERAND_NONE,
    OPERAND_REGISTER,
    OPERAND_IMMEDIATE,
    OPERAND_MEMORY
} OperandKind;

/* What is done to a source register or an index before it is used. */
typedef enum __attribute__((packed)) {
    ADJUST_NONE,
    ADJUST_SHIFT_LEFT,
    ADJUST_SHIFT_RIGHT,
    ADJUST_SHIFT_RIGHT_SIGNED,
    ADJUST_ROTATE_RIGHT,
    ADJUST_ZERO_EXTEND, /* from `adjust_size` bytes, then shifted left */
    ADJUST_SIGN_EXTEND,
    ADJUST_SUBTRACT, /* an index is shifted left, and taken from the base */
} Adjust;

typedef struct {
    OperandKind kind;
    uint8_t size;      /* bytes read or written: 4 for `eax`, and for the `xmm0` of `addss` */
    Register reg;      /* the register, or memory's base, or NO_REGISTER */
    uint8_t offset;    /* the first byte within the register: 1 for `ah` */
    bool clears;       /* as a destination, it zeroes the rest of the register */
    bool extends_sign; /* or it fills the rest with its sign */
    Register index; /* memory is at reg + (index << amount) + value, as they were before the step */
    Adjust adjust;
    uint8_t adjust_size;
    uint8_t amount;
    bool thread_local; /* memory relative to the thread pointer, as `fs:0x28` */
    int64_t value;     /* the immediate, sign-extended unless it is a target; or the displacement */
} Operand;

#define MOST_OPERANDS 16 /* on each side: a register list has one for each member */

/* Whether memory's index only adds a multiple of its value, or of its low part. */
static inline bool operand_scales_index(const Operand *memory) {
    return memory->adjust == ADJUST_NONE || memory->adjust == ADJUST_SHIFT_LEFT ||
           memory->adjust == ADJUST_ZERO_EXTEND || memory->adjust == ADJUST_SIGN_EXTEND;
}

/* Whether a source register is shifted or extended on its way in. */
static inline bool operand_is_adjusted(const Operand *operand) {
    bool extends = operand->adjust == ADJUST_ZERO_EXTEND || operand->adjust == ADJUST_SIGN_EXTEND;
    return operand->amount || (extends && operand->adjust_size < sizeof(uint64_t));
}

/* A delay slot that holds more than a `nop` is an instruction and a step of its own, though its
 * jump's `size` covers it. This is the order of their two steps. */
typedef enum __attribute__((packed)) {
    SLOT_NONE,
    SLOT_FIRST,    /* so a call's step has its arguments set, and a return's its frame gone */
    SLOT_AFTER,    /* the jump decides on registers that the slot may change */
    SLOT_IF_TAKEN, /* the same, but a branch that is not taken skips it */
} SlotOrder;

typedef struct {
    uint64_t address;
    uint32_t index; /* dense among a run's instructions, for tables; set by whoever stores it */
    uint8_t size;
    uint8_t bytes[15];
    char mnemonic[24]; /* in the architecture's usual syntax */

    Operation operation;
    Condition condition;
    Number number;
    Number source_number; /* of what it converts or, with `compares`, of what it compares */
    bool compares; /* its condition is of its last two sources, as in `blt` and `slt`: no flags */
    bool is_fused; /* it stands for several: see fuse.h */
    bool has_delay_slot;  /* which is the second half of its bytes */
    bool is_delay_slot;   /* of the instruction before it */
    SlotOrder slot_order; /* of both, unless the slot holds a `nop` */
    bool is_idiom;
    bool is_guarded; /* it is no decision, but does nothing unless its condition holds */
    uint8_t mode;    /* Arch.mode_bit if it is of the second instruction set, else 0 */
    bool is_page;    /* it moves the page of an address, as `adrp`; a later one adds the rest */
    bool leaves_leftovers; /* in some of its destination's bytes, for a later one to replace */
    uint8_t dst_count, src_count;

    /* A register that also moves by a constant: the stack pointer of a push, pop, call or return,
     * or the base of a pre- or post-indexed access. NO_REGISTER if none. */
    Register stepped;
    int32_t stepped_by;

    /* How much deeper the x87 stack is afterwards. Sources name st(i) as it was before, and
     * destinations as it is after. */
    int8_t x87_depth_change;

    /* What a partial write keeps is not read, and neither is the direction flag. */
    RegisterSet reads;    /* every register whose value matters, flags and address registers too */
    RegisterSet writes;   /* every register that may change, but for the program counter */
    RegisterSet overlaps; /* those of them that only share bytes with a destination */

    /* What an emulator would otherwise get wrong. */
    uint8_t alignment;  /* its memory operand faults unless aligned to this; 0 if any will do */
    bool repeats;       /* a `rep` prefix */
    bool privileged;    /* faults in user mode */
    bool unsupported;   /* cannot be emulated faithfully, as VEX */
    bool reads_counter; /* `rdtsc` and its like */

    Operand dst[MOST_OPERANDS], src[MOST_OPERANDS];
} Instruction;

/* Whether a step ran a guarded instruction whose condition failed. Its record has a copy of the
 * instruction that is a no-op, so that no stage takes it to have happened. */
static inline bool instruction_is_skipped(const Instruction *instruction) {
    return instruction->is_guarded && instruction->operation == OP_NOP;
}

/* Where control goes on unless it is transferred, which is also a call's return address. */
static inline uint64_t instruction_next(const Instruction *instruction) {
    return instruction->address + instruction->size;
}

static inline bool instruction_has_filled_slot(const Instruction *instruction) {
    return instruction->has_delay_slot && instruction->slot_order != SLOT_NONE;
}

/* Whether it is a delay slot whose step comes before its jump's. */
static inline bool instruction_is_early_slot(const Instruction *instruction) {
    return instruction->is_delay_slot && instruction->slot_order == SLOT_FIRST;
}

/* A number that grows from step to step in straight-line code. It is nearly always the address. */
static inline uint64_t instruction_position(const Instruction *instruction) {
    return instruction->address -
           (instruction_is_early_slot(instruction) ? instruction->size + 1 : 0);
}

/* The first of the two sources that an instruction with `compares` compares. */
static inline unsigned instruction_first_compared(const Instruction *instruction) {
    return instruction->src_count - 2U;
}

/* How it reads the bits of its sources. */
static inline Number instruction_source_number(const Instruction *instruction) {
    return instruction->operation == OP_CONVERT || instruction->compares
               ? instruction->source_number
               : instruction->number;
}
