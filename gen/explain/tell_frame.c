/* Sentences for the instructions that build a frame and take it down. */
#include <string.h>

#include "explain/step_context.h"

/* What lies in newly reserved bytes. */
typedef struct {
    GPtrArray *names;
    uint64_t needed, padding, other;
} Contents;

static const char *sp_movement(Moment *moment) {
    Words *words = moment->words;
    if (moment->sp_after == moment->sp_before)
        return NULL;
    bool drops = moment->sp_after < moment->sp_before;
    uint64_t distance =
        drops ? moment->sp_before - moment->sp_after : moment->sp_after - moment->sp_before;
    return SAY(words, drops ? "frame.drops" : "frame.rises", "sp", sentence_sp(moment), "bytes",
               words_number(words, distance));
}

static const char *inherited_name(Moment *moment, const Term *term, const Thing *otherwise) {
    Words *words = moment->words;
    if (term_is(term, TERM_RETURN_ADDRESS))
        return SAY(words, "name.return-address");
    if (!term_is(term, TERM_CALLERS))
        return thing_phrase(moment, otherwise);
    return SAY(words, "name.inherited", "whose", sentence_whose(moment), "register",
               words_register_code(words, (Register)term->value));
}

static const char *inherited_names(Moment *moment) {
    const char *first = inherited_name(moment, moment->meaning->dst[0], &moment->src[0]);
    if (moment->instruction->dst_count == 1)
        return first;
    return SAY(moment->words, "word.and", "first", first, "last",
               inherited_name(moment, moment->meaning->dst[1], &moment->src[1]));
}

static void count_slot(Moment *moment, const Slot *slot, Contents *contents) {
    uint64_t start = MAX(slot->address, moment->sp_after),
             end = MIN(slot->address + slot->size, moment->sp_before);
    if (start >= end)
        return;
    if (slot->role != ROLE_VARIABLE && slot->role != ROLE_FOLDED && !slot->array) {
        *(slot->role == ROLE_PADDING ? &contents->padding : &contents->other) += end - start;
        return;
    }
    contents->needed += end - start;
    const char *whole =
        slot->name ? words_keep(moment->words, g_strndup(slot->name, strcspn(slot->name, ".[,")))
                   : NULL;
    const char *name = words_code(moment->words, whole);
    if (name && !g_ptr_array_find_with_equal_func(contents->names, name, g_str_equal, NULL))
        g_ptr_array_add(contents->names, (gpointer)name);
}

static void survey_reserved(Moment *moment, Contents *contents) {
    g_autoptr(GArray) slots = replay_running_rows(moment->replay, moment->record->step);
    for (unsigned i = 0; i < slots->len; i++)
        count_slot(moment, &g_array_index(slots, Slot, i), contents);
}

/* One instruction may save registers and make the whole frame. */
static const char *push_movement(Moment *moment) {
    Words *words = moment->words;
    uint64_t size = moment->sp_before - moment->sp_after;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (size > (uint64_t)moment->instruction->dst_count * moment->arch->word)
        survey_reserved(moment, &(Contents){.names = names});
    if (names->len == 0)
        return sp_movement(moment);
    return SAY(words, "frame.drops-for", "sp", sentence_sp(moment), "bytes",
               words_number(words, size), "names", words_list(words, names));
}

static const char *tell_save(Moment *moment) {
    Words *words = moment->words;
    bool is_copy = moment->src[0].operand->kind == OPERAND_MEMORY;
    const char *where = moment->dst[moment->instruction->dst_count - 1].where;
    sentence_brief(moment, "save", is_copy ? NULL : moment->src[0].where);
    if (moment->meaning->operation != OP_PUSH && where)
        return SAY(words, "frame.save-at", "what", inherited_names(moment), "where",
                   words_code(words, moment->dst[0].where));
    const char *text =
        SAY(words, is_copy ? "frame.save-copy" : "frame.save", "what", inherited_names(moment));
    if (register_in(moment->instruction->writes, moment->arch->fp))
        text =
            words_then(words, text,
                       SAY(words, "frame.enter", "fp", words_register_code(words, moment->arch->fp),
                           "function", moment->function));
    return words_then(words, text, push_movement(moment));
}

static const char *tell_restore(Moment *moment) {
    Words *words = moment->words;
    sentence_brief(moment, "restore", moment->dst[0].where);
    for (unsigned i = 0; i < moment->instruction->dst_count; i++)
        if (moment->dst[i].operand->kind == OPERAND_REGISTER)
            moment->telling->remarks[moment->dst[i].operand->reg] = SAY(words, "remark.restored");
    const Term *saved = moment->meaning->dst[0];
    const Thing *target = &moment->dst[0];
    bool goes_home = term_is(saved, TERM_CALLERS) ? saved->value == target->operand->reg
                                                  : target->operand->reg == moment->arch->link;
    const char *text = SAY(words, goes_home ? "frame.restore" : "frame.restore-into", "what",
                           inherited_names(moment), "register", thing_place(moment, target));
    if (!goes_home)
        moment->telling->remarks[target->operand->reg] = NULL;
    return words_then(words, text, sp_movement(moment));
}

/* A slot that something else has overwritten no longer holds what was saved in it. */
static bool is_intact(const Moment *moment) {
    for (unsigned i = 0; i < moment->instruction->dst_count; i++)
        if (moment->src[i].place.is_damaged)
            return false;
    return true;
}

static const char *tell_damaged_restore(Moment *moment) {
    Words *words = moment->words;
    unsigned i = moment->src[0].place.is_damaged ? 0 : 1;
    sentence_brief(moment, "restore", moment->dst[i].where);
    return SAY(words, "frame.restore-damaged", "what",
               inherited_name(moment, moment->meaning->dst[i], &moment->src[i]), "equals",
               thing_equals(moment, &moment->dst[i]));
}

static const char *tell_set_frame(Moment *moment) {
    Words *words = moment->words;
    uint64_t base = (uint64_t)moment->dst[0].bits;
    sentence_brief(moment, "frame-base", NULL);
    moment->telling->remarks[moment->arch->fp] = SAY(words, "remark.frame-base");
    return SAY(words, base == moment->sp_after ? "frame.set" : "frame.set-above", "fp",
               words_register_code(words, moment->arch->fp), "sp", sentence_sp(moment), "address",
               words_address(words, base), "function", moment->function);
}

static void note_rounding(Moment *moment, const Contents *contents) {
    Words *words = moment->words;
    unsigned alignment = moment->arch->abi.stack_alignment;
    if (contents->other || !contents->needed || !contents->padding ||
        contents->padding >= alignment || moment->sp_after % alignment != 0 ||
        contents->needed + contents->padding != moment->sp_before - moment->sp_after)
        return;
    uint64_t total = moment->sp_before - moment->sp_after;
    uint64_t taken = moment->call ? moment->call->cfa - moment->sp_before : 0;
    if (total % alignment && (taken + total) % alignment)
        return;
    NOTE(moment, total % alignment ? "note.rounding-uneven" : "note.rounding", "taken",
         words_number(words, taken), "sum", words_number(words, taken + total), "total",
         words_number(words, total), "needed", words_number(words, contents->needed), "padding",
         words_count(words, contents->padding, "byte"), "sp", sentence_sp(moment), "alignment",
         words_number(words, alignment));
}

static const char *tell_reserve(Moment *moment) {
    Words *words = moment->words;
    uint64_t size = moment->sp_before - moment->sp_after;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Contents contents = {.names = names};
    survey_reserved(moment, &contents);
    note_rounding(moment, &contents);
    sentence_brief(moment, "reserve", words_number(words, size));
    const char *id = contents.padding == size ? "frame.reserve-padding" : "frame.reserve";
    if (names->len)
        id = "frame.reserve-for";
    if (moment->meaning->sp_change == 0 && moment->meaning->sp + moment->meaning->fp != 0) {
        id = "frame.reserve-variable";
        NOTE(moment, "note.variable-frame", "sp", sentence_sp(moment), "fp",
             words_register_code(words, moment->arch->fp));
    }
    return SAY(words, id, "sp", sentence_sp(moment), "bytes", words_count(words, size, "byte"),
               "names", words_list(words, names));
}

/* The callee of the call just before, if that passed arguments on the stack. */
static const Callee *stacked_callee(Moment *moment, uint64_t released) {
    const Image *image = moment->narrator->image;
    uint32_t index = moment->instruction->index;
    if (index == 0 || index >= image->instructions->len)
        return NULL;
    const Meaning *before =
        meaning_of(moment->narrator->meanings, image->instructions->pdata[index - 1]);
    const CallLayout *layout = before->is_call ? before->callee.layout : NULL;
    if (!layout || !before->callee.name)
        return NULL;
    /* The callee has popped a hidden pointer that was passed on the stack. */
    bool popped_one = layout->result.by_reference && layout->result.parts[0].reg == NO_REGISTER;
    uint64_t left = layout->stack_size - (popped_one ? moment->arch->word : 0);
    return left && left <= released ? &before->callee : NULL;
}

static const char *tell_release(Moment *moment) {
    Words *words = moment->words;
    uint64_t size = moment->sp_after - moment->sp_before;
    const Callee *callee = stacked_callee(moment, size);
    sentence_brief(moment, "release", words_number(words, size));
    if (callee)
        NOTE(moment, "note.caller-cleans");
    bool copies_fp = moment->meaning->operation == OP_MOVE &&
                     moment->src[0].operand->kind == OPERAND_REGISTER &&
                     moment->src[0].operand->reg == moment->arch->fp;
    const char *id = callee ? "frame.release-arguments" : "frame.release";
    if (copies_fp)
        id = "frame.release-all";
    return SAY(words, id, "fp", words_register_code(words, moment->arch->fp), "sp",
               sentence_sp(moment), "bytes", words_count(words, size, "byte"), "function",
               callee ? words_code(words, callee->name) : "");
}

static const char *tell_stack_move(Moment *moment) {
    Words *words = moment->words;
    const Trace *trace = moment->narrator->analysis->trace;
    bool stays_on_stack = trace_area(trace, moment->sp_after) == AREA_STACK &&
                          trace_area(trace, moment->sp_before) == AREA_STACK;
    if (stays_on_stack && moment->sp_after != moment->sp_before)
        return moment->sp_after < moment->sp_before ? tell_reserve(moment) : tell_release(moment);
    sentence_brief(moment, "set", moment->dst[0].where);
    return SAY(words, stays_on_stack ? "frame.stays" : "frame.leaves-stack", "sp",
               sentence_sp(moment), "value", thing_value(moment, &moment->dst[0]));
}

static const char *tell_alignment(Moment *moment) {
    Words *words = moment->words;
    sentence_brief(moment, "align", NULL);
    const char *movement = sp_movement(moment);
    const char *text =
        SAY(words, "frame.align", "sp", sentence_sp(moment), "alignment",
            words_number(
                words, (uint64_t)-bits_signed(moment->src[1].bits, moment->src[1].operand->size)));
    return words_then(words, text, movement ? movement : SAY(words, "frame.aligned-already"));
}

static const char *tell_spill(Moment *moment) {
    Words *words = moment->words;
    const Thing *source = &moment->src[0], *slot = &moment->dst[0];
    if (!slot->where || moment->instruction->dst_count != 1)
        return tell_move(moment);
    sentence_brief(moment, "spill", slot->brief);
    return SAY(words, term_is(slot->term, TERM_VARIABLE) ? "frame.spill" : "frame.spill-part",
               "argument", thing_phrase(moment, slot), "register", thing_place(moment, source),
               "where", words_code(words, slot->where));
}

const char *tell_frame(Moment *moment) {
    switch (moment->meaning->act) {
    case ACT_SAVE:
        return tell_save(moment);
    case ACT_RESTORE:
        return is_intact(moment) ? tell_restore(moment) : tell_damaged_restore(moment);
    case ACT_SET_FRAME:
        return tell_set_frame(moment);
    case ACT_ALIGN_STACK:
        return tell_alignment(moment);
    case ACT_SPILL:
        return tell_spill(moment);
    default:
        return tell_stack_move(moment);
    }
}

const char *tell_leave(Moment *moment) {
    Words *words = moment->words;
    const char *fp = words_register_code(words, moment->arch->fp);
    bool restores =
        moment->src[0].place.role == ROLE_SAVED_REGISTER && !moment->src[0].place.is_damaged;
    bool releases = moment->fp_before > moment->sp_before;
    sentence_brief(moment, "leave", NULL);
    moment->telling->remarks[moment->arch->fp] = restores ? SAY(words, "remark.restored") : NULL;
    const char *popping =
        restores ? SAY(words, "frame.leave-restores", "whose", sentence_whose(moment), "fp", fp)
                 : SAY(words, "frame.leave-pops", "value", thing_value(moment, &moment->dst[0]),
                       "fp", fp);
    return SAY(words, releases ? "frame.leave" : "frame.leave-empty", "function", moment->function,
               "sp", sentence_sp(moment), "fp", fp, "bytes",
               words_count(words, moment->fp_before - moment->sp_before, "byte"), "popping",
               popping);
}
