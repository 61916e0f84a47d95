/* What the flags say after an instruction, and what a decision that reads them asks in C. */
#include "meaning/algebra.h"
#include "meaning/function_analysis.h"

static const Term *compared(FunctionAnalysis *analysis, const Term *left, const Term *right,
                            bool partly) {
    const Instruction *instruction = analysis->instruction;
    Term flags = {.kind = TERM_FLAGS, .left = left, .right = right, .value = partly};
    flags.size = instruction->src[instruction->operation == OP_BRANCH].size;
    if (algebra_leaves_bytes_open(left, flags.size) || algebra_leaves_bytes_open(right, flags.size))
        return NULL;
    return term_make(analysis->terms, flags);
}

static const Term *masked(FunctionAnalysis *analysis, const Term *value, const Term *mask,
                          unsigned size) {
    return value == mask ? value
                         : algebra_binary(analysis->terms, "&", value, mask, NUMBER_BITS, size);
}

const Term *flags_after(FunctionAnalysis *analysis, const Meaning *meaning) {
    const Instruction *instruction = analysis->instruction;
    const Term *zero = term_constant(analysis->terms, 0);
    if (instruction->condition != CONDITION_NONE)
        return NULL;
    switch (meaning->operation) {
    case OP_COMPARE:
    case OP_SUBTRACT:
        return compared(analysis, meaning->src[0], meaning->src[1], false);
    case OP_TEST:
        return compared(
            analysis, masked(analysis, meaning->src[0], meaning->src[1], instruction->src[0].size),
            zero, false);
    case OP_ADD:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return compared(analysis, meaning->dst[0], zero, true);
    default:
        return NULL;
    }
}

const Term *condition_of(FunctionAnalysis *analysis, const Meaning *meaning) {
    const Instruction *instruction = analysis->instruction;
    if (instruction->compares) {
        unsigned first = instruction_first_compared(instruction);
        return algebra_compare(analysis->terms, meaning->src[first], meaning->src[first + 1],
                               instruction->src[first].size, instruction->condition);
    }
    const Term *flags = analysis->facts.registers[analysis->arch->flags];
    if (meaning->operation == OP_BRANCH && instruction->src_count > 1) {
        const Term *tested = meaning->src[instruction->src_count - 1];
        flags =
            compared(analysis, masked(analysis, meaning->src[1], tested, instruction->src[1].size),
                     term_constant(analysis->terms, 0), false);
    }
    return algebra_condition(analysis->terms, flags, instruction->condition);
}
