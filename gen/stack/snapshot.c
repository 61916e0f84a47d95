#include "base/limits.h"
#include "base/text.h"
#include "stack/provenance.h"
#include "stack/views.h"

/* The frames that are drawn, outermost first. */
typedef struct {
    const Frame *frames[FOLD_FRAMES];
    uint64_t tops[FOLD_FRAMES]; /* above its CFA if it has parameters on the stack */
    unsigned count;
    unsigned fold_at; /* the index that follows the folded frames, or 0 */
    GArray *placed;   /* the variables of them all, by address */
} Chain;

static void clear_loose(void *data) {
    LooseVariable *loose = data;
    g_free(loose->name);
    g_free(loose->value);
    g_free(loose->place);
}

FrameView *view_new(FrameKind kind, const char *function) {
    FrameView *view = g_new(FrameView, 1);
    *view = (FrameView){.kind = kind,
                        .function = text_printable(function),
                        .inlined = g_ptr_array_new_with_free_func(g_free),
                        .slots = slots_new(),
                        .loose = g_array_new(FALSE, FALSE, sizeof(LooseVariable))};
    view->title = g_strdup(view->function);
    g_array_set_clear_func(view->loose, clear_loose);
    return view;
}

static void free_view(void *data) {
    FrameView *view = data;
    g_free(view->function);
    g_free(view->title);
    g_ptr_array_unref(view->inlined);
    g_array_unref(view->slots);
    g_array_unref(view->loose);
    g_free(view);
}

void snapshot_free(Snapshot *snapshot) {
    g_ptr_array_unref(snapshot->frames);
    g_ptr_array_unref(snapshot->panel);
    g_free(snapshot);
}

/* Where a frame's parameters on the stack end. */
static uint64_t top_of(const Frame *frame) {
    const CallLayout *layout = frame->function ? frame->routine->layout : NULL;
    return frame->cfa + (layout ? layout->stack_size : 0);
}

static void find_chain(const Shadow *shadow, Chain *chain) {
    uint32_t total = shadow->top ? shadow->top->height + 1 : 0;
    chain->count = MIN(total, FOLD_FRAMES);
    chain->fold_at = total > FOLD_FRAMES ? FOLD_FRAMES / 2 : 0;
    const Frame *frame = shadow->top;
    for (unsigned i = chain->count; i-- > 0; frame = frame->parent) {
        if (i + 1 == chain->fold_at)
            frame = frame_at_height(frame, i);
        chain->frames[i] = frame;
    }
    for (unsigned i = 0; i < chain->count; i++) {
        frame = chain->frames[i];
        if (frame->function)
            variables_place(shadow, frame, chain->placed);
        chain->tops[i] = top_of(frame);
        if (i > 0)
            chain->tops[i] = MIN(chain->tops[i], chain->tops[i - 1]);
    }
    placed_sort(chain->placed);
}

static GArray *find_touched(const Shadow *shadow, StepNumber since) {
    GArray *touched = g_array_new(FALSE, FALSE, sizeof(Range));
    for (unsigned i = 0; i < MIN(shadow->touch_count, RECENT_TOUCHES); i++) {
        const Touch *touch = &shadow->touches[(shadow->touch_count - 1 - i) % RECENT_TOUCHES];
        if (touch->step < since)
            break;
        g_array_append_val(touched, touch->range);
    }
    return touched;
}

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

/* Known before any row is made, so that a long array opens where they point. */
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

static bool is_pointed_to(const Shadow *shadow, const GArray *pointers, unsigned count,
                          Range range) {
    for (unsigned i = 0; i < count; i++) {
        const Pointer *pointer = &g_array_index(pointers, Pointer, i);
        Range object = {0};
        if (range_holds(range, pointer->value) ||
            (provenance_extent(shadow, pointer->tag, &object) && ranges_overlap(object, range)))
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

static void mark_slots(const Rows *rows, unsigned pointer_count, uint64_t linked) {
    const Shadow *shadow = rows->shadow;
    const Frame *top = shadow->top;
    for (unsigned i = 0; i < rows->slots->len; i++) {
        Slot *slot = &g_array_index(rows->slots, Slot, i);
        Range range = {slot->address, slot->address + slot->size};
        bool is_touched = rows->frame != top && was_touched_by_top(shadow, slot);
        const Frame *user =
            is_touched && slot->role == ROLE_ARGUMENT && top->function ? top : rows->frame;
        Register base = base_of(shadow, user);
        slot->red_zone = slot->address < shadow_sp(shadow);
        slot->relevant = rows->frame == top || is_touched || slot->accessed || slot->damaged ||
                         slot->address == linked ||
                         is_pointed_to(shadow, rows->pointers, pointer_count, range);
        if (base != NO_REGISTER && has_offset(slot, user))
            slot->offset = arch_spell_offset(shadow->arch, shadow->analysis->options->syntax, base,
                                             (int64_t)(slot->address - shadow_value(shadow, base)));
    }
}

static void add_library_rows(Rows *rows, Range range) {
    const Frame *frame = rows->frame;
    uint64_t pushed = frame->is_kernel ? 0 : shadow_pushed_by_call(rows->shadow);
    uint64_t edge = MAX(range.start, range.end - MIN(pushed, range.end - range.start));
    if (range.start < edge)
        rows_add_blank(rows, (Range){range.start, edge}, ROLE_LIBRARY,
                       frame->is_kernel ? "row.kernel" : "row.library");
    rows_add_unnamed(rows, (Range){edge, range.end});
}

static bool has_twin(const Chain *chain, const Frame *frame) {
    for (unsigned i = 0; i < chain->count; i++)
        if (chain->frames[i] != frame && chain->frames[i]->function == frame->function)
            return true;
    return false;
}

static FrameView *view_of(const Rows *shared, const Chain *chain, const Frame *frame, Range range) {
    const Shadow *shadow = shared->shadow;
    const Templates *templates = shadow->analysis->templates;
    const char *name = frame->function ? frame->function->name : frame->library;
    FrameView *view = view_new(
        frame->function ? FRAME_LIVE : FRAME_LIBRARY,
        name ? name : templates_text(templates, frame->is_kernel ? "row.kernel" : "row.library"));
    Rows rows = *shared;
    rows.frame = frame;
    rows.slots = view->slots;
    if (range.start < range.end && shadow_on_stack(shadow, range.start)) {
        if (frame->function)
            rows_add_frame(&rows, range, chain->placed);
        else
            add_library_rows(&rows, range);
    }
    if (!frame->function)
        return view;
    view_add_loose(shadow, frame, view);
    if (has_twin(chain, frame)) {
        g_free(view->title);
        view->title = view_title(shadow, frame);
    }
    if (frame != shadow->top || frame->frame_base == shadow_value(shadow, shadow->arch->fp))
        view->frame_pointer = frame->frame_base;
    return view;
}

/* A smashed frame pointer can leave the stack pointer anywhere. */
static uint64_t bottom_of(const Shadow *shadow) {
    const Frame *top = shadow->top;
    uint64_t bottom = MIN(shadow_sp(shadow), top ? top->low : UINT64_MAX);
    if (shadow_on_stack(shadow, bottom))
        return bottom;
    if (!top)
        return shadow->base;
    bool has_overflowed = shadow->trace->stack.start - bottom < LIMIT_GUEST_MEMORY;
    return has_overflowed ? shadow->trace->stack.start : top->body_sp;
}

/* The running frame comes first, because what it points to stays in view in the others. */
static void add_live(const Rows *rows, const Chain *chain, uint64_t bottom, GPtrArray *frames) {
    const Shadow *shadow = rows->shadow;
    unsigned pointer_count = 0;
    uint64_t linked = 0;
    for (unsigned i = chain->count; i-- > 0;) {
        const Frame *frame = chain->frames[i];
        if (i + 1 == chain->fold_at) {
            FrameView *fold = view_new(FRAME_FOLDED, "");
            fold->folded = chain->frames[i + 1]->height - frame->height - 1;
            g_ptr_array_insert(frames, 0, fold);
            bottom = frame_at_height(shadow->top, frame->height + 1)->cfa;
        }
        FrameView *view = view_of(rows, chain, frame, (Range){bottom, chain->tops[i]});
        Rows marked = *rows;
        marked.frame = frame;
        marked.slots = view->slots;
        if (frame == shadow->top) {
            pointer_count = rows->pointers->len;
            linked = view->frame_pointer ? shadow_read_word(shadow, view->frame_pointer)
                                         : shadow_value(shadow, shadow->arch->fp);
        }
        mark_slots(&marked, pointer_count, linked);
        slots_reverse(view->slots);
        g_ptr_array_insert(frames, 0, view);
        bottom = MAX(bottom, chain->tops[i]);
    }
}

Snapshot *snapshot_take(const Shadow *shadow, StepNumber since) {
    g_autoptr(GArray) touched = find_touched(shadow, since);
    g_autoptr(GArray) pointers = find_register_pointers(shadow);
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(Placed));
    Rows rows = {.shadow = shadow, .since = since, .touched = touched, .pointers = pointers};
    Chain chain = {.placed = placed};
    find_chain(shadow, &chain);
    add_variable_pointers(shadow, placed, pointers);
    Snapshot *snapshot = g_new0(Snapshot, 1);
    uint64_t bottom = bottom_of(shadow), fp = shadow_value(shadow, shadow->arch->fp);
    snapshot->stack_pointer = shadow_sp(shadow);
    snapshot->frames = g_ptr_array_new_with_free_func(free_view);
    add_live(&rows, &chain, bottom, snapshot->frames);
    views_add_stale(&rows, chain.count ? MIN(bottom, chain.tops[0]) : bottom, snapshot->frames);
    snapshot->panel = views_panel(&rows);
    for (unsigned i = 0; i < chain.count; i++)
        if (chain.frames[i]->frame_base == fp)
            snapshot->frame_pointer = fp;
    return snapshot;
}
