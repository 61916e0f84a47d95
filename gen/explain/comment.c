/* A listing's comments: each instruction's meaning in a few characters of C. */
#include "lesson/parts.h"
#include "meaning/algebra.h"

typedef struct {
    Words *words;
    const Image *image;
    const Function *function;
    const Instruction *instruction;
    const Meaning *meaning;
} CommentContext;

static const char *term_words(const CommentContext *line, const Term *term) {
    Words *words = line->words;
    term = term_unwidened(term);
    const char *inner = NULL;
    switch (term ? term->kind : TERM_UNKNOWN) {
    case TERM_CALLERS:
        return SAY(words, "comment.inherited", "register",
                   words_register(words, (Register)term->value, 0));
    case TERM_RETURN_ADDRESS:
        return SAY(words, "comment.return-address");
    case TERM_CANARY:
        return SAY(words, "comment.canary");
    case TERM_RESULT_POINTER:
        return SAY(words, "comment.result-pointer");
    case TERM_OLD:
        inner = term_words(line, term->left);
        return inner ? SAY(words, "comment.old", "name", inner) : NULL;
    case TERM_PART:
        inner = term_words(line, term->left);
        return inner ? SAY(words, "comment.part", "size", words_number(words, term->size), "name",
                           inner)
                     : NULL;
    default:
        /* Not words_term, which remembers by address: value_words passes a temporary. */
        return words_keep(words, term_text(line->image, term));
    }
}

static const char *operand_words(const CommentContext *line, const Operand *operand) {
    Words *words = line->words;
    const Arch *arch = line->image->arch;
    if (operand->kind == OPERAND_REGISTER)
        return operand->amount ? NULL : words_operand_register(words, operand);
    if (operand->kind != OPERAND_MEMORY || operand->reg == NO_REGISTER ||
        operand->index != NO_REGISTER || operand->thread_local)
        return NULL;
    const char *offset =
        arch_spell_offset(&words->pool, arch, words->syntax, operand->reg, operand->value);
    return arch_spells_att(arch, words->syntax) ? offset : words_format(words, "[%s]", offset);
}

static const char *source_words(const CommentContext *line, unsigned i) {
    const char *term = term_words(line, line->meaning->src[i]);
    return term ? term : operand_words(line, &line->instruction->src[i]);
}

static const char *target_words(const CommentContext *line, unsigned i) {
    const Operand *operand = &line->instruction->dst[i];
    const char *object =
        operand->kind == OPERAND_MEMORY ? term_words(line, line->meaning->object[i]) : NULL;
    return object ? object : operand_words(line, operand);
}

/* What a destination gets: in C if it can be said, or else in terms of the operands. */
static const char *value_words(const CommentContext *line, unsigned i) {
    const Meaning *meaning = line->meaning;
    Term typed = meaning->dst[i] ? *meaning->dst[i] : (Term){0};
    if (typed.kind == TERM_CONSTANT && !typed.type)
        typed.type = meaning_type(meaning, i);
    const char *term = typed.type && type_is_aggregate(typed.type) && typed.kind == TERM_CONSTANT
                           ? NULL
                           : term_words(line, &typed);
    if (term || i >= line->instruction->src_count)
        return term;
    if (operation_is(meaning->operation, TRAIT_COPIES | TRAIT_EXTENDS) ||
        meaning->operation == OP_LEAVE)
        return source_words(line, i);
    const char *symbol = i == 1 ? (meaning->operation == OP_DIVIDE ? "%" : NULL)
                                : operation_symbol(meaning->operation);
    if (!symbol || line->instruction->src_count < 2 || line->instruction->number == NUMBER_PACKED)
        return NULL;
    const char *sides[2];
    for (unsigned side = 0; side < 2; side++) {
        const Term *source = term_unwidened(meaning->src[side]);
        bool is_simple = term_is_object(source) || term_is(source, TERM_CONSTANT);
        sides[side] = is_simple && !term_has_type(source, TYPE_POINTER)
                          ? source_words(line, side)
                          : operand_words(line, &line->instruction->src[side]);
    }
    return sides[0] && sides[1] ? words_format(line->words, "%s %s %s", sides[0], symbol, sides[1])
                                : NULL;
}

static const char *assignment(const CommentContext *line, unsigned i) {
    Words *words = line->words;
    const char *value = value_words(line, i), *target = target_words(line, i);
    if (value && line->meaning->operation == OP_PUSH)
        return SAY(words, "comment.push", "value", value);
    if (target && line->meaning->operation == OP_POP)
        return SAY(words, "comment.pop", "target", target);
    const Term *variable =
        line->instruction->dst[i].kind == OPERAND_REGISTER ? line->meaning->object[i] : NULL;
    if (variable && variable != term_unwidened(line->meaning->dst[i]))
        target = words_format(words, "%s (%s)", target, variable->variable->name);
    return value && target ? SAY(words, "comment.assign", "target", target, "value", value) : NULL;
}

static const char *for_each_destination(const CommentContext *line,
                                        const char *(*describe)(const CommentContext *, unsigned)) {
    const char *first = line->instruction->dst_count ? describe(line, 0) : NULL;
    const char *second = line->instruction->dst_count == 2 ? describe(line, 1) : NULL;
    return first && second ? SAY(line->words, "comment.pair", "first", first, "second", second)
                           : first;
}

static const char *purpose_words(const CommentContext *line) {
    static const char *const keys[] = {[PURPOSE_ARGUMENT] = "argument",
                                       [PURPOSE_RESULT_ADDRESS] = "result-address",
                                       [PURPOSE_VECTOR_COUNT] = "vector-count",
                                       [PURPOSE_RESULT] = "result",
                                       [PURPOSE_SYSCALL_NUMBER] = "syscall-number",
                                       [PURPOSE_SYSCALL_ARGUMENT] = "syscall-argument"};
    Words *words = line->words;
    const Purpose *purpose = &line->meaning->purpose;
    const char *key = keys[purpose->kind];
    if (purpose->kind == PURPOSE_ARGUMENT && (purpose->is_part || !purpose->number))
        key = purpose->number ? "argument-part" : "some-argument";
    return key ? SAY(words, words_id(words, "comment", key), "number",
                     words_number(words, purpose->number), "function",
                     purpose->callee ? purpose->callee : SAY(words, "comment.the-call"))
               : NULL;
}

static const char *frame_comment(const CommentContext *line) {
    Words *words = line->words;
    int64_t change = line->meaning->sp_change;
    switch (line->meaning->act) {
    case ACT_SAVE:
    case ACT_RESTORE:
        return SAY(words, line->meaning->act == ACT_SAVE ? "comment.save" : "comment.restore",
                   "what", for_each_destination(line, value_words));
    case ACT_SET_FRAME:
        return SAY(words, "comment.set-frame", "fp",
                   words_register(words, line->image->arch->fp, 0), "function",
                   line->function->name);
    case ACT_ALIGN_STACK:
        return SAY(words, "comment.align");
    case ACT_SPILL:
        return target_words(line, 0) ? SAY(words, "comment.spill", "name", target_words(line, 0))
                                     : NULL;
    default:
        if (change == 0 || (line->meaning->is_realigned && line->meaning->operation != OP_ADD &&
                            line->meaning->operation != OP_SUBTRACT))
            return SAY(words, "comment.move-stack");
        return SAY(words, change < 0 ? "comment.reserve" : "comment.release", "bytes",
                   words_count(words, (uint64_t)ABS(change), "byte"));
    }
}

static const char *destination_words(const CommentContext *line) {
    uint64_t target = (uint64_t)line->instruction->src[0].value;
    const char *label = image_label_at(line->image, target);
    return label ? label : words_hex(line->words, target);
}

static const char *branch_comment(const CommentContext *line) {
    Words *words = line->words;
    const char *condition = term_words(line, line->meaning->condition);
    if (condition)
        return SAY(words, "comment.branch", "condition", condition, "destination",
                   destination_words(line));
    return SAY(words, "comment.branch-flags", "destination", destination_words(line), "condition",
               SAY(words, words_id(words, "flags", condition_key(line->instruction->condition))));
}

static const char *call_comment(const CommentContext *line) {
    const Meaning *meaning = line->meaning;
    const char *call =
        meaning->callee.layout ? term_words(line, meaning->call) : meaning->callee.name;
    const char *pointer =
        line->instruction->src[0].kind == OPERAND_IMMEDIATE ? NULL : source_words(line, 0);
    if (call)
        return SAY(line->words,
                   meaning->operation == OP_CALL ? "comment.call" : "comment.tail-call", "call",
                   call);
    return pointer ? SAY(line->words, "comment.call-through", "pointer", pointer) : NULL;
}

static const char *comparison_comment(const CommentContext *line) {
    const Meaning *meaning = line->meaning;
    bool is_test = meaning->operation == OP_TEST;
    const char *a = source_words(line, 0), *b = source_words(line, 1);
    if (!a || !b)
        return NULL;
    if (is_test && !g_str_equal(a, b))
        a = words_format(line->words, "(%s) & %s", a, b);
    return SAY(line->words, "comment.compare", "a", a, "b", is_test ? "0" : b);
}

static const char *fixed_comment(const CommentContext *line) {
    static const char *const keys[OP_TRAP + 1] = {
        [OP_NOP] = "nothing", [OP_LEAVE] = "leave",   [OP_FILL] = "fill",
        [OP_COPY] = "copy",   [OP_RETURN] = "return", [OP_SYSCALL] = "syscall"};
    Words *words = line->words;
    const char *key = keys[line->meaning->operation];
    if (term_is(line->meaning->src[0], TERM_CANARY) && term_is(line->meaning->src[1], TERM_CANARY))
        key = "check-canary";
    return key ? SAY(words, words_id(words, "comment", key), "fp",
                     words_register(words, line->image->arch->fp, 0))
               : NULL;
}

static const char *plain_comment(const CommentContext *line) {
    Words *words = line->words;
    const Instruction *instruction = line->instruction;
    switch (line->meaning->operation) {
    case OP_COMPARE:
    case OP_TEST:
        return comparison_comment(line);
    case OP_BRANCH:
        return branch_comment(line);
    case OP_JUMP:
        return instruction->src[0].kind == OPERAND_IMMEDIATE
                   ? SAY(words, "comment.jump", "destination", destination_words(line))
                   : SAY(words, "comment.jump-indirect");
    case OP_SIGN_FILL:
        return SAY(words, "comment.sign-fill", "target", target_words(line, 0), "source",
                   source_words(line, 0));
    default:
        return for_each_destination(line, assignment);
    }
}

const char *lesson_comment(LessonWriter *writer, const Function *function,
                           const Instruction *instruction) {
    CommentContext line = {&writer->words, writer->image, function, instruction,
                           meaning_of(writer->meanings, instruction)};
    if (line.meaning->is_call)
        return call_comment(&line);
    if (line.meaning->act != ACT_PLAIN)
        return frame_comment(&line);
    const char *comment = fixed_comment(&line), *purpose = purpose_words(&line);
    comment = comment ? comment : plain_comment(&line);
    if (!comment || !purpose)
        return comment ? comment : purpose;
    return SAY(line.words, "comment.purpose", "comment", comment, "purpose", purpose);
}
