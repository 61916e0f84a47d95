#include "base/buffer.h"
#include "base/text.h"
#include "diagram/ascii.h"
#include "diagram/build.h"
#include "story/worksheet.h"

Cell cell_of(Sheet *sheet, const char *text) {
    if (!text)
        return EMPTY_CELL;
    unsigned length = 0;
    while ((signed char)text[length] > 0)
        length++;
    if (!text[length])
        return (Cell){text, length, length};
    if (!sheet->options->ascii)
        return (Cell){text, length + text_width(text + length), strlen(text)};
    g_autofree char *plain = ascii_from_utf8(text, ASCII_LABEL);
    return (Cell){g_string_chunk_insert(sheet->strings, plain), strlen(plain), strlen(plain)};
}

static Cell cell_of_scratch(Sheet *sheet) {
    const GString *text = sheet->scratch;
    return cell_of(sheet, g_string_chunk_insert_len(sheet->strings, text->str, (gssize)text->len));
}

Cell cell_phrase(Sheet *sheet, const char *id) {
    return cell_of(sheet, templates_text(sheet->templates, id));
}

Cell cell_fill(Sheet *sheet, const char *id, ...) {
    va_list pairs;
    va_start(pairs, id);
    templates_append(buffer_empty(sheet->scratch), sheet->templates, id, pairs);
    va_end(pairs);
    return cell_of_scratch(sheet);
}

Cell cell_count(Sheet *sheet, const char *id, uint64_t count) {
    text_append_count(buffer_empty(sheet->scratch), count);
    return cell_fill(sheet, id, "count", cell_of_scratch(sheet).text, NULL);
}

Cell cell_join(Sheet *sheet, const char *first, const char *second) {
    buffer_add(buffer_empty(sheet->scratch), first);
    buffer_add(sheet->scratch, second);
    return cell_of_scratch(sheet);
}

Cell cell_address(Sheet *sheet, const Scene *scene, uint64_t address) {
    if (worksheet_hides_address(sheet->story, scene, address))
        return cell_of(sheet, WORKSHEET_BLANK);
    const char *text = HEX(address);
    unsigned length = strlen(text);
    return (Cell){g_string_chunk_insert_len(sheet->strings, text, length), length, length};
}
