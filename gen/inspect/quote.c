#include "inspect/quote.h"

#include <inttypes.h>

#include "analysis/replay.h"
#include "base/error.h"
#include "base/text.h"
#include "plan/select.h"

/* The state after the selected step. */
typedef struct {
    const Analysis *analysis;
    const Replay *replay;
    const Snapshot *stack;
    uint64_t pc; /* as the diagram shows it */
} QuoteContext;

/* A variable or a part of one, as the rows have it. */
typedef struct {
    bool found, is_heap;
    const Slot *slot;           /* if it is exactly one row */
    const LooseVariable *loose; /* if it has no row */
    Range range;
} QuotedObject;

static char *hexadecimal(uint64_t number) {
    return g_strdup_printf("0x%" PRIx64, number);
}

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

static void find_in_slots(const GArray *slots, const char *name, QuotedObject *object) {
    for (unsigned i = 0; slots && i < slots->len; i++) {
        const Slot *slot = &g_array_index(slots, Slot, i);
        if (slot->role != ROLE_VARIABLE || !slot->name || !g_str_has_prefix(slot->name, name) ||
            !strchr(".[", slot->name[strlen(name)]))
            continue;
        uint64_t start = object->found ? MIN(object->range.start, slot->address) : slot->address;
        object->range = (Range){start, MAX(object->range.end, slot->address + slot->size)};
        object->found = true;
        if (g_str_equal(slot->name, name)) {
            *object = (QuotedObject){
                .found = true, .slot = slot, .range = {slot->address, slot->address + slot->size}};
            return;
        }
    }
}

static void find_in_frame(const FrameView *frame, const char *name, QuotedObject *object) {
    find_in_slots(frame->slots, name, object);
    for (unsigned i = 0; !object->found && frame->loose && i < frame->loose->len; i++) {
        const LooseVariable *loose = &g_array_index(frame->loose, LooseVariable, i);
        if (g_str_equal(loose->name, name))
            *object = (QuotedObject){.found = true, .loose = loose};
    }
}

/* The innermost frame that has it, of `function` if that is given. */
static void find_in_frames(const Snapshot *stack, const char *function, const char *name,
                           unsigned most_frames, QuotedObject *object) {
    for (unsigned i = stack->frames->len; i-- > 0 && most_frames && !object->found;) {
        const FrameView *frame = stack->frames->pdata[i];
        if (frame->kind == FRAME_LIVE && (!function || g_strcmp0(frame->function, function) == 0)) {
            find_in_frame(frame, name, object);
            most_frames--;
        }
    }
}

/* As C would look it up; then as FUNCTION.NAME; then in the callers. */
static QuotedObject find_object(const Snapshot *stack, const char *name) {
    QuotedObject object = {0};
    find_in_frames(stack, NULL, name, 1, &object);
    for (unsigned i = 0; i < stack->panel->len && !object.found; i++) {
        const PanelObject *global = stack->panel->pdata[i];
        find_in_slots(global->slots, name, &object);
        object.is_heap = object.found && global->is_heap;
    }
    g_auto(GStrv) parts = g_strsplit(name, ".", 2);
    if (parts[0] && parts[1])
        find_in_frames(stack, parts[0], parts[1], 1, &object);
    find_in_frames(stack, NULL, name, UINT_MAX, &object);
    return object;
}

static char *value_of(const QuoteContext *moment, const QuotedObject *object) {
    if (object->slot || object->loose)
        return g_strdup(object->slot ? object->slot->value : object->loose->value);
    g_auto(Place) place = {0};
    uint64_t size = object->range.end - object->range.start;
    replay_place(moment->replay, object->range.start, size, &place);
    return place.type ? replay_memory_text(moment->replay, object->range.start, place.type->size,
                                           place.type)
                      : NULL;
}

static char *register_value(const QuoteContext *moment, const Operand *operand) {
    const Arch *arch = moment->analysis->image->arch;
    const Bits *registers = cursor_registers(replay_cursor(moment->replay));
    if (operand->reg == arch->pc)
        return trace_area(moment->analysis->trace, moment->pc) == AREA_LIBRARY
                   ? NULL
                   : hexadecimal(moment->pc);
    if (operand->reg == arch->sp || (operand->reg == arch->fp && moment->stack->frame_pointer))
        return hexadecimal(bits_truncate(registers[operand->reg], operand->size));
    unsigned set = replay_register(moment->replay, operand->reg).size;
    bool is_vector = arch->registers[operand->reg].bank == BANK_VECTOR;
    return replay_register_text(moment->replay, operand->reg, operand->offset,
                                is_vector && set ? MIN(set, operand->size) : operand->size, NULL);
}

static char *quote_at(const QuoteContext *moment, const char *what, GError **error) {
    const Arch *arch = moment->analysis->image->arch;
    bool wants_address = *what == '&';
    QuotedObject object = find_object(moment->stack, what + wants_address);
    Operand reg = {.reg = arch->pc};
    char *text = NULL;
    if (object.found && wants_address) {
        if (!object.loose && !object.is_heap)
            return hexadecimal(object.range.start);
        error_set(error, "it has no fixed address there; quote its value instead");
    } else if (object.found || g_ascii_strcasecmp(what, "pc") == 0 ||
               arch_register_parse(arch, what, &reg)) {
        text = object.found ? value_of(moment, &object) : register_value(moment, &reg);
        if (!text)
            error_set(error, "it has no value that a page could show there; choose another step");
    } else {
        error_set(error, "it is no register, nor a variable that the step's diagram holds; write "
                         "one as x, main.x, a[2] or &x");
    }
    return text;
}

char *quote_value(const Analysis *analysis, const char *selector, const char *what,
                  GError **error) {
    g_autoptr(Route) route = route_new(analysis, analysis->options->plan.group);
    StepNumber first = only_step(route, selector, error);
    if (!first)
        return NULL;
    g_autofree char *name = g_strstrip(g_strdup(what));
    if (g_str_equal(name, "step"))
        return g_strdup_printf("%u", route_heading_of(route, first));
    g_autoptr(Replay) replay = replay_new(analysis);
    const Record *record = replay_seek(replay, route_group_end(route, first));
    uint64_t address = record->instruction->address;
    bool transfers = record->next_pc != instruction_next(record->instruction);
    uint64_t pc = analysis->options->view.pc_next || transfers ? record->next_pc : address;
    replay_apply(replay);
    g_autoptr(Snapshot) stack = replay_snapshot(replay, first);
    char *text = quote_at(&(QuoteContext){analysis, replay, stack, pc}, name, error);
    g_autofree char *shown = text_printable(name);
    g_prefix_error(error, "cannot quote '%s' at step %u: ", shown, route_heading_of(route, first));
    return text;
}
