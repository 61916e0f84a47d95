#include "support/snapshot_text.h"

#include <inttypes.h>

static const char *shown(const char *text) {
    return text ? text : "-";
}

static void append_slots(GString *out, const GArray *slots) {
    for (unsigned i = 0; i < slots->len; i++) {
        const Slot *slot = &g_array_index(slots, Slot, i);
        g_string_append_printf(out, "%" PRIx64 "+%" PRIu64 " %s %s|%s|%s|%s", slot->address,
                               slot->size, role_name(slot->role), shown(slot->name),
                               shown(slot->value), slot->label, shown(slot->offset));
        g_string_append_printf(out, " %" PRIx64 " %" PRIu64 " %" PRIx64 " %u %d%d%d%d%d%d %x ",
                               slot->array, slot->folded, slot->target, slot->writer, slot->changed,
                               slot->accessed, slot->relevant, slot->red_zone, slot->stale,
                               slot->damaged, slot->bytes_known);
        g_autofree char *bytes = g_base64_encode(slot->bytes, sizeof slot->bytes);
        g_string_append_c(g_string_append(out, bytes), '\n');
    }
}

static void append_frame(GString *out, const FrameView *frame) {
    g_string_append_printf(out, "%d %s %s %" PRIu64 " %" PRIx64 "\n", frame->kind, frame->function,
                           frame->title, frame->folded, frame->frame_pointer);
    for (unsigned i = 0; frame->inlined && i < frame->inlined->len; i++)
        g_string_append_printf(out, "in %s\n", (const char *)frame->inlined->pdata[i]);
    for (unsigned i = 0; frame->loose && i < frame->loose->len; i++) {
        const LooseVariable *loose = &g_array_index(frame->loose, LooseVariable, i);
        g_string_append_printf(out, "%s=%s in %s\n", loose->name, shown(loose->value),
                               shown(loose->place));
    }
    append_slots(out, frame->slots);
}

char *snapshot_text(const Snapshot *snapshot) {
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%" PRIx64 " %" PRIx64 "\n", snapshot->stack_pointer,
                    snapshot->frame_pointer);
    for (unsigned i = 0; i < snapshot->frames->len; i++)
        append_frame(out, snapshot->frames->pdata[i]);
    for (unsigned i = 0; i < snapshot->panel->len; i++) {
        const PanelObject *object = snapshot->panel->pdata[i];
        g_string_append_printf(out, "%s\n", object->title);
        append_slots(out, object->slots);
    }
    return g_string_free(out, FALSE);
}
