#include "inspect/text_path.h"

#include <inttypes.h>

void path_append_member(GString *name, const char *member) {
    if (!name || !member)
        return;
    if (!g_str_has_suffix(name->str, "->"))
        g_string_append_c(name, '.');
    g_string_append(name, member);
}

void path_append_index(GString *name, uint64_t index) {
    if (name)
        g_string_append_printf(name, "[%" PRIu64 "]", index);
}

char *path_text(const GString *name) {
    if (g_str_has_suffix(name->str, "->"))
        return g_strdup_printf("*%.*s", (int)name->len - 2, name->str);
    return g_strdup(name->str);
}

bool path_step(TextPath *path, Range range) {
    Subobject part = {.type = path->type, .address = path->address};
    if (!subobject_step(&part, range))
        return false;
    if (part.member)
        path_append_member(path->name, part.member->name);
    else
        path_append_index(path->name, part.index);
    path->type = part.type;
    path->address = part.address;
    return true;
}

void path_narrow(TextPath *path, Range range) {
    while (path_step(path, range))
        continue;
}
