#include "layout/diagram.h"

#include "layout/build.h"

static bool needs_titles(const Scene *scene) {
    const GPtrArray *frames = scene->stack->frames;
    unsigned count = 0;
    while (count < frames->len && ((FrameView *)frames->pdata[count])->kind != FRAME_STALE)
        count++;
    for (unsigned i = 0; i < count; i++) {
        Direction direction = ((FrameView *)frames->pdata[i])->direction;
        if (direction.is_emphasized || direction.remark)
            return true;
    }
    if (count != 2)
        return count > 2;
    const FrameView *caller = frames->pdata[0], *callee = frames->pdata[1];
    return !caller->frame_pointer || g_strcmp0(caller->function, callee->function) == 0;
}

static void build_registers(Sheet *sheet, Diagram *diagram) {
    const GArray *rows = diagram->scene->registers;
    for (unsigned i = 0; i < rows->len; i++) {
        const RegisterRow *row = &g_array_index(rows, RegisterRow, i);
        RegisterLine line = {
            .source = row,
            .name = cell_directed(sheet, row->name, row->direction),
            .value = cell_of(sheet, row->value ? row->value : "—"),
            .pointee = row->pointee ? cell_join(sheet, "= ", row->pointee, "") : EMPTY_CELL,
            .remark = row->remark    ? cell_join(sheet, "← ", row->remark, "")
                      : row->changed ? cell_phrase(sheet, PHRASE_DIAGRAM_UPDATED)
                                     : EMPTY_CELL,
            .bare_remark = cell_of(sheet, row->remark),
            .stands_out = i > 0 && row->changed,
        };
        if (row->direction.remark) {
            line.remark = cell_callout(sheet, EMPTY_CELL, row->name, row->direction);
            line.bare_remark = EMPTY_CELL;
        }
        if (row->direction.folding != FOLDING_HIDDEN)
            g_array_append_val(diagram->registers, line);
    }
}

static Box box_new(void) {
    return (Box){EMPTY_CELL, g_array_new(FALSE, FALSE, sizeof(Band)),
                 g_array_new(FALSE, FALSE, sizeof(Row))};
}

static void box_clear(Box *box) {
    g_array_unref(box->bands);
    g_array_unref(box->rows);
}

static void box_restart(Box *box, Cell heading) {
    box->heading = heading;
    g_array_set_size(box->bands, 0);
    g_array_set_size(box->rows, 0);
}

static void box_flip(Box *box) {
    Box flipped = box_new();
    flipped.heading = box->heading;
    for (unsigned i = box->rows->len; i-- > 0;)
        g_array_append_val(flipped.rows, g_array_index(box->rows, Row, i));
    for (unsigned i = box->bands->len; i-- > 0;) {
        Band band = g_array_index(box->bands, Band, i);
        band.first = box->rows->len - band.first - band.count;
        g_array_append_val(flipped.bands, band);
    }
    box_clear(box);
    *box = flipped;
}

const Diagram *sheet_diagram(Sheet *sheet, const Scene *scene) {
    Diagram *diagram = &sheet->diagram;
    pool_empty(&sheet->strings);
    diagram->scene = scene;
    diagram->registers_heading = cell_phrase(sheet, PHRASE_DIAGRAM_REGISTERS);
    box_restart(&diagram->stack, cell_phrase(sheet, sheet->view->flip ? PHRASE_DIAGRAM_FLIPPED
                                                                      : PHRASE_DIAGRAM_STACK));
    box_restart(&diagram->panel, cell_phrase(sheet, PHRASE_DIAGRAM_PANEL));
    g_array_set_size(diagram->markers, 0);
    g_array_set_size(diagram->registers, 0);
    g_array_set_size(diagram->asides, 0);
    build_stack(sheet, diagram);
    place_markers(sheet, diagram);
    build_panel(sheet, diagram);
    build_registers(sheet, diagram);
    build_asides(sheet, diagram);
    if (sheet->view->flip) {
        box_flip(&diagram->stack);
        box_flip(&diagram->panel);
    }
    return diagram;
}

Sheet *sheet_new(const Lesson *lesson, Detail detail) {
    Sheet *sheet = g_new0(Sheet, 1);
    *sheet = (Sheet){
        .lesson = lesson,
        .view = lesson->view,
        .detail = detail,
        .titled = detail != DETAIL_TEXT,
        .diagram.stack = box_new(),
        .diagram.panel = box_new(),
        .diagram.markers = g_array_new(FALSE, FALSE, sizeof(Marker)),
        .diagram.registers = g_array_new(FALSE, FALSE, sizeof(RegisterLine)),
        .diagram.asides = g_array_new(FALSE, FALSE, sizeof(Aside)),
        .strings = pool_new(),
    };
    if (lesson->level == LEVEL_SOURCE) {
        sheet->atlas = atlas_new(lesson, detail == DETAIL_TEXT ? MEDIUM_TEXT : MEDIUM_PICTURE);
        return sheet;
    }
    for (unsigned i = 0; i < lesson->scenes->len && !sheet->titled; i++)
        sheet->titled = needs_titles(lesson->scenes->pdata[i]);
    sheet->widths = measure_sheet(sheet);
    return sheet;
}

void sheet_free(Sheet *sheet) {
    box_clear(&sheet->diagram.stack);
    box_clear(&sheet->diagram.panel);
    g_array_unref(sheet->diagram.markers);
    g_array_unref(sheet->diagram.registers);
    g_array_unref(sheet->diagram.asides);
    pool_clear(&sheet->strings);
    g_clear_pointer(&sheet->atlas, atlas_free);
    g_free(sheet);
}

bool sheet_repeats(Sheet *sheet, const Scene *scene) {
    return sheet->atlas && atlas_graph(sheet->atlas, scene)->repeats;
}

uint64_t scene_lowest_address(const Scene *scene) {
    uint64_t lowest = scene->stack->stack_pointer;
    for (unsigned i = 0; i < scene->stack->frames->len; i++) {
        const FrameView *frame = scene->stack->frames->pdata[i];
        if (frame->kind == FRAME_LIVE && frame->slots->len)
            lowest = MIN(lowest, g_array_index(frame->slots, Slot, frame->slots->len - 1).address);
    }
    return lowest;
}

static unsigned count_values(const Scene *scene) {
    unsigned count = 0;
    for (unsigned f = 0; f < scene->stack->frames->len; f++) {
        const FrameView *frame = scene->stack->frames->pdata[f];
        for (unsigned i = 0; frame->kind == FRAME_LIVE && i < frame->slots->len; i++)
            count += g_array_index(frame->slots, Slot, i).value != NULL;
    }
    return count;
}

static const Scene *fullest_scene(const Lesson *lesson) {
    const Scene *best = NULL;
    unsigned most = 0;
    for (unsigned i = 0; i < lesson->scenes->len; i++) {
        const Scene *scene = lesson->scenes->pdata[i];
        unsigned count = 0;
        FOR_EACH_IN (const MemorySlot, slot, scene->memory->slots)
            count += slot->role == ROLE_VARIABLE && !slot->stale && value_is_known(&slot->value);
        best = count >= most ? scene : best;
        most = MAX(most, count);
    }
    return best;
}

const Scene *deepest_scene(const Lesson *lesson) {
    if (lesson->level == LEVEL_SOURCE)
        return fullest_scene(lesson);
    const Scene *best = NULL;
    uint64_t best_address = UINT64_MAX;
    for (unsigned i = 0; i < lesson->scenes->len; i++) {
        const Scene *scene = lesson->scenes->pdata[i];
        uint64_t address = scene_lowest_address(scene);
        if (!best || address < best_address ||
            (address == best_address && count_values(scene) > count_values(best))) {
            best = scene;
            best_address = address;
        }
    }
    return best;
}
