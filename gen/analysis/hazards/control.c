/* Hazards of control: decisions on undefined bits, and calls and returns that break the ABI. */
#include "analysis/hazards/hazards.h"

#include <inttypes.h>

#include "analysis/hazards/events.h"
#include "base/limits.h"
#include "base/text.h"
#include "image/subobject.h"
#include "wording/phrases.h"

static char *unnamed_origin(const Shadow *shadow, uint32_t call, uint64_t address) {
    const Frame *frame = frame_of_call(shadow->top, call);
    const Function *function = shadow_call(shadow, call)->function;
    if (!shadow->tables->functions[function->index].is_hand_written &&
        !(frame && address < frame->dynamic_top))
        return NULL;
    g_autofree char *name = text_code(function->name);
    g_autofree char *number = g_strdup_printf("0x%" PRIx64, address);
    g_autofree char *code = text_code(number);
    return phrase_fill(shadow->analysis->templates, PHRASE_NOUN_SLOT, "function", name, "address",
                       code, NULL);
}

/* What the undefined bits were first read from. NULL for a struct's hole or a compiler's own slot,
 * which correct code may read. */
static char *origin_name(const Shadow *shadow, ProvenanceTag origin) {
    uint32_t owner = tag_owner(origin);
    LocatedObject located;
    uint64_t address = (uint64_t)(int64_t)tag_detail(origin);
    if (tag_kind(origin) == TAG_HEAP_ORIGIN) {
        located = object_of_block(shadow, owner);
        address += located.address;
    } else {
        address += shadow_call(shadow, owner)->cfa;
        if (!object_of_pointer(shadow, tag_make(TAG_FRAME, owner, 0), address, &located))
            return unnamed_origin(shadow, owner, address);
    }
    if (!range_holds(located.range, address) ||
        (located.type && address - located.address < located.type->size &&
         type_has_hole_at(located.type, address - located.address)))
        return NULL;
    Subobject part =
        subobject_holding(located.type, located.address, (Range){address, address + 1});
    g_autofree char *name = event_object(shadow, &located, (Range){address, address + 1});
    if (part.type && !type_is_aggregate(part.type))
        return g_steal_pointer(&name);
    return phrase_fill(shadow->analysis->templates, PHRASE_NOUN_PART, "name", name, NULL);
}

static void report_use(Shadow *shadow, const ShadowValue *meta, const char *phrase,
                       const char *function, unsigned number) {
    ProvenanceTag origin = shadow->recording ? shadow_value_origin(meta) : TAG_NONE;
    g_autofree char *name = origin ? origin_name(shadow, origin) : NULL;
    if (!name || !event_begin(shadow, EVENT_UNINITIALIZED_READ))
        return;
    g_autofree char *code = event_function(shadow, function);
    g_autofree char *ordinal = text_count(number);
    event_add(shadow, EVENT_UNINITIALIZED_READ, phrase, "origin", name, "function", code, "number",
              ordinal, NULL);
}

void hazards_check_use(Shadow *shadow, const ShadowValue *meta, Use use) {
    static const char *const phrases[] = {[USE_BRANCH] = "undefined-branch",
                                          [USE_ADDRESS] = "undefined-address",
                                          [USE_TARGET] = "undefined-target"};
    /* An optimizer tests and loads ahead of time, and throws the answer away. */
    if (meta->undefined && shadow->site->is_literal)
        report_use(shadow, meta, phrases[use], NULL, 0);
}

void hazards_check_library_use(Shadow *shadow, const ShadowValue *meta, const char *function,
                               unsigned number) {
    report_use(shadow, meta, number ? "undefined-argument" : "undefined-string", function, number);
}

void hazards_check_alignment(Shadow *shadow, uint64_t sp, const char *callee, bool is_library) {
    const Function *caller = shadow->site->function;
    unsigned alignment = shadow->arch->stack_alignment;
    /* gcc skips the alignment for a callee of its own that it knows not to need it. */
    if (sp % alignment == 0 || !caller || (caller->may_be_compiled && !is_library) ||
        !shadow->tables->functions[caller->index].is_hand_written ||
        !event_begin(shadow, EVENT_MISALIGNED_CALL))
        return;
    g_autofree char *function = event_function(shadow, callee);
    g_autofree char *name = event_register(shadow, shadow->arch->sp);
    g_autofree char *value = g_strdup_printf("`0x%" PRIx64 "`", sp);
    g_autofree char *wanted = text_count(alignment);
    g_autofree char *caller_name = text_code(caller->name);
    event_add(shadow, EVENT_MISALIGNED_CALL, is_library ? "misaligned-library" : "misaligned",
              "caller", caller_name, "function", function, "sp", name, "value", value, "alignment",
              wanted, NULL);
}

static void check_preserved(Shadow *shadow) {
    const Frame *top = shadow->top;
    if (top->function->compiler_wrote || g_str_has_prefix(top->function->name, "__") ||
        shadow_sp(shadow) + shadow_pushed_by_call(shadow) != top->cfa)
        return;
    for (unsigned i = 0; i < shadow->tables->entry_count; i++) {
        Register reg = shadow->tables->entry_registers[i];
        if (!register_in(shadow_convention(shadow)->callee_saved & ~top->untouched, reg) ||
            top->entry[i] == shadow_value(shadow, reg) ||
            !event_begin(shadow, EVENT_CALLEE_SAVED_CLOBBERED))
            continue;
        g_autofree char *function = text_code(top->function->name);
        g_autofree char *name = event_register(shadow, reg);
        event_add(shadow, EVENT_CALLEE_SAVED_CLOBBERED, "clobbered", "function", function,
                  "register", name, NULL);
    }
}

static void check_balance(Shadow *shadow) {
    const Frame *top = shadow->top;
    int64_t excess = (int64_t)(top->cfa - shadow_pushed_by_call(shadow) - shadow_sp(shadow));
    bool is_bare = top->height == 0 && shadow->trace->image->start_kind == START_BARE;
    /* Pushing an address and returning to it is a jump. */
    bool is_jump = excess > 0 && shadow->record->next_pc != top->return_address &&
                   image_function_at(shadow->trace->image, shadow->record->next_pc) &&
                   shadow->record->outcome == OUTCOME_DONE;
    if (excess == 0 || is_bare || is_jump || !top->facts->is_hand_written ||
        !event_begin(shadow, EVENT_CALLEE_SAVED_CLOBBERED))
        return;
    g_autofree char *function = text_code(top->function->name);
    g_autofree char *name = event_register(shadow, shadow->arch->sp);
    g_autofree char *bytes = event_bytes(shadow, (uint64_t)ABS(excess));
    event_add(shadow, EVENT_CALLEE_SAVED_CLOBBERED, excess > 0 ? "sp-low" : "sp-high", "function",
              function, "register", name, "bytes", bytes, NULL);
}

static void check_result(Shadow *shadow) {
    const Frame *top = shadow->top;
    const Image *image = shadow->trace->image;
    const Type *type = top->function->type ? top->function->type->target : NULL;
    Register reg = shadow_convention(shadow)->integer_results.at[0];
    ShadowValue meta = shadow->registers[reg].meta;
    bool is_main =
        top->height == 0 && top->function == image->start && image->start_kind == START_MAIN;
    meta.undefined &= UINT32_MAX;
    if (is_main && meta.undefined && (!top->facts->layout || (type && type->kind != TYPE_VOID)))
        report_use(shadow, &meta, "undefined-status", top->function->name, 0);
    ProvenanceTag tag = shadow_value_tag(&meta, shadow->arch->word);
    uint64_t value = shadow_value(shadow, reg);
    if (!type || type->kind != TYPE_POINTER || !top->facts->is_plain || !tag_is_of_stack(tag) ||
        tag_owner(tag) != top->call || !event_begin(shadow, EVENT_DANGLING_POINTER))
        return;
    LocatedObject located;
    bool is_named = object_of_pointer(shadow, tag, value, &located);
    g_autofree char *function = text_code(top->function->name);
    g_autofree char *name = is_named ? event_object(shadow, &located, located.range) : g_strdup("");
    event_add(shadow, EVENT_DANGLING_POINTER, is_named ? "returns-local" : "returns-frame",
              "function", function, "name", name, NULL);
}

void hazards_check_return(Shadow *shadow) {
    if (!shadow->recording || !shadow->top->function)
        return;
    check_balance(shadow);
    check_preserved(shadow);
    check_result(shadow);
}

void hazards_report_tail_call(Shadow *shadow, const char *callee) {
    const Frame *top = shadow->top;
    if (!shadow->recording || !top->function)
        return;
    check_preserved(shadow);
    if (!event_begin(shadow, EVENT_TAIL_CALL))
        return;
    g_autofree char *caller = text_code(top->function->name);
    g_autofree char *function = event_function(shadow, callee);
    event_add(shadow, EVENT_TAIL_CALL, "tail-call", "caller", caller, "function", function, NULL);
}

void hazards_check_ending(Shadow *shadow) {
    const Frame *top = shadow->top;
    if (shadow->trace->ending.fault != FAULT_STACK_OVERFLOW || !top || top->call == NO_CALL ||
        !event_begin(shadow, EVENT_STACK_OVERFLOW))
        return;
    const Call *call = shadow_call(shadow, top->call);
    g_autofree char *function = text_code(call->function->name);
    g_autofree char *depth = text_count(call->depth);
    g_autofree char *limit = text_count(LIMIT_GUEST_STACK / MIB);
    event_add(shadow, EVENT_STACK_OVERFLOW, call->depth > 2 ? "overflow-deep" : "overflow-large",
              "function", function, "depth", depth, "limit", limit, NULL);
}
