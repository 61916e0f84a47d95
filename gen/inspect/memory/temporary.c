/* Names for the slots that compiled code uses for itself, from what its instructions mean. */
#include "inspect/memory/writer.h"

static const Meaning *store_meaning(const SlotWriter *writer, const InstructionSite *site) {
    bool is_own = site && writer->frame && site->function == writer->frame->function;
    return is_own && writer->request.meanings
               ? meaning_of(writer->request.meanings, site->instruction)
               : NULL;
}

static SlotLabel value_label(const SlotWriter *writer, const Term *term) {
    if (term_is(term, TERM_CALL) && term->text)
        return (SlotLabel){PHRASE_TEMPORARY_CALL, .name = term->text};
    if (term_is(term, TERM_FRAME) ||
        (term_is(term, TERM_ADDRESS) && term_is_fixed_object(term->left)))
        return (SlotLabel){.phrase = PHRASE_TEMPORARY_ADDRESS};
    if (term_is(term, TERM_CONSTANT))
        return (SlotLabel){.phrase = PHRASE_TEMPORARY_CONSTANT};
    if (term_is(term, TERM_RESULT_POINTER))
        return (SlotLabel){.phrase = PHRASE_ROW_HIDDEN_RESULT};
    char *text = term ? term_text(writer->shadow->trace->image, term) : NULL;
    return text ? (SlotLabel){PHRASE_TEMPORARY_SAVED, .name = pool_take(writer_pool(writer), text)}
                : (SlotLabel){0};
}

SlotLabel temporary_name(const SlotWriter *writer, const InstructionSite *site) {
    static const PhraseId phrases[] = {[TEMPORARY_RESULT] = PHRASE_TEMPORARY_RESULT,
                                       [TEMPORARY_CHOICE] = PHRASE_TEMPORARY_CHOICE,
                                       [TEMPORARY_X87_MODE] = PHRASE_TEMPORARY_X87_MODE};
    const Meaning *meaning = store_meaning(writer, site);
    if (meaning && meaning->temporary == TEMPORARY_VALUE)
        return value_label(writer, term_unwidened(meaning->dst[0]));
    return (SlotLabel){.phrase = meaning ? phrases[meaning->temporary] : NO_PHRASE};
}

SlotLabel temporary_name_ahead(const SlotWriter *writer, Range range) {
    const GPtrArray *sites = writer->frame->facts->slots;
    SlotLabel agreed = {0};
    for (unsigned i = 0; i < sites->len; i++) {
        const InstructionSite *site = sites->pdata[i];
        if (writer->frame->cfa + (uint64_t)site->slot_offset != range.start)
            continue;
        SlotLabel label = site->stores_argument
                              ? (SlotLabel){.phrase = PHRASE_TEMPORARY_FOR_ARGUMENT}
                              : temporary_name(writer, site);
        bool differs = label.phrase != agreed.phrase || g_strcmp0(label.name, agreed.name) != 0;
        if (!label.phrase || (agreed.phrase && differs))
            return (SlotLabel){0};
        agreed = label;
    }
    return agreed;
}

const Type *temporary_type(const SlotWriter *writer, const InstructionSite *site, uint64_t size) {
    const Meaning *meaning = store_meaning(writer, site);
    if (!meaning || meaning->temporary == TEMPORARY_NONE || site->stores_argument)
        return NULL;
    const Term *term = meaning->dst[0];
    bool is_guess = term_is(term, TERM_UNKNOWN) && type_is_integral(term->type);
    const Type *type = meaning->temporary == TEMPORARY_RESULT ? site->function->type->target
                       : is_guess                             ? NULL
                                                              : term_type(term);
    return type && type->size == size && !type_is_aggregate(type) ? type : NULL;
}

CallRoom call_room_of(const SlotWriter *writer, uint64_t bottom) {
    const Frame *frame = writer->frame;
    const Image *image = writer->shadow->trace->image;
    if (!image->arch->fp_bottoms_frame || !writer->request.meanings || !frame->function->type ||
        frame->dynamic_top)
        return (CallRoom){0};
    uint64_t arguments = 0, home = 0;
    bool is_certain =
        frame->facts->is_plain && image->producer && !strstr(image->producer, "clang");
    for (unsigned i = 0; i < frame->function->instructions->len; i++) {
        const Meaning *call =
            meaning_of(writer->request.meanings, frame->function->instructions->pdata[i]);
        if (call->operation != OP_CALL)
            continue;
        home = frame->convention->shadow_space;
        is_certain &= call->callee.is_complete;
        arguments = MAX(arguments, call->callee.layout ? call->callee.layout->stack_size : 0);
    }
    uint64_t unit = image->arch->stack_alignment;
    uint64_t top = bottom + (MAX(arguments, home) + unit - 1) / unit * unit;
    return (CallRoom){{bottom, bottom + home}, {top, top + (is_certain ? unit : 0)}};
}

static Range room_range(const SlotWriter *writer, const ResultRoom *room) {
    uint64_t base =
        room->is_from_fp ? frame_pointer_of(writer->shadow, writer->frame) : writer->frame->cfa;
    uint64_t start = base + (uint64_t)room->offset;
    return (Range){start, start + room->type->size};
}

static bool overlap(Range a, Range b) {
    return a.start < b.end && b.start < a.end;
}

/* A compiler may put other things in the same bytes at other times. */
static bool is_shared(const SlotWriter *writer, const GArray *rooms, const ResultRoom *room) {
    const Frame *frame = writer->frame;
    Range range = room_range(writer, room);
    for (unsigned i = 0; i < rooms->len; i++) {
        const ResultRoom *other = &g_array_index(rooms, ResultRoom, i);
        bool is_alike = other->offset == room->offset && g_str_equal(other->callee, room->callee);
        if (!is_alike && overlap(range, room_range(writer, other)))
            return true;
    }
    for (unsigned i = 0; i < frame->facts->slots->len; i++) {
        const InstructionSite *site = frame->facts->slots->pdata[i];
        uint64_t start = frame->cfa + (uint64_t)site->slot_offset;
        if (overlap(range, (Range){start, start + site->slot_size}))
            return true;
    }
    return false;
}

const ResultRoom *result_room_in(const SlotWriter *writer, Range range, Range *found) {
    if (!writer->request.meanings || !writer->frame || !writer->frame->function)
        return NULL;
    const GArray *rooms = meanings_result_rooms(writer->request.meanings, writer->frame->function);
    const ResultRoom *lowest = NULL;
    for (unsigned i = 0; i < rooms->len; i++) {
        const ResultRoom *room = &g_array_index(rooms, ResultRoom, i);
        Range own = room_range(writer, room);
        if (own.start >= range.start && own.end <= range.end && own.start < own.end &&
            !is_shared(writer, rooms, room)) {
            lowest = room;
            *found = own;
            range.end = own.start;
        }
    }
    return lowest;
}

void slots_add_result_room(SlotWriter *writer, const ResultRoom *room, Range range) {
    Pool *pool = writer_pool(writer);
    ObjectSlots common = {.role = ROLE_TEMPORARY, .clip = range};
    slots_add_object(writer, &common,
                     path_name(pool, NULL, pool_join(pool, room->callee, "", "()")), room->type,
                     range.start);
}
