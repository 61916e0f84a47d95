/* The rows of bytes that no variable claims. Each is labeled by the deed that put it there. */
#include "inspect/memory/writer.h"

#define MOST_ROWS 64     /* in one stretch; the rest is folded */
#define LONGEST_RUN 4096 /* of bytes that one step wrote */
#define LONGEST_SPLIT 32 /* a run up to this long is drawn word by word */

static bool is_same_write(const Rows *rows, uint64_t a, uint64_t b) {
    const Cells *cells = &rows->shadow->cells;
    return cells_mark(cells, a) == cells_mark(cells, b) &&
           cells_at(cells, a)->purpose == cells_at(cells, b)->purpose &&
           byte_is_written(rows->shadow, b, rows->past);
}

static void add_argument(Rows *rows, Range range, const StackedArgument *argument) {
    uint64_t start = range.start;
    while (range.start - start < LONGEST_RUN && is_same_write(rows, range.start, start - 1))
        start--;
    if (start < range.start) /* it may begin in the frame below */
        rows_note_fleeting(rows);
    start -= argument->offset;
    g_autoptr(GString) name = g_string_new(rows_phrase(rows, "row.argument"));
    g_autofree char *prefix = argument->name ? g_strconcat(name->str, " ", NULL) : NULL;
    if (argument->name || argument->is_hidden_result)
        g_string_assign(name,
                        argument->name ? argument->name : rows_phrase(rows, "row.hidden-result"));
    else
        g_string_append_printf(name, "%u", argument->number);
    uint64_t end = CLAMP(start + argument->type->size, range.start, range.end);
    rows_add_object(rows, &(Drawing){name, prefix, ROLE_ARGUMENT, {range.start, end}},
                    argument->type, start);
    if (end < range.end)
        rows_add_blank(rows, (Range){end, range.end}, ROLE_PADDING, "row.padding");
}

static const Type *stored_type(const Rows *rows, const InstructionSite *site, uint64_t size) {
    const Arch *arch = rows->shadow->arch;
    const Operand *source = site ? &site->instruction->src[0] : NULL;
    bool is_float = source && source->kind == OPERAND_REGISTER &&
                    arch->registers[source->reg].bank != BANK_GENERAL &&
                    site->instruction->dst[0].size == size &&
                    (size == sizeof(float) || size == sizeof(double)) &&
                    site->instruction->number == NUMBER_FLOAT;
    return is_float ? image_scalar_type(rows->shadow->trace->image, TYPE_FLOAT, size, true) : NULL;
}

/* The variable that was in the register which this instruction stored, or NULL. */
static const Variable *spilled_variable(const Rows *rows, const InstructionSite *site,
                                        uint64_t size) {
    const Operand *source = &site->instruction->src[0];
    const Function *function = site->function;
    if (!function || !function->is_optimized || source->kind != OPERAND_REGISTER ||
        site->instruction->dst_count != 1 || site->instruction->src_count != 1 ||
        function != rows->frame->function)
        return NULL;
    Frame then;
    frame_recall(rows->shadow, rows->frame->call, site, &then);
    for (unsigned i = 0; i < function->variables->len; i++) {
        const Variable *variable = function->variables->pdata[i];
        Location location;
        if (!variable->name || !variable_in_scope(rows->shadow, &then, variable))
            continue;
        variable_locate(rows->shadow, &then, i, &location);
        if (location.count == 1 && location.pieces[0].kind == PIECE_REGISTER &&
            location.pieces[0].reg == source->reg && variable->type->size == size)
            return variable;
    }
    return NULL;
}

/* NULL for a row that is labeled with its value alone. */
static const char *temporary_title(const Rows *rows, const InstructionSite *site,
                                   const Slot *slot) {
    const Frame *frame = rows->frame;
    if (!frame || !frame->function)
        return NULL;
    if (slot->damaged && !frame->facts->is_hand_written)
        return rows_phrase(rows, "row.overwritten");
    if (site && site->stores_argument)
        return rows_phrase(rows, "row.argument");
    if (site && site->stores_result_pointer)
        return rows_phrase(rows, "row.hidden-result");
    if (site && site->stores_incoming && site->instruction->dst_count == 1 &&
        !frame->facts->is_hand_written) {
        const Operand *source = &site->instruction->src[0];
        const char *name = rows_register_name(rows, source->reg, source->size);
        return rows_fill(rows, "row.spilled", "name", name, NULL);
    }
    if (slot->target && slot->target == frame->dynamic_top && slot->address >= frame->dynamic_top) {
        const char *sp = rows_register_name(rows, rows->shadow->arch->sp, slot->size);
        return rows_fill(rows, "row.saved", "register", sp, NULL);
    }
    if (slot->address < frame->dynamic_top && !frame->facts->is_hand_written &&
        !(site && site->instruction->operation == OP_PUSH))
        return rows_phrase(rows, "row.alloca");
    return frame->facts->is_hand_written ? NULL : rows_phrase(rows, "row.temporary");
}

/* What a function keeps in order to undo its realignment of the stack. */
static bool label_realignment(const Rows *rows, const InstructionSite *site, Slot *slot,
                              uint64_t value) {
    const Frame *frame = rows->frame;
    if (!site || !frame || slot->size != rows->shadow->arch->word || slot->damaged ||
        site->instruction->operation != OP_PUSH || !frame->function ||
        !frame->function->compiler_wrote)
        return false;
    const Operand *source = &site->instruction->src[0];
    if (source->kind == OPERAND_MEMORY &&
        value == shadow_read_word(rows->shadow, frame->cfa - slot->size) &&
        !site->stores_argument) {
        slot->label = rows_phrase(rows, "row.return-copy");
    } else if (source->kind == OPERAND_REGISTER && value == frame->cfa && !site->stores_argument) {
        slot->role = ROLE_SAVED_REGISTER;
        slot->name = rows_register_name(rows, source->reg, slot->size);
        slot->value = pool_copy(rows->strings, HEX_TEXT(value));
        slot->label = rows_fill(rows, "row.saved", "register", slot->name, NULL);
    }
    return slot->label != NULL;
}

/* A library's write, or a block's content, that is text to its end. */
static const Type *string_type(const Rows *rows, const InstructionSite *site,
                               const Sample *sample) {
    const Shadow *shadow = rows->shadow;
    int length = sample_text_length(sample, 0, sample->size);
    bool is_library =
        site ? operation_is(site->instruction->operation, TRAIT_TRANSFERS) : !rows->frame;
    if (!is_library || sample->size < 2 || length + 1 < (int)sample->size || sample->tags[0])
        return NULL;
    const Type *character = image_scalar_type(shadow->trace->image, TYPE_CHAR, 1, true);
    return tables_array_type(shadow->tables, character, sample->size);
}

static void add_temporary(Rows *rows, Range range, const InstructionSite *site) {
    Sample sample;
    Role role = site && site->stores_argument ? ROLE_ARGUMENT : ROLE_TEMPORARY;
    Slot *slot = rows_add(rows, range, role, &sample);
    if (label_realignment(rows, site, slot, (uint64_t)sample_bits(&sample, 0, sample.size)))
        return;
    const char *given =
        rows->frame ? place_slot_name(rows->shadow, rows->frame->call, range.start) : NULL;
    const Variable *spilled = site && rows->frame && role == ROLE_TEMPORARY
                                  ? spilled_variable(rows, site, slot->size)
                                  : NULL;
    const Type *type = spilled ? spilled->type : stored_type(rows, site, slot->size);
    rows_set_value(rows, slot, &sample, type ? type : string_type(rows, site, &sample));
    const char *title = NULL;
    if (given) {
        slot->role = ROLE_VARIABLE;
        slot->name = rows_printable(rows, given);
        title = slot->name;
    } else if (spilled) {
        title = rows_fill(rows, "row.spilled", "name", spilled->name, NULL);
    } else {
        title = temporary_title(rows, site, slot);
    }
    if (title || !slot->value)
        rows_set_label(rows, slot, title ? title : rows_phrase(rows, "row.temporary"));
    else
        slot->label = slot->value;
}

static bool holds_text(const Rows *rows, Range range) {
    Sample sample;
    sample_memory(rows->shadow, range, rows->past, &sample);
    return sample_text_length(&sample, 0, sample.size) >= (int)MIN(sample.size, LANE + 1);
}

static uint64_t add_written(Rows *rows, Range range) {
    const Shadow *shadow = rows->shadow;
    const ShadowCell *cell = cells_at(&shadow->cells, range.start);
    const InstructionSite *site =
        cell->purpose == CELL_PLAIN && cell->note ? &shadow->tables->sites[cell->note - 1] : NULL;
    Range run = {range.start, range.start + 1};
    while (run.end < MIN(range.end, run.start + LONGEST_RUN) &&
           is_same_write(rows, run.start, run.end))
        run.end++;
    uint64_t size = run.end - run.start, word = shadow->arch->word;
    if (site && site->stores_argument && site->argument.type) {
        add_argument(rows, run, &site->argument);
        return run.end;
    }
    bool is_one_value = size == X87_BYTES || stored_type(rows, site, size);
    if (size > word && !is_one_value &&
        (shadow->analysis->options->view.bytes ||
         (size <= LONGEST_SPLIT && !holds_text(rows, run))))
        run.end = run.start + word;
    add_temporary(rows, run, site);
    return run.end;
}

static uint64_t add_unwritten(Rows *rows, Range range) {
    uint64_t at = range.start;
    while (at < range.end) {
        const ShadowCell *cell = cells_at(&rows->shadow->cells, at);
        if (cell_byte_is_written(cell, at % LANE, rows->past))
            break;
        bool is_empty =
            !(cell->marks[0] | cell->marks[1] | cell->marks[2] | cell->marks[3] | cell->defined);
        at += is_empty ? LANE - at % LANE : 1;
        if (at % CELL_PAGE_BYTES == 0 && at < range.end)
            at = cells_skip_dead(&rows->shadow->cells, (Range){at, range.end});
    }
    at = MIN(at, range.end);
    rows_add_blank(rows, (Range){range.start, at}, ROLE_UNUSED, "row.unused");
    return at;
}

/* Adds the row that starts the range, and gives its end. */
static uint64_t add_next(Rows *rows, Range range) {
    const Shadow *shadow = rows->shadow;
    const ShadowCell *cell = cells_at(&shadow->cells, range.start);
    Range word = {range.start, range.start + shadow->arch->word};
    if (!byte_is_written(shadow, range.start, rows->past))
        return add_unwritten(rows, range);
    if (word.end > range.end || cell->purpose < CELL_CANARY || cell->purpose > CELL_START)
        return add_written(rows, range);
    rows_add_linkage(rows, word);
    return word.end;
}

/* Where rows resume after a fold: at what the step touched, or at the frame's saved registers. */
static uint64_t end_of_fold(const Rows *rows, Range range) {
    const uint64_t kept = 128;
    rows_mind_touches(rows);
    uint64_t end = range.end - MIN(range.end - range.start, kept);
    for (unsigned i = 0; i < rows->touched->len; i++) {
        uint64_t start = g_array_index(rows->touched, Range, i).start;
        if (start >= range.start && start < end)
            end = start;
    }
    return end;
}

void rows_add_unnamed(Rows *rows, Range range) {
    Lifetime any_time = {0, rows->shadow->done};
    Rows unnamed = *rows;
    unnamed.past = rows->past ? &any_time : NULL;
    for (unsigned count = 0; range.start < range.end; count++) {
        uint64_t end = count < MOST_ROWS ? range.start : end_of_fold(rows, range);
        if (end > range.start)
            rows_add_folded(&unnamed, (Range){range.start, end}, "row.more-bytes",
                            end - range.start);
        range.start = end > range.start ? end : add_next(&unnamed, range);
    }
}
