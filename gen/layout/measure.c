/* The widths that all the diagrams of a page share. */
#include "base/parallel.h"
#include "layout/build.h"

enum {
    USUAL_FIELD = 16,
    NARROW_FIELD = 26,
    WIDE_FIELD = 48,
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

typedef struct {
    const Sheet *sheet;
    WidthTally shares[MOST_WORKERS];
} Survey;

static void measure_batch(void *data, unsigned worker, Range scenes) {
    Survey *survey = data;
    g_autoptr(Sheet) sheet = sheet_copy(survey->sheet);
    WidthTally measure = survey->shares[worker];
    for (uint64_t i = scenes.start; i < scenes.end; i++) {
        const Diagram *diagram = sheet_diagram(sheet, sheet->lesson->scenes->pdata[i]);
        measure_box(&measure, &diagram->stack);
        measure_box(&measure, &diagram->panel);
        measure_registers(&measure, diagram->registers);
    }
    survey->shares[worker] = measure;
}

static WidthTally measure_scenes(const Sheet *sheet) {
    Survey survey = {.sheet = sheet};
    parallel_run((Task){measure_batch, NULL, &survey}, sheet->lesson->scenes->len);
    WidthTally all = {.widths.field = USUAL_FIELD};
    for (const WidthTally *share = survey.shares; share < survey.shares + MOST_WORKERS; share++) {
        widen(&all.widths.place, share->widths.place);
        widen(&all.widths.field, share->widths.field);
        widen(&all.widths.bytes, share->widths.bytes);
        widen(&all.widths.marks, share->widths.marks);
        widen(&all.widths.name, share->widths.name);
        widen(&all.widths.value, share->widths.value);
        widen(&all.widths.meaning, share->widths.meaning);
        widen(&all.offset, share->offset);
        widen(&all.title, share->title);
    }
    return all;
}

/* The box grows to hold every label and title, as far as the page's width allows. */
Widths measure_sheet(const Sheet *sheet) {
    WidthTally measure = measure_scenes(sheet);
    Widths widths = measure.widths;
    unsigned around = widths_inside(&widths) - widths.field;
    if (measure.title > around)
        widen(&widths.field, measure.title - around);
    unsigned fixed = around + strlen("||") + widths.marks;
    unsigned room = sheet->options->view.width > fixed ? sheet->options->view.width - fixed : 0;
    if (sheet->detail != DETAIL_TEXT) /* which has no columns to keep to */
        room = sheet->detail == DETAIL_TITLED ? NARROW_FIELD : WIDE_FIELD;
    widths.field = MIN(widths.field, MAX(room, measure.offset + LEAST_LABEL));
    return widths;
}
