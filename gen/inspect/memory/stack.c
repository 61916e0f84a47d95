#include "view/snapshot_builder.h"

#include "base/limits.h"
#include "view/view_store.h"

/* So that a camera whose snapshots are not kept does not keep their strings. */
#define SNAPSHOTS_PER_POOL 256

struct SnapshotBuilder {
    Shadow *shadow;
    ViewStore *store;
    Pool *strings;
    unsigned taken;
    GArray *touched, *located, *pointers, *spare; /* scratch space */
};

/* The frames that are drawn, outermost first. */
typedef struct {
    const Frame *frames[FOLD_FRAMES];
    uint64_t tops[FOLD_FRAMES]; /* above its CFA if it has parameters on the stack */
    unsigned count;
    unsigned fold_at; /* the index that follows the folded frames, or 0 */
    GArray *located;  /* the variables of them all, by address */
} Chain;

SnapshotBuilder *snapshot_builder_new(Shadow *shadow) {
    SnapshotBuilder *builder = g_new(SnapshotBuilder, 1);
    *builder = (SnapshotBuilder){.shadow = shadow,
                                 .store = view_store_new(),
                                 .strings = view_strings_new(),
                                 .touched = g_array_new(FALSE, FALSE, sizeof(Range)),
                                 .located = g_array_new(FALSE, FALSE, sizeof(LocatedObject)),
                                 .pointers = g_array_new(FALSE, FALSE, sizeof(Pointer)),
                                 .spare = slots_new()};
    return builder;
}

void snapshot_builder_free(SnapshotBuilder *builder) {
    view_store_free(builder->store);
    view_strings_release(builder->strings);
    g_array_unref(builder->touched);
    g_array_unref(builder->located);
    g_array_unref(builder->pointers);
    g_array_unref(builder->spare);
    g_free(builder);
}

/* Where a frame's parameters on the stack end. */
static uint64_t top_of(const Frame *frame) {
    const CallLayout *layout = frame->function ? frame->facts->layout : NULL;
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
            variables_place(shadow, frame, chain->located);
        chain->tops[i] = top_of(frame);
        if (i > 0)
            chain->tops[i] = MIN(chain->tops[i], chain->tops[i - 1]);
    }
    placed_sort(chain->located);
}

static void find_touched(const Shadow *shadow, StepNumber since, GArray *touched) {
    for (unsigned i = 0; i < MIN(shadow->touch_count, RECENT_TOUCHES); i++) {
        const Touch *touch = &shadow->touches[(shadow->touch_count - 1 - i) % RECENT_TOUCHES];
        if (touch->step < since)
            break;
        g_array_append_val(touched, touch->range);
    }
}

static bool has_twin(const Chain *chain, const Frame *frame) {
    for (unsigned i = 0; i < chain->count; i++)
        if (chain->frames[i] != frame && chain->frames[i]->function == frame->function)
            return true;
    return false;
}

/* A smashed frame pointer can leave the stack pointer anywhere. */
static uint64_t bottom_of(const Shadow *shadow) {
    const Frame *top = shadow->top;
    uint64_t bottom = MIN(shadow_sp(shadow), top ? top->low : UINT64_MAX);
    if (shadow_on_stack(shadow, bottom))
        return bottom;
    if (!top)
        return shadow->base;
    bool has_overflowed = trace_main_stack(shadow->trace).start - bottom < LIMIT_GUEST_MEMORY;
    return has_overflowed ? trace_main_stack(shadow->trace).start : top->body_sp;
}

static uint64_t linked_address(const Shadow *shadow) {
    uint64_t own = shadow->top ? view_frame_pointer(shadow, shadow->top) : 0;
    return own ? shadow_read_word(shadow, own) : shadow_value(shadow, shadow->arch->fp);
}

/* The running frame comes first, because what it points to stays in view in the others. */
static void add_live(ViewStore *store, Rows *rows, const Chain *chain, uint64_t bottom,
                     GPtrArray *frames) {
    const Shadow *shadow = rows->shadow;
    Focus focus = {rows, 0, linked_address(shadow)};
    unsigned place = chain->count + (chain->fold_at != 0);
    g_ptr_array_set_size(frames, (gint)place);
    for (unsigned i = chain->count; i-- > 0;) {
        const Frame *frame = chain->frames[i];
        if (i + 1 == chain->fold_at) {
            FrameView *fold = frames->pdata[--place] = view_new(rows, FRAME_FOLDED, "");
            fold->folded = chain->frames[i + 1]->height - frame->height - 1;
            bottom = frame_at_height(shadow->top, frame->height + 1)->cfa;
        }
        ViewOrder order = {frame, {bottom, chain->tops[i]}, chain->located, has_twin(chain, frame)};
        frames->pdata[--place] = view_store_get(store, rows, &focus, &order);
        if (frame == shadow->top)
            focus.pointer_count = rows->pointers->len;
        bottom = MAX(bottom, chain->tops[i]);
    }
}

static Rows start_rows(SnapshotBuilder *builder, StepNumber since, Chain *chain) {
    const Shadow *shadow = builder->shadow;
    if (++builder->taken % SNAPSHOTS_PER_POOL == 0) {
        view_strings_release(builder->strings);
        builder->strings = view_strings_new();
    }
    chain->located = g_array_set_size(builder->located, 0);
    find_chain(shadow, chain);
    find_touched(shadow, since, g_array_set_size(builder->touched, 0));
    focus_find_pointers(shadow, chain->located, g_array_set_size(builder->pointers, 0));
    return (Rows){.shadow = shadow,
                  .since = since,
                  .touched = builder->touched,
                  .pointers = builder->pointers,
                  .spare = builder->spare,
                  .strings = builder->strings};
}

Snapshot *snapshot_builder_build(SnapshotBuilder *builder, StepNumber since) {
    Shadow *shadow = builder->shadow;
    Chain chain;
    Rows rows = start_rows(builder, since, &chain);
    Snapshot *snapshot = g_new0(Snapshot, 1);
    snapshot->strings = g_rc_box_acquire(builder->strings);
    uint64_t bottom = bottom_of(shadow), fp = shadow_value(shadow, shadow->arch->fp);
    snapshot->stack_pointer = shadow_sp(shadow);
    snapshot->frames = g_ptr_array_new_with_free_func(view_release);
    add_live(builder->store, &rows, &chain, bottom, snapshot->frames);
    shadow->cells.edited = (Range){0, 0};
    views_add_stale(&rows, chain.count ? MIN(bottom, chain.tops[0]) : bottom, snapshot->frames);
    snapshot->panel = views_panel(&rows);
    for (unsigned i = 0; i < chain.count; i++)
        if (chain.frames[i]->frame_base == fp)
            snapshot->frame_pointer = fp;
    return snapshot;
}

GArray *snapshot_builder_running_rows(SnapshotBuilder *builder, StepNumber since) {
    Chain chain;
    Rows rows = start_rows(builder, since, &chain);
    if (chain.count == 0)
        return slots_new();
    ViewOrder order = {builder->shadow->top,
                       {bottom_of(builder->shadow), chain.tops[chain.count - 1]},
                       chain.located,
                       false};
    FrameView *view = view_of_rows(&rows, &order);
    GArray *slots = g_array_ref(view->slots);
    view_release(view);
    return slots;
}
