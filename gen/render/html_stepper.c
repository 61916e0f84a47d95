/* The stepper's data. Every distinct line of a diagram is stored once, as fields between tabs, and
 * a step lists only the lines from the first that differs. templates/html/stepper.js reads it. */
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

#include "render/html.h"
#include "render/markup.h"
#include "render/parts.h"

typedef struct {
    const Lesson *lesson;
    Sheet *sheet; /* NULL at the source level, where the stepper copies the page's figures */
    json_t *lines;
    GHashTable *indexes; /* a line to its place in `lines` */
    GString *line;
    GArray *previous, *current; /* unsigned: the lines of two steps in a row */
} Encoder;

static void add_field(Encoder *encoder, const char *text) {
    g_string_append(g_string_append_c(encoder->line, '\t'), text);
}

static void start_line(Encoder *encoder, const char *kind) {
    g_string_assign(encoder->line, kind);
}

static void end_line(Encoder *encoder) {
    GString *line = encoder->line;
    while (line->str[line->len - 1] == '\t')
        g_string_truncate(line, line->len - 1);
    void *found = NULL;
    if (!g_hash_table_lookup_extended(encoder->indexes, line->str, NULL, &found)) {
        found = GUINT_TO_POINTER(json_array_size(encoder->lines));
        g_hash_table_insert(encoder->indexes, g_strdup(line->str), found);
        json_array_append_new(encoder->lines, json_string_nocheck(line->str));
    }
    unsigned index = GPOINTER_TO_UINT(found);
    g_array_append_val(encoder->current, index);
}

/* The row, counted from 1 in the stack and from -1 in the panel, then the byte in it. Heap
 * addresses depend on the C library, so no address is given. */
static void add_target(Encoder *encoder, const Diagram *diagram, uint64_t target) {
    add_field(encoder, "");
    const Box *boxes[] = {&diagram->stack, &diagram->panel};
    for (unsigned i = 0; target && i < G_N_ELEMENTS(boxes); i++) {
        int row = box_row_at(boxes[i], target);
        if (row >= 0) {
            g_string_append_printf(encoder->line, "%d,%" PRIu64, i ? -row - 1 : row + 1,
                                   target - g_array_index(boxes[i]->rows, Row, row).address);
            return;
        }
    }
}

static void add_row(Encoder *encoder, const Diagram *diagram, const Row *row) {
    const Slot *slot = row->slot;
    start_line(encoder, "r");
    add_field(encoder, row_is_blank(row) ? "b" : "");
    g_string_append(encoder->line, row->has_register ? "m" : "");
    g_string_append(encoder->line, slot && slot->changed ? "c" : "");
    g_string_append(encoder->line, slot && slot->damaged ? "d" : "");
    g_string_append(encoder->line, slot && slot->direction.is_emphasized ? "h" : "");
    add_field(encoder, row->place.text);
    add_field(encoder, row->label.text);
    add_field(encoder, row->offset.text);
    add_field(encoder, "");
    if (slot && slot->writer)
        g_string_append_printf(encoder->line, "%u", slot->writer);
    add_target(encoder, diagram, slot ? slot->target : 0);
    add_field(encoder, row->pointers.text);
    add_field(encoder, row->state.text);
    add_field(encoder, row->bytes);
    end_line(encoder);
}

static void add_box(Encoder *encoder, const Diagram *diagram, const Box *box) {
    start_line(encoder, box == &diagram->stack ? "s" : "p");
    add_field(encoder, box->heading.text);
    end_line(encoder);
    for (unsigned b = 0; b < box->bands->len; b++) {
        const Band *band = &g_array_index(box->bands, Band, b);
        start_line(encoder, "b");
        add_field(encoder, html_band_class(band));
        add_field(encoder, band->title.text);
        end_line(encoder);
        for (unsigned i = 0; i < band->count; i++)
            add_row(encoder, diagram, &g_array_index(box->rows, Row, band->first + i));
    }
}

static void add_diagram(Encoder *encoder, const Diagram *diagram) {
    add_box(encoder, diagram, &diagram->stack);
    if (diagram->panel.rows->len)
        add_box(encoder, diagram, &diagram->panel);
    for (unsigned i = 0; i < diagram->asides->len; i++) {
        const Aside *aside = &g_array_index(diagram->asides, Aside, i);
        start_line(encoder, aside->is_heading ? "h" : "a");
        add_field(encoder, aside->text.text);
        end_line(encoder);
    }
    for (unsigned i = 0; i < diagram->registers->len; i++) {
        const RegisterLine *line = &g_array_index(diagram->registers, RegisterLine, i);
        start_line(encoder, "g");
        add_field(encoder, line->stands_out ? "c" : "");
        g_string_append(encoder->line, line->source->direction.is_emphasized ? "h" : "");
        add_field(encoder, line->name.text);
        add_field(encoder, line->value.text);
        add_target(encoder, diagram, line->source->target);
        add_field(encoder, line->pointee.text);
        add_field(encoder, line->remark.text);
        end_line(encoder);
    }
}

/* How many lines stay from the step before, then the new ones. */
static json_t *changed_lines(Encoder *encoder, const Diagram *diagram) {
    GArray *previous = encoder->current, *current = g_array_set_size(encoder->previous, 0);
    encoder->previous = previous;
    encoder->current = current;
    add_diagram(encoder, diagram);
    unsigned kept = 0;
    while (kept < MIN(previous->len, current->len) &&
           g_array_index(previous, unsigned, kept) == g_array_index(current, unsigned, kept))
        kept++;
    json_t *lines = json_pack("[i]", kept);
    for (unsigned i = kept; i < current->len; i++)
        json_array_append_new(lines, json_integer(g_array_index(current, unsigned, i)));
    return lines;
}

static int source_index(const Lesson *lesson, const Scene *scene) {
    for (unsigned i = 0; scene->line.source && i < lesson->sources->len; i++)
        if (g_str_equal(((ShownSource *)lesson->sources->pdata[i])->file.name,
                        scene->line.source->name))
            return (int)i;
    return -1;
}

static json_t *step_of(Encoder *encoder, const Scene *scene, uint64_t top) {
    g_autofree char *output =
        g_strconcat(scene->skipped_output ? scene->skipped_output : "", scene->output, NULL);
    g_autofree char *printed = parts_verbatim(encoder->lesson->view, output);
    g_autoptr(GString) addresses = g_string_new(NULL);
    for (unsigned i = 0; i < scene->addresses->len; i++)
        g_string_append_printf(addresses, "%s%" PRIx64, i ? " " : "",
                               g_array_index(scene->addresses, uint64_t, i));
    Sheet *sheet = encoder->sheet;
    uint64_t used = sheet ? top - MIN(top, scene_lowest_address(scene)) : scene->depth;
    json_t *lines =
        sheet ? changed_lines(encoder, sheet_diagram(sheet, scene)) : json_pack("[i]", 0);
    return json_pack("[iiiIiisos]", scene->first, scene->last - scene->first, scene->depth,
                     (json_int_t)used, source_index(encoder->lesson, scene), scene->line.line,
                     addresses->str, lines, printed);
}

/* The end of the outermost frame, from which depth is measured. */
static uint64_t stack_top(const Lesson *lesson) {
    uint64_t top = 0;
    for (unsigned i = 0; i < lesson->scenes->len; i++) {
        const Snapshot *stack = ((Scene *)lesson->scenes->pdata[i])->stack;
        const FrameView *frame = stack->frames->len ? stack->frames->pdata[0] : NULL;
        const Slot *slot =
            frame && frame->slots->len ? &g_array_index(frame->slots, Slot, 0) : NULL;
        top = MAX(top, slot ? slot->address + slot->size : 0);
    }
    return top;
}

static char *stepper_data(const Lesson *lesson) {
    g_autoptr(Sheet) sheet = lesson->level == LEVEL_SOURCE ? NULL : sheet_new(lesson, DETAIL_OPEN);
    g_autoptr(GHashTable) indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GArray) previous = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_autoptr(GArray) current = g_array_new(FALSE, FALSE, sizeof(unsigned));
    Encoder encoder = {lesson, sheet, json_array(), indexes, line, previous, current};
    json_t *steps = json_array();
    /* On a worksheet, depth would give answers away. */
    uint64_t top = !sheet || lesson_is_worksheet(lesson) ? 0 : stack_top(lesson);
    for (unsigned i = 0; i < lesson->scenes->len; i++)
        json_array_append_new(steps, step_of(&encoder, lesson->scenes->pdata[i], top));
    json_t *data = json_pack("[oo]", encoder.lines, steps);
    char *text = json_dumps(data, JSON_COMPACT);
    json_decref(data);
    return text;
}

void html_append_stepper(GString *out, const Lesson *lesson, unsigned build, const char *name) {
    if (lesson->scenes->len == 0)
        return;
    char *data = stepper_data(lesson);
    /* In an attribute between single quotes, which unlike a script may hold references. */
    g_autoptr(GString) quoted = g_string_new(NULL);
    for (const char *at = data; *at; at++) {
        if (*at == '&' || *at == '<' || *at == '>' || *at == '\'')
            g_string_append_printf(quoted, "&#%d;", *at);
        else
            g_string_append_c(quoted, *at);
    }
    free(data);
    g_autofree char *label = markup_escape(name);
    g_autofree char *html =
        templates_fill(lesson->templates, "html/stepper.html", "build", build ? "1" : "0", "name",
                       label, "data", quoted->str, NULL);
    g_string_append(out, html);
}
