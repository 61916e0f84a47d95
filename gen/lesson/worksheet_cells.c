#include "lesson/worksheet_cells.h"

#include <inttypes.h>

static void cell_clear(void *data) {
    WorksheetCell *cell = data;
    g_free(cell->place);
    g_free(cell->content);
    g_free(cell->value);
}

static void add_registers(GArray *cells, const Trace *trace, GArray *rows) {
    for (unsigned i = 0; i < rows->len; i++) {
        RegisterRow *row = &g_array_index(rows, RegisterRow, i);
        if (!row->value)
            continue;
        uint64_t low = (uint64_t)row->bits, high = (uint64_t)(row->bits >> 64);
        bool is_address =
            g_str_has_prefix(row->value, "0x") && trace_area(trace, low) == AREA_STACK;
        WorksheetCell cell = {.place = g_strdup_printf("%u", row->reg),
                              .content = g_strdup_printf("%" PRIx64 " %" PRIx64, high, low),
                              .value = g_strdup(row->value),
                              .changed = row->changed,
                              .address = is_address ? low : 0,
                              .row = row};
        g_array_append_val(cells, cell);
    }
}

static void add_slots(GArray *cells, GArray *slots) {
    for (unsigned i = 0; slots && i < slots->len; i++) {
        Slot *slot = &g_array_index(slots, Slot, i);
        if (!slot->value)
            continue;
        WorksheetCell cell = {.place = g_strdup_printf("%#" PRIx64, slot->address),
                              .content = g_strdup_printf("%u", slot->writer),
                              .value = g_strdup(slot->value),
                              .name = slot->role == ROLE_VARIABLE ? slot->name : NULL,
                              .changed = slot->changed,
                              .slot = slot};
        g_array_append_val(cells, cell);
    }
}

static void add_loose(GArray *cells, const FrameView *frame, unsigned depth) {
    for (unsigned i = 0; frame->loose && i < frame->loose->len; i++) {
        LooseVariable *loose = &g_array_index(frame->loose, LooseVariable, i);
        if (!loose->value)
            continue;
        WorksheetCell cell = {.place = g_strdup_printf("%u %s", depth, loose->name),
                              .content = g_strdup(loose->value),
                              .value = g_strdup(loose->value),
                              .name = loose->name,
                              .loose = loose};
        g_array_append_val(cells, cell);
    }
}

GArray *worksheet_cells(const Trace *trace, Scene *scene) {
    GArray *cells = g_array_new(false, false, sizeof(WorksheetCell));
    g_array_set_clear_func(cells, cell_clear);
    add_registers(cells, trace, scene->registers);
    for (unsigned i = 0; i < scene->stack->frames->len; i++) {
        FrameView *frame = scene->stack->frames->pdata[i];
        add_slots(cells, frame->slots);
        add_loose(cells, frame, i);
    }
    for (unsigned i = 0; i < scene->stack->panel->len; i++)
        add_slots(cells, ((PanelObject *)scene->stack->panel->pdata[i])->slots);
    return cells;
}

static void hide_slot(const Pool *strings, Slot *slot, const char *text) {
    /* A label such as "main's rbp" does not hold its value, and "a[1]=1" holds it at the end. */
    const char *found = g_strrstr(slot->label, slot->value);
    if (found) {
        char *label = g_strdup_printf("%.*s%s%s", (int)(found - slot->label), slot->label, text,
                                      found + strlen(slot->value));
        slot->label = pool_take(strings, label);
    }
    slot->target = 0;
    slot->bytes_known = 0;
    memset(slot->bytes, 0, sizeof slot->bytes);
}

void worksheet_cell_hide(const Pool *strings, const WorksheetCell *cell, const char *text) {
    if (cell->slot)
        hide_slot(strings, cell->slot, text);
    if (cell->row) {
        cell->row->hidden = true;
        cell->row->bits = 0;
        cell->row->target = 0;
    }
    const char **value = cell->row    ? &cell->row->value
                         : cell->slot ? &cell->slot->value
                                      : &cell->loose->value;
    *value = pool_copy(strings, text);
}
