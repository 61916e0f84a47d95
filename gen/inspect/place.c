#include "inspect/place.h"

#include <inttypes.h>

#include "base/text.h"
#include "inspect/path.h"
#include "wording/phrases.h"

char *place_start_name(unsigned index) {
    return index ? g_strdup_printf("argv[%u]", index - 1) : g_strdup("argc");
}

char *place_name(const Shadow *shadow, const Placed *placed) {
    if (placed->variable)
        return text_printable(placed->variable->name);
    return g_strdup_printf("%s#%" PRIu32, phrase_text(shadow->analysis->templates, PHRASE_ROW_HEAP),
                           placed->block + 1);
}

GString *place_path_name(const Shadow *shadow, const Placed *placed) {
    g_autofree char *name = place_name(shadow, placed);
    GString *path = g_string_new(name);
    if (!placed->variable && placed->type && placed->type->kind != TYPE_ARRAY)
        g_string_append(path, "->");
    return path;
}

char *place_part_name(const Shadow *shadow, const Placed *placed, Range range, Placed *part) {
    g_autoptr(GString) name = place_path_name(shadow, placed);
    Path path = {placed->type, placed->address, name};
    if (path.type)
        path_narrow(&path, range);
    *part = *placed;
    part->type = path.type;
    part->address = path.address;
    return path_text(name);
}
