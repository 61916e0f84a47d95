#include "inspect/quote.h"

#include "base/error.h"
#include "base/text.h"
#include "inspect/format.h"
#include "inspect/inspector.h"
#include "plan/select.h"

/* The state after the selected step. */
typedef struct {
    const QuoteInputs *inputs;
    Inspector inspector;
    const Memory *memory;
    uint64_t pc; /* as the diagram shows it */
} QuoteContext;

/* A variable or a part of one. */
typedef struct {
    bool found, is_heap, is_loose;
    const MemorySlot *slot; /* if it is exactly one */
    Range range;
} QuotedObject;

static StepNumber only_step(const Route *route, const char *selector, GError **error) {
    g_autofree Choice *choices = select_steps(route, selector, error);
    if (!choices)
        return 0;
    StepNumber first = 0, count = 0;
    for (StepNumber step = 1; step <= route->count; step++)
        if (choices[step] && count++ == 0)
            first = step;
    if (count == 1)
        return first;
    g_autofree char *shown = text_printable(selector ? selector : "all");
    error_set(error,
              "'%s' selects %u steps, and a quoted value needs one; give a number such as %u, or "
              "a moment such as main:ready",
              shown, count, count ? route_heading_of(route, first) : 1);
    return 0;
}

static void find_in_slots(const QuoteContext *context, IndexRange slots, const char *name,
                          QuotedObject *object) {
    FOR_EACH_INDEX (i, slots) {
        const MemorySlot *slot = memory_slot(context->memory, i);
        NameMatch match = path_match(context->inputs->templates, slot->path, name);
        Range range = {slot->address, slot->address + slot->size};
        if (slot->role != ROLE_VARIABLE || match == NAME_DIFFERS)
            continue;
        if (match == NAME_IS_WHOLE)
            *object = (QuotedObject){.slot = slot, .range = range};
        else if (!object->slot)
            range_widen(&object->range, range);
        object->found = true;
    }
}

/* As the diagram lists it: `square.n` if it is an inlined function's. */
static bool names_loose(const QuoteContext *context, const MemorySlot *slot, const char *name) {
    Path function = {PATH_FUNCTION, .name = slot->label.name}, path = *slot->path;
    path.whole = function.name ? &function : NULL;
    return slot->label.phrase == NO_PHRASE &&
           path_match(context->inputs->templates, &path, name) == NAME_IS_WHOLE;
}

static void find_in_frame(const QuoteContext *context, const MemoryFrame *frame, const char *name,
                          QuotedObject *object) {
    find_in_slots(context, frame->slots, name, object);
    FOR_EACH_INDEX (i, frame->objects) {
        const MemoryObject *variable = memory_object(context->memory, i);
        const MemorySlot *slot = memory_slot(context->memory, variable->slots.first);
        if (!object->found && variable->kind == MEMORY_LOOSE && names_loose(context, slot, name))
            *object = (QuotedObject){.found = true, .is_loose = true, .slot = slot};
    }
}

/* The innermost frame that has it, of `function` if that is given. */
static void find_in_frames(const QuoteContext *context, const char *function, const char *name,
                           unsigned most_frames, QuotedObject *object) {
    const MemoryStack *stack = memory_running_stack(context->memory);
    for (unsigned i = stack->frames->len; i-- > 0 && most_frames && !object->found;) {
        const MemoryFrame *frame = memory_frame(stack, i);
        if (frame->kind == FRAME_LIVE && (!function || g_str_equal(frame->name, function))) {
            find_in_frame(context, frame, name, object);
            most_frames--;
        }
    }
}

/* As C would look it up; then as FUNCTION.NAME; then in the callers. */
static QuotedObject find_object(const QuoteContext *context, const char *name) {
    QuotedObject object = {0};
    find_in_frames(context, NULL, name, 1, &object);
    for (unsigned i = 0; i < context->memory->objects->len && !object.found; i++) {
        const MemoryObject *global = memory_object(context->memory, i);
        if (memory_object_is_off_stack(global))
            find_in_slots(context, global->slots, name, &object);
        object.is_heap = object.found && global->kind == MEMORY_BLOCK;
    }
    g_auto(GStrv) parts = g_strsplit(name, ".", 2);
    if (parts[0] && parts[1])
        find_in_frames(context, parts[0], parts[1], 1, &object);
    find_in_frames(context, NULL, name, UINT_MAX, &object);
    return object;
}

static Value object_value(const QuoteContext *context, const QuotedObject *object) {
    if (object->slot)
        return object->slot->value;
    uint64_t address = object->range.start;
    const Type *type =
        inspect_place(&context->inspector, address, object->range.end - address).type;
    return type ? inspect_memory(&context->inspector, address, type->size, type) : (Value){0};
}

static Value register_value(const QuoteContext *context, const Operand *operand) {
    const Trace *trace = context->inputs->analysis->trace;
    const Arch *arch = trace->image->arch;
    const Replay *replay = context->inspector.replay;
    Register reg = operand->reg;
    if (reg == arch->pc)
        return trace_area(trace, context->pc) == AREA_LIBRARY ? (Value){0} : value_hex(context->pc);
    if (reg == arch->sp ||
        (reg == arch->fp && memory_running_stack(context->memory)->frame_pointer))
        return value_hex(
            bits_truncate(cursor_registers(replay_cursor(replay))[reg], operand->size));
    unsigned set = replay_register(replay, reg).size;
    bool is_vector = arch->registers[reg].bank == BANK_VECTOR;
    return inspect_register(&context->inspector, reg, operand->offset,
                            is_vector && set ? MIN(set, operand->size) : operand->size, NULL);
}

static bool read_quote(const QuoteContext *context, const char *what, Quote *quote,
                       GError **error) {
    const Arch *arch = context->inputs->analysis->image->arch;
    bool wants_address = *what == '&';
    QuotedObject object = find_object(context, what + wants_address);
    Operand reg = {.reg = arch->pc};
    if (object.found && wants_address) {
        quote->value = value_hex(object.range.start);
        return (!object.is_loose && !object.is_heap) ||
               error_set(error, "it has no fixed address there; quote its value instead");
    }
    if (!object.found && g_ascii_strcasecmp(what, "pc") != 0 &&
        !arch_register_parse(arch, what, &reg))
        return error_set(error, "it is no register, nor a variable that the step's diagram holds; "
                                "write one as x, main.x, a[2] or &x");
    quote->value = object.found ? object_value(context, &object) : register_value(context, &reg);
    quote->is_row = object.slot && !object.is_loose;
    return value_is_known(&quote->value) ||
           error_set(error, "it has no value that a page could show there; choose another step");
}

Quote *quote_new(const QuoteInputs *inputs, const char *selector, const char *what,
                 GError **error) {
    const ViewOptions *view = inputs->view;
    g_autoptr(Route) route = route_of_plan(inputs->analysis, inputs->plan, error);
    StepNumber first = route ? only_step(route, selector, error) : 0;
    if (!first)
        return NULL;
    unsigned heading = route_heading_of(route, first);
    g_autoptr(Quote) quote = g_new0(Quote, 1);
    g_autofree char *name = g_strstrip(g_strdup(what));
    if (g_str_equal(name, "step")) {
        quote->value = value_hex(heading);
        quote->value.is_hex = false;
        return g_steal_pointer(&quote);
    }
    g_autoptr(Replay) replay = replay_new(inputs->analysis);
    const Record *record = replay_seek(replay, route_step_shown(route, first));
    bool transfers = record->next_pc != instruction_next(record->instruction);
    uint64_t pc = view->pc_next || transfers ? record->next_pc : record->instruction->address;
    replay_apply(replay);
    MemoryRequest request = memory_request(view, first);
    request.extent = route->source_steps ? MEMORY_ALL : request.extent;
    quote->memory = memory_read(replay, request);
    QuoteContext context = {inputs, {replay, &quote->memory->pool, view->hex}, quote->memory, pc};
    if (read_quote(&context, name, quote, error))
        return g_steal_pointer(&quote);
    g_autofree char *shown = text_printable(name);
    g_prefix_error(error, "cannot quote '%s' at step %u: ", shown, heading);
    return NULL;
}

void quote_free(Quote *quote) {
    g_clear_pointer(&quote->memory, memory_free);
    g_free(quote);
}

char *quote_text(const Templates *templates, const Quote *quote) {
    GString *out = g_string_new(NULL);
    (quote->is_row ? format_value_briefly : format_value)(out, templates, &quote->value);
    return g_string_free(out, FALSE);
}
