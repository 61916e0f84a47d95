/* Where each jump lands in C terms. The jumps themselves show the loops; the source's lines are
 * asked only for what they cannot show, and only of unoptimized code, which keeps their order. */
#include <string.h>

#include "image/source_text.h"
#include "meaning/function_analysis.h"

enum { LONGEST_EPILOGUE = 24 };

static const char loop_header[] = "^\\s*(for|while)\\s*\\(";

typedef struct {
    const Instruction *top, *bottom; /* the bottom is the last jump back to the top */
} CodeLoop;

static SourceLine line_of(const FunctionAnalysis *analysis, const Instruction *instruction) {
    return image_line_at(analysis->image, instruction->address);
}

static const Instruction *neighbour(const FunctionAnalysis *analysis,
                                    const Instruction *instruction, int distance) {
    const GPtrArray *all = analysis->image->instructions;
    uint32_t index = instruction->index + (uint32_t)distance;
    const Instruction *other = index < all->len ? all->pdata[index] : NULL;
    return other && image_function_at(analysis->image, other->address) == analysis->function ? other
                                                                                             : NULL;
}

static bool loop_holds(const CodeLoop *loop, const Instruction *instruction) {
    return instruction->index >= loop->top->index && instruction->index <= loop->bottom->index;
}

/* Without `goto`, unoptimized code jumps back only to repeat a loop. */
static GArray *find_loops(const FunctionAnalysis *analysis) {
    const GPtrArray *instructions = analysis->function->instructions;
    GArray *loops = g_array_new(FALSE, FALSE, sizeof(CodeLoop));
    g_autoptr(GHashTable) tops = g_hash_table_new(NULL, NULL);
    for (unsigned i = instructions->len; i-- > 0;) {
        const Instruction *jump = instructions->pdata[i];
        CodeLoop loop = {jump_target(analysis, jump), jump};
        if (loop.top && loop.top->index <= jump->index && g_hash_table_add(tops, (void *)loop.top))
            g_array_append_val(loops, loop);
    }
    return loops;
}

/* NULL if it is in none. */
static const CodeLoop *innermost_loop(const GArray *loops, const Instruction *instruction) {
    for (unsigned i = loops->len; i-- > 0;)
        if (loop_holds(&g_array_index(loops, CodeLoop, i), instruction))
            return &g_array_index(loops, CodeLoop, i);
    return NULL;
}

/* Whether a loop's header line, from here on, decides between going round and leaving. */
static bool starts_test(const FunctionAnalysis *analysis, const CodeLoop *loop,
                        const Instruction *start) {
    SourceLine line = line_of(analysis, start);
    for (const Instruction *next = start; next && line_of(analysis, next).line == line.line;
         next = neighbour(analysis, next, 1)) {
        const Instruction *target = jump_target(analysis, next);
        if (next->operation == OP_BRANCH && target &&
            (target == loop->top || !loop_holds(loop, target)))
            return source_line_matches(line, loop_header) &&
                   !source_line_matches(line, "\\b(if|break|return)\\b");
    }
    return false;
}

/* gcc gives a `break` a `nop` of its own to land on, which the loop's other exit jumps over. */
static const Instruction *past_nops(const FunctionAnalysis *analysis, const Instruction *start) {
    const Instruction *next = start ? neighbour(analysis, start, 1) : NULL;
    if (next && start->operation == OP_JUMP && next->operation == OP_NOP)
        start = jump_target(analysis, start);
    while (start && start->operation == OP_NOP)
        start = neighbour(analysis, start, 1);
    return start;
}

static LandingKind landing_in_loops(const FunctionAnalysis *analysis, const GArray *loops,
                                    const Instruction *jump, const Instruction *target) {
    const CodeLoop *own = innermost_loop(loops, jump), *entered = innermost_loop(loops, target);
    if (entered && target == entered->top && target->index <= jump->index) {
        if (entered->bottom->operation == OP_JUMP)
            return starts_test(analysis, entered, target) ? LANDING_LOOP_TEST : LANDING_LOOP_TOP;
        bool has_own_line = line_of(analysis, target).line != line_of(analysis, jump).line;
        return has_own_line ? LANDING_LOOP_BODY : LANDING_LOOP_TOP;
    }
    if (entered && jump->operation == OP_JUMP && jump->index + 1 == entered->top->index)
        return starts_test(analysis, entered, target) ? LANDING_LOOP_TEST : LANDING_LINE;
    return own && !loop_holds(own, target) &&
                   past_nops(analysis, neighbour(analysis, own->bottom, 1)) ==
                       past_nops(analysis, target)
               ? LANDING_AFTER_LOOP
               : LANDING_LINE;
}

/* Whether it leads, by no more than other jumps, from a loop's body on to the loop's header. */
static bool ends_pass(const FunctionAnalysis *analysis, const CodeLoop *loop,
                      const Instruction *jump, const Instruction *target) {
    if (!loop || target->index <= jump->index)
        return false;
    const Instruction *onward = NULL;
    while (target->operation == OP_JUMP && (onward = jump_target(analysis, target)) &&
           onward->index > target->index)
        target = onward;
    SourceLine header = line_of(analysis, loop->bottom);
    return loop_holds(loop, target) && line_of(analysis, target).line == header.line &&
           line_of(analysis, jump).line > header.line &&
           source_line_matches(header, "^\\s*(for|while)\\s*\\(.*\\)\\s*{?\\s*$");
}

/* Whether it is the first instruction of what follows an `else`. */
static bool starts_else(const FunctionAnalysis *analysis, const Instruction *instruction) {
    const Instruction *before = instruction ? neighbour(analysis, instruction, -1) : NULL;
    if (!before || before->operation != OP_JUMP)
        return false;
    SourceLine at = line_of(analysis, instruction), earlier = line_of(analysis, before);
    if (at.source != earlier.source || at.line <= earlier.line)
        return false;
    if (source_line_matches(at, "^\\s*}?\\s*else\\b\\s*[^\\s;]"))
        return true;
    do
        at.line--;
    while (at.line > earlier.line && source_line_matches(at, "^\\s*{?\\s*(//.*)?$"));
    return source_line_matches(at, "^\\s*}?\\s*else\\s*{?\\s*(//.*)?$");
}

/* All that is left is to take down the frame, perhaps with the result in hand. */
static bool starts_epilogue(const FunctionAnalysis *analysis, const Instruction *start) {
    const Instruction *next = start;
    for (int seen = 0; next && seen < LONGEST_EPILOGUE; seen++) {
        const Meaning *meaning = &analysis->meanings[next->index];
        bool fetches_result = meaning->purpose.kind == PURPOSE_RESULT &&
                              source_line_matches(line_of(analysis, next), "^\\s*}\\s*$");
        if (next->operation == OP_RETURN)
            return !next->is_guarded;
        if (meaning->act == ACT_PLAIN && next->operation != OP_LEAVE && next->operation != OP_NOP &&
            !fetches_result)
            return false;
        next = neighbour(analysis, next, 1);
    }
    return false;
}

/* Whether control can fall from the target all the way down to the jump. */
static bool closes_loop(const FunctionAnalysis *analysis, const Instruction *jump,
                        const Instruction *target) {
    while (target && target->index < jump->index &&
           falls_through(target, &analysis->meanings[target->index]))
        target = neighbour(analysis, target, 1);
    return target == jump;
}

bool line_is_worth_quoting(SourceLine line) {
    return line.source && line.line && line.source->language == LANGUAGE_C &&
           !source_line_matches(line, "^([\\s{}]|else)*(/[/*]|$)");
}

static LandingKind landing_by_line(const FunctionAnalysis *analysis, const Instruction *jump,
                                   const Instruction *target) {
    SourceLine from = line_of(analysis, jump), to = line_of(analysis, target);
    bool is_same_file = to.source && to.source == from.source;
    if (is_same_file && to.line != from.line && line_is_worth_quoting(to))
        return LANDING_LINE;
    if (target->address == instruction_next(jump))
        return jump->operation == OP_JUMP ? LANDING_NEXT : LANDING_UNKNOWN;
    bool is_later = is_same_file && to.line && to.line == from.line && target->index > jump->index;
    return is_later && !analysis->function->is_optimized && target->operation != OP_NOP
               ? LANDING_LATER_IN_LINE
               : LANDING_UNKNOWN;
}

/* `loops` is NULL unless the code has the shape of its source. */
static LandingKind landing_of(const FunctionAnalysis *analysis, const GArray *loops,
                              const Instruction *jump, const Instruction *target) {
    LandingKind landing = loops ? landing_in_loops(analysis, loops, jump, target) : LANDING_LINE;
    if (landing != LANDING_LINE)
        return landing;
    if (starts_epilogue(analysis, target))
        return LANDING_END;
    if (!loops)
        return closes_loop(analysis, jump, target) ? LANDING_LOOP_TOP
                                                   : landing_by_line(analysis, jump, target);
    if (jump->operation == OP_BRANCH && starts_else(analysis, target))
        return LANDING_ELSE;
    bool ends_branch =
        !source_line_matches(line_of(analysis, jump), "\\b(break|continue|return)\\b");
    if (ends_branch && target->index > jump->index + 1 &&
        starts_else(analysis, neighbour(analysis, jump, 1)))
        return LANDING_AFTER_ELSE;
    if (ends_pass(analysis, innermost_loop(loops, jump), jump, target))
        return LANDING_BODY_END;
    return landing_by_line(analysis, jump, target);
}

void find_landings(FunctionAnalysis *analysis) {
    const Function *function = analysis->function;
    const Source *source = image_line_at(analysis->image, function->entry).source;
    if (!source || source->language != LANGUAGE_C)
        return;
    bool is_structured = !function->is_optimized && !strstr(source->text, "goto");
    g_autoptr(GArray) loops = is_structured ? find_loops(analysis) : NULL;
    for (unsigned i = 0; i < function->instructions->len; i++) {
        const Instruction *jump = function->instructions->pdata[i];
        const Instruction *target = jump_target(analysis, jump);
        if (target)
            analysis->meanings[jump->index].landing = landing_of(analysis, loops, jump, target);
    }
}
