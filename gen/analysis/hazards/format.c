/* Formats that do not fit their arguments. Machine code has no types, so the evidence is where the
 * call's statement put values, which variables they came from, and what pointers point to. */
#include <string.h>

#include "analysis/hazards/hazards.h"
#include "analysis/hazards/holder.h"
#include "analysis/hazards/report.h"
#include "image/subobject.h"

/* Unoptimized code carries no value in a register from one statement to the next. */
static bool is_of_earlier_line(const Shadow *shadow, const Instruction *instruction) {
    const Image *image = shadow->trace->image;
    SourceLine line = image_line_at(image, instruction->address);
    SourceLine call = image_line_at(image, shadow->site->instruction->address);
    return line.line && line.source == call.source && line.line < call.line;
}

static bool is_read_after(const Shadow *shadow, const Instruction *writer, Register reg) {
    const GPtrArray *instructions = shadow->trace->image->instructions;
    for (uint32_t i = writer->index + 1; i < shadow->site->instruction->index; i++)
        if (register_in(((const Instruction *)instructions->pdata[i])->reads, reg))
            return true;
    return false;
}

typedef enum { NOT_PASSED, MAYBE_PASSED, PASSED } Passing;

static Passing passing_in_register(const Shadow *shadow, Register reg) {
    const Convention *convention = shadow_convention(shadow);
    const Instruction *writer =
        instruction_writing(shadow->trace->image, shadow->site->instruction, reg);
    if (!writer)
        return NOT_PASSED;
    if (writer->operation != OP_CALL && !is_read_after(shadow, writer, reg))
        return is_of_earlier_line(shadow, writer) ? MAYBE_PASSED : PASSED;
    bool may_be_result = register_list_position(&convention->integer_results, reg) ||
                         register_list_position(&convention->float_results, reg);
    if (is_of_earlier_line(shadow, writer) || (writer->operation == OP_CALL && !may_be_result))
        return NOT_PASSED;
    return MAYBE_PASSED;
}

/* The instruction of this statement that stored an argument's bytes, or NULL. */
static const Instruction *stacked_by(const Shadow *shadow, uint64_t address) {
    const ShadowCell *cell = cells_at(&shadow->cells, address);
    LocatedObject variable;
    if (cell->purpose != CELL_PLAIN || !cell->note || !(cell->marks[0] & MARK_LIVE) ||
        variables_find(shadow, shadow->top, address, &variable))
        return NULL;
    const Instruction *store = shadow->tables->sites[cell->note - 1].instruction;
    return store->operation != OP_PUSH && is_of_earlier_line(shadow, store) ? NULL : store;
}

static unsigned count_in(const LibraryCall *call, const RegisterList *registers) {
    unsigned count = 0;
    for (unsigned i = 0; i < call->count; i++)
        count += register_list_position(registers, call->arguments[i].place.reg) > 0;
    return count;
}

static bool is_missing(const Shadow *shadow, const LibraryCall *call,
                       const LibraryArgument *argument) {
    const Convention *convention = shadow_convention(shadow);
    const PassedPart *place = &argument->place;
    if (place->reg == NO_REGISTER)
        return !stacked_by(shadow, call->cfa + place->stack_offset + MIN(place->size, 8) - LANE);
    unsigned position = register_list_position(&convention->float_arguments, place->reg);
    if (position && convention->variadic_count != NO_REGISTER)
        return position > (uint8_t)shadow_value(shadow, convention->variadic_count);
    return passing_in_register(shadow, place->reg) == NOT_PASSED;
}

/* Whether the call fills one more of these registers than the format asks for. */
static bool has_surplus(const Shadow *shadow, const LibraryCall *call,
                        const RegisterList *registers) {
    const Convention *convention = shadow_convention(shadow);
    unsigned used = count_in(call, registers);
    if (registers == &convention->float_arguments && convention->variadic_count != NO_REGISTER)
        return (uint8_t)shadow_value(shadow, convention->variadic_count) > used;
    return used < registers->count && passing_in_register(shadow, registers->at[used]) == PASSED;
}

static EventCause why_missing(const Shadow *shadow, const LibraryCall *call,
                              const LibraryArgument *argument) {
    const Convention *convention = shadow_convention(shadow);
    const PassedPart *place = &argument->place;
    if (argument->type->kind != TYPE_FLOAT)
        return has_surplus(shadow, call, &convention->float_arguments)
                   ? CAUSE_FORMAT_GIVEN_FLOAT
                   : CAUSE_FORMAT_LACKS_ARGUMENT;
    bool has_integer = place->reg == NO_REGISTER
                           ? stacked_by(shadow, call->cfa + place->stack_offset) != NULL
                           : has_surplus(shadow, call, &convention->integer_arguments);
    return has_integer ? CAUSE_FORMAT_GIVEN_INTEGER : CAUSE_FORMAT_LACKS_ARGUMENT;
}

/* Gives false, for a check to return. */
static bool report_misfit(Shadow *shadow, const LibraryCall *call, const LibraryArgument *argument,
                          EventCause cause, const Holder *holder) {
    Event *event = report_event(shadow, cause);
    if (!event)
        return false;
    event->argument = (unsigned)(argument - call->arguments) + 1;
    event->expected = call->scans ? argument->type->target : argument->type;
    g_strlcpy(event->conversion, argument->conversion.spelling, sizeof event->conversion);
    if (holder)
        event->holder = holder->subject;
    return false;
}

/* A lesson may print the bits of a `double` as an unsigned number. */
static bool check_number(Shadow *shadow, const LibraryCall *call, const LibraryArgument *argument) {
    bool shares_places = shadow_convention(shadow)->float_arguments.count == 0 ||
                         shadow_convention(shadow)->variadic_count == NO_REGISTER;
    Holder holder = shares_places ? holder_of_argument(shadow, argument) : (Holder){0};
    if (!holder.type)
        return true;
    if (argument->type->kind == TYPE_FLOAT && type_is_integral(holder.type) &&
        holder.type->size < argument->type->size)
        return report_misfit(shadow, call, argument, CAUSE_FORMAT_GIVEN_INTEGER, NULL);
    if (strchr("di", argument->conversion.letter) && holder.type->kind == TYPE_FLOAT &&
        holder.type->size > argument->type->size)
        return report_misfit(shadow, call, argument, CAUSE_FORMAT_GIVEN_FLOAT, NULL);
    return true;
}

/* What scanf stores must be of the size and the sort of the number that it is pointed at. */
static bool check_target(Shadow *shadow, const LibraryCall *call, const LibraryArgument *argument) {
    const Type *stored = argument->type->target;
    LocatedObject object;
    if (!object_holding(shadow, argument->value, &object) || object_is_gone(shadow, &object) ||
        !object.variable || strchr("cs[p", argument->conversion.letter))
        return true;
    Subobject part = {object.type, object.address, NULL, 0};
    while (part.type && part.type->kind != TYPE_UNION &&
           subobject_step(&part, (Range){argument->value, argument->value + 1}))
        continue;
    const Type *type = part.type;
    bool is_raw_bytes = type && type->size == 1 && type != object.type;
    if (!type || is_raw_bytes || !(type_is_integral(type) || type->kind == TYPE_FLOAT) ||
        (type->size == stored->size && (type->kind == TYPE_FLOAT) == (stored->kind == TYPE_FLOAT)))
        return true;
    Range range = {part.address, part.address + type->size};
    Holder target = {report_subject(shadow, &object, range), type};
    return report_misfit(shadow, call, argument, CAUSE_FORMAT_WRONG_TARGET, &target);
}

static bool check_pointer(Shadow *shadow, const LibraryCall *call,
                          const LibraryArgument *argument) {
    bool is_address =
        !argument->meta.undefined && trace_area(shadow->trace, argument->value) != AREA_NONE;
    if (is_address || tag_is_pointer(argument->tag))
        return !call->scans || check_target(shadow, call, argument);
    Holder holder = holder_of_argument(shadow, argument);
    bool is_number = holder.type ? holder.type->kind != TYPE_POINTER
                                 : !argument->meta.undefined && argument->value != 0;
    if (!is_number)
        return true;
    return report_misfit(shadow, call, argument,
                         call->scans ? CAUSE_FORMAT_NEEDS_ADDRESS : CAUSE_FORMAT_NEEDS_STRING,
                         NULL);
}

bool hazards_check_format(Shadow *shadow, const LibraryCall *call) {
    if (!shadow->top->function || !shadow->top->facts->is_plain)
        return true;
    for (unsigned i = 0; i < call->count; i++) {
        const LibraryArgument *argument = &call->arguments[i];
        if (argument->conversion.letter && is_missing(shadow, call, argument))
            return report_misfit(shadow, call, argument, why_missing(shadow, call, argument), NULL);
    }
    for (unsigned i = 0; i < call->count; i++) {
        const LibraryArgument *argument = &call->arguments[i];
        char letter = argument->conversion.letter;
        bool fits =
            !letter || (call->scans || letter == 's' ? check_pointer(shadow, call, argument)
                                                     : check_number(shadow, call, argument));
        if (!fits)
            return false;
    }
    return true;
}
