#include "explain/claim_check.h"

#include <math.h>

#include "explain/term_value.h"
#include "inspect/decimal.h"

/* The x87 holds a float in a wider format, so the narrower of the two decides. */
static bool floats_agree(const Value *told, Bits bits, unsigned size) {
    long double a = float_decode(told->bits, told->size), b = float_decode(bits, size);
    unsigned least = MIN(told->size, size);
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b);
    return least == sizeof(float) ? (float)a == (float)b : (double)a == (double)b;
}

static const char *storage_fault(const Inspector *inspector, const Claim *claim) {
    const Cursor *cursor = replay_cursor(inspector->replay);
    const Value *told = &claim->value;
    unsigned size = MIN(claim->size ? claim->size : told->size, sizeof(Bits));
    Exact number = 0;
    Bits held = 0;
    if (claim->passed && claim->passed->part_count > 1)
        return NULL;
    if (claim->reg == NO_REGISTER)
        cursor_read(cursor, claim->address,
                    type_is_exact(claim->type) ? MAX(size, claim->type->size) : size, &held);
    else
        held = cursor_registers(cursor)[claim->reg] >> (8 * claim->offset);
    if (claim->reg != NO_REGISTER &&
        replay_shadow(inspector->replay)->arch->registers[claim->reg].bank == BANK_X87)
        return floats_agree(told, held, X87_BYTES) ? NULL : "the x87 register holds another value";
    if (told->kind == VALUE_FLOAT && claim->reg == NO_REGISTER && size != told->size)
        return floats_agree(told, held, size) ? NULL : "the bytes hold another float";
    if (!value_exact(told, &number) || size > sizeof(uint64_t))
        return bits_truncate((told->bits ^ held) & told->defined, MIN(size, told->size))
                   ? "the bytes are different"
                   : NULL;
    if (!exact_fills(number, held, size))
        return "the bytes hold another number";
    bool differs = type_is_exact(claim->type) && exact_in_type(claim->type, held) != number;
    return differs ? "the bytes make another number in the type of their place" : NULL;
}

static bool is_value_of_term(const Claim *claim, const Value *actual) {
    const Value *told = &claim->value;
    Exact number = 0, wanted = 0;
    if (value_exact(told, &number) && value_exact(actual, &wanted))
        /* An argument is converted to its parameter's type. */
        return claim->passed ? exact_fills(number, (Bits)wanted, told->size) : number == wanted;
    if (told->kind == VALUE_FLOAT && actual->kind == VALUE_FLOAT)
        return floats_agree(told, actual->bits, actual->size);
    return actual->kind != VALUE_POINTER ||
           !bits_truncate(told->bits ^ actual->bits, MIN(told->size, actual->size));
}

static const char *term_fault(const Inspector *before, const Claim *claim, bool is_after) {
    bool is_memory = claim->reg == NO_REGISTER && !claim->passed;
    uint64_t address = 0;
    if (is_memory && is_after) {
        bool is_elsewhere =
            term_address(before, claim->term, &address) && address != claim->address;
        return is_elsewhere ? "the name means other bytes" : NULL;
    }
    Value actual = term_value(before, claim->term);
    return is_value_of_term(claim, &actual) ? NULL : "the expression has another value";
}

static const char *calculation_fault(const Claim *claim) {
    Exact exact = 0, told = 0;
    if (!calculation_result(claim->calculation, &exact) || !value_exact(&claim->value, &told))
        return NULL;
    bool adds_up = claim->calculation->wraps
                       ? exact != told && exact_fills(told, (Bits)exact, claim->value.size)
                       : exact == told;
    return adds_up ? NULL : "the arithmetic does not add up";
}

static const char *claim_fault(const StepSides *sides, const Claim *claim) {
    bool is_earlier = claim->when.step != sides->step;
    bool is_after = claim->when.is_after && !is_earlier;
    const char *fault = claim->term ? term_fault(sides->before, claim, is_after) : NULL;
    /* A variable keeps its value when the register that had a copy is used again. */
    if (!fault && !(is_earlier && claim->term))
        fault = storage_fault(is_after ? sides->after : sides->before, claim);
    return fault || !claim->calculation ? fault : calculation_fault(claim);
}

const char *statement_fault(const StepSides *sides, const Statement *statement) {
    if (!statement)
        return NULL;
    const char *fault =
        statement->kind == STATEMENT_CLAIM ? claim_fault(sides, statement->claim) : NULL;
    for (unsigned i = 0; !fault && i < statement->part_count; i++)
        fault = statement_fault(sides, statement->parts[i].statement);
    return fault;
}
