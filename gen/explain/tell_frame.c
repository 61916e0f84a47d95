/* Sentences for the instructions that build a frame and take it down. */
#include <string.h>

#include "explain/step_context.h"

/* What lies in newly reserved bytes. */
typedef struct {
    GPtrArray *names;
    uint64_t needed, padding, other;
} Contents;

static const char *sp_movement(StepContext *context) {
    Words *words = context->words;
    if (context->sp_after == context->sp_before)
        return NULL;
    bool drops = context->sp_after < context->sp_before;
    uint64_t distance =
        drops ? context->sp_before - context->sp_after : context->sp_after - context->sp_before;
    return SAY(words, drops ? "frame.drops" : "frame.rises", "sp", sentence_sp(context), "bytes",
               words_number(words, distance));
}

static const char *inherited_name(StepContext *context, const Term *term,
                                  const OperandValue *otherwise) {
    Words *words = context->words;
    if (term_is(term, TERM_RETURN_ADDRESS))
        return SAY(words, "name.return-address");
    if (!term_is(term, TERM_CALLERS))
        return operand_phrase(context, otherwise);
    return SAY(words, "name.inherited", "whose", sentence_whose(context), "register",
               words_register_code(words, (Register)term->value));
}

static const char *inherited_names(StepContext *context) {
    const char *first = inherited_name(context, context->meaning->dst[0], &context->src[0]);
    if (context->instruction->dst_count == 1)
        return first;
    return SAY(context->words, "word.and", "first", first, "last",
               inherited_name(context, context->meaning->dst[1], &context->src[1]));
}

static void count_slot(StepContext *context, const Slot *slot, Contents *contents) {
    uint64_t start = MAX(slot->address, context->sp_after),
             end = MIN(slot->address + slot->size, context->sp_before);
    if (start >= end)
        return;
    if (slot->role != ROLE_VARIABLE && slot->role != ROLE_FOLDED && !slot->array) {
        *(slot->role == ROLE_PADDING ? &contents->padding : &contents->other) += end - start;
        return;
    }
    contents->needed += end - start;
    const char *whole =
        slot->name ? words_keep(context->words, g_strndup(slot->name, strcspn(slot->name, ".[,")))
                   : NULL;
    const char *name = words_code(context->words, whole);
    if (name && !g_ptr_array_find_with_equal_func(contents->names, name, g_str_equal, NULL))
        g_ptr_array_add(contents->names, (gpointer)name);
}

static void survey_reserved(StepContext *context, Contents *contents) {
    g_autoptr(GArray) slots = replay_running_rows(context->replay, context->record->step);
    for (unsigned i = 0; i < slots->len; i++)
        count_slot(context, &g_array_index(slots, Slot, i), contents);
}

/* One instruction may save registers and make the whole frame. */
static const char *push_movement(StepContext *context) {
    Words *words = context->words;
    uint64_t size = context->sp_before - context->sp_after;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (size > (uint64_t)context->instruction->dst_count * context->arch->word)
        survey_reserved(context, &(Contents){.names = names});
    if (names->len == 0)
        return sp_movement(context);
    return SAY(words, "frame.drops-for", "sp", sentence_sp(context), "bytes",
               words_number(words, size), "names", words_list(words, names));
}

static const char *tell_save(StepContext *context) {
    Words *words = context->words;
    bool is_copy = context->src[0].operand->kind == OPERAND_MEMORY;
    const char *where = context->dst[context->instruction->dst_count - 1].where;
    sentence_brief(context, "save", is_copy ? NULL : context->src[0].where);
    if (context->meaning->operation != OP_PUSH && where)
        return SAY(words, "frame.save-at", "what", inherited_names(context), "where",
                   words_code(words, context->dst[0].where));
    const char *text =
        SAY(words, is_copy ? "frame.save-copy" : "frame.save", "what", inherited_names(context));
    if (register_in(context->instruction->writes, context->arch->fp))
        text = words_then(words, text,
                          SAY(words, "frame.enter", "fp",
                              words_register_code(words, context->arch->fp), "function",
                              context->function));
    return words_then(words, text, push_movement(context));
}

static const char *tell_restore(StepContext *context) {
    Words *words = context->words;
    sentence_brief(context, "restore", context->dst[0].where);
    for (unsigned i = 0; i < context->instruction->dst_count; i++)
        if (context->dst[i].operand->kind == OPERAND_REGISTER)
            context->telling->remarks[context->dst[i].operand->reg] = SAY(words, "remark.restored");
    const Term *saved = context->meaning->dst[0];
    const OperandValue *target = &context->dst[0];
    bool goes_home = term_is(saved, TERM_CALLERS) ? saved->value == target->operand->reg
                                                  : target->operand->reg == context->arch->link;
    const char *text = SAY(words, goes_home ? "frame.restore" : "frame.restore-into", "what",
                           inherited_names(context), "register", operand_place(context, target));
    if (!goes_home)
        context->telling->remarks[target->operand->reg] = NULL;
    return words_then(words, text, sp_movement(context));
}

/* A slot that something else has overwritten no longer holds what was saved in it. */
static bool is_intact(const StepContext *context) {
    for (unsigned i = 0; i < context->instruction->dst_count; i++)
        if (context->src[i].place.is_damaged)
            return false;
    return true;
}

static const char *tell_damaged_restore(StepContext *context) {
    Words *words = context->words;
    unsigned i = context->src[0].place.is_damaged ? 0 : 1;
    sentence_brief(context, "restore", context->dst[i].where);
    return SAY(words, "frame.restore-damaged", "what",
               inherited_name(context, context->meaning->dst[i], &context->src[i]), "equals",
               operand_equals(context, &context->dst[i]));
}

static const char *tell_set_frame(StepContext *context) {
    Words *words = context->words;
    uint64_t base = (uint64_t)context->dst[0].bits;
    sentence_brief(context, "frame-base", NULL);
    context->telling->remarks[context->arch->fp] = SAY(words, "remark.frame-base");
    return SAY(words, base == context->sp_after ? "frame.set" : "frame.set-above", "fp",
               words_register_code(words, context->arch->fp), "sp", sentence_sp(context), "address",
               words_address(words, base), "function", context->function);
}

static void note_rounding(StepContext *context, const Contents *contents) {
    Words *words = context->words;
    unsigned alignment = context->arch->stack_alignment;
    if (contents->other || !contents->needed || !contents->padding ||
        contents->padding >= alignment || context->sp_after % alignment != 0 ||
        contents->needed + contents->padding != context->sp_before - context->sp_after)
        return;
    uint64_t total = context->sp_before - context->sp_after;
    uint64_t taken = context->call ? context->call->cfa - context->sp_before : 0;
    if (total % alignment && (taken + total) % alignment)
        return;
    NOTE(context, total % alignment ? "note.rounding-uneven" : "note.rounding", "taken",
         words_number(words, taken), "sum", words_number(words, taken + total), "total",
         words_number(words, total), "needed", words_number(words, contents->needed), "padding",
         words_count(words, contents->padding, "byte"), "sp", sentence_sp(context), "alignment",
         words_number(words, alignment));
}

static const char *tell_reserve(StepContext *context) {
    Words *words = context->words;
    uint64_t size = context->sp_before - context->sp_after;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Contents contents = {.names = names};
    survey_reserved(context, &contents);
    note_rounding(context, &contents);
    sentence_brief(context, "reserve", words_number(words, size));
    const char *id = contents.padding == size ? "frame.reserve-padding" : "frame.reserve";
    if (names->len)
        id = "frame.reserve-for";
    if (context->meaning->sp_change == 0 && context->meaning->sp + context->meaning->fp != 0) {
        id = "frame.reserve-variable";
        NOTE(context, "note.variable-frame", "sp", sentence_sp(context), "fp",
             words_register_code(words, context->arch->fp));
    }
    return SAY(words, id, "sp", sentence_sp(context), "bytes", words_count(words, size, "byte"),
               "names", words_list(words, names));
}

/* The callee of the call just before, if that passed arguments on the stack. */
static const Callee *stacked_callee(StepContext *context, uint64_t released) {
    const Image *image = context->narrator->image;
    uint32_t index = context->instruction->index;
    if (index == 0 || index >= image->instructions->len)
        return NULL;
    const Meaning *before =
        meaning_of(context->narrator->meanings, image->instructions->pdata[index - 1]);
    const CallLayout *layout = before->is_call ? before->callee.layout : NULL;
    if (!layout || !before->callee.name)
        return NULL;
    /* The callee has popped a hidden pointer that was passed on the stack. */
    bool popped_one = layout->result.by_reference && layout->result.parts[0].reg == NO_REGISTER;
    uint64_t left = layout->stack_size - (popped_one ? context->arch->word : 0);
    return left && left <= released ? &before->callee : NULL;
}

static const char *tell_release(StepContext *context) {
    Words *words = context->words;
    uint64_t size = context->sp_after - context->sp_before;
    const Callee *callee = stacked_callee(context, size);
    sentence_brief(context, "release", words_number(words, size));
    if (callee)
        NOTE(context, "note.caller-cleans");
    bool copies_fp = context->meaning->operation == OP_MOVE &&
                     context->src[0].operand->kind == OPERAND_REGISTER &&
                     context->src[0].operand->reg == context->arch->fp;
    const char *id = callee ? "frame.release-arguments" : "frame.release";
    if (copies_fp)
        id = "frame.release-all";
    return SAY(words, id, "fp", words_register_code(words, context->arch->fp), "sp",
               sentence_sp(context), "bytes", words_count(words, size, "byte"), "function",
               callee ? words_code(words, callee->name) : "");
}

static const char *tell_stack_move(StepContext *context) {
    Words *words = context->words;
    const Trace *trace = context->narrator->analysis->trace;
    bool stays_on_stack = trace_area(trace, context->sp_after) == AREA_STACK &&
                          trace_area(trace, context->sp_before) == AREA_STACK;
    if (stays_on_stack && context->sp_after != context->sp_before)
        return context->sp_after < context->sp_before ? tell_reserve(context)
                                                      : tell_release(context);
    sentence_brief(context, "set", context->dst[0].where);
    return SAY(words, stays_on_stack ? "frame.stays" : "frame.leaves-stack", "sp",
               sentence_sp(context), "value", operand_value_text(context, &context->dst[0]));
}

static const char *tell_alignment(StepContext *context) {
    Words *words = context->words;
    sentence_brief(context, "align", NULL);
    const char *movement = sp_movement(context);
    const char *text =
        SAY(words, "frame.align", "sp", sentence_sp(context), "alignment",
            words_number(words, (uint64_t)-bits_signed(context->src[1].bits,
                                                       context->src[1].operand->size)));
    return words_then(words, text, movement ? movement : SAY(words, "frame.aligned-already"));
}

static const char *tell_spill(StepContext *context) {
    Words *words = context->words;
    const OperandValue *source = &context->src[0], *slot = &context->dst[0];
    if (!slot->where || context->instruction->dst_count != 1)
        return tell_move(context);
    sentence_brief(context, "spill", slot->brief);
    return SAY(words, term_is(slot->term, TERM_VARIABLE) ? "frame.spill" : "frame.spill-part",
               "argument", operand_phrase(context, slot), "register",
               operand_place(context, source), "where", words_code(words, slot->where));
}

const char *tell_frame(StepContext *context) {
    switch (context->meaning->act) {
    case ACT_SAVE:
        return tell_save(context);
    case ACT_RESTORE:
        return is_intact(context) ? tell_restore(context) : tell_damaged_restore(context);
    case ACT_SET_FRAME:
        return tell_set_frame(context);
    case ACT_ALIGN_STACK:
        return tell_alignment(context);
    case ACT_SPILL:
        return tell_spill(context);
    default:
        return tell_stack_move(context);
    }
}

const char *tell_leave(StepContext *context) {
    Words *words = context->words;
    const char *fp = words_register_code(words, context->arch->fp);
    bool restores =
        context->src[0].place.role == ROLE_SAVED_REGISTER && !context->src[0].place.is_damaged;
    bool releases = context->fp_before > context->sp_before;
    sentence_brief(context, "leave", NULL);
    context->telling->remarks[context->arch->fp] = restores ? SAY(words, "remark.restored") : NULL;
    const char *popping =
        restores ? SAY(words, "frame.leave-restores", "whose", sentence_whose(context), "fp", fp)
                 : SAY(words, "frame.leave-pops", "value",
                       operand_value_text(context, &context->dst[0]), "fp", fp);
    return SAY(words, releases ? "frame.leave" : "frame.leave-empty", "function", context->function,
               "sp", sentence_sp(context), "fp", fp, "bytes",
               words_count(words, context->fp_before - context->sp_before, "byte"), "popping",
               popping);
}
