/* The life of a frame's view, which snapshots may share. */
#include "stack/views.h"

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

FrameView *view_with_rows_of(const FrameView *other) {
    FrameView *view = g_rc_box_new(FrameView);
    *view = (FrameView){.kind = other->kind,
                        .function = other->function,
                        .title = other->function,
                        .slots = g_array_copy(other->slots),
                        .strings = g_rc_box_acquire(other->strings)};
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

void snapshot_unshare(Snapshot *snapshot) {
    for (unsigned i = 0; i < snapshot->frames->len; i++) {
        FrameView *shared = snapshot->frames->pdata[i];
        FrameView *own = snapshot->frames->pdata[i] = g_rc_box_dup(sizeof *shared, shared);
        own->slots = g_array_copy(shared->slots);
        own->loose = shared->loose ? g_array_copy(shared->loose) : NULL;
        own->inlined = shared->inlined ? g_ptr_array_ref(shared->inlined) : NULL;
        own->strings = g_rc_box_acquire(shared->strings);
        view_release(shared);
    }
}

void snapshot_free(Snapshot *snapshot) {
    g_ptr_array_unref(snapshot->frames);
    g_ptr_array_unref(snapshot->panel);
    view_strings_release(snapshot->strings);
    g_free(snapshot);
}
