/* The life of a frame's view, which snapshots may share. */
#include "base/text.h"
#include "stack/views.h"

static void clear_loose(void *data) {
    LooseVariable *loose = data;
    g_free(loose->name);
    g_free(loose->value);
    g_free(loose->place);
}

FrameView *view_new(FrameKind kind, const char *function) {
    FrameView *view = g_rc_box_new(FrameView);
    *view = (FrameView){.kind = kind,
                        .function = text_printable(function),
                        .inlined = g_ptr_array_new_with_free_func(g_free),
                        .slots = slots_new(),
                        .loose = g_array_new(FALSE, FALSE, sizeof(LooseVariable))};
    view->title = g_strdup(view->function);
    g_array_set_clear_func(view->loose, clear_loose);
    return view;
}

static void clear_view(void *data) {
    FrameView *view = data;
    g_free(view->function);
    g_free(view->title);
    g_ptr_array_unref(view->inlined);
    g_array_unref(view->slots);
    g_array_unref(view->loose);
}

void view_release(void *view) {
    g_rc_box_release_full(view, clear_view);
}

static void copy_slots(const GArray *from, GArray *to) {
    for (unsigned i = 0; i < from->len; i++) {
        Slot slot = g_array_index(from, Slot, i);
        slot.name = g_strdup(slot.name);
        slot.value = g_strdup(slot.value);
        slot.label = g_strdup(slot.label);
        slot.offset = g_strdup(slot.offset);
        g_array_append_val(to, slot);
    }
}

static FrameView *view_copy(const FrameView *view) {
    FrameView *copy = view_new(view->kind, view->function);
    g_free(copy->title);
    copy->title = g_strdup(view->title);
    copy->folded = view->folded;
    copy->frame_pointer = view->frame_pointer;
    copy_slots(view->slots, copy->slots);
    for (unsigned i = 0; i < view->inlined->len; i++)
        g_ptr_array_add(copy->inlined, g_strdup(view->inlined->pdata[i]));
    for (unsigned i = 0; i < view->loose->len; i++) {
        const LooseVariable *from = &g_array_index(view->loose, LooseVariable, i);
        LooseVariable loose = {g_strdup(from->name), g_strdup(from->value), g_strdup(from->place)};
        g_array_append_val(copy->loose, loose);
    }
    return copy;
}

void snapshot_unshare(Snapshot *snapshot) {
    for (unsigned i = 0; i < snapshot->frames->len; i++) {
        FrameView *shared = snapshot->frames->pdata[i];
        snapshot->frames->pdata[i] = view_copy(shared);
        view_release(shared);
    }
}
