/* The widths that all the diagrams of a page share. */
#include <string.h>

#include "layout/build.h"

enum {
    USUAL_FIELD = 16,
    NARROW_FIELD = 26,
    WIDE_FIELD = 48,
    LEAST_SHARED_FIELD = 20,
    LEAST_LABEL = 6, /* beside an offset, however narrow the page */
    TITLE_MARGINS = 4,
};

unsigned widths_inside(const Widths *widths) {
    return (widths->place ? widths->place + 1 : 0) + widths->field + strlen(" [  ] ") +
           (widths->bytes ? widths->bytes + 1 : 0);
}

typedef struct {
    Widths widths;
    unsigned offset, title;
    bool has_columns;
} WidthTally;

static void widen(unsigned *width, unsigned needed) {
    *width = MAX(*width, needed);
}

static unsigned spaced(Cell cell) {
    return cell.width ? cell.width + 1 : 0;
}

static void measure_box(WidthTally *measure, const Box *box) {
    for (unsigned i = 0; i < box->rows->len; i++) {
        const Row *row = &g_array_index(box->rows, Row, i);
        widen(&measure->widths.place, row->place.width);
        widen(&measure->widths.field, row->label.width + spaced(row->offset));
        widen(&measure->widths.bytes, *row->bytes ? strcspn(row->bytes, "\n") : 0);
        widen(&measure->widths.marks, spaced(row->pointers) + spaced(row->state));
        widen(&measure->offset, spaced(row->offset));
    }
    for (unsigned i = 0; i < box->bands->len; i++)
        widen(&measure->title, g_array_index(box->bands, Band, i).title.width + TITLE_MARGINS);
}

static void measure_registers(WidthTally *measure, const GArray *registers) {
    for (unsigned i = 0; i < registers->len; i++) {
        const RegisterLine *line = &g_array_index(registers, RegisterLine, i);
        widen(&measure->widths.name, line->name.width);
        widen(&measure->widths.value, line->value.width);
        widen(&measure->widths.meaning, line->value.width + spaced(line->pointee));
    }
}

static WidthTally measure_scenes(Sheet *sheet) {
    WidthTally measure = {.widths.field = USUAL_FIELD};
    for (unsigned i = 0; i < sheet->lesson->scenes->len; i++) {
        const Diagram *diagram = sheet_diagram(sheet, sheet->lesson->scenes->pdata[i]);
        for (unsigned k = 0; k < diagram->columns->len; k++) {
            const Diagram *column = diagram->columns->pdata[k];
            measure_box(&measure, &column->stack);
            measure_box(&measure, &column->panel);
        }
        measure.has_columns |= diagram->columns->len > 1;
        measure_registers(&measure, diagram->registers);
    }
    return measure;
}

/* The box grows to hold every label and title, as far as the page's width allows. */
Widths measure_sheet(Sheet *sheet) {
    WidthTally measure = measure_scenes(sheet);
    Widths widths = measure.widths;
    unsigned around = widths_inside(&widths) - widths.field;
    if (measure.title > around)
        widen(&widths.field, measure.title - around);
    unsigned fixed = around + strlen("||") + widths.marks;
    unsigned room = sheet->view->width > fixed ? sheet->view->width - fixed : 0;
    unsigned half = (sheet->view->width - STACKS_GAP) / 2;
    if (measure.has_columns &&
        half >= fixed + LEAST_SHARED_FIELD) /* labels wrap, so that two fit */
        room = half - fixed;
    if (sheet->detail != DETAIL_TEXT) /* which has no columns to keep to */
        room = sheet->detail == DETAIL_TITLED ? NARROW_FIELD : WIDE_FIELD;
    widths.field = MIN(widths.field, MAX(room, measure.offset + LEAST_LABEL));
    return widths;
}
