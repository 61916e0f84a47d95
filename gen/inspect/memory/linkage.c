/* The rows that tie a frame to its caller: return address, saved registers and canary. */
#include "inspect/memory/writer.h"

/* NULL if the bytes are partly those of a library's address. */
static const char *address_text(const Rows *rows, const Slot *slot, const Sample *sample) {
    uint64_t value = (uint64_t)sample_bits(sample, 0, slot->size);
    Area area = trace_area(rows->shadow->trace, value);
    if (slot->bytes_known != (1U << slot->size) - 1 || area == AREA_LIBRARY || area == AREA_HEAP)
        return NULL;
    return pool_copy(rows->strings, HEX_TEXT(value));
}

static void add_return_address(Rows *rows, Range range) {
    Sample sample;
    Slot *slot = rows_add(rows, range, ROLE_RETURN_ADDRESS, &sample);
    StartKind start = rows->shadow->trace->image->start_kind;
    bool is_outermost = rows->frame && rows->frame->function && rows->frame->call != NO_CALL &&
                        shadow_call(rows->shadow, rows->frame->call)->parent == NO_CALL;
    bool has_driver = is_outermost && (start == START_FUNCTION || start == START_LISTING);
    if (slot->damaged || !has_driver)
        slot->value = address_text(rows, slot, &sample);
    if (!slot->value)
        slot->value = rows_phrase(rows, slot->damaged ? "row.overwritten"
                                        : has_driver  ? "row.to-caller"
                                                      : "row.to-library");
    slot->label = rows_fill(rows, "row.return-address", "target", slot->value, NULL);
}

/* The function whose frame pointer a saved value is, or NULL. */
static const Function *frame_pointer_owner(const Rows *rows, uint64_t value) {
    const Shadow *shadow = rows->shadow;
    const Frame *frame = frame_holding(shadow->top, value);
    if (shadow_on_stack(shadow, value) && value < rows->frame->cfa)
        rows_note_fleeting(rows);
    return frame && value && frame->frame_base == value ? frame->function : NULL;
}

static const char *frame_pointer_label(Rows *rows, Slot *slot, const Sample *sample) {
    uint64_t value = (uint64_t)sample_bits(sample, 0, slot->size);
    const Function *owner = slot->value && !slot->damaged ? frame_pointer_owner(rows, value) : NULL;
    if (!owner)
        return rows_fill(rows, "row.old-frame-pointer", "register", slot->name, NULL);
    const char *function = rows_printable(rows, owner->name);
    slot->target = value;
    return rows_fill(rows, "row.callers-frame-pointer", "function", function, "register",
                     slot->name, NULL);
}

static void add_saved(Rows *rows, Range range, unsigned note) {
    const Shadow *shadow = rows->shadow;
    Register reg = (Register)note;
    unsigned size = note >> 8;
    Sample sample;
    Slot *slot = rows_add(rows, range, ROLE_SAVED_REGISTER, &sample);
    slot->name = rows_register_name(rows, reg, slot->size);
    bool is_link = reg == shadow->arch->fp && rows->frame && rows->frame->facts &&
                   (rows->frame->frame_base || rows->frame->facts->frame_base);
    if (is_link || slot->damaged) {
        slot->value = size || slot->damaged ? address_text(rows, slot, &sample) : NULL;
    } else if (size) {
        bool is_float = shadow->arch->registers[reg].bank == BANK_VECTOR;
        sample.size = MIN(size, sample.size);
        rows_set_value(rows, slot, &sample,
                       is_float
                           ? image_scalar_type(shadow->trace->image, TYPE_FLOAT, sample.size, true)
                           : NULL);
    }
    const char *title = is_link ? frame_pointer_label(rows, slot, &sample)
                                : rows_fill(rows, "row.saved", "register", slot->name, NULL);
    if (is_link && !slot->damaged)
        slot->label = title;
    else
        rows_set_label(rows, slot, title);
}

static void add_canary(Rows *rows, Range range) {
    Sample sample;
    Slot *slot = rows_add(rows, range, ROLE_CANARY, &sample);
    slot->value = address_text(rows, slot, &sample);
    slot->label = rows_phrase(rows, "row.canary");
}

static void add_start_word(Rows *rows, Range range, unsigned index) {
    const Image *image = rows->shadow->trace->image;
    const Type *string = image_pointer_type(image, image_scalar_type(image, TYPE_CHAR, 1, true));
    Sample sample;
    Slot *slot = rows_add(rows, range, ROLE_VARIABLE, &sample);
    slot->name = pool_take(rows->strings, place_start_name(index));
    rows_set_value(rows, slot, &sample, index ? string : NULL);
    rows_set_label(rows, slot, slot->name);
}

void rows_add_linkage(Rows *rows, Range word) {
    const ShadowCell *cell = cells_at(&rows->shadow->cells, word.start);
    if (cell->purpose == CELL_RETURN)
        add_return_address(rows, word);
    else if (cell->purpose == CELL_SAVED)
        add_saved(rows, word, cell->note);
    else if (cell->purpose == CELL_CANARY)
        add_canary(rows, word);
    else
        add_start_word(rows, word, cell->note);
}
