#include "diagram/diagram.h"

#include <string.h>

#include "base/limits.h"
#include "diagram/build.h"

enum {
    USUAL_FIELD = 16,
    NARROW_FIELD = 26,
    WIDE_FIELD = 48,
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
    bool flip = sheet->options->flip;
    g_string_chunk_clear(sheet->strings);
    diagram->scene = scene;
    diagram->registers_heading = cell_phrase(sheet, "diagram.registers");
    box_restart(&diagram->stack, cell_phrase(sheet, flip ? "diagram.flipped" : "diagram.stack"));
    box_restart(&diagram->panel, cell_phrase(sheet, "diagram.panel"));
    g_array_set_size(diagram->markers, 0);
    g_array_set_size(diagram->registers, 0);
    g_array_set_size(diagram->asides, 0);
    build_stack(sheet, diagram);
    place_markers(sheet, diagram);
    build_panel(sheet, diagram);
    build_registers(sheet, diagram);
    build_asides(sheet, diagram);
    if (flip) {
        box_flip(&diagram->stack);
        box_flip(&diagram->panel);
    }
    return diagram;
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
static Widths measure_sheet(Sheet *sheet) {
    Measure measure = {.widths.field = USUAL_FIELD};
    for (unsigned d = 0; d < sheet->story->scenes->len; d++) {
        const Diagram *diagram = sheet_diagram(sheet, sheet->story->scenes->pdata[d]);
        measure_box(&measure, &diagram->stack);
        measure_box(&measure, &diagram->panel);
        for (unsigned i = 0; i < diagram->registers->len; i++) {
            const RegisterLine *line = &g_array_index(diagram->registers, RegisterLine, i);
            widen(&measure.widths.name, line->name.width);
            widen(&measure.widths.value, line->value.width);
            widen(&measure.widths.meaning, line->value.width + spaced(line->pointee));
        }
    }
    Widths widths = measure.widths;
    unsigned around = widths_inside(&widths) - widths.field;
    if (measure.title > around)
        widen(&widths.field, measure.title - around);
    unsigned fixed = around + strlen("||") + widths.marks;
    unsigned room = sheet->options->width > fixed ? sheet->options->width - fixed : 0;
    if (sheet->detail != DETAIL_TEXT) /* which has no columns to keep to */
        room = sheet->detail == DETAIL_TITLED ? NARROW_FIELD : WIDE_FIELD;
    widths.field = MIN(widths.field, MAX(room, measure.offset + LEAST_LABEL));
    return widths;
}

Sheet *sheet_new(const Story *story, Detail detail) {
    const Options *options = story->analysis->options;
    const Arch *arch = story->analysis->image->arch;
    Sheet *sheet = g_new0(Sheet, 1);
    *sheet = (Sheet){
        .story = story,
        .options = options,
        .templates = story->analysis->templates,
        .detail = detail,
        .titled = detail != DETAIL_TEXT,
        .sp_name = arch_spell_register(arch, options->syntax, arch->sp, arch->word, 0),
        .fp_name = arch_spell_register(arch, options->syntax, arch->fp, arch->word, 0),
        .diagram.stack = box_new(),
        .diagram.panel = box_new(),
        .diagram.markers = g_array_new(FALSE, FALSE, sizeof(Marker)),
        .diagram.registers = g_array_new(FALSE, FALSE, sizeof(RegisterLine)),
        .diagram.asides = g_array_new(FALSE, FALSE, sizeof(Aside)),
        .strings = g_string_chunk_new(KIB),
        .scratch = g_string_new(NULL),
    };
    for (unsigned i = 0; i < story->scenes->len && !sheet->titled; i++)
        sheet->titled = needs_titles(story->scenes->pdata[i]);
    sheet->widths = measure_sheet(sheet);
    return sheet;
}

void sheet_free(Sheet *sheet) {
    box_clear(&sheet->diagram.stack);
    box_clear(&sheet->diagram.panel);
    g_array_unref(sheet->diagram.markers);
    g_array_unref(sheet->diagram.registers);
    g_array_unref(sheet->diagram.asides);
    g_string_chunk_free(sheet->strings);
    g_string_free(sheet->scratch, TRUE);
    g_free(sheet->sp_name);
    g_free(sheet->fp_name);
    g_free(sheet);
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

const Scene *deepest_scene(const Story *story) {
    const Scene *best = NULL;
    uint64_t best_address = UINT64_MAX;
    for (unsigned i = 0; i < story->scenes->len; i++) {
        const Scene *scene = story->scenes->pdata[i];
        uint64_t address = scene_lowest_address(scene);
        if (!best || address < best_address ||
            (address == best_address && count_values(scene) > count_values(best))) {
            best = scene;
            best_address = address;
        }
    }
    return best;
}
