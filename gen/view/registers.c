/* The register column: which registers it lists, and how each is shown at a step. */
#include "base/error.h"
#include "explain/register_value.h"
#include "lesson/parts.h"

/* How a register was last given its value. */
typedef struct {
    Operand operand;
    const Type *type;
    const Term *term;
    bool is_cleared; /* the write zeroed the rest of the register */
} View;

static bool choose_named(LessonWriter *writer, RegisterSet *chosen, GError **error) {
    g_auto(GStrv) names = g_strsplit_set(writer->inputs->view->registers, ", ", -1);
    for (char **name = names; *name; name++) {
        Operand operand = {.reg = NO_REGISTER};
        if (**name && !arch_register_parse(writer->arch, *name, &operand))
            return error_set(error, "--registers: %s has no register %s; use names like %s",
                             writer->arch->name, *name,
                             writer->arch
                                 ->registers[writer->analysis->trace->image->target->convention
                                                 ->integer_results.at[0]]
                                 .name);
        *chosen |= register_bit(operand.reg);
    }
    return true;
}

bool lesson_choose_registers(LessonWriter *writer, GError **error) {
    const Arch *arch = writer->arch;
    RegisterSet chosen = 0;
    if (!writer->inputs->view->registers)
        chosen = (writer->analysis->used & ~register_bit(arch->flags)) | register_bit(arch->fp);
    else if (!choose_named(writer, &chosen, error))
        return false;
    const Register first[] = {arch->pc, arch->sp, arch->fp};
    chosen |= register_bit(arch->pc) | register_bit(arch->sp);
    for (size_t i = 0; i < G_N_ELEMENTS(first); i++) {
        if (register_in(chosen, first[i]))
            g_array_append_val(writer->registers, first[i]);
        chosen &= ~register_bit(first[i]);
    }
    FOR_EACH_REGISTER (reg, chosen)
        g_array_append_val(writer->registers, reg);
    return true;
}

void lesson_remember_registers(const LessonWriter *writer, const Replay *replay,
                               RegisterMemory *memory) {
    const Bits *bits = cursor_registers(replay_cursor(replay));
    memory->set = 0;
    for (unsigned i = 0; i < writer->registers->len; i++) {
        Register reg = g_array_index(writer->registers, Register, i);
        memory->bits[reg] = bits[reg];
        memory->set |= replay_register(replay, reg).is_set ? register_bit(reg) : 0;
    }
}

static void view_passed(const Passed *passed, View *view) {
    for (unsigned i = 0; i < passed->part_count; i++) {
        if (passed->parts[i].reg != view->operand.reg || passed->by_reference)
            continue;
        bool is_whole = passed->part_count == 1 && !type_is_aggregate(passed->type);
        view->type = is_whole ? passed->type : NULL;
        if (is_whole && !passed->type->is_x87)
            view->operand.size = (uint8_t)passed->type->size;
    }
}

static void view_parameter(LessonWriter *writer, const Replay *replay, View *view) {
    const Call *call = replay_call(replay, 0);
    for (unsigned up = 1; call && !call->from_outside && replay_call(replay, up); up++)
        call = replay_call(replay, up);
    if (!call || !call->function->type)
        return;
    g_autoptr(CallLayout) layout = convention_lay_out(writer->image, call->function->type, NULL);
    for (unsigned i = 0; i < layout->arguments->len; i++)
        view_passed(&g_array_index(layout->arguments, Passed, i), view);
}

static void view_written(LessonWriter *writer, const Instruction *source, View *view) {
    const Meaning *meaning = meaning_of(writer->meanings, source);
    if (meaning->callee.layout)
        view_passed(&meaning->callee.layout->result, view);
    for (unsigned i = 0; i < source->dst_count && !meaning->is_call; i++) {
        const Operand *operand = &source->dst[i];
        if (operand->kind != OPERAND_REGISTER || operand->reg != view->operand.reg ||
            operand->offset)
            continue;
        view->term = meaning->dst[i];
        view->is_cleared = operand->clears;
        view->type =
            value_type_held(writer->image, meaning_type(meaning, i), source->number, operand);
        view->operand.size =
            view->type && !view->type->is_x87 ? (uint8_t)view->type->size : operand->size;
    }
}

static View view_of(LessonWriter *writer, const Replay *replay, Register reg) {
    RegisterState state = replay_register(replay, reg);
    uint8_t size = state.size ? state.size : writer->arch->registers[reg].size;
    View view = {.operand = {.kind = OPERAND_REGISTER, .reg = reg, .size = size}};
    if (state.writer)
        view_written(writer, state.writer, &view);
    else if (state.is_set)
        view_parameter(writer, replay, &view);
    if (view.type && type_is_aggregate(view.type))
        view.type = NULL;
    return view;
}

/* Registers that the run never uses in full go by the name of their low half. */
static unsigned usual_size(const LessonWriter *writer, Register reg) {
    const Arch *arch = writer->arch;
    bool is_full = register_in(writer->analysis->used_in_full, reg) || reg == arch->sp ||
                   reg == arch->fp || reg == arch->link || register_in(arch->named_in_full, reg);
    return arch->registers[reg].bank == BANK_GENERAL && !is_full ? 4 : arch->registers[reg].size;
}

/* `rax : -5` would be false when only `eax` holds that, so the row takes the name that is true. */
static unsigned named_size(const LessonWriter *writer, const Replay *replay, const View *view,
                           const char *value) {
    Register reg = view->operand.reg;
    unsigned usual = usual_size(writer, reg), size = view->operand.size;
    Bits bits = cursor_registers(replay_cursor(replay))[reg];
    if (!value || writer->arch->registers[reg].bank == BANK_X87 || (size & (size - 1)))
        return usual;
    bool is_float = view->type && view->type->kind == TYPE_FLOAT;
    bool holds_for_all = (view->is_cleared || replay_register(replay, reg).size >= usual) &&
                         !is_float && value[0] != '-' &&
                         bits_truncate(bits, usual) == bits_truncate(bits, size);
    return size < usual && holds_for_all ? usual : size;
}

static const char *keep(const LessonWriter *writer, const char *text) {
    return pool_copy(&writer->lesson->strings, text);
}

static const char *register_name(const LessonWriter *writer, Register reg, unsigned size) {
    return arch_spell_register(&writer->lesson->strings, writer->arch, writer->inputs->view->syntax,
                               reg, size, 0);
}

/* The stack and frame pointers are shown as numbers, so what they point to need not be named. */
static bool fill_stack_address(const LessonWriter *writer, RegisterState state, const View *view,
                               RegisterRow *row) {
    const Arch *arch = writer->arch;
    uint64_t address = (uint64_t)row->bits;
    if ((row->reg != arch->sp && row->reg != arch->fp) || !state.is_defined ||
        state.size != arch->word || view->operand.size != arch->word ||
        trace_area(writer->analysis->trace, address) != AREA_STACK)
        return false;
    row->name = register_name(writer, row->reg, arch->word);
    row->value = keep(writer, HEX_TEXT(address));
    row->target = address;
    return true;
}

/* False if the value names something, as a pointer's does: that may change while the bits stay. */
static bool fill_value(LessonWriter *writer, const Replay *replay, RegisterState state,
                       RegisterRow *row) {
    Words *words = &writer->words;
    const Arch *arch = writer->arch;
    View view = view_of(writer, replay, row->reg);
    if (fill_stack_address(writer, state, &view, row))
        return true;
    const char *value = value_in_register(words, replay, &view.operand, view.type);
    if (!view.type)
        value = text_readable(words, value, bits_truncate(row->bits, view.operand.size));
    uint64_t address = (uint64_t)bits_truncate(row->bits, MIN(view.operand.size, arch->word));
    Area area = trace_area(writer->analysis->trace, address);
    bool is_frame_register = row->reg == arch->sp || (row->reg == arch->fp && area == AREA_STACK);
    bool points =
        is_frame_register || (view.type ? view.type->kind == TYPE_POINTER : state.is_pointer);
    row->name = register_name(writer, row->reg, named_size(writer, replay, &view, value));
    if (value && state.writer && state.writer->is_page) {
        row->value = keep(writer, HEX_TEXT(address));
    } else if (value && points && (area == AREA_STACK || area == AREA_IMAGE)) {
        row->value = keep(writer, HEX_TEXT(address));
        row->pointee =
            is_frame_register || g_str_equal(value, row->value) ? NULL : keep(writer, value);
        row->target = area == AREA_STACK ? address : 0;
    } else if (value &&
               (term_is(view.term, TERM_PART) || row->reg == arch->flags ||
                row->reg == arch->link) &&
               !points && view.operand.size <= 8) {
        row->value = keep(writer, HEX_TEXT((uint64_t)bits_truncate(row->bits, view.operand.size)));
    } else {
        row->value = keep(writer, value || !state.is_set ? value : "?");
    }
    return !points && state.writer && value && (g_ascii_isdigit(*value) || *value == '-');
}

static bool is_same_write(RegisterState a, RegisterState b) {
    return a.step == b.step && a.writer == b.writer && a.size == b.size &&
           a.is_defined == b.is_defined && a.is_pointer == b.is_pointer;
}

static RegisterRow value_row(LessonWriter *writer, const Replay *replay, Register reg) {
    SettledRow *settled = &writer->settled[reg];
    RegisterState state = replay_register(replay, reg);
    RegisterRow row = {.reg = reg, .bits = cursor_registers(replay_cursor(replay))[reg]};
    if (settled->row.name && settled->row.bits == row.bits && is_same_write(settled->state, state))
        return settled->row;
    if (fill_value(writer, replay, state, &row))
        *settled = (SettledRow){state, row};
    return row;
}

static RegisterRow counter_row(LessonWriter *writer, const Telling *telling) {
    Words *words = &writer->words;
    const Record *record = telling->record;
    bool shows_next =
        telling->transferred || writer->inputs->view->pc_next || writer->inputs->lesson->worksheet;
    uint64_t address = shows_next ? record->next_pc : record->instruction->address;
    bool in_library = trace_area(writer->analysis->trace, address) == AREA_LIBRARY ||
                      (!image_function_at(writer->image, address) &&
                       image_library_name_at(writer->image, address));
    return (RegisterRow){
        .reg = writer->arch->pc,
        .name = register_name(writer, writer->arch->pc, writer->arch->word),
        .value = keep(writer, in_library ? SAY(words, "remark.in-library") : HEX_TEXT(address)),
        .remark = keep(
            writer, writer->inputs->view->pc_next && !telling->transferred ? NULL : telling->brief),
        .changed = true,
        .bits = record->next_pc};
}

GArray *lesson_register_rows(LessonWriter *writer, const Replay *replay, const Telling *telling,
                             const RegisterMemory *before) {
    GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(RegisterRow), writer->registers->len);
    RegisterRow counter = counter_row(writer, telling);
    g_array_append_val(rows, counter);
    for (unsigned i = 1; i < writer->registers->len; i++) {
        Register reg = g_array_index(writer->registers, Register, i);
        RegisterRow row = value_row(writer, replay, reg);
        bool was_set = register_in(before->set, reg), is_set = row.value != NULL;
        bool was_entered =
            telling->record->step == 1 && replay_register(replay, reg).writer == NULL;
        row.changed =
            !was_entered && (was_set != is_set || (is_set && row.bits != before->bits[reg]));
        row.remark = keep(writer, telling->remarks[reg]);
        if (!row.remark && row.changed && !is_set)
            row.remark = keep(writer, SAY(&writer->words, "remark.lost"));
        g_array_append_val(rows, row);
    }
    return rows;
}
