#include "publish/depfile.h"

#include <string.h>

#include "base/path.h"
#include "pipeline/product.h"

static void append_name(GString *out, const char *name) {
    for (; *name; name++) {
        if (strchr(" \t#:$", *name))
            g_string_append_c(out, *name == '$' ? '$' : '\\');
        g_string_append_c(out, *name);
    }
}

void depfile_append(GString *depfile, const char *target, const GPtrArray *products) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) empty_rules = g_string_new(NULL); /* so that a deleted file stops no build */
    append_name(depfile, target);
    g_string_append_c(depfile, ':');
    for (unsigned i = 0; i < products->len; i++) {
        const GPtrArray *paths = ((const Product *)products->pdata[i])->dependencies;
        for (unsigned j = 0; j < paths->len; j++) {
            if (!g_hash_table_add(seen, paths->pdata[j]))
                continue;
            g_autofree char *name = path_from(".", paths->pdata[j]);
            append_name(g_string_append_c(depfile, ' '), name);
            append_name(empty_rules, name);
            g_string_append(empty_rules, ":\n");
        }
    }
    g_string_append_printf(depfile, "\n%s", empty_rules->str);
}
