#include "stack/view_store.h"

#include "base/limits.h"
#include "stack/views.h"

typedef struct {
    FrameView *view; /* NULL if none is kept */
    uint32_t callee; /* a frame does not change while it waits for one call */
    Range range;
    bool has_twin;
    GArray *placed;   /* those that lie in the range */
    GArray *pointers; /* Pointer: those that its rows hold */
    Reliance reliance;
} Kept;

struct ViewStore {
    Kept kept[FOLD_FRAMES];
};

ViewStore *view_store_new(void) {
    return g_new0(ViewStore, 1);
}

void view_store_free(ViewStore *store) {
    for (Kept *kept = store->kept; kept < store->kept + FOLD_FRAMES; kept++) {
        g_clear_pointer(&kept->view, view_release);
        g_clear_pointer(&kept->placed, g_array_unref);
        g_clear_pointer(&kept->pointers, g_array_unref);
        g_clear_pointer(&kept->reliance.names, g_array_unref);
    }
    g_free(store);
}

/* The frames that are drawn are the outermost and the innermost, half of FOLD_FRAMES each. So no
 * two of them share a place, and each snapshot looks at every place that it could reuse later. */
static Kept *place_of(ViewStore *store, const Frame *frame) {
    const unsigned half = FOLD_FRAMES / 2;
    return &store->kept[frame->height < half ? frame->height : half + frame->height % half];
}

/* The call that the frame waits for, or NULL if its rows may depend on the step being shown. */
static const Frame *awaited_callee(const Rows *rows, const ViewOrder *order) {
    const Shadow *shadow = rows->shadow;
    if (order->frame == shadow->top || !order->frame->function ||
        shadow_sp(shadow) > order->range.start)
        return NULL;
    for (unsigned i = 0; i < rows->touched->len; i++)
        if (ranges_overlap(g_array_index(rows->touched, Range, i), order->range))
            return NULL;
    const Frame *callee = frame_at_height(shadow->top, order->frame->height + 1);
    return callee->function ? callee : NULL;
}

/* An optimizer may work a variable out from memory that is not on the stack. */
static bool has_same_memory(const Shadow *shadow, const Frame *frame, const Frame *callee) {
    Range edited = shadow->cells.edited;
    return !edited.end || (edited.end <= callee->cfa &&
                           (frame->routine->is_plain || shadow_on_stack(shadow, edited.start)));
}

static bool is_same_placing(const Placed *a, const Placed *b) {
    return a->variable == b->variable && a->type == b->type && a->address == b->address &&
           ranges_equal(a->range, b->range) && a->call == b->call && a->in_scope == b->in_scope;
}

static bool has_same_variables(const Kept *kept, const GArray *placed) {
    unsigned count = 0;
    for (unsigned i = 0; i < placed->len; i++) {
        const Placed *now = &g_array_index(placed, Placed, i);
        if (ranges_overlap(now->range, kept->range) &&
            (count == kept->placed->len ||
             !is_same_placing(now, &g_array_index(kept->placed, Placed, count++))))
            return false;
    }
    return count == kept->placed->len;
}

static bool shows_change(const FrameView *view, StepNumber since) {
    for (unsigned i = 0; i < view->slots->len; i++) {
        const Slot *slot = &g_array_index(view->slots, Slot, i);
        if (slot->changed || (slot->writer && slot->writer >= since))
            return true;
    }
    return false;
}

static bool still_holds(const Kept *kept, const Rows *rows, const Focus *focus,
                        const ViewOrder *order, const Frame *callee) {
    return kept->callee == callee->call && ranges_equal(kept->range, order->range) &&
           kept->has_twin == order->has_twin &&
           has_same_memory(rows->shadow, order->frame, callee) &&
           !shows_change(kept->view, rows->since) && has_same_variables(kept, order->placed) &&
           focus_agrees(focus, order->frame, kept->view->slots) &&
           pointer_names_hold(rows->shadow, order->frame, kept->reliance.names);
}

static void start_afresh(Kept *kept, const ViewOrder *order, const Frame *callee) {
    if (!kept->placed) {
        kept->placed = g_array_new(FALSE, FALSE, sizeof(Placed));
        kept->pointers = g_array_new(FALSE, FALSE, sizeof(Pointer));
        kept->reliance.names = pointer_names_new();
    }
    kept->callee = callee->call;
    kept->range = order->range;
    kept->has_twin = order->has_twin;
    kept->reliance.is_fleeting = false;
    g_array_set_size(kept->reliance.names, 0);
    g_array_set_size(kept->pointers, 0);
    g_array_set_size(kept->placed, 0);
    for (unsigned i = 0; i < order->placed->len; i++)
        if (ranges_overlap(g_array_index(order->placed, Placed, i).range, order->range))
            g_array_append_val(kept->placed, g_array_index(order->placed, Placed, i));
}

static FrameView *make_and_keep(Kept *kept, const Rows *shared, const Focus *focus,
                                const ViewOrder *order, ViewMaker make) {
    Rows rows = *shared;
    rows.reliance = &kept->reliance;
    unsigned first = rows.pointers->len;
    FrameView *view = make(&rows, focus, order);
    for (unsigned i = first; i < rows.pointers->len; i++)
        g_array_append_val(kept->pointers, g_array_index(rows.pointers, Pointer, i));
    if (!kept->reliance.is_fleeting)
        kept->view = g_rc_box_acquire(view);
    return view;
}

FrameView *view_store_get(ViewStore *store, Rows *rows, const Focus *focus, const ViewOrder *order,
                          ViewMaker make) {
    Kept *kept = place_of(store, order->frame);
    const Frame *callee = awaited_callee(rows, order);
    if (callee && kept->view && still_holds(kept, rows, focus, order, callee)) {
        g_array_append_vals(rows->pointers, kept->pointers->data, kept->pointers->len);
        return g_rc_box_acquire(kept->view);
    }
    g_clear_pointer(&kept->view, view_release);
    if (!callee)
        return make(rows, focus, order);
    start_afresh(kept, order, callee);
    return make_and_keep(kept, rows, focus, order, make);
}
