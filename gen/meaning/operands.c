#include <string.h>

#include "meaning/algebra.h"
#include "meaning/function_analysis.h"

static const char canary_symbol[] = "__stack_chk_guard";

static const Term *special(Study *study, TermKind kind) {
    return term_make(study->terms, (Term){.kind = kind});
}

static const Term *adjusted(Study *study, const Term *term, const Operand *operand, unsigned size) {
    Terms *terms = study->terms;
    const Term *amount = term_constant(terms, operand->amount);
    switch (operand->adjust) {
    case ADJUST_ZERO_EXTEND:
    case ADJUST_SIGN_EXTEND:
        term = algebra_extend(terms, term, operand->adjust_size, size,
                              operand->adjust == ADJUST_SIGN_EXTEND);
        break;
    case ADJUST_SHIFT_RIGHT:
        return algebra_binary(terms, ">>", term, amount, NUMBER_UNSIGNED, size);
    case ADJUST_SHIFT_RIGHT_SIGNED:
        return algebra_binary(terms, ">>", term, amount, NUMBER_SIGNED, size);
    case ADJUST_ROTATE_RIGHT:
        return NULL;
    default:
        break;
    }
    if (operand->amount == 0)
        return term;
    const Term *scale = term_constant(terms, (int64_t)(1ULL << (operand->amount % 64)));
    return algebra_binary(terms, "*", term, scale, NUMBER_BITS, size);
}

static const Term *register_term(Study *study, Register reg, unsigned size) {
    if (reg == NO_REGISTER)
        return term_constant(study->terms, 0);
    const Term *term = algebra_narrow(study->terms, study->facts.registers[reg], size);
    Operation operation = study->instruction->operation;
    bool computes = operation == OP_ADDRESS || (operation >= OP_ADD && operation <= OP_TEST);
    if (computes && size == 8 && term_size(term) == 4 &&
        register_in(study->facts.upper_half_cleared, reg))
        return algebra_extend(study->terms, term, 4, 8, false);
    return term;
}

/* Either a sum of bytes, or plain arithmetic if no part of it is an address. */
const Term *study_address(Study *study, const Operand *memory, unsigned size) {
    const ObjectFinder *finder = &study->finder;
    const Term *base = register_term(study, memory->reg, size);
    const Term *index = register_term(study, memory->index, size);
    const Term *displacement = term_constant(study->terms, memory->value);
    bool is_address = object_is_pointer(finder, base) || object_is_pointer(finder, index) ||
                      object_is_pointer(finder, displacement);
    if (memory->thread_local)
        return NULL;
    if (is_address) {
        if (memory->adjust == ADJUST_ZERO_EXTEND || memory->adjust == ADJUST_SIGN_EXTEND)
            index = algebra_narrow(study->terms, index, memory->adjust_size);
        const Term *start = object_sum(finder, base, displacement, 1);
        return object_sum(finder, start, index, (int64_t)1 << memory->amount);
    }
    index = adjusted(study, index, memory, size);
    const Term *sum = algebra_binary(study->terms, "+", base, index, NUMBER_BITS, size);
    return algebra_binary(study->terms, "+", sum, displacement, NUMBER_BITS, size);
}

static const Term *read_library_object(Study *study, uint64_t address, const char *name) {
    Term object = {.kind = TERM_NAME, .text = name};
    if (image_symbol_address(study->image, name) == address)
        return g_str_equal(name, canary_symbol) ? special(study, TERM_CANARY)
                                                : term_make(study->terms, object);
    Term pointer = {.kind = TERM_ADDRESS, .left = term_make(study->terms, object)};
    pointer.type = image_pointer_type(study->image, NULL);
    return term_make(study->terms, pointer);
}

static const Term *read_absolute(Study *study, uint64_t address, unsigned size) {
    const char *library = image_library_name_at(study->image, address);
    if (library)
        return read_library_object(study, address, library);
    size_t available = 0;
    const uint8_t *bytes = image_constant_at(study->image, address, &available);
    int64_t value = 0;
    if (!bytes || available < size || size > sizeof value)
        return NULL;
    memcpy(&value, bytes, size);
    return term_constant(study->terms, bits_signed((uint64_t)value, size));
}

static const Term *read_memory(Study *study, const Operand *memory) {
    unsigned canary = study->arch->abi.canary_offset;
    if (memory->thread_local)
        return canary && memory->value == canary ? special(study, TERM_CANARY) : NULL;
    const Term *base = register_term(study, memory->reg, study->arch->word);
    if (term_is(base, TERM_ADDRESS) && term_is(base->left, TERM_NAME) && !base->right)
        return g_str_equal(base->left->text, canary_symbol) ? special(study, TERM_CANARY)
                                                            : base->left;
    const Term *address = study_address(study, memory, study->arch->word);
    const Term *fixed = object_fixed_address(&study->finder, address);
    const Cell *cell =
        term_is(fixed, TERM_FRAME) ? facts_cell(&study->facts, (uint64_t)fixed->value) : NULL;
    if (cell && memory->size <= cell->size)
        return algebra_narrow(study->terms, cell->term, memory->size);
    const Term *object = object_at(&study->finder, address, memory->size);
    if (object || !term_is(fixed, TERM_CONSTANT))
        return object;
    return read_absolute(study, (uint64_t)fixed->value, memory->size);
}

const Term *study_read(Study *study, const Operand *operand) {
    switch (operand->kind) {
    case OPERAND_IMMEDIATE:
        return algebra_narrow(study->terms, term_constant(study->terms, operand->value),
                              operand->size ? operand->size : sizeof operand->value);
    case OPERAND_REGISTER: {
        unsigned size = MAX(operand->size, study->instruction->dst[0].size);
        if (operand->offset)
            return NULL;
        if (study->arch->registers[operand->reg].bank == BANK_X87)
            return study->facts.registers[operand->reg];
        return adjusted(study, register_term(study, operand->reg, operand->size), operand, size);
    }
    case OPERAND_MEMORY:
        return read_memory(study, operand);
    default:
        return NULL;
    }
}

static void write_register(Study *study, Meaning *meaning, unsigned destination) {
    const Instruction *instruction = study->instruction;
    const Operand *operand = &instruction->dst[destination];
    const Term *value = operand->offset ? NULL : meaning->dst[destination];
    bool general = study->arch->registers[operand->reg].bank == BANK_GENERAL;
    if (term_is(value, TERM_CONSTANT) && !value->type && general &&
        operand->size < study->arch->word)
        value =
            operand->clears ? algebra_extend(study->terms, value, operand->size, 8, false) : NULL;
    study->facts.registers[operand->reg] = value;
    if (general && operand->size == 4 && operand->clears)
        study->facts.upper_half_cleared |= register_bit(operand->reg);
    study->set_at[operand->reg] = instruction->address;
    meaning->object[destination] =
        study_register_variable(study, operand->reg, instruction->address + instruction->size);
}

void study_forget(Study *study, const Term *object) {
    facts_forget(study->terms, &study->facts,
                 (Change){.object = object,
                          .escaped = study->escaped,
                          .reaches_cells = study->cells_are_exposed});
}

static void learn_slot_name(Study *study, uint64_t address) {
    const char *name = image_slot_name_at(study->image, study->instruction->address);
    if (name)
        g_hash_table_insert(study->slot_names, g_memdup2(&address, sizeof address), (char *)name);
}

/* A value may be stored over the very thing that it is described by, as in `i = i + 1`. */
static void write_memory(Study *study, Meaning *meaning, unsigned destination) {
    const Operand *operand = &study->instruction->dst[destination];
    const Term *address = study_address(study, operand, study->arch->word);
    const Term *fixed = object_fixed_address(&study->finder, address);
    const Term *value = meaning->dst[destination];
    uint64_t slot = term_is(fixed, TERM_FRAME) ? (uint64_t)fixed->value : 0;
    if (slot)
        learn_slot_name(study, slot);
    bool is_bookkeeping = term_is_inherited(value) ||
                          (meaning->operation == OP_PUSH && study->function->compiler_wrote);
    const Term *object = is_bookkeeping ? NULL : object_at(&study->finder, address, operand->size);
    meaning->object[destination] = object;
    meaning->dst[destination] = algebra_as(study->terms, value, term_type(object));
    if (destination == 0)
        meaning->stored_at = slot;
    if (slot)
        facts_store(&study->facts, slot, operand->size, object ? NULL : value);
    study->cells_are_exposed |=
        !object && !slot && (operand->reg == study->arch->sp || operand->reg == study->arch->fp);
    bool is_same = object && object == term_unwidened(meaning->dst[destination]);
    if (!is_same && (object || !slot))
        study_forget(study, object);
}

void study_write(Study *study, Meaning *meaning, unsigned destination) {
    OperandKind kind = study->instruction->dst[destination].kind;
    if (kind == OPERAND_REGISTER)
        write_register(study, meaning, destination);
    else if (kind == OPERAND_MEMORY)
        write_memory(study, meaning, destination);
}
