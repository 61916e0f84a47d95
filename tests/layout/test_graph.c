/* Source-level pictures, read back from their characters and held to the Memory. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "inspect/format.h"
#include "layout/graph/graph.h"
#include "pipeline/shown_run.h"
#include "support/example.h"

static ShownRun *show(const char *name, const char *flags) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_strdup_printf("tests/layout/data/%s.c", name);
    g_autofree char *all = g_strconcat("--level source ", flags, NULL);
    g_autoptr(Options) options = example_options(path, all);
    ShownRun *shown = shown_run_new(options, NULL, &error);
    if (shown)
        shown_run_add_lesson(shown, &error);
    g_assert_no_error(error);
    return shown;
}

static char *text_of(const Graph *graph, bool is_ascii) {
    GString *out = g_string_new(NULL);
    graph_append_text(out, graph, is_ascii);
    return g_string_free(out, FALSE);
}

static char *last_picture(const char *name, const char *flags) {
    g_autoptr(ShownRun) shown = show(name, flags);
    const GPtrArray *scenes = shown->lesson->scenes;
    g_autoptr(Atlas) atlas = atlas_new(shown->lesson, MEDIUM_TEXT);
    return text_of(atlas_graph(atlas, scenes->pdata[scenes->len - 1]), shown->lesson->view->ascii);
}

/* The character in a column. That after a wide one is 0. */
static gunichar at(char **lines, Point point) {
    if (point.x < 0 || point.y < 0 || point.y >= (int)g_strv_length(lines))
        return ' ';
    int x = 0;
    const char *text = lines[point.y];
    for (; *text && x < point.x; text = g_utf8_next_char(text))
        x += (int)text_character_width(text);
    return x > point.x ? 0 : *text ? g_utf8_get_char(text) : ' ';
}

static bool is_one_of(gunichar character, const char *set) {
    return character && g_utf8_strchr(set, -1, character);
}

static Point moved(Point point, Point step) {
    return (Point){point.x + step.x, point.y + step.y};
}

static const struct {
    Point step;
    const char *arms, *heads;
} ways[] = {
    {{1, 0}, "─┌└├┬┴┼", "▶▷"},
    {{0, 1}, "│┌┐├┤┬┼", "▼▽"},
    {{-1, 0}, "─┐┘┤┬┴┼", "◀◁"},
    {{0, -1}, "│└┘├┤┴┼", "▲△"},
};

/* Goes along every branch as a reader would, straight over crossings, and counts the heads. */
static unsigned follow(char **lines, Point from, unsigned way, Point *head) {
    Point point = moved(from, ways[way].step);
    gunichar character = at(lines, point);
    if (is_one_of(character, "●○×"))
        return 0;
    if (is_one_of(character, "▶▷▼▽◀◁▲△")) {
        *head = point;
        return 1;
    }
    g_assert_true(is_one_of(character, ways[(way + 2) % 4].arms));
    unsigned heads = 0;
    for (unsigned next = 0; next < 4; next++)
        if (character == 0x253c ? next == way
                                : next != (way + 2) % 4 && is_one_of(character, ways[next].arms))
            heads += follow(lines, point, next, head);
    return heads;
}

/* The first word from a place on. */
static char *word_from(char **lines, Point point) {
    GString *word = g_string_new(NULL);
    for (int end = point.x + 6; point.x < end && is_one_of(at(lines, point), " ─┌┼▶●○×*");
         point.x++)
        continue;
    for (; !is_one_of(at(lines, point), " *│┼─"); point.x++)
        if (at(lines, point))
            g_string_append_unichar(word, at(lines, point));
    return g_string_free(word, FALSE);
}

static Rect outer_box(const Graph *graph, Point point) {
    FOR_EACH_IN (const GraphItem, item, graph->items)
        if (item->kind == ITEM_BOX && rect_holds(item->rect, point))
            return item->rect;
    g_assert_not_reached();
}

static const char *function_of(const Memory *memory, uint32_t call) {
    FOR_EACH_IN (const MemoryFrame, frame, memory_running_stack(memory)->frames)
        if (frame->kind == FRAME_LIVE && frame->call == call)
            return frame->name;
    return "globals";
}

static void check_box(char **lines, Rect box, const Memory *memory, const MemoryObject *object) {
    g_autofree char *title = word_from(lines, (Point){box.x, box.y});
    g_autofree char *block = g_strdup_printf("heap#%u", object->id.block + 1);
    if (object->kind == MEMORY_BLOCK)
        g_assert_cmpstr(title, ==, block);
    else if (object->kind == MEMORY_LITERAL)
        g_assert_cmpstr(title, ==, "read-only");
    else
        g_assert_true(g_str_has_prefix(title, function_of(memory, object->id.call)));
}

/* Over a cell stands its index, in the nearest line that is not one of cells. */
static void check_cell(char **lines, Point cell, const MemoryObject *object, uint64_t address) {
    const Type *line = object->type;
    while (line->target->kind == TYPE_ARRAY)
        line = line->target;
    uint64_t index = (address - object->range.start) / line->target->size;
    do
        cell.y--;
    while (cell.y > 0 &&
           (at(lines, (Point){cell.x - 2, cell.y}) == 0x2502 || at(lines, cell) == ' '));
    while (g_unichar_isdigit(at(lines, (Point){cell.x - 1, cell.y})))
        cell.x--;
    g_autofree char *shown = word_from(lines, cell);
    g_assert_cmpuint(strtoul(shown, NULL, 10), ==,
                     line == object->type ? index : index % line->length);
}

static void check_row(char **lines, Rect box, int y, const Pointee *pointee) {
    g_autofree char *name = pointee->is_array
                                ? g_strdup_printf("[%" G_GINT64_FORMAT "]", pointee->distance)
                                : g_strdup(pointee->path->name);
    g_autoptr(GString) row = g_string_new(NULL);
    for (int x = box.x; x < rect_right(box); x++)
        g_string_append_unichar(row, at(lines, (Point){x, y}));
    g_auto(GStrv) words = g_regex_split_simple("[^\\w\\[\\]]+", row->str, 0, 0);
    g_assert_true(g_strv_contains((const char *const *)words, name));
}

static void check_arrow(char **lines, const Graph *graph, const Memory *memory,
                        const GraphLink *link) {
    const Value *value = &link->slot->value;
    const MemoryObject *object = memory_object(
        memory, memory_edge_from(memory, link->slot - memory_slot(memory, 0))->object);
    const char *dot = object->is_gone                              ? "×"
                      : (uint64_t)value->bits == object->range.end ? "○"
                                                                   : "●";
    g_assert_true(is_one_of(at(lines, link->dot), dot));
    Point head = {0};
    g_assert_cmpuint(follow(lines, link->dot, link->leaves_left ? 2 : 0, &head), ==, 1);
    unsigned way = 0, lines_in = 0;
    for (unsigned i = 0; i < 4; i++) {
        gunichar beside = at(lines, moved(head, ways[i].step));
        lines_in += is_one_of(beside, ways[(i + 2) % 4].arms);
    }
    g_assert_cmpuint(lines_in, ==, 1);
    while (!is_one_of(at(lines, head), ways[way].heads))
        way++;
    Point target = moved(head, ways[way].step);
    Rect box = outer_box(graph, target);
    check_box(lines, box, memory, object);
    bool is_at_nested_box = value->type->target->kind == TYPE_STRUCT && rect_holds(box, head);
    while (is_at_nested_box && is_one_of(at(lines, moved(target, ways[3].step)), "│┼"))
        target.y--;
    if (!rect_holds(box, head))
        g_assert_cmpuint((uint64_t)value->bits, ==, object->range.start);
    else if (way == 3)
        check_cell(lines, target, object, (uint64_t)value->bits);
    else if (object->kind != MEMORY_BLOCK || value->pointee->offset)
        check_row(lines, box, target.y, value->pointee);
}

static bool rects_overlap(Rect a, Rect b) {
    return a.x < rect_right(b) && b.x < rect_right(a) && a.y < rect_bottom(b) &&
           b.y < rect_bottom(a);
}

/* Every word can be read where it was put, so nothing was drawn over it. */
static void check_items(char **lines, const Graph *graph) {
    FOR_EACH_IN (const GraphItem, item, graph->items) {
        Point point = {item->rect.x, item->rect.y};
        for (const char *text = item->text; *text && item->kind != ITEM_CELL;
             text = g_utf8_next_char(text)) {
            g_assert_cmpuint(at(lines, point), ==, g_utf8_get_char(text));
            point.x += (int)text_character_width(text);
        }
        FOR_EACH_IN (const GraphItem, other, graph->items)
            if (item->kind == ITEM_BOX && item->box != BOX_NESTED && other->kind == ITEM_BOX &&
                other->box != BOX_NESTED && other != item)
                g_assert_false(rects_overlap(item->rect, other->rect));
    }
}

static unsigned count_after_ellipsis(const char *text, const char *what) {
    const char *found = strstr(text, what);
    return found ? strtoul(g_strrstr_len(text, found - text, "…") + strlen("…"), NULL, 10) : 0;
}

static void check_counts(const char *text, const Graph *graph, const Scene *scene) {
    unsigned blocks = count_after_ellipsis(text, "more heap block"), live = 0;
    unsigned frames = count_after_ellipsis(text, "more call"), calls = 0;
    FOR_EACH_IN (const GraphItem, item, graph->items) {
        blocks += item->kind == ITEM_BOX && (item->box == BOX_BLOCK || item->box == BOX_LOST);
        frames += item->kind == ITEM_BOX && item->box == BOX_FRAME;
    }
    FOR_EACH_IN (const MemoryObject, object, scene->memory->objects)
        live += object->kind == MEMORY_BLOCK && !object->is_gone;
    FOR_EACH_IN (const MemoryFrame, frame, memory_running_stack(scene->memory)->frames)
        calls += frame->kind == FRAME_LIVE ? 1 : frame->folded;
    g_assert_cmpuint(blocks, ==, live);
    g_assert_cmpuint(frames, ==, calls);
}

static void check_places(GHashTable *places, const Graph *graph) {
    FOR_EACH_IN (const GraphItem, item, graph->items) {
        bool stays = g_str_has_prefix(item->text, "heap#") || g_str_equal(item->text, "main");
        if (item->kind != ITEM_TITLE || !stays)
            continue;
        const Rect *known = g_hash_table_lookup(places, item->text);
        if (known)
            g_assert_true(points_equal((Point){known->x, known->y},
                                       (Point){item[-1].rect.x, item[-1].rect.y}) &&
                          known->width == item[-1].rect.width);
        else
            g_hash_table_insert(places, g_strdup(item->text),
                                g_memdup2(&item[-1].rect, sizeof(Rect)));
    }
}

typedef struct {
    const char *name, *flags;
    bool routes_all;
    bool is_crowded; /* so that visitors may move */
} GraphCase;

static void test_case(const void *data) {
    const GraphCase *given = data;
    g_autoptr(ShownRun) shown = show(given->name, given->flags);
    const Lesson *lesson = shown->lesson;
    g_autoptr(Atlas) atlas = atlas_new(lesson, MEDIUM_TEXT);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    unsigned arrows = 0;
    for (unsigned i = 0; i < lesson->scenes->len; i++) {
        const Scene *scene = lesson->scenes->pdata[i];
        const Graph *graph = atlas_graph(atlas, scene);
        g_autofree char *text = text_of(graph, false);
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        if (g_test_verbose())
            g_test_message("step %u\n%s", scene->number, text);
        for (char **line = lines; *line; line++)
            g_assert_cmpuint(text_width(*line), <=, lesson->view->width);
        FOR_EACH_IN (const GraphLink, link, graph->links) {
            g_autofree char *target = value_to_text(lesson->templates, &link->slot->value);
            if (link->route)
                check_arrow(lines, graph, scene->memory, link);
            else
                g_assert_true(!given->routes_all && strstr(text, target));
            arrows += link->route != NULL;
        }
        check_items(lines, graph);
        check_counts(text, graph, scene);
        if (!given->is_crowded)
            check_places(places, graph);
    }
    g_assert_cmpuint(arrows, >, 0);
}

static void test_region_matches_page(void) {
    g_autoptr(ShownRun) page = show("tree", "");
    g_autoptr(Atlas) atlas = atlas_new(page->lesson, MEDIUM_TEXT);
    g_autofree char *whole = text_of(atlas_graph(atlas, page->lesson->scenes->pdata[39]), false);
    g_autofree char *alone = last_picture("tree", "--steps 40");
    g_assert_cmpstr(alone, ==, whole);
}

static void test_shapes_of_heaps(void) {
    g_autoptr(ShownRun) tree = show("tree", "--steps @built");
    g_autoptr(Atlas) atlas = atlas_new(tree->lesson, MEDIUM_TEXT);
    const Graph *graph = atlas_graph(atlas, tree->lesson->scenes->pdata[0]);
    g_assert_cmpint(graph->size.height, <=, 22);
    FOR_EACH_IN (const GraphLink, link, graph->links) {
        Rect parent = outer_box(graph, link->dot);
        if (!link->is_in_node)
            continue;
        g_assert_cmpint(link->target.y, >, rect_bottom(parent));
        g_assert_true((link->target.x < parent.x) == g_str_equal(link->slot->path->name, "left"));
    }
    g_autofree char *list = last_picture("dlist", "--steps @built");
    g_assert_true(g_regex_match_simple("heap#1.*heap#2.*heap#3.*heap#4", list, 0, 0));
    g_autofree char *queue = last_picture("queue", "--width 120 --steps put#4:ready");
    g_assert_true(g_regex_match_simple("heap#1.*heap#3.*heap#4", queue, 0, 0));
}

static void test_marks(void) {
    g_autofree char *strings = last_picture("strings", "--steps line:11");
    g_assert_nonnull(strstr(strings, "│ h │ e │ l │ p*│ o │\\0 │"));
    g_autofree char *freed = last_picture("dlist", "--steps @freed");
    g_assert_true(strstr(freed, " freed ") && !strstr(freed, " lost "));
    g_autofree char *lost = last_picture("dlist", "--steps @lost");
    g_assert_nonnull(strstr(lost, " lost "));
    g_autofree char *big = last_picture("pointers", "--steps @big");
    g_assert_true(
        g_regex_match_simple("unset \\?.*none  NULL.* 57 .*│ 7\\*", big, G_REGEX_DOTALL, 0));
    g_autofree char *early = last_picture("reverse", "--steps 1");
    g_assert_null(strstr(early, "next"));
}

static void test_unusual_types(void) {
    g_autofree char *text = last_picture("unusual", "--steps @end");
    g_assert_nonnull(strstr(text, "data │ ? │ 9 │ ? │"));
    g_assert_nonnull(strstr(text, "│ \"a\" ")); /* which lies just past the end of `greeting` */
    g_assert_true(strstr(text, "tv_sec") && !strstr(text, "tv_nsec") && !strstr(text, "gp_offset"));
    g_assert_true(strstr(text, "40 bytes") && strstr(text, "GREEN") && strstr(text, "(unnamed)"));
}

static void test_repeats(void) {
    g_autoptr(ShownRun) shown = show("reverse", "");
    g_autoptr(Atlas) atlas = atlas_new(shown->lesson, MEDIUM_TEXT);
    for (unsigned i = 0; i < shown->lesson->scenes->len; i++) {
        const Scene *scene = shown->lesson->scenes->pdata[i];
        const char *code = scene->instructions->pdata[0];
        bool repeats = atlas_graph(atlas, scene)->repeats;
        if (strstr(code, "head->next = previous") && scene->number > 30)
            g_assert_false(repeats);
        if (strstr(code, "return n"))
            g_assert_true(repeats);
    }
}

static void test_ascii(void) {
    g_autofree char *text = last_picture("words", "--ascii --width 48 --steps @built");
    g_assert_true(g_str_is_ascii(text));
    g_assert_nonnull(strstr(text, "\\u65e5"));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_assert_cmpuint(strlen(*line), <=, 48);
}

static void test_directions(void) {
    g_autofree char *text = last_picture(
        "tree", "--steps @built --highlight root --callout 'root=the tree' --hide keys,heap#7");
    g_assert_true(strstr(text, "»root") && strstr(text, "↑ the tree"));
    g_assert_true(!strstr(text, "keys") && strstr(text, "… 1 more "));
    g_assert_true(!strstr(text, "─ heap#7") && strstr(text, "… 1 more heap block"));
}

/* Two runs that differ only in what the step writes. */
static void test_worksheet(void) {
    g_autofree char *first = last_picture("choice", "--worksheet --steps @pick --cflags=-DPICK=0");
    g_autofree char *second = last_picture("choice", "--worksheet --steps @pick --cflags=-DPICK=1");
    g_assert_nonnull(strstr(first, "____"));
    g_assert_cmpstr(first, ==, second);
}

int main(int argc, char **argv) {
    static const GraphCase cases[] = {
        {"tree", "", true, false},
        {"tree", "--width 48", false, false},
        {"reverse", "", true, false},
        {"strings", "--arch i386", true, false},
        {"dlist", "", true, false},
        {"hash", "", true, false},
        {"matrix", "--cc clang", true, false},
        {"words", "", true, false},
        {"cycle", "--arch arm64", true, false},
        {"sort", "", true, false},
        {"sort", "--width 48", false, false},
        {"queue", "", true, false},
        {"narrow", "", true, false},
        {"unusual", "--width 48", false, false},
        {"pointers", "", false, false},
        {"many", "--cflags=-DNODES=40", false, true},
    };
    g_test_init(&argc, &argv, NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strdup_printf("/graph/%s/%u", cases[i].name, i);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/graph/region-matches-page", test_region_matches_page);
    g_test_add_func("/graph/shapes-of-heaps", test_shapes_of_heaps);
    g_test_add_func("/graph/marks", test_marks);
    g_test_add_func("/graph/unusual-types", test_unusual_types);
    g_test_add_func("/graph/repeats", test_repeats);
    g_test_add_func("/graph/ascii", test_ascii);
    g_test_add_func("/graph/directions", test_directions);
    g_test_add_func("/graph/worksheet", test_worksheet);
    return g_test_run();
}
