#include "view/focus.h"

#include "analysis/shadow/provenance.h"

/* The running call's pointers in registers. What its caller left in them is not its own. */
static void add_register_pointers(const Shadow *shadow, GArray *pointers) {
    const Arch *arch = shadow->arch;
    const Frame *top = shadow->top;
    for (Register reg = 0; top && top->function && reg < arch->register_count; reg++) {
        const RegisterShadow *state = &shadow->registers[reg];
        if (!state->size)
            continue;
        Pointer pointer = {shadow_value(shadow, reg), state->meta.lanes[0]};
        if (tag_kind(pointer.tag) < TAG_HEAP || pointer.tag == TAG_ADDRESS || reg == arch->sp ||
            shadow_is_frame_register(shadow, reg))
            continue;
        bool is_new = state->writer && state->step >= shadow_call(shadow, top->call)->enter &&
                      !register_in(top->untouched & shadow_convention(shadow)->callee_saved, reg);
        bool is_leftover = !register_in(top->untouched & top->facts->parameters, reg) && !is_new;
        bool is_gone =
            tag_is_of_stack(pointer.tag) && shadow_call_ended(shadow, tag_owner(pointer.tag));
        if (!is_leftover && (!is_gone || tag_kind(pointer.tag) == TAG_LOCAL))
            g_array_append_val(pointers, pointer);
    }
}

static void add_variable_pointers(const Shadow *shadow, const GArray *located, GArray *pointers) {
    for (unsigned i = 0; shadow->top && i < located->len; i++) {
        const LocatedObject *variable = &g_array_index(located, LocatedObject, i);
        if (variable->call != shadow->top->call || variable->type->kind != TYPE_POINTER ||
            !variable->in_scope || !byte_is_written(shadow, variable->address, NULL))
            continue;
        Pointer pointer = {shadow_read_word(shadow, variable->address),
                           cells_at(&shadow->cells, variable->address)->tag};
        if (tag_kind(pointer.tag) >= TAG_HEAP)
            g_array_append_val(pointers, pointer);
    }
}

void focus_find_pointers(const Shadow *shadow, const GArray *located, GArray *pointers) {
    add_register_pointers(shadow, pointers);
    add_variable_pointers(shadow, located, pointers);
}

static bool is_pointed_to(const Focus *focus, Range range) {
    for (unsigned i = 0; i < focus->pointer_count; i++) {
        const Pointer *pointer = &g_array_index(focus->rows->pointers, Pointer, i);
        Range object = {0};
        if (range_holds(range, pointer->value) ||
            (provenance_extent(focus->rows->shadow, pointer->tag, &object) &&
             ranges_overlap(object, range)))
            return true;
    }
    return false;
}

static bool was_touched_since(const Shadow *shadow, const Slot *slot, StepNumber enter) {
    Range range = {slot->address, slot->address + slot->size};
    for (unsigned i = 0; i < MIN(shadow->far_count, FAR_TOUCHES); i++)
        if (shadow->far_touches[i].step > enter &&
            ranges_overlap(shadow->far_touches[i].range, range))
            return true;
    return slot->writer > enter && shadow->top->function;
}

static bool has_offset(const Slot *slot, const Frame *frame) {
    if (slot->role == ROLE_ARGUMENT)
        return slot->address >= frame->cfa || frame->facts->prefers_sp;
    return slot->role == ROLE_VARIABLE || slot->role == ROLE_TEMPORARY || slot->role == ROLE_CANARY;
}

/* The register that a frame's rows are labeled from. It must be true of the register as it is now,
 * so a caller has none once its callee has set a frame pointer. */
static Register base_of(const Shadow *shadow, const Frame *frame) {
    if (!frame->function)
        return NO_REGISTER;
    if (frame->frame_base && frame->frame_base == shadow_value(shadow, shadow->arch->fp) &&
        !frame->facts->prefers_sp)
        return shadow->arch->fp;
    return frame == shadow->top ? shadow->arch->sp : NO_REGISTER;
}

/* The focus, as it bears on one frame. */
typedef struct {
    const Focus *focus;
    const Frame *frame;
    Register base;
    uint64_t sp;
    StepNumber enter; /* of the running call, if the frame is a caller's; else UINT32_MAX */
} Bearing;

static Bearing bearing_of(const Focus *focus, const Frame *frame) {
    const Shadow *shadow = focus->rows->shadow;
    const Frame *top = shadow->top;
    bool is_caller = frame != top && top->call != NO_CALL;
    return (Bearing){focus, frame, base_of(shadow, frame), shadow_sp(shadow),
                     is_caller ? shadow_call(shadow, top->call)->enter : UINT32_MAX};
}

typedef struct {
    bool accessed, changed, red_zone, relevant;
    Register base; /* of its offset, or NO_REGISTER */
} Marks;

static inline Marks marks_of(const Bearing *bearing, const Slot *slot) {
    const Focus *focus = bearing->focus;
    const Frame *top = focus->rows->shadow->top;
    bool is_touched = was_touched_since(focus->rows->shadow, slot, bearing->enter);
    bool is_passed = is_touched && slot->role == ROLE_ARGUMENT && top->function;
    Register base = is_passed ? base_of(focus->rows->shadow, top) : bearing->base;
    Range range = {slot->address, slot->address + slot->size};
    bool accessed = rows_touch(focus->rows, range);
    return (Marks){.accessed = accessed,
                   .changed = slot_was_changed(focus->rows, slot),
                   .red_zone = slot->address < bearing->sp,
                   .relevant = bearing->frame == top || is_touched || accessed || slot->damaged ||
                               slot->address == focus->linked || is_pointed_to(focus, range),
                   .base = base != NO_REGISTER && has_offset(slot, is_passed ? top : bearing->frame)
                               ? base
                               : NO_REGISTER};
}

static const char *offset_text(const Shadow *shadow, const Pool *strings, const Slot *slot,
                               Register base) {
    return arch_spell_offset(strings, shadow->arch, shadow->analysis->options->view.syntax, base,
                             (int64_t)(slot->address - shadow_value(shadow, base)));
}

void focus_mark(const Focus *focus, const Frame *frame, FrameView *view) {
    Bearing bearing = bearing_of(focus, frame);
    for (unsigned i = 0; i < view->slots->len; i++) {
        Slot *slot = &g_array_index(view->slots, Slot, i);
        Marks marks = marks_of(&bearing, slot);
        slot->accessed = marks.accessed;
        slot->changed = marks.changed;
        slot->red_zone = marks.red_zone;
        slot->relevant = marks.relevant;
        slot->offset = marks.base == NO_REGISTER
                           ? NULL
                           : offset_text(focus->rows->shadow, view->strings, slot, marks.base);
    }
}

static bool is_marked(const Slot *slot) {
    return slot->accessed || slot->changed || slot->red_zone || slot->relevant || slot->offset;
}

/* Most callers have no mark and get none. That shows in one row that stands for them all. */
static bool stays_unmarked(const Bearing *bearing, const GArray *slots) {
    Slot all = {.role = ROLE_VARIABLE};
    for (unsigned i = 0; i < slots->len; i++) {
        const Slot *slot = &g_array_index(slots, Slot, i);
        if (is_marked(slot))
            return false;
        all.address = slot->address;
        all.size += slot->size;
        all.writer = MAX(all.writer, slot->writer);
    }
    Marks marks = marks_of(bearing, &all);
    return !marks.changed && !marks.red_zone && !marks.relevant && marks.base == NO_REGISTER &&
           bearing->focus->linked - all.address >= all.size;
}

bool focus_agrees(const Focus *focus, const Frame *frame, const GArray *slots) {
    const Rows *rows = focus->rows;
    Bearing bearing = bearing_of(focus, frame);
    if (stays_unmarked(&bearing, slots))
        return true;
    for (unsigned i = 0; i < slots->len; i++) {
        const Slot *slot = &g_array_index(slots, Slot, i);
        Marks marks = marks_of(&bearing, slot);
        if (marks.accessed != slot->accessed || marks.changed != slot->changed ||
            marks.red_zone != slot->red_zone || marks.relevant != slot->relevant ||
            (marks.base != NO_REGISTER) != (slot->offset != NULL))
            return false;
        if (slot->offset &&
            !g_str_equal(offset_text(rows->shadow, rows->strings, slot, marks.base), slot->offset))
            return false;
    }
    return true;
}
