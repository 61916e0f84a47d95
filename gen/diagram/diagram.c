#include "diagram/diagram.h"

#include <string.h>

#include "diagram/build.h"

enum {
    USUAL_FIELD = 16,
    LEAST_LABEL = 6, /* beside an offset, however narrow the page */
    TITLE_MARGINS = 4,
};

static bool needs_titles(const Scene *scene) {
    const GPtrArray *frames = scene->stack->frames;
    unsigned count = 0;
    while (count < frames->len && ((FrameView *)frames->pdata[count])->kind != FRAME_STALE)
        count++;
    if (count != 2)
        return count > 2;
    const FrameView *caller = frames->pdata[0], *callee = frames->pdata[1];
    return !caller->frame_pointer || g_strcmp0(caller->function, callee->function) == 0;
}

static void build_registers(Sheet *sheet, Diagram *diagram) {
    const GArray *rows = diagram->scene->registers;
    for (unsigned i = 0; i < rows->len; i++) {
        const RegisterRow *row = &g_array_index(rows, RegisterRow, i);
        RegisterLine line = {row, cell_of(sheet, row->name),
                             cell_of(sheet, row->value ? row->value : "—"), EMPTY_CELL, EMPTY_CELL};
        if (row->pointee)
            line.pointee = cell_join(sheet, "= ", row->pointee);
        if (row->remark)
            line.remark = cell_join(sheet, "← ", row->remark);
        else if (row->changed)
            line.remark = cell_phrase(sheet, "diagram.updated");
        g_array_append_val(diagram->registers, line);
    }
}

static Box box_new(Cell heading) {
    return (Box){heading, g_array_new(FALSE, FALSE, sizeof(Band)),
                 g_array_new(FALSE, FALSE, sizeof(Row))};
}

static void box_clear(Box *box) {
    g_array_unref(box->bands);
    g_array_unref(box->rows);
}

static void box_flip(Box *box) {
    Box flipped = box_new(box->heading);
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

static Diagram diagram_build(Sheet *sheet, const Scene *scene, Cell heading) {
    Diagram diagram = {
        scene,
        box_new(heading),
        box_new(cell_phrase(sheet, "diagram.panel")),
        g_array_new(FALSE, FALSE, sizeof(Marker)),
        g_array_sized_new(FALSE, FALSE, sizeof(RegisterLine), scene->registers->len),
        g_array_new(FALSE, FALSE, sizeof(Aside)),
    };
    build_stack(sheet, &diagram);
    place_markers(sheet, &diagram);
    build_panel(sheet, &diagram);
    build_registers(sheet, &diagram);
    build_asides(sheet, &diagram);
    if (sheet->options->flip) {
        box_flip(&diagram.stack);
        box_flip(&diagram.panel);
    }
    return diagram;
}

static void diagram_clear(void *data) {
    Diagram *diagram = data;
    box_clear(&diagram->stack);
    box_clear(&diagram->panel);
    g_array_unref(diagram->markers);
    g_array_unref(diagram->registers);
    g_array_unref(diagram->asides);
}

unsigned widths_inside(const Widths *widths) {
    return (widths->place ? widths->place + 1 : 0) + widths->field + strlen(" [  ] ") +
           (widths->bytes ? widths->bytes + 1 : 0);
}

typedef struct {
    Widths widths;
    unsigned offset, title;
} Measure;

static void widen(unsigned *width, unsigned needed) {
    *width = MAX(*width, needed);
}

static unsigned spaced(Cell cell) {
    return cell.width ? cell.width + 1 : 0;
}

static void measure_box(Measure *measure, const Box *box) {
    for (unsigned i = 0; i < box->rows->len; i++) {
        const Row *row = &g_array_index(box->rows, Row, i);
        widen(&measure->widths.place, row->place.width);
        widen(&measure->widths.field, row->label.width + spaced(row->offset));
        widen(&measure->widths.bytes, strcspn(row->bytes, "\n"));
        widen(&measure->widths.marks, spaced(row->pointers) + spaced(row->state));
        widen(&measure->offset, spaced(row->offset));
    }
    for (unsigned i = 0; i < box->bands->len; i++)
        widen(&measure->title, g_array_index(box->bands, Band, i).title.width + TITLE_MARGINS);
}

/* The box grows to hold every label and title, as far as the page's width allows. */
static Widths measure_sheet(const Sheet *sheet) {
    Measure measure = {.widths.field = USUAL_FIELD};
    for (unsigned d = 0; d < sheet->diagrams->len; d++) {
        const Diagram *diagram = sheet_diagram(sheet, d);
        measure_box(&measure, &diagram->stack);
        measure_box(&measure, &diagram->panel);
        for (unsigned i = 0; i < diagram->registers->len; i++) {
            const RegisterLine *line = &g_array_index(diagram->registers, RegisterLine, i);
            widen(&measure.widths.name, line->name.width);
            widen(&measure.widths.value, line->value.width);
        }
    }
    Widths widths = measure.widths;
    unsigned around = widths_inside(&widths) - widths.field;
    if (measure.title > around)
        widen(&widths.field, measure.title - around);
    unsigned fixed = around + strlen("||") + widths.marks;
    unsigned room = sheet->options->width > fixed ? sheet->options->width - fixed : 0;
    widths.field = MIN(widths.field, MAX(room, measure.offset + LEAST_LABEL));
    return widths;
}

static const char *register_name(Sheet *sheet, const Arch *arch, Register reg) {
    g_autofree char *name = arch_spell_register(arch, sheet->options->syntax, reg, arch->word, 0);
    return g_string_chunk_insert(sheet->strings, name);
}

Sheet *sheet_new(const Story *story, Detail detail) {
    const Analysis *analysis = story->analysis;
    const Arch *arch = analysis->image->arch;
    Sheet *sheet = g_new0(Sheet, 1);
    *sheet = (Sheet){
        .story = story,
        .options = analysis->options,
        .templates = analysis->templates,
        .detail = detail,
        .titled = detail != DETAIL_TEXT,
        .diagrams = g_array_sized_new(FALSE, FALSE, sizeof(Diagram), story->scenes->len),
        .strings = g_string_chunk_new(1 << 14),
        .scratch = g_string_new(NULL),
    };
    g_array_set_clear_func(sheet->diagrams, diagram_clear);
    sheet->sp_name = register_name(sheet, arch, arch->sp);
    sheet->fp_name = register_name(sheet, arch, arch->fp);
    sheet->registers_heading = cell_phrase(sheet, "diagram.registers");
    for (unsigned i = 0; i < story->scenes->len && !sheet->titled; i++)
        sheet->titled = needs_titles(story->scenes->pdata[i]);
    Cell heading = cell_phrase(sheet, sheet->options->flip ? "diagram.flipped" : "diagram.stack");
    for (unsigned i = 0; i < story->scenes->len; i++) {
        Diagram diagram = diagram_build(sheet, story->scenes->pdata[i], heading);
        g_array_append_val(sheet->diagrams, diagram);
    }
    sheet->widths = measure_sheet(sheet);
    return sheet;
}

void sheet_free(Sheet *sheet) {
    g_array_unref(sheet->diagrams);
    g_string_chunk_free(sheet->strings);
    g_string_free(sheet->scratch, TRUE);
    g_free(sheet);
}

const Diagram *sheet_diagram(const Sheet *sheet, unsigned index) {
    return &g_array_index(sheet->diagrams, Diagram, index);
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

static unsigned count_values(const Box *box) {
    unsigned count = 0;
    for (unsigned i = 0; i < box->rows->len; i++) {
        const Slot *slot = g_array_index(box->rows, Row, i).slot;
        count += slot && slot->value && !slot->stale;
    }
    return count;
}

const Diagram *sheet_deepest(const Sheet *sheet) {
    const Diagram *best = NULL;
    uint64_t best_address = UINT64_MAX;
    for (unsigned i = 0; i < sheet->diagrams->len; i++) {
        const Diagram *diagram = sheet_diagram(sheet, i);
        uint64_t address = scene_lowest_address(diagram->scene);
        if (!best || address < best_address ||
            (address == best_address &&
             count_values(&diagram->stack) > count_values(&best->stack))) {
            best = diagram;
            best_address = address;
        }
    }
    return best;
}
