#include "render/stepper/lines.h"

struct StepLines {
    json_t *table;
    GHashTable *indexes; /* a line to its place in the table */
    GString *line;
    GArray *previous, *current; /* unsigned: the lines of two steps in a row */
    GArray *last_places;        /* unsigned: where each line of the table last stood in a step */
};

static GArray *numbers_new(void) {
    return g_array_new(FALSE, TRUE, sizeof(unsigned));
}

static unsigned number_at(const GArray *numbers, unsigned index) {
    return g_array_index(numbers, unsigned, index);
}

StepLines *step_lines_new(void) {
    StepLines *lines = g_new(StepLines, 1);
    *lines = (StepLines){.table = json_array(),
                         .indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .line = g_string_new(NULL),
                         .previous = numbers_new(),
                         .current = numbers_new(),
                         .last_places = numbers_new()};
    return lines;
}

void step_lines_free(StepLines *lines) {
    json_decref(lines->table);
    g_hash_table_unref(lines->indexes);
    g_string_free(lines->line, TRUE);
    g_array_unref(lines->previous);
    g_array_unref(lines->current);
    g_array_unref(lines->last_places);
    g_free(lines);
}

void step_lines_add(StepLines *lines, const char *kind, ...) {
    GString *line = g_string_assign(lines->line, kind);
    va_list fields;
    va_start(fields, kind);
    for (const char *field; (field = va_arg(fields, const char *));)
        g_string_append(g_string_append_c(line, '\t'), field);
    va_end(fields);
    while (line->str[line->len - 1] == '\t')
        g_string_truncate(line, line->len - 1);
    void *found = NULL;
    if (!g_hash_table_lookup_extended(lines->indexes, line->str, NULL, &found)) {
        found = GUINT_TO_POINTER(json_array_size(lines->table));
        g_hash_table_insert(lines->indexes, g_strdup(line->str), found);
        json_array_append_new(lines->table, json_string_nocheck(line->str));
    }
    g_array_append_vals(lines->current, &(unsigned){GPOINTER_TO_UINT(found)}, 1);
}

/* How many lines from `place` on are those of the step before from `source` on. */
static unsigned count_same(const StepLines *lines, unsigned place, unsigned source) {
    unsigned count = 0;
    while (place + count < lines->current->len && source + count < lines->previous->len &&
           number_at(lines->current, place + count) == number_at(lines->previous, source + count))
        count++;
    return count;
}

json_t *step_lines_end_step(StepLines *lines) {
    GArray *current = lines->current;
    json_t *delta = json_array();
    g_array_set_size(lines->last_places, json_array_size(lines->table));
    for (unsigned place = 0; place < current->len;) {
        unsigned source = number_at(lines->last_places, number_at(current, place));
        unsigned count = count_same(lines, place, source);
        if (count > 1)
            json_array_append_new(delta, json_integer(-(json_int_t)count));
        json_array_append_new(delta, json_integer(count > 1 ? source : number_at(current, place)));
        place += MAX(count, 1);
    }
    for (unsigned place = current->len; place-- > 0;)
        g_array_index(lines->last_places, unsigned, number_at(current, place)) = place;
    lines->current = g_array_set_size(lines->previous, 0);
    lines->previous = current;
    return delta;
}

json_t *step_lines_table(const StepLines *lines) {
    return json_incref(lines->table);
}
