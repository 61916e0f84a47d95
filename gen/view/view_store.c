#include "view/view_store.h"

#include <string.h>

#include "base/limits.h"

/* What rows are made from, but for memory and variables. It has no padding. */
typedef struct {
    Range range;
    uint64_t sp; /* or the start of the range, if that is higher */
    uint64_t frame_base, body_sp, aligned_sp, dynamic_top;
    uint32_t call, is_built;
} Shape;

typedef struct {
    FrameView *view; /* NULL if none is kept */
    Shape shape;
    bool was_touched;
    GArray *located;  /* those that lie in the range */
    GArray *pointers; /* Pointer: those that its rows hold */
    Reliance reliance;
    unsigned row_names; /* how many of the reliance's names are in rows, and not in the rest */
    uint32_t callee;    /* the call that it was waiting for, or NO_CALL */
    bool has_twin;
    bool is_all_in_rows; /* no variable of it is ever anywhere but in its own range */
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
        g_clear_pointer(&kept->located, g_array_unref);
        g_clear_pointer(&kept->pointers, g_array_unref);
        g_clear_pointer(&kept->reliance.names, g_array_unref);
    }
    g_free(store);
}

/* The frames that are drawn are the outermost and the innermost, half of FOLD_FRAMES each. So no
 * two of them share a place, and each snapshot looks at every place that it could reuse later. */
static Kept *kept_of(ViewStore *store, const Frame *frame) {
    const unsigned half = FOLD_FRAMES / 2;
    return &store->kept[frame->height < half ? frame->height : half + frame->height % half];
}

static Shape shape_of(const Shadow *shadow, const ViewOrder *order) {
    const Frame *frame = order->frame;
    return (Shape){.range = order->range,
                   .sp = MAX(shadow_sp(shadow), order->range.start),
                   .frame_base = frame->frame_base,
                   .body_sp = frame->body_sp,
                   .aligned_sp = frame->aligned_sp,
                   .dynamic_top = frame->dynamic_top,
                   .call = frame->call,
                   .is_built = frame->is_built};
}

static bool is_same_placing(const LocatedObject *a, const LocatedObject *b) {
    return a->variable == b->variable && a->type == b->type && a->address == b->address &&
           ranges_equal(a->range, b->range) && a->call == b->call && a->in_scope == b->in_scope;
}

static bool has_same_variables(const Kept *kept, const GArray *located) {
    unsigned count = 0;
    for (unsigned i = 0; i < located->len; i++) {
        const LocatedObject *now = &g_array_index(located, LocatedObject, i);
        if (ranges_overlap(now->range, kept->shape.range) &&
            (count == kept->located->len ||
             !is_same_placing(now, &g_array_index(kept->located, LocatedObject, count++))))
            return false;
    }
    return count == kept->located->len;
}

static bool rows_hold(const Kept *kept, const Rows *rows, const ViewOrder *order) {
    const Shadow *shadow = rows->shadow;
    Shape shape = shape_of(shadow, order);
    if (!kept->view || kept->reliance.is_fleeting ||
        memcmp(&shape, &kept->shape, sizeof shape) != 0 ||
        ranges_overlap(shadow->cells.edited, order->range))
        return false;
    if (kept->reliance.minds_touches && (kept->was_touched || rows_touch(rows, order->range)))
        return false;
    return has_same_variables(kept, order->located) &&
           pointer_names_hold(shadow, order->frame, kept->reliance.names);
}

static void make_rows(Kept *kept, const Rows *shared, const ViewOrder *order) {
    if (!kept->located) {
        kept->located = g_array_new(FALSE, FALSE, sizeof(LocatedObject));
        kept->pointers = g_array_new(FALSE, FALSE, sizeof(Pointer));
        kept->reliance.names = pointer_names_new();
    }
    kept->shape = shape_of(shared->shadow, order);
    kept->was_touched = rows_touch(shared, order->range);
    kept->reliance = (Reliance){.names = g_array_set_size(kept->reliance.names, 0),
                                .is_fleeting = !order->frame->function};
    g_array_set_size(kept->located, 0);
    for (unsigned i = 0; i < order->located->len; i++)
        if (ranges_overlap(g_array_index(order->located, LocatedObject, i).range, order->range))
            g_array_append_val(kept->located, g_array_index(order->located, LocatedObject, i));
    Rows rows = *shared;
    rows.reliance = &kept->reliance;
    unsigned first = rows.pointers->len;
    g_clear_pointer(&kept->view, view_release);
    kept->view = view_of_rows(&rows, order);
    kept->row_names = kept->reliance.names->len;
    g_array_set_size(kept->pointers, 0);
    for (unsigned i = first; i < rows.pointers->len; i++)
        g_array_append_val(kept->pointers, g_array_index(rows.pointers, Pointer, i));
}

static uint32_t callee_of(const Shadow *shadow, const Frame *frame) {
    const Frame *callee =
        frame == shadow->top ? NULL : frame_at_height(shadow->top, frame->height + 1);
    return callee && callee->function ? callee->call : NO_CALL;
}

/* Whether its title and its variables with no slot still read the same. A frame's registers and
 * place in its code stay while it waits for one call. But an optimizer may work a variable out from
 * memory that is not the frame's. */
static bool words_hold(const Kept *kept, const Shadow *shadow, const ViewOrder *order) {
    Range edited = shadow->cells.edited;
    bool is_below = shadow_on_stack(shadow, edited.start) && edited.end <= order->range.start;
    bool has_waited = kept->callee != NO_CALL && kept->callee == callee_of(shadow, order->frame);
    return kept->has_twin == order->has_twin &&
           (kept->is_all_in_rows ||
            (has_waited && (order->frame->facts->is_plain || !edited.end || is_below)));
}

static bool is_all_in_rows(const Kept *kept, const Frame *frame) {
    const GPtrArray *scopes = frame->function->scopes;
    for (unsigned i = 0; i < scopes->len; i++)
        if (((const Scope *)scopes->pdata[i])->inlined)
            return false;
    unsigned own = 0;
    for (unsigned i = 0; i < kept->located->len; i++) {
        const LocatedObject *located = &g_array_index(kept->located, LocatedObject, i);
        own += located->call == frame->call &&
               located->range.end - located->range.start == located->type->size &&
               range_covers(kept->shape.range, located->address, located->type->size) &&
               location_is_fixed(located->variable);
    }
    return frame->facts->is_plain && own == frame->function->variables->len;
}

static void add_words(Kept *kept, const Rows *rows, const ViewOrder *order) {
    g_array_set_size(kept->reliance.names, kept->row_names);
    kept->callee = callee_of(rows->shadow, order->frame);
    kept->has_twin = order->has_twin;
    kept->is_all_in_rows = is_all_in_rows(kept, order->frame);
    view_add_words(kept->view, rows, order, &kept->reliance);
}

FrameView *view_store_get(ViewStore *store, const Rows *rows, const Focus *focus,
                          const ViewOrder *order) {
    const Frame *frame = order->frame;
    Kept *kept = kept_of(store, frame);
    bool has_rows = frame->function && rows_hold(kept, rows, order);
    bool has_words = has_rows && words_hold(kept, rows->shadow, order);
    if (has_rows && kept->pointers->len)
        g_array_append_vals(rows->pointers, kept->pointers->data, kept->pointers->len);
    if (has_words && kept->view->frame_pointer == view_frame_pointer(rows->shadow, frame) &&
        focus_agrees(focus, frame, kept->view->slots))
        return g_rc_box_acquire(kept->view);
    if (has_rows)
        kept->view = view_renew(kept->view);
    else
        make_rows(kept, rows, order);
    if (!has_words && frame->function)
        add_words(kept, rows, order);
    kept->view->frame_pointer = view_frame_pointer(rows->shadow, frame);
    focus_mark(focus, frame, kept->view);
    return g_rc_box_acquire(kept->view);
}
