/* The life of a frame's view, which snapshots may share. */
#include "view/views.h"

static void clear_pool(void *pool) {
    pool_clear(pool);
}

Pool *view_strings_new(void) {
    Pool *strings = g_rc_box_new(Pool);
    *strings = pool_new();
    return strings;
}

void view_strings_release(Pool *strings) {
    g_rc_box_release_full(strings, clear_pool);
}

FrameView *view_new(const Rows *rows, FrameKind kind, const char *function) {
    FrameView *view = g_rc_box_new(FrameView);
    const char *name = rows_printable(rows, function);
    *view = (FrameView){.kind = kind,
                        .function = name,
                        .title = name,
                        .slots = slots_new(),
                        .strings = g_rc_box_acquire(rows->strings)};
    return view;
}

static void clear_view(void *data) {
    FrameView *view = data;
    g_array_unref(view->slots);
    g_clear_pointer(&view->inlined, g_ptr_array_unref);
    g_clear_pointer(&view->loose, g_array_unref);
    view_strings_release(view->strings);
}

void view_release(void *view) {
    g_rc_box_release_full(view, clear_view);
}

FrameView *view_renew(FrameView *view) {
    FrameView *copy = g_rc_box_dup(sizeof *view, view);
    copy->slots = g_array_copy(view->slots);
    copy->loose = view->loose ? g_array_copy(view->loose) : NULL;
    copy->inlined = view->inlined ? g_ptr_array_ref(view->inlined) : NULL;
    copy->strings = g_rc_box_acquire(view->strings);
    view_release(view);
    return copy;
}

void snapshot_unshare(Snapshot *snapshot) {
    for (unsigned i = 0; i < snapshot->frames->len; i++)
        snapshot->frames->pdata[i] = view_renew(snapshot->frames->pdata[i]);
}

void snapshot_free(Snapshot *snapshot) {
    g_ptr_array_unref(snapshot->frames);
    g_ptr_array_unref(snapshot->panel);
    view_strings_release(snapshot->strings);
    g_free(snapshot);
}
