#include "stack/focus.h"

#include "stack/provenance.h"

/* The running call's pointers in registers. What its caller left in them is not its own. */
static GArray *find_register_pointers(const Shadow *shadow) {
    const Arch *arch = shadow->arch;
    const Frame *top = shadow->top;
    GArray *pointers = g_array_new(FALSE, FALSE, sizeof(Pointer));
    for (Register reg = 0; top && top->function && reg < arch->register_count; reg++) {
        const RegisterShadow *state = &shadow->registers[reg];
        Pointer pointer = {shadow_value(shadow, reg), state->shade.lanes[0]};
        if (!state->size || tag_kind(pointer.tag) < TAG_HEAP || pointer.tag == TAG_ADDRESS ||
            reg == arch->sp || shadow_is_frame_register(shadow, reg))
            continue;
        bool is_new = state->writer && state->step >= shadow_call(shadow, top->call)->enter &&
                      !register_in(top->untouched & arch->abi.callee_saved, reg);
        bool is_leftover = !register_in(top->untouched & top->routine->parameters, reg) && !is_new;
        bool is_gone =
            tag_is_of_stack(pointer.tag) && shadow_call_ended(shadow, tag_owner(pointer.tag));
        if (!is_leftover && (!is_gone || tag_kind(pointer.tag) == TAG_LOCAL))
            g_array_append_val(pointers, pointer);
    }
    return pointers;
}

static void add_variable_pointers(const Shadow *shadow, const GArray *placed, GArray *pointers) {
    for (unsigned i = 0; shadow->top && i < placed->len; i++) {
        const Placed *variable = &g_array_index(placed, Placed, i);
        if (variable->call != shadow->top->call || variable->type->kind != TYPE_POINTER ||
            !variable->in_scope || !byte_is_written(shadow, variable->address, NULL))
            continue;
        Pointer pointer = {shadow_read_word(shadow, variable->address),
                           cells_at(&shadow->cells, variable->address)->tag};
        if (tag_kind(pointer.tag) >= TAG_HEAP)
            g_array_append_val(pointers, pointer);
    }
}

GArray *focus_find_pointers(const Shadow *shadow, const GArray *placed) {
    GArray *pointers = find_register_pointers(shadow);
    add_variable_pointers(shadow, placed, pointers);
    return pointers;
}

static bool is_pointed_to(const Focus *focus, Range range) {
    for (unsigned i = 0; i < focus->pointer_count; i++) {
        const Pointer *pointer = &g_array_index(focus->pointers, Pointer, i);
        Range object = {0};
        if (range_holds(range, pointer->value) ||
            (provenance_extent(focus->shadow, pointer->tag, &object) &&
             ranges_overlap(object, range)))
            return true;
    }
    return false;
}

static bool was_touched_by_top(const Shadow *shadow, const Slot *slot) {
    if (shadow->top->call == NO_CALL)
        return false;
    StepNumber enter = shadow_call(shadow, shadow->top->call)->enter;
    Range range = {slot->address, slot->address + slot->size};
    for (unsigned i = 0; i < MIN(shadow->far_count, FAR_TOUCHES); i++)
        if (shadow->far_touches[i].step > enter &&
            ranges_overlap(shadow->far_touches[i].range, range))
            return true;
    return slot->writer > enter && shadow->top->function;
}

static bool has_offset(const Slot *slot, const Frame *frame) {
    if (slot->role == ROLE_ARGUMENT)
        return slot->address >= frame->cfa || frame->routine->prefers_sp;
    return slot->role == ROLE_VARIABLE || slot->role == ROLE_TEMPORARY || slot->role == ROLE_CANARY;
}

/* The register that a frame's rows are labeled from. It must be true of the register as it is now,
 * so a caller has none once its callee has set a frame pointer. */
static Register base_of(const Shadow *shadow, const Frame *frame) {
    if (!frame->function)
        return NO_REGISTER;
    if (frame->frame_base && frame->frame_base == shadow_value(shadow, shadow->arch->fp) &&
        !frame->routine->prefers_sp)
        return shadow->arch->fp;
    return frame == shadow->top ? shadow->arch->sp : NO_REGISTER;
}

typedef struct {
    bool red_zone, relevant;
    char *offset;
} Marks;

static Marks marks_of(const Focus *focus, const Frame *frame, const Slot *slot) {
    const Shadow *shadow = focus->shadow;
    const Frame *top = shadow->top;
    Range range = {slot->address, slot->address + slot->size};
    bool is_touched = frame != top && was_touched_by_top(shadow, slot);
    const Frame *user = is_touched && slot->role == ROLE_ARGUMENT && top->function ? top : frame;
    Register base = base_of(shadow, user);
    Marks marks = {.red_zone = slot->address < shadow_sp(shadow),
                   .relevant = frame == top || is_touched || slot->accessed || slot->damaged ||
                               slot->address == focus->linked || is_pointed_to(focus, range)};
    if (base != NO_REGISTER && has_offset(slot, user))
        marks.offset = arch_spell_offset(shadow->arch, shadow->analysis->options->syntax, base,
                                         (int64_t)(slot->address - shadow_value(shadow, base)));
    return marks;
}

void focus_mark(const Focus *focus, const Frame *frame, GArray *slots) {
    for (unsigned i = 0; i < slots->len; i++) {
        Slot *slot = &g_array_index(slots, Slot, i);
        Marks marks = marks_of(focus, frame, slot);
        slot->red_zone = marks.red_zone;
        slot->relevant = marks.relevant;
        slot->offset = marks.offset;
    }
}

bool focus_agrees(const Focus *focus, const Frame *frame, const GArray *slots) {
    bool agrees = true;
    for (unsigned i = 0; agrees && i < slots->len; i++) {
        const Slot *slot = &g_array_index(slots, Slot, i);
        Marks marks = marks_of(focus, frame, slot);
        agrees = marks.red_zone == slot->red_zone && marks.relevant == slot->relevant &&
                 (marks.offset == slot->offset || g_strcmp0(marks.offset, slot->offset) == 0);
        if (marks.offset)
            g_free(marks.offset);
    }
    return agrees;
}
