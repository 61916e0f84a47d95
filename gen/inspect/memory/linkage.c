/* The slots that tie a frame to its caller: return address, saved registers and canary. */
#include "inspect/memory/writer.h"

/* Unknown if the bytes are partly those of a library's address. */
static Value address_value(const SlotWriter *writer, const MemorySlot *slot, const Sample *sample) {
    uint64_t address = (uint64_t)sample_bits(sample, 0, slot->size);
    Area area = trace_area(writer->shadow->trace, address);
    if (slot->bytes_known != (1U << slot->size) - 1 || area == AREA_LIBRARY || area == AREA_HEAP)
        return (Value){0};
    return slot->damaged
               ? value_code_address(writer_pool(writer), writer->shadow->trace->image, address)
               : value_hex(address);
}

static void add_return_address(SlotWriter *writer, Range range) {
    const Frame *frame = writer->frame;
    Sample sample;
    MemorySlot *slot = slots_add(writer, range, ROLE_RETURN_ADDRESS, &sample);
    StartKind start = writer->shadow->trace->image->start_kind;
    bool is_outermost = frame && frame->function && frame->call != NO_CALL && frame->stack == 0 &&
                        shadow_call(writer->shadow, frame->call)->parent == NO_CALL;
    bool has_driver = is_outermost && start_has_unseen_caller(start);
    if (slot->damaged || !has_driver)
        slot->value = address_value(writer, slot, &sample);
    if (!value_is_known(&slot->value))
        slot->value =
            value_pointer(writer_pool(writer), (uint64_t)sample_bits(&sample, 0, slot->size),
                          slot->damaged ? POINTEE_OVERWRITTEN
                          : has_driver  ? POINTEE_UNSEEN_CALLER
                                        : POINTEE_LIBRARY_CALLER);
    slot->label = (SlotLabel){PHRASE_ROW_RETURN_ADDRESS, .omits_value = true};
}

/* A saved frame pointer is known by the function whose frame it leads to. */
static void label_link(const SlotWriter *writer, MemorySlot *slot, uint64_t address) {
    uint64_t inside = address - writer->shadow->arch->fp_is_cfa;
    const Frame *owner = slot->damaged ? NULL : shadow_frame_holding(writer->shadow, inside);
    bool is_link = address && owner && owner->frame_base == address && owner->function;
    slot->is_pointer = is_link && value_is_known(&slot->value);
    slot->label.phrase = is_link ? PHRASE_ROW_CALLERS_FRAME_POINTER : PHRASE_ROW_OLD_FRAME_POINTER;
    slot->label.name = is_link ? owner->function->name : NULL;
    slot->label.omits_value = !slot->damaged;
}

static void add_saved(SlotWriter *writer, Range range, unsigned note) {
    const Shadow *shadow = writer->shadow;
    const Frame *frame = writer->frame;
    Register reg = (Register)note;
    unsigned size = note >> 8;
    Sample sample;
    MemorySlot *slot = slots_add(writer, range, ROLE_SAVED_REGISTER, &sample);
    slot->label = (SlotLabel){PHRASE_ROW_SAVED, .reg = reg, .reg_size = (uint8_t)slot->size};
    bool is_link = reg == shadow->arch->fp && frame && frame->facts &&
                   (frame->frame_base || frame->facts->frame_base);
    if (slot->damaged || (is_link && size)) {
        slot->value = address_value(writer, slot, &sample);
    } else if (size) {
        bool is_float = shadow->arch->registers[reg].bank == BANK_VECTOR;
        sample.size = MIN(size, sample.size);
        slots_set_value(writer, slot, &sample,
                        is_float
                            ? image_scalar_type(shadow->trace->image, TYPE_FLOAT, sample.size, true)
                            : NULL);
    }
    if (is_link)
        label_link(writer, slot, size ? (uint64_t)sample_bits(&sample, 0, sample.size) : 0);
}

static void add_canary(SlotWriter *writer, Range range) {
    Sample sample;
    MemorySlot *slot = slots_add(writer, range, ROLE_CANARY, &sample);
    slot->value = address_value(writer, slot, &sample);
    slot->label = (SlotLabel){PHRASE_ROW_CANARY, .omits_value = true};
}

static void add_start_word(SlotWriter *writer, Range range, unsigned index) {
    Type string = {.kind = TYPE_POINTER,
                   .name = "char *",
                   .size = range.end - range.start,
                   .target = image_scalar_type(writer->shadow->trace->image, TYPE_CHAR, 1, true)};
    Sample sample;
    MemorySlot *slot = slots_add(writer, range, ROLE_VARIABLE, &sample);
    slot->path = path_of_start_word(writer_pool(writer), index);
    slots_set_value(writer, slot, &sample, index ? POOL_COPY(writer_pool(writer), &string) : NULL);
}

void slots_add_linkage(SlotWriter *writer, Range word) {
    const ShadowCell *cell = cells_at(&writer->shadow->cells, word.start);
    if (cell->purpose == CELL_RETURN)
        add_return_address(writer, word);
    else if (cell->purpose == CELL_SAVED)
        add_saved(writer, word, cell->note);
    else if (cell->purpose == CELL_CANARY)
        add_canary(writer, word);
    else
        add_start_word(writer, word, cell->note);
}
