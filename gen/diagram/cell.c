#include <string.h>

#include "base/text.h"
#include "diagram/ascii.h"
#include "diagram/build.h"
#include "story/worksheet.h"

Cell cell_of(Sheet *sheet, const char *text) {
    if (!text)
        return EMPTY_CELL;
    unsigned length = 0;
    while (text[length] && (unsigned char)text[length] < 0x80)
        length++;
    if (!text[length])
        return (Cell){text, length};
    if (!sheet->options->ascii)
        return (Cell){text, text_width(text)};
    g_autofree char *plain = ascii_from_utf8(text, ASCII_LABEL);
    return (Cell){g_string_chunk_insert(sheet->strings, plain), strlen(plain)};
}

static Cell cell_copy(Sheet *sheet, const char *text) {
    return cell_of(sheet, g_string_chunk_insert(sheet->strings, text));
}

Cell cell_phrase(Sheet *sheet, const char *id) {
    return cell_of(sheet, templates_text(sheet->templates, id));
}

Cell cell_fill(Sheet *sheet, const char *id, ...) {
    va_list pairs;
    va_start(pairs, id);
    g_autofree char *text = templates_fill_valist(sheet->templates, id, pairs);
    va_end(pairs);
    return cell_copy(sheet, text);
}

Cell cell_count(Sheet *sheet, const char *id, uint64_t count) {
    g_autofree char *number = text_count(count);
    return cell_fill(sheet, id, "count", number, NULL);
}

Cell cell_join(Sheet *sheet, const char *first, const char *second) {
    g_string_assign(sheet->scratch, first);
    return cell_copy(sheet, g_string_append(sheet->scratch, second)->str);
}

/* By hand, because printf would take a third of the time that a long page does. */
Cell cell_hex(Sheet *sheet, const char *prefix, uint64_t number) {
    char digits[sizeof "ffffffffffffffff"] = "";
    char *at = digits + sizeof digits - 1;
    do {
        *--at = "0123456789abcdef"[number % 16];
    } while (number /= 16);
    return cell_join(sheet, prefix, at);
}

Cell cell_address(Sheet *sheet, const Scene *scene, uint64_t address) {
    return worksheet_hides_address(sheet->story, scene, address) ? cell_of(sheet, WORKSHEET_BLANK)
                                                                 : cell_hex(sheet, "0x", address);
}
