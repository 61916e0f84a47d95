/* The rows of a typed object: one for each scalar, string, union and run of bit-fields. */
#include <inttypes.h>

#include "base/limits.h"
#include "inspect/text_path.h"
#include "inspect/memory/writer.h"

#define ROWS_AT_EACH_END 16 /* of an array that is folded */
#define MOST_OPENINGS 8     /* in its middle */
#define BYTE_VIEW_WIDTH 8

static Range clipped(const Drawing *drawing, uint64_t start, uint64_t end) {
    return (Range){MAX(start, drawing->clip.start), MIN(end, drawing->clip.end)};
}

static bool is_string(const Type *type) {
    return type->kind == TYPE_ARRAY && type->target->kind == TYPE_CHAR && type->target->size == 1;
}

static const char *prefixed(const Rows *rows, const Drawing *drawing, const char *text) {
    return drawing->prefix ? pool_join(rows->strings, drawing->prefix, text, "") : text;
}

static void add_leaf(Rows *rows, const Drawing *drawing, const Type *type, uint64_t address) {
    Range range = clipped(drawing, address, address + type->size);
    Sample sample;
    Slot *slot = rows_add(rows, range, drawing->role, &sample);
    slot->name = pool_take(rows->strings, path_text(drawing->name));
    if (slot->size == type->size)
        rows_set_value(rows, slot, &sample, type);
    rows_set_label(rows, slot, prefixed(rows, drawing, slot->name));
}

static void add_hole(Rows *rows, const Drawing *drawing, uint64_t start, uint64_t end) {
    Range range = clipped(drawing, start, end);
    if (range.start < range.end)
        rows_add_blank(rows, range, ROLE_PADDING, "row.padding");
}

static void append_joined(GString *list, const char *separator, const char *item) {
    g_string_append_printf(list, "%s%s", list->len ? separator : "", item);
}

static void add_fields(Rows *rows, const Drawing *drawing, const Member *first, unsigned count,
                       Range whole) {
    Range range = clipped(drawing, whole.start, whole.end);
    if (range.start >= range.end)
        return;
    Sample sample;
    Slot *slot = rows_add(rows, range, drawing->role, &sample);
    Viewer viewer = rows_viewer(rows);
    GString *names = g_string_new(NULL), *values = g_string_new(NULL), *label = g_string_new(NULL);
    bool has_value = false;
    for (const Member *field = first; field < first + count; field++) {
        g_autoptr(GString) name = g_string_new(drawing->name->str);
        g_autofree char *value =
            slot->size == whole.end - whole.start
                ? value_of_field(&viewer, &sample, field->offset - first->offset, field)
                : NULL;
        if (!field->name)
            continue;
        path_append_member(name, field->name);
        append_joined(names, ", ", name->str);
        append_joined(values, ", ", value ? value : "?");
        append_joined(label, " ", name->str);
        if (value)
            g_string_append_printf(label, "=%s", value);
        has_value |= value != NULL;
    }
    slot->name = pool_take(rows->strings, g_string_free(names, FALSE));
    slot->value = pool_take(rows->strings, g_string_free(values, !has_value));
    slot->label = prefixed(rows, drawing, pool_take(rows->strings, g_string_free(label, FALSE)));
}

/* How many bit-fields from this one on share bytes, and where the last of them ends. */
static unsigned count_sharing(const Type *type, unsigned first, uint64_t *end) {
    unsigned last = first + 1;
    for (; last < type->member_count && type->members[last].bit_size &&
           type->members[last].offset < *end;
         last++)
        *end = MAX(*end, member_bytes(&type->members[last]).end);
    return last - first;
}

static void add_members(Rows *rows, const Drawing *drawing, const Type *type, uint64_t address) {
    uint64_t done = 0;
    size_t length = drawing->name->len;
    for (unsigned i = 0, count; i < type->member_count; i += count) {
        const Member *member = &type->members[i];
        Range bytes = member_bytes(member);
        count = 1;
        if (bytes.start < done || bytes.start == bytes.end || (member->bit_size && !member->name))
            continue;
        add_hole(rows, drawing, address + done, address + bytes.start);
        if (member->bit_size) {
            count = count_sharing(type, i, &bytes.end);
            add_fields(rows, drawing, member, count,
                       (Range){address + bytes.start, address + bytes.end});
        } else {
            path_append_member(drawing->name, member->name);
            rows_add_object(rows, drawing, member->type, address + bytes.start);
            g_string_truncate(drawing->name, length);
        }
        done = bytes.end;
    }
    add_hole(rows, drawing, address + done, address + type->size);
}

static uint64_t count_rows(const Rows *rows, const Type *type) {
    uint64_t count = 0;
    if (is_string(type))
        return rows->shadow->analysis->options->view.bytes ? type->size / BYTE_VIEW_WIDTH + 1 : 1;
    if (type->kind == TYPE_ARRAY)
        return type->length * count_rows(rows, type->target);
    for (unsigned i = 0; type->kind == TYPE_STRUCT && i < type->member_count; i++)
        count += count_rows(rows, type->members[i].type);
    return MAX(count, 1);
}

/* An array's items: its elements, or in the byte view the pieces of a string. */
typedef struct {
    const Type *type;
    uint64_t address, stride, count;
} Items;

static void add_item(Rows *rows, const Drawing *drawing, const Items *items, uint64_t index) {
    const Type *type = items->type->target;
    size_t length = drawing->name->len;
    uint64_t offset = index * items->stride;
    if (is_string(items->type)) {
        uint64_t size = MIN(items->stride, items->type->size - offset);
        type = tables_array_type(rows->shadow->tables, type, size);
        g_string_append_printf(drawing->name, "[%" PRIu64 "..%" PRIu64 "]", offset,
                               offset + size - 1);
    } else {
        path_append_index(drawing->name, index);
    }
    rows_add_object(rows, drawing, type, items->address + offset);
    g_string_truncate(drawing->name, length);
}

static void consider(const Items *items, uint64_t address, uint64_t from, uint64_t *next) {
    uint64_t index = (address - items->address) / items->stride;
    if (address >= items->address && index >= from && index < *next)
        *next = index;
}

/* The first item from `from` on that is touched or pointed to, or else `limit`. */
static uint64_t next_opening(const Rows *rows, const Items *items, uint64_t from, uint64_t limit) {
    rows_note_fleeting(rows);
    for (unsigned i = 0; i < rows->touched->len; i++)
        consider(items, g_array_index(rows->touched, Range, i).start, from, &limit);
    for (unsigned i = 0; i < rows->pointers->len; i++)
        consider(items, g_array_index(rows->pointers, Pointer, i).value, from, &limit);
    return limit;
}

static void add_items(Rows *rows, const Drawing *drawing, const Items *items) {
    Range range = clipped(drawing, items->address, items->address + items->type->size);
    uint64_t first = (range.start - items->address) / items->stride;
    uint64_t end = (range.end - items->address + items->stride - 1) / items->stride;
    uint64_t each = MAX(count_rows(rows, items->type) / items->count, 1);
    uint64_t kept = (end - first) * each > FOLD_ELEMENTS ? MAX(ROWS_AT_EACH_END / each, 1) : end;
    unsigned openings = 0;
    for (uint64_t index = first; index < end; index++) {
        if (index >= first + kept && index + kept < end) {
            uint64_t next = openings++ < MOST_OPENINGS
                                ? next_opening(rows, items, index, end - kept)
                                : end - kept;
            uint64_t size = (next - index) * items->stride;
            Range hidden = {items->address + index * items->stride, 0};
            hidden.end = hidden.start + size;
            if (size)
                rows_add_folded(rows, hidden, "row.more-elements",
                                size / items->type->target->size);
            index = next;
        }
        add_item(rows, drawing, items, index);
    }
}

static void add_array(Rows *rows, const Drawing *drawing, const Type *type, uint64_t address) {
    uint64_t stride = is_string(type) ? BYTE_VIEW_WIDTH : type->target->size;
    unsigned first_slot = rows->slots->len;
    add_items(rows, drawing, &(Items){type, address, stride, (type->size + stride - 1) / stride});
    for (unsigned i = first_slot; i < rows->slots->len; i++)
        g_array_index(rows->slots, Slot, i).array = address;
}

void rows_add_object(Rows *rows, const Drawing *drawing, const Type *type, uint64_t address) {
    Range range = clipped(drawing, address, address + type->size);
    bool splits = rows->shadow->analysis->options->view.bytes && type->size > BYTE_VIEW_WIDTH;
    if (range.start >= range.end)
        return;
    if (type->kind == TYPE_STRUCT)
        add_members(rows, drawing, type, address);
    else if (type->kind == TYPE_ARRAY && type->target->size && (!is_string(type) || splits))
        add_array(rows, drawing, type, address);
    else
        add_leaf(rows, drawing, type, address);
}
