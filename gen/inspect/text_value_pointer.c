#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "inspect/place.h"
#include "inspect/text_path.h"
#include "inspect/text_value.h"

static char *word(const Viewer *viewer, const char *id) {
    return g_strdup(templates_text(viewer->shadow->analysis->templates, id));
}

static bool declares(const Frame *frame, const LocatedObject *located) {
    if (!frame || !frame->function || frame->call == located->call)
        return false;
    for (unsigned i = 0; i < frame->function->variables->len; i++) {
        const Variable *variable = frame->function->variables->pdata[i];
        if (!variable->range.end && g_strcmp0(variable->name, located->variable->name) == 0)
            return true;
    }
    return false;
}

/* "main.x", or "fact#2.n", where `x` alone would be read as the viewer's own. */
static void qualify(const Viewer *viewer, const LocatedObject *located, GString *name) {
    const Frame *top = viewer->shadow->top;
    const Frame *rival = declares(viewer->frame, located) ? viewer->frame : top;
    if (located->call == NO_CALL || !declares(rival, located) ||
        (viewer->frame && viewer->frame->call == located->call))
        return;
    const Call *call = shadow_call(viewer->shadow, located->call);
    g_autofree char *function = text_printable(call->function->name);
    g_autofree char *prefix = call->function == rival->function
                                  ? g_strdup_printf("%s#%" PRIu32 ".", function, call->ordinal)
                                  : g_strconcat(function, ".", NULL);
    g_string_prepend(name, prefix);
}

static bool is_same_type(const Type *a, const Type *b) {
    return a->kind == b->kind && (a->size == b->size || !a->size || !b->size) &&
           (a->kind != TYPE_STRUCT || a->member_count == b->member_count);
}

static char *offset_text(const GString *name, int64_t offset, bool is_array) {
    g_autofree char *base = path_text(name);
    const char *address = base[0] == '*' ? base + 1 : base;
    const char *sign = is_array || base[0] == '*' ? "" : "&";
    if (offset == 0)
        return g_strconcat(sign, address, NULL);
    return g_strdup_printf("%s%s%+" PRId64, sign, address, offset);
}

/* Goes in until the part is what the pointer points to, or an array of that. */
static char *path_to(TextPath *path, uint64_t address, const Type *pointee) {
    for (;;) {
        const Type *type = path->type;
        const Type *element = type->kind == TYPE_ARRAY ? type->target : NULL;
        int64_t offset = (int64_t)(address - path->address);
        if (offset == 0 && (pointee ? is_same_type(type, pointee) : !element))
            return offset_text(path->name, 0, false);
        if (element && element->size && offset % (int64_t)element->size == 0 &&
            (!pointee || is_same_type(element, pointee)))
            return offset_text(path->name, offset / (int64_t)element->size, true);
        if (!element && type->size && offset == (int64_t)type->size && pointee &&
            is_same_type(type, pointee))
            return offset_text(path->name, 1, false);
        uint64_t size = pointee && pointee->size ? pointee->size : 1;
        bool is_past_end = element && offset == (int64_t)type->size;
        uint64_t inside = is_past_end ? address - size : address;
        if (!path_step(path, (Range){inside, inside + size}))
            break;
    }
    int64_t offset = (int64_t)(address - path->address);
    bool is_array = path->type->kind == TYPE_ARRAY;
    g_autofree char *text = offset_text(path->name, offset, is_array);
    return g_strconcat(offset ? "(char*)" : "", text, NULL);
}

static char *object_text(const Viewer *viewer, const LocatedObject *located, uint64_t address,
                         const Type *pointee) {
    const Shadow *shadow = viewer->shadow;
    g_autoptr(GString) name = place_path_name(shadow, located);
    if (located->variable)
        qualify(viewer, located, name);
    TextPath path = {located->type, located->address, name};
    bool is_start = located->block != NO_BLOCK && address == located->address;
    g_autofree char *text = is_start ? place_name(shadow, located)
                            : located->type
                                ? path_to(&path, address, pointee)
                                : offset_text(name, (int64_t)(address - located->address), true);
    if (!object_is_gone(shadow, located))
        return g_steal_pointer(&text);
    return templates_fill(shadow->analysis->templates,
                          located->variable ? "row.stale-target" : "row.freed-target", "target",
                          text, NULL);
}

static char *string_at(const Viewer *viewer, uint64_t address, uint64_t size, const Type *pointee) {
    Sample sample = {0};
    uint8_t bytes[SAMPLE_BYTES];
    size = MIN(size, sizeof bytes);
    cursor_read(viewer->shadow->cursor, address, size, bytes);
    sample_put_bytes(bytes, size, 0, &sample);
    int length = sample_text_length(&sample, 0, size);
    bool is_char = pointee && pointee->kind == TYPE_CHAR;
    if (!is_char && (pointee || length <= 0))
        return NULL;
    return text_quote(bytes, strnlen((const char *)bytes, size), viewer->longest_literal);
}

static char *argument_text(const Viewer *viewer, uint64_t address, const Type *pointee) {
    const Shadow *shadow = viewer->shadow;
    uint64_t argv = shadow->trace->argv, size = shadow->arch->word;
    for (uint64_t at = argv; argv && at <= address; at += size) {
        if (at == address)
            return g_strdup_printf("&argv[%" PRIu64 "]", (at - argv) / size);
        if (!shadow_read_word(shadow, at))
            break;
    }
    return string_at(viewer, address, SAMPLE_BYTES, pointee);
}

static char *stream_text(const Shadow *shadow, uint64_t address) {
    static const char *const streams[] = {"stdin", "stdout", "stderr"};
    for (unsigned i = 0; i < G_N_ELEMENTS(streams); i++) {
        uint64_t holder = image_symbol_address(shadow->trace->image, streams[i]);
        if (holder && shadow_read_word(shadow, holder) == address)
            return g_strdup(streams[i]);
    }
    return NULL;
}

static char *program_text(const Viewer *viewer, uint64_t address, const Type *pointee) {
    const Image *image = viewer->shadow->trace->image;
    const Function *function = image_function_at(image, address);
    const char *name = function ? NULL : image_library_name_at(image, address);
    size_t size = 0;
    if (function || name)
        return name || function->entry == address ? text_printable(name ? name : function->name)
                                                  : NULL;
    return image_constant_at(image, address, &size) ? string_at(viewer, address, size, pointee)
                                                    : NULL;
}

static bool is_stream(const Type *type) {
    return type && type->name && g_str_has_suffix(type->name, "FILE");
}

static char *unnamed_text(const Viewer *viewer, uint64_t address, const Type *pointee) {
    const Shadow *shadow = viewer->shadow;
    char *text = NULL;
    switch (trace_area(shadow->trace, address)) {
    case AREA_ARGUMENTS:
        text = argument_text(viewer, address, pointee);
        return text ? text : word(viewer, "row.in-arguments");
    case AREA_HEAP:
        return word(viewer, is_stream(pointee) ? "row.stream" : "row.in-heap");
    case AREA_LIBRARY:
        text = stream_text(shadow, address);
        if (!text)
            text = program_text(viewer, address, pointee);
        return text ? text : word(viewer, "row.in-library");
    case AREA_IMAGE:
        text = program_text(viewer, address, pointee);
        break;
    default:
        break;
    }
    return text ? text : g_strdup(HEX_TEXT(address));
}

static char *name_of(const Viewer *viewer, uint64_t address, ProvenanceTag tag,
                     const Type *pointee) {
    LocatedObject located;
    if (pointee && pointee->kind == TYPE_VOID)
        pointee = NULL;
    if (address == 0)
        return g_strdup("NULL");
    if (object_of_pointer(viewer->shadow, tag, address, &located))
        return object_text(viewer, &located, address, pointee);
    /* One past the end of an array, with nothing there to give it another name. */
    if (pointee && object_of_pointer(viewer->shadow, tag, address - 1, &located) && located.type &&
        located.type->kind == TYPE_ARRAY && located.range.end == address)
        return object_text(viewer, &located, address, pointee);
    if (tag == TAG_OPAQUE && trace_area(viewer->shadow->trace, address) == AREA_NONE)
        return word(viewer, "row.varies");
    return unnamed_text(viewer, address, pointee);
}

typedef struct {
    uint64_t address;
    ProvenanceTag tag;
    const Type *pointee;
    unsigned longest_literal;
    char *text;
} PointerName;

char *pointer_text(const Viewer *viewer, uint64_t address, ProvenanceTag tag, const Type *pointee) {
    char *text = name_of(viewer, address, tag, pointee);
    if (viewer->names) {
        PointerName name = {address, tag, pointee, viewer->longest_literal, g_strdup(text)};
        g_array_append_val(viewer->names, name);
    }
    return text;
}

static void clear_name(void *name) {
    g_free(((PointerName *)name)->text);
}

GArray *pointer_names_new(void) {
    GArray *names = g_array_new(FALSE, FALSE, sizeof(PointerName));
    g_array_set_clear_func(names, clear_name);
    return names;
}

bool pointer_names_hold(const Shadow *shadow, const Frame *frame, const GArray *names) {
    for (unsigned i = 0; i < names->len; i++) {
        const PointerName *name = &g_array_index(names, PointerName, i);
        Viewer viewer = viewer_of(shadow, frame);
        viewer.longest_literal = name->longest_literal;
        g_autofree char *now = name_of(&viewer, name->address, name->tag, name->pointee);
        if (!g_str_equal(now, name->text))
            return false;
    }
    return true;
}
