/* Arrays: numbers are cells in a line, a matrix or a table of plain structs is a grid of them, and
 * anything else is a row for each element. A long one keeps its start, its end and what the step
 * touches, and counts the rest. */
#include <string.h>

#include "base/digits.h"
#include "base/text.h"
#include "layout/graph/atlas.h"

enum {
    CELL_FRAME = 3, /* columns around a value: a bar, a space, and the mark */
    MOST_LINES_OF_CELLS = 3,
    MOST_ROWS = 16,
    MOST_STRUCTS = 8,
    MOST_TABLE_COLUMNS = 6,
    FOLDED_CELLS = 16,
    LEAST_ENTRIES = 5, /* first, gap, touched, gap, last */
    MOST_UNFOLDED = 256,
};

/* An element, or with a count the run of them that is folded from there on. */
typedef struct {
    uint64_t index, folded;
} ArrayEntry;

bool draft_is_quoted(const Draft *draft, const Type *type) {
    return type_is_string(type) && !draft->traits->spells_strings;
}

static bool fits_cell(const Draft *draft, const Type *type) {
    return draft_is_quoted(draft, type) || (!type_is_aggregate(type) && type->kind != TYPE_POINTER);
}

static bool is_line(const Type *type) {
    return type->kind == TYPE_ARRAY && type->size && !type_is_aggregate(type->target) &&
           type->target->kind != TYPE_POINTER;
}

static bool is_table(const Draft *draft, const Type *type) {
    const Type *row = type->target;
    bool is_plain =
        row->kind == TYPE_STRUCT && !row->is_library && row->member_count <= MOST_TABLE_COLUMNS;
    for (unsigned i = 0; is_plain && i < row->member_count; i++)
        is_plain = row->members[i].name && fits_cell(draft, row->members[i].type);
    return is_plain;
}

bool draft_has_cells(const Draft *draft, const Type *type) {
    return is_line(type) || is_table(draft, type) ||
           (is_line(type->target) && !draft_is_quoted(draft, type->target));
}

static ObjectPart element_of(ObjectPart array, uint64_t index) {
    array.type = array.type->target;
    array.address += index * array.type->size;
    return array;
}

/* Addresses that pointers lead to, then those that the step wrote, then those that it read. */
static GArray *find_touched(const Draft *draft) {
    const Memory *memory = draft->memory;
    GArray *touched = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    FOR_EACH_IN (const MemoryEdge, edge, memory->edges)
        if (edge_target(memory, edge) == draft->object)
            g_array_append_vals(touched, &(uint64_t){memory_slot(memory, edge->slot)->value.bits},
                                1);
    for (int wants_writes = 1; wants_writes >= 0; wants_writes--) {
        FOR_EACH_INDEX (i, draft->object->slots) {
            const MemorySlot *slot = memory_slot(memory, i);
            bool is_spelled = slot->characters && slot->value.hiding == HIDING_NONE;
            for (uint64_t k = 0; is_spelled && k < MIN(slot->size, MOST_CHARACTERS); k++)
                if (slot->characters[k].changed)
                    g_array_append_vals(touched, &(uint64_t){slot->address + k}, 1);
            if (slot->role != ROLE_FOLDED && (wants_writes ? slot->changed : slot->accessed))
                g_array_append_val(touched, slot->address);
        }
    }
    return touched;
}

/* The first `lead` elements and those in `kept`, which is sorted. */
static void list_entries(GArray *entries, uint64_t lead, const GArray *kept) {
    g_array_set_size(entries, 0);
    for (uint64_t index = 0; index < lead; index++)
        g_array_append_vals(entries, &(ArrayEntry){index, 0}, 1);
    FOR_EACH_IN (const uint64_t, index, kept) {
        if (*index < lead)
            continue;
        if (*index > lead)
            g_array_append_vals(entries, &(ArrayEntry){lead, *index - lead}, 1);
        g_array_append_vals(entries, &(ArrayEntry){*index, 0}, 1);
        lead = *index + 1;
    }
}

static int compare_indexes(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static bool was_read(const Draft *draft, ObjectPart part) {
    const MemorySlot *slot = draft_slot(draft, part);
    return slot && slot->role != ROLE_FOLDED;
}

/* At most `most` entries of an array. `span` is the bytes in which arrays like it repeat: the
 * columns of a matrix fold alike in all its rows. */
static GArray *choose_entries(const Draft *draft, ObjectPart array, uint64_t span, unsigned most) {
    uint64_t length = array.type->length, lead = 0;
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(ArrayEntry));
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GArray) touched = length > most ? find_touched(draft) : NULL;
    g_array_append_vals(kept, &(uint64_t){length - 1}, 1);
    for (unsigned i = 0; touched && i < touched->len && 2 * kept->len + 3 <= most; i++) {
        uint64_t offset = g_array_index(touched, uint64_t, i) - array.address;
        uint64_t index = offset / array.type->target->size % length;
        if (offset < span && !g_array_binary_search(kept, &index, compare_indexes, NULL))
            g_array_sort(g_array_append_val(kept, index), compare_indexes);
    }
    while (lead < MIN(length, most) && was_read(draft, element_of(array, lead)))
        lead++;
    do
        list_entries(entries, lead, kept);
    while (entries->len > most && lead-- > 0);
    return entries;
}

static const char *index_text(const Draft *draft, const char *open, uint64_t index,
                              const char *close) {
    return pool_join(&draft->atlas->strings, open, DECIMAL_TEXT(index), close);
}

/* The widest value of a column so far, which its heading must fit over. */
static int column_width(const Draft *draft, const void *key, int least, int room) {
    int width = grow(&atlas_traits(draft->atlas, key)->value_width, least);
    return MAX(MIN(width, room), 1);
}

static void add_cell(const Draft *draft, ObjectPart part, int width, uint64_t folded) {
    Rect rect = {part.x, part.y, width + CELL_FRAME + 1, 1};
    GraphItem item = draft_scalar(draft, part, ITEM_CELL);
    if (folded)
        item = (GraphItem){ITEM_CELL, .text = draft->atlas->lesson->view->ascii ? "~" : "…"};
    bool may_spill = part.type->kind == TYPE_CHAR; /* `\0` takes the space on its left */
    column_width(draft, part.key, item.rect.width - may_spill, part.room);
    item.text = atlas_fit(draft->atlas, item.text, width + may_spill);
    item.rect = rect;
    g_array_append_val(draft->atlas->graph.items, item);
    if (!folded)
        draft_add_landing(draft, part, TARGET_CELL, rect);
}

/* Over a folded cell stands its count. */
static void add_index(const Draft *draft, Point cell, int width, ArrayEntry entry) {
    const char *text =
        index_text(draft, entry.folded ? "+" : "", entry.folded ? entry.folded : entry.index, "");
    int x = cell.x + BOX_INSET - ((int)strlen(text) > width + 1);
    atlas_add_text(draft->atlas, ITEM_CAPTION, (Point){x, cell.y - 1}, text, width + 2);
}

static bool is_passed(const Draft *draft, ObjectPart array) {
    Range range = draft->object->range;
    return draft->traits->is_passed && array.type->size == range.end - range.start;
}

static int cell_width(const Draft *draft, ObjectPart array, const Type *line) {
    int digits = (int)strlen(DECIMAL_TEXT(line->length));
    int most = array.room / (int)MIN(line->length + 1, LEAST_ENTRIES) - CELL_FRAME - 1;
    return column_width(draft, array.key, digits - 1, most);
}

static Size draft_line(const Draft *draft, ObjectPart array) {
    int width = cell_width(draft, array, array.type), pitch = width + CELL_FRAME;
    unsigned across = MAX((array.room - 2) / pitch, 1), most = MOST_LINES_OF_CELLS * across;
    int line_height = draft->traits->has_cell_target ? 3 : 2;
    if (array.type->length > most)
        most = draft->unfolds
                   ? MOST_UNFOLDED
                   : MAX(MIN(FOLDED_CELLS, across - is_passed(draft, array)), LEAST_ENTRIES);
    g_autoptr(GArray) entries = choose_entries(draft, array, array.type->size, most);
    if (is_passed(draft, array))
        g_array_append_vals(entries, &(ArrayEntry){array.type->length, 0}, 1);
    for (unsigned i = 0; i < entries->len; i++) {
        ArrayEntry entry = g_array_index(entries, ArrayEntry, i);
        ObjectPart cell = element_of(array, entry.index);
        cell.x += (int)(i % across) * pitch;
        cell.y += (int)(i / across) * line_height + 1;
        add_index(draft, (Point){cell.x, cell.y}, width, entry);
        if (entry.index < array.type->length)
            add_cell(draft, cell, width, entry.folded);
        else
            draft_add_landing(draft, cell, TARGET_CELL, (Rect){cell.x, cell.y, pitch + 1, 1});
    }
    return (Size){(int)MIN(entries->len, across) * pitch + 2,
                  (int)((entries->len + across - 1) / across) * line_height};
}

/* These two draw one row of a grid, with the headings if it is the first, and give its width. */
static int draft_matrix_row(const Draft *draft, ObjectPart row, ObjectPart matrix) {
    int width = cell_width(draft, row, row.type), x = row.x;
    unsigned most = MAX((row.room - 2) / (width + CELL_FRAME), 2);
    g_autoptr(GArray) columns =
        choose_entries(draft, element_of(matrix, 0), matrix.type->size, most);
    FOR_EACH_IN (const ArrayEntry, column, columns) {
        ObjectPart cell = element_of(row, column->index);
        cell.x = x;
        if (row.address == matrix.address)
            add_index(draft, (Point){x, row.y}, width, *column);
        add_cell(draft, cell, width, column->folded);
        x += width + CELL_FRAME;
    }
    return x - row.x + 1;
}

static int draft_table_row(const Draft *draft, ObjectPart row, ObjectPart table) {
    const Type *type = row.type;
    int x = row.x;
    for (unsigned i = 0; i < type->member_count; i++) {
        const Member *member = &type->members[i];
        int later = (int)(type->member_count - 1 - i) * (CELL_FRAME + 1);
        int room = MIN(row.room / 2, row.x + row.room - x - later - CELL_FRAME - 2);
        int width = column_width(draft, member, (int)text_width(member->name), room);
        ObjectPart cell = part_member(row, member);
        cell.x = x;
        if (row.address == table.address)
            atlas_add_text(draft->atlas, ITEM_CAPTION, (Point){x + BOX_INSET, row.y - 1},
                           member->name, width);
        add_cell(draft, cell, width, 0);
        x += width + CELL_FRAME;
    }
    return x - row.x + 1;
}

static Size draft_grid_row(const Draft *draft, ObjectPart row, ObjectPart grid, const char *name,
                           int name_width) {
    atlas_add_text(draft->atlas, ITEM_NAME, (Point){row.x, row.y}, name, name_width);
    row.x += name_width + 1;
    row.room -= name_width + 1;
    int width = row.type->kind == TYPE_STRUCT ? draft_table_row(draft, row, grid)
                                              : draft_matrix_row(draft, row, grid);
    draft_add_landing(draft, row, TARGET_ROW, (Rect){row.x, row.y, width, 1});
    return (Size){name_width + width + 2, draft->traits->has_cell_target ? 2 : 1};
}

static Size draft_rows(const Draft *draft, ObjectPart array) {
    bool is_grid = draft_has_cells(draft, array.type);
    bool has_boxes = !is_grid && array.type->target->kind == TYPE_STRUCT;
    unsigned most = draft->unfolds ? MOST_UNFOLDED : has_boxes ? MOST_STRUCTS : MOST_ROWS;
    g_autoptr(GArray) entries = choose_entries(draft, array, array.type->size, most);
    int name_width = (int)strlen(index_text(draft, "[", array.type->length - 1, "]"));
    Size size = {0, is_grid}, drawn = {0};
    FOR_EACH_IN (const ArrayEntry, entry, entries) {
        ObjectPart row = element_of(array, entry->index);
        const char *name = index_text(draft, "[", entry->index, "]");
        if (has_boxes && !entry->folded && drawn.height > 1)
            size.height--; /* two boxes share a border */
        row.y += size.height;
        if (entry->folded) {
            drawn = (Size){0};
            atlas_add_caption(draft->atlas, &drawn, row,
                              atlas_count(draft->atlas, PHRASE_GRAPH_MORE, entry->folded));
        } else {
            drawn = is_grid ? draft_grid_row(draft, row, array, name, name_width)
                            : draft_row(draft, row, name, name_width);
        }
        size_stack(&size, drawn);
    }
    if (is_passed(draft, array)) {
        Point at = {array.x, array.y + size.height++};
        const char *name = index_text(draft, "[", array.type->length, "]");
        draft_add_landing(draft, element_of(array, array.type->length), TARGET_ROW,
                          atlas_add_text(draft->atlas, ITEM_CAPTION, at, name, array.room)->rect);
    }
    return size;
}

Size draft_array(const Draft *draft, ObjectPart part) {
    return is_line(part.type) ? draft_line(draft, part) : draft_rows(draft, part);
}
