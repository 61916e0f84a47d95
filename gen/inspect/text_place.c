#include "inspect/place.h"

#include <inttypes.h>

#include "base/text.h"
#include "inspect/text_path.h"
#include "wording/phrases.h"

char *place_start_name(unsigned index) {
    return index ? g_strdup_printf("argv[%u]", index - 1) : g_strdup("argc");
}

char *place_name(const Shadow *shadow, const LocatedObject *located) {
    if (located->variable)
        return text_printable(located->variable->name);
    return g_strdup_printf("%s#%" PRIu32, phrase_text(shadow->analysis->templates, PHRASE_ROW_HEAP),
                           located->block + 1);
}

GString *place_path_name(const Shadow *shadow, const LocatedObject *located) {
    g_autofree char *name = place_name(shadow, located);
    GString *path = g_string_new(name);
    if (!located->variable && located->type && located->type->kind != TYPE_ARRAY)
        g_string_append(path, "->");
    return path;
}

char *place_part_name(const Shadow *shadow, const LocatedObject *located, Range range,
                      LocatedObject *part) {
    g_autoptr(GString) name = place_path_name(shadow, located);
    TextPath path = {located->type, located->address, name};
    if (path.type)
        path_narrow(&path, range);
    *part = *located;
    part->type = path.type;
    part->address = path.address;
    return path_text(name);
}
