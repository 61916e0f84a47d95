/* One instruction's effect on the facts. */
#include <string.h>

#include "meaning/algebra.h"
#include "meaning/function_analysis.h"

enum { X87_REGISTERS = 8 };

static uint64_t frame_address(const Study *study, Register reg) {
    const Term *term = study->facts.registers[reg];
    return term_is(term, TERM_FRAME) ? (uint64_t)term->value : 0;
}

static bool is_register(const Operand *operand, Register reg) {
    return operand->kind == OPERAND_REGISTER && operand->reg == reg;
}

static const Term *binary(Study *study, const char *symbol, const Term *left, const Term *right) {
    const Instruction *instruction = study->instruction;
    unsigned size = instruction->dst_count ? instruction->dst[0].size : instruction->src[0].size;
    return algebra_binary(study->terms, symbol, left, right, instruction->number, size);
}

/* A float constant in memory has the precision of its own operand, not of the result. */
static const Term *read_source(Study *study, unsigned source) {
    const Instruction *instruction = study->instruction;
    const Operand *operand = &instruction->src[source];
    const Term *term = study_read(study, operand);
    Number number =
        instruction->operation == OP_CONVERT ? instruction->source_number : instruction->number;
    if (number != NUMBER_FLOAT || operand->size > sizeof(double) || !term_is(term, TERM_CONSTANT))
        return term;
    return algebra_as(study->terms, term,
                      image_scalar_type(study->image, TYPE_FLOAT, operand->size, true));
}

/* A register that is set to the address of a variable holds `&x`, however the address came. */
static const Term *moved_value(Study *study, const Term *source, const Operand *destination) {
    bool points = term_is(source, TERM_FRAME) ||
                  (term_is(source, TERM_CONSTANT) && object_is_pointer(&study->finder, source));
    return points && destination->size >= 4 && !study->instruction->is_page
               ? object_address(&study->finder, source)
               : source;
}

static const Term *add_or_subtract(Study *study, const Meaning *meaning) {
    const ObjectFinder *finder = &study->finder;
    const Term *left = meaning->src[0], *right = meaning->src[1];
    bool adds = meaning->operation == OP_ADD;
    bool left_points = object_is_pointer(finder, left),
         right_points = object_is_pointer(finder, right);
    if (study->instruction->dst[0].size != study->arch->word || left_points == right_points ||
        (right_points && !adds))
        return moved_value(study, binary(study, operation_symbol(meaning->operation), left, right),
                           &study->instruction->dst[0]);
    const Term *sum = object_sum(finder, left, right, adds ? 1 : -1);
    return sum ? object_address(finder, sum)
               : term_unknown(study->terms, term_type(left_points ? left : right));
}

/* SSE has no negation and no absolute value: it flips or clears the sign bit with a mask. */
static void recognize_sign_mask(Meaning *meaning) {
    const Term *mask = meaning->src[1];
    unsigned size = term_size(meaning->src[0]);
    if (!term_has_type(meaning->src[0], TYPE_FLOAT) || !term_is(mask, TERM_CONSTANT) ||
        size > sizeof(double))
        return;
    Bits sign = (Bits)1 << (8 * size - 1), bits = bits_truncate((uint64_t)mask->value, size);
    if (meaning->operation == OP_XOR && bits == sign)
        meaning->operation = OP_NEGATE;
    else if (meaning->operation == OP_AND && bits == sign - 1)
        meaning->operation = OP_ABSOLUTE;
}

static const Term *negation(Study *study, const Term *operand) {
    if (term_has_type(operand, TYPE_FLOAT))
        return algebra_unary(study->terms, "-", operand, NUMBER_FLOAT, term_size(operand));
    const Instruction *instruction = study->instruction;
    return algebra_unary(study->terms, "-", operand, instruction->number, instruction->dst[0].size);
}

static const Term *conversion(Study *study, const Term *source) {
    const Instruction *instruction = study->instruction;
    if (instruction->number == NUMBER_PACKED)
        return NULL;
    const Type *type = image_scalar_type(
        study->image, instruction->number == NUMBER_FLOAT ? TYPE_FLOAT : TYPE_INTEGER,
        instruction->dst[0].size, instruction->number != NUMBER_UNSIGNED);
    return algebra_convert(study->terms, source, type);
}

static bool involves_pointer(const Study *study, const Term *term) {
    if (term_is(term, TERM_BINARY))
        return involves_pointer(study, term->left) || involves_pointer(study, term->right);
    return object_is_pointer(&study->finder, term);
}

static const Term *address_value(Study *study) {
    const Instruction *instruction = study->instruction;
    const Operand *memory = &instruction->src[0];
    unsigned size = instruction->dst[0].size;
    const Term *sum = study_address(study, memory, size);
    bool is_number = term_type(sum) ? sum->type->kind != TYPE_POINTER
                                    : term_is(sum, TERM_BINARY) && !involves_pointer(study, sum);
    return is_number || size != study->arch->word ? sum : object_address(&study->finder, sum);
}

static const Term *aligned_frame(Study *study, const Meaning *meaning) {
    if (!term_is(meaning->src[0], TERM_FRAME) || !term_is(meaning->src[1], TERM_CONSTANT) ||
        !is_register(&study->instruction->dst[0], study->arch->sp))
        return binary(study, "&", meaning->src[0], meaning->src[1]);
    return term_frame(study->terms, meaning->src[0]->value & meaning->src[1]->value);
}

static const Term *inserted_bits(Study *study, const Meaning *meaning) {
    for (unsigned i = 0; i < 4; i++)
        if (!term_is(meaning->src[i], TERM_CONSTANT))
            return NULL;
    uint64_t at = (uint64_t)meaning->src[1]->value % 64, count = (uint64_t)meaning->src[2]->value;
    uint64_t mask = (count >= 64 ? UINT64_MAX : (1ULL << count) - 1) << at;
    uint64_t field = (uint64_t)meaning->src[0]->value << at;
    return term_constant(study->terms,
                         (int64_t)(((uint64_t)meaning->src[3]->value & ~mask) | (field & mask)));
}

static const Term *computed_value(Study *study, const Meaning *meaning) {
    const Instruction *instruction = study->instruction;
    const Term *const *src = meaning->src;
    switch (meaning->operation) {
    case OP_ADD:
    case OP_SUBTRACT:
        return add_or_subtract(study, meaning);
    case OP_AND:
        return aligned_frame(study, meaning);
    case OP_MULTIPLY_ADD:
    case OP_MULTIPLY_SUBTRACT:
        return binary(study, meaning->operation == OP_MULTIPLY_ADD ? "+" : "-", src[2],
                      binary(study, "*", src[0], src[1]));
    case OP_NEGATE:
        return negation(study, src[0]);
    case OP_NOT:
        return algebra_unary(study->terms, "~", src[0], instruction->number,
                             instruction->dst[0].size);
    case OP_ABSOLUTE:
    case OP_SQUARE_ROOT:
    case OP_BYTE_SWAP:
    case OP_ROTATE_LEFT:
    case OP_ROTATE_RIGHT:
        return term_unknown(study->terms, term_type(src[0]));
    case OP_INSERT_BITS:
        return inserted_bits(study, meaning);
    default: {
        const char *symbol = operation_symbol(meaning->operation);
        return symbol ? binary(study, symbol, src[0], src[1]) : NULL;
    }
    }
}

/* Unoptimized code loads operands in the order of the source, whichever register gets the result.
 */
static bool reads_better_swapped(const Study *study, const Meaning *meaning) {
    const Operand *src = study->instruction->src;
    Operation operation = meaning->operation;
    bool commutes = operation == OP_ADD || operation == OP_MULTIPLY || operation == OP_AND ||
                    operation == OP_OR || operation == OP_XOR;
    return commutes && src[0].kind == OPERAND_REGISTER && src[1].kind == OPERAND_REGISTER &&
           !study->function->is_optimized && study->set_at[src[1].reg] < study->set_at[src[0].reg];
}

static const Term *new_value(Study *study, const Meaning *meaning, unsigned i) {
    const Instruction *instruction = study->instruction;
    switch (meaning->operation) {
    case OP_MOVE:
    case OP_PUSH:
    case OP_POP:
    case OP_LEAVE:
        return moved_value(study, meaning->src[i], &instruction->dst[i]);
    case OP_ZERO_EXTEND:
    case OP_SIGN_EXTEND:
        return algebra_extend(study->terms, meaning->src[i], instruction->src[i].size,
                              instruction->dst[i].size, meaning->operation == OP_SIGN_EXTEND);
    case OP_ADDRESS:
        return address_value(study);
    case OP_CONVERT:
        return conversion(study, meaning->src[0]);
    case OP_SET:
        return instruction->dst[0].size == 1 ? meaning->condition
                                             : algebra_extend(study->terms, meaning->condition, 1,
                                                              instruction->dst[0].size, false);
    case OP_SELECT:
        return term_unknown(study->terms, term_type(meaning->src[0]));
    case OP_DIVIDE:
        return binary(study, i == 0 ? "/" : "%", meaning->src[0], meaning->src[1]);
    default:
        return i == 0 ? computed_value(study, meaning) : NULL;
    }
}

static const Term *compared(Study *study, const Term *left, const Term *right, bool partly) {
    Term flags = {.kind = TERM_FLAGS, .left = left, .right = right, .value = partly};
    flags.size = study->instruction->src[0].size;
    return term_make(study->terms, flags);
}

static const Term *masked(Study *study, const Term *value, const Term *mask, unsigned size) {
    return value == mask ? value
                         : algebra_binary(study->terms, "&", value, mask, NUMBER_BITS, size);
}

static const Term *new_flags(Study *study, const Meaning *meaning) {
    const Instruction *instruction = study->instruction;
    const Term *zero = term_constant(study->terms, 0);
    if (instruction->condition != CONDITION_NONE)
        return NULL;
    switch (meaning->operation) {
    case OP_COMPARE:
    case OP_SUBTRACT:
        return compared(study, meaning->src[0], meaning->src[1], false);
    case OP_TEST:
        return compared(study,
                        masked(study, meaning->src[0], meaning->src[1], instruction->src[0].size),
                        zero, false);
    case OP_ADD:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return compared(study, meaning->dst[0], zero, true);
    default:
        return NULL;
    }
}

static const Term *condition_of(Study *study, const Meaning *meaning) {
    const Instruction *instruction = study->instruction;
    const Term *flags = study->facts.registers[study->arch->flags];
    if (meaning->operation == OP_BRANCH && instruction->src_count > 1) {
        const Term *tested = meaning->src[instruction->src_count - 1];
        flags = compared(study, masked(study, meaning->src[1], tested, instruction->src[1].size),
                         term_constant(study->terms, 0), false);
    }
    return algebra_condition(study->terms, flags, instruction->condition);
}

static void shift_x87(Study *study, int change) {
    const Term **stack = &study->facts.registers[study->arch->x87];
    const Term *before[X87_REGISTERS];
    memcpy(before, stack, sizeof before);
    for (int i = 0; i < X87_REGISTERS; i++)
        stack[i] = i - change >= 0 && i - change < X87_REGISTERS ? before[i - change] : NULL;
}

/* Memory goes first, because its address is made of the registers as they were. */
static void write_results(Study *study, Meaning *meaning, const Term *flags) {
    const Instruction *instruction = study->instruction;
    const Term **registers = study->facts.registers;
    Register stepped = meaning->operation == OP_LEAVE ? study->arch->fp : instruction->stepped;
    int64_t step =
        meaning->operation == OP_LEAVE ? (int)study->arch->word : instruction->stepped_by;
    const Term *base = stepped == NO_REGISTER ? NULL : registers[stepped];
    if (register_in(instruction->writes, study->arch->flags))
        registers[study->arch->flags] = flags;
    for (unsigned i = 0; i < instruction->dst_count; i++)
        if (instruction->dst[i].kind == OPERAND_MEMORY)
            study_write(study, meaning, i);
    if (instruction->x87_depth_change)
        shift_x87(study, instruction->x87_depth_change);
    FOR_EACH_REGISTER (reg, instruction->writes & ~register_bit(study->arch->flags))
        if (study->arch->registers[reg].bank != BANK_X87 || meaning->operation == OP_OTHER)
            registers[reg] = NULL;
    study->facts.upper_half_cleared &= ~instruction->writes;
    if (term_is(base, TERM_FRAME))
        registers[meaning->operation == OP_LEAVE ? study->arch->sp : stepped] =
            term_frame(study->terms, base->value + step);
    for (unsigned i = 0; i < instruction->dst_count; i++)
        if (instruction->dst[i].kind == OPERAND_REGISTER)
            study_write(study, meaning, i);
}

static bool is_spill(const Meaning *meaning) {
    const Term *root = term_root(meaning->object[0]);
    return term_is(root, TERM_VARIABLE) && root->variable->is_parameter &&
           meaning->object[0] == term_unwidened(meaning->dst[0]);
}

/* Optimized code may use the frame pointer's register for any address. */
static bool sets_frame(Study *study, const Meaning *meaning) {
    const Instruction *instruction = study->instruction;
    if (!is_register(&instruction->dst[0], study->arch->fp) ||
        !register_in(instruction->reads, study->arch->sp) || meaning->operation == OP_POP ||
        (meaning->operation == OP_MOVE && instruction->src[0].kind == OPERAND_MEMORY))
        return false;
    const Term *address = object_fixed_address(&study->finder, meaning->dst[0]);
    const Cell *cell = address ? facts_cell(&study->facts, (uint64_t)address->value) : NULL;
    return !study->function->compiler_wrote ||
           (cell && term_is(cell->term, TERM_CALLERS) && cell->term->value == study->arch->fp);
}

static Act act_of(Study *study, const Meaning *meaning) {
    const Operand *destination = &study->instruction->dst[0];
    bool moves = meaning->operation >= OP_MOVE && meaning->operation <= OP_POP;
    if (is_register(destination, study->arch->sp))
        return meaning->operation == OP_AND ? ACT_ALIGN_STACK : ACT_MOVE_STACK;
    if (meaning->operation != OP_LEAVE && sets_frame(study, meaning))
        return ACT_SET_FRAME;
    if (moves && term_is_inherited(meaning->dst[0]) && meaning->stored_at)
        return ACT_SAVE;
    if (moves && study->instruction->src[0].kind == OPERAND_MEMORY &&
        term_is_inherited(meaning->dst[0]))
        return ACT_RESTORE;
    if (moves && destination->kind == OPERAND_MEMORY && is_spill(meaning))
        return ACT_SPILL;
    return ACT_PLAIN;
}

/* The stack and frame pointers stay plain addresses, whatever variable they happen to point at. */
static void keep_frame_addresses(Study *study, Meaning *meaning) {
    if (meaning->act != ACT_SET_FRAME && meaning->act != ACT_MOVE_STACK) {
        const Term *root =
            term_is(meaning->dst[0], TERM_ADDRESS) ? term_root(meaning->dst[0]->left) : NULL;
        if (term_is(root, TERM_VARIABLE))
            g_hash_table_add(study->escaped, (gpointer)root->variable);
        study->cells_are_exposed |=
            term_is(meaning->dst[0], TERM_FRAME) ||
            (term_is(meaning->dst[0], TERM_ADDRESS) && !meaning->dst[0]->left);
        return;
    }
    const Term *address = object_fixed_address(&study->finder, meaning->dst[0]);
    meaning->dst[0] = term_is(address, TERM_FRAME) ? address : NULL;
    study->facts.registers[study->instruction->dst[0].reg] = meaning->dst[0];
}

static bool handles_float(const Study *study) {
    const Instruction *instruction = study->instruction;
    if (instruction->operation == OP_CONVERT && instruction->src[0].kind == OPERAND_MEMORY)
        return instruction->source_number == NUMBER_FLOAT;
    for (unsigned i = 0; i < 2; i++) {
        const Operand *operand = i ? &instruction->dst[0] : &instruction->src[0];
        if (operand->kind == OPERAND_REGISTER &&
            (study->arch->registers[operand->reg].bank != BANK_GENERAL ||
             (i == 0 && term_has_type(study->facts.registers[operand->reg], TYPE_FLOAT))))
            return true;
    }
    return instruction->number == NUMBER_FLOAT;
}

void study_instruction(Study *study) {
    const Instruction *instruction = study->instruction;
    Meaning *meaning = &study->meanings[instruction->index];
    callee_clear(&meaning->callee);
    study->finder.wants_float = handles_float(study);
    study_bind_registers(study);
    *meaning = (Meaning){.operation = instruction->operation,
                         .is_realigned = study->is_realigned,
                         .sp = frame_address(study, study->arch->sp),
                         .fp = frame_address(study, study->arch->fp)};
    for (unsigned i = 0; i < instruction->src_count && meaning->operation != OP_ADDRESS; i++)
        meaning->src[i] = read_source(study, i);
    if (instruction->condition != CONDITION_NONE)
        meaning->condition = condition_of(study, meaning);
    if (study_is_call(study, instruction)) {
        study_call(study, meaning);
        return;
    }
    recognize_sign_mask(meaning);
    meaning->is_swapped = reads_better_swapped(study, meaning);
    Meaning ordered = *meaning;
    ordered.src[0] = meaning->src[meaning->is_swapped];
    ordered.src[1] = meaning->src[!meaning->is_swapped];
    for (unsigned i = 0; i < instruction->dst_count; i++)
        meaning->dst[i] = new_value(study, &ordered, i);
    write_results(study, meaning, new_flags(study, meaning));
    meaning->act = act_of(study, meaning);
    study->is_realigned |= meaning->act == ACT_ALIGN_STACK;
    keep_frame_addresses(study, meaning);
    uint64_t sp = frame_address(study, study->arch->sp);
    meaning->sp_change = sp && meaning->sp ? (int64_t)(sp - meaning->sp) : 0;
}
