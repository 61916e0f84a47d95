#include "base/text.h"
#include "layout/ascii.h"
#include "layout/build.h"
#include "lesson/worksheet.h"

Cell cell_of(Sheet *sheet, const char *text) {
    if (!text)
        return EMPTY_CELL;
    unsigned length = 0;
    while ((signed char)text[length] > 0)
        length++;
    if (!text[length])
        return (Cell){text, length, length};
    if (!sheet->options->view.ascii)
        return (Cell){text, length + text_width(text + length), strlen(text)};
    g_autofree char *plain = ascii_from_utf8(text, ASCII_LABEL);
    return (Cell){pool_copy(&sheet->strings, plain), strlen(plain), strlen(plain)};
}

Cell cell_phrase(Sheet *sheet, const char *id) {
    return cell_of(sheet, templates_text(sheet->templates, id));
}

Cell cell_fill(Sheet *sheet, const char *id, ...) {
    va_list pairs;
    va_start(pairs, id);
    const char *text = pool_fill(&sheet->strings, sheet->templates, id, pairs);
    va_end(pairs);
    return cell_of(sheet, text);
}

Cell cell_count(Sheet *sheet, const char *id, uint64_t count) {
    text_append_count(pool_start(&sheet->strings), count);
    return cell_fill(sheet, id, "count", pool_finish(&sheet->strings), NULL);
}

Cell cell_join(Sheet *sheet, Cell first, Cell second) {
    GString *text = pool_start(&sheet->strings);
    buffer_add_bytes(text, first.text, first.length);
    buffer_add_bytes(text, second.text, second.length);
    return (Cell){pool_finish(&sheet->strings), first.width + second.width, text->len};
}

static Cell lasting_cell(Sheet *sheet, const char *text) {
    Cell cell = cell_of(sheet, text);
    cell.text = pool_copy(&sheet->lasting, cell.text);
    return cell;
}

static Cell lasting_phrase(Sheet *sheet, const char *id) {
    return lasting_cell(sheet, templates_text(sheet->templates, id));
}

void cell_make_stock(Sheet *sheet) {
    sheet->stock = (Stock){
        .registers = lasting_phrase(sheet, "diagram.registers"),
        .stack =
            lasting_phrase(sheet, sheet->options->view.flip ? "diagram.flipped" : "diagram.stack"),
        .panel = lasting_phrase(sheet, "diagram.panel"),
        .updated = lasting_phrase(sheet, "diagram.updated"),
        .dash = lasting_cell(sheet, "—"),
        .arrow = lasting_cell(sheet, "← "),
        .equals = lasting_cell(sheet, "= "),
        .comma = lasting_cell(sheet, ", "),
        .dots = lasting_cell(sheet, "..."),
        .fold_place = lasting_cell(sheet, "...."),
    };
}

Cell cell_address(Sheet *sheet, const Scene *scene, uint64_t address) {
    if (worksheet_hides_address(sheet->lesson, scene, address))
        return cell_of(sheet, WORKSHEET_BLANK);
    Spelled *spelled = &sheet->spelled[address / sizeof(uint32_t) % RECENT_ADDRESSES];
    if (spelled->address != address || !spelled->cell.text)
        *spelled = (Spelled){address, lasting_cell(sheet, HEX_TEXT(address))};
    return spelled->cell;
}
