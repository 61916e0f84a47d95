/* The view of a live frame: first its rows, and then what changes more often than they do. */
#include "view/views.h"

static void add_library_rows(Rows *rows, Range range) {
    const Frame *frame = rows->frame;
    uint64_t pushed = frame->is_kernel ? 0 : shadow_pushed_by_call(rows->shadow);
    uint64_t edge = MAX(range.start, range.end - MIN(pushed, range.end - range.start));
    if (range.start < edge)
        rows_add_blank(rows, (Range){range.start, edge}, ROLE_LIBRARY,
                       frame->is_kernel ? "row.kernel" : "row.library");
    rows_add_unnamed(rows, (Range){edge, range.end});
}

FrameView *view_of_rows(const Rows *shared, const ViewOrder *order) {
    const Frame *frame = order->frame;
    const char *name = frame->function ? frame->function->name : frame->library;
    FrameView *view = view_new(
        shared, frame->function ? FRAME_LIVE : FRAME_LIBRARY,
        name ? name : rows_phrase(shared, frame->is_kernel ? "row.kernel" : "row.library"));
    Rows rows = *shared;
    rows.frame = frame;
    rows.slots = view->slots;
    if (order->range.start >= order->range.end || !shadow_on_stack(rows.shadow, order->range.start))
        return view;
    if (frame->function)
        rows_add_frame(&rows, order->range, order->located);
    else
        add_library_rows(&rows, order->range);
    slots_reverse(view->slots);
    return view;
}

uint64_t view_frame_pointer(const Shadow *shadow, const Frame *frame) {
    bool is_lost =
        frame == shadow->top && frame->frame_base != shadow_value(shadow, shadow->arch->fp);
    return frame->function && !is_lost ? frame->frame_base : 0;
}

void view_add_words(FrameView *view, const Rows *shared, const ViewOrder *order,
                    Reliance *reliance) {
    Rows rows = *shared;
    rows.frame = order->frame;
    rows.strings = view->strings;
    rows.reliance = reliance;
    g_clear_pointer(&view->inlined, g_ptr_array_unref);
    g_clear_pointer(&view->loose, g_array_unref);
    view_add_loose(&rows, view);
    view->title = order->has_twin ? view_title(&rows) : view->function;
}
