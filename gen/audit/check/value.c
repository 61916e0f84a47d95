/* Values as authors write them, against the bits of a run. */
#include <math.h>
#include <string.h>

#include "audit/check/run_state.h"
#include "inspect/decimal.h"
#include "inspect/format.h"

uint64_t run_state_read(const RunState *state, uint64_t address, unsigned size) {
    uint64_t value = 0;
    cursor_read(replay_cursor(state->replay), address, MIN(size, sizeof value), &value);
    return GUINT64_FROM_LE(value);
}

const MemorySlot *run_state_slot_at(const RunState *state, uint64_t address,
                                    const MemoryFrame **frame) {
    for (unsigned f = 0; f < state->stack->frames->len; f++) {
        const MemoryFrame *view = memory_frame(state->stack, f);
        FOR_EACH_INDEX (i, view->slots) {
            const MemorySlot *slot = memory_slot(state->memory, i);
            if (address - slot->address >= slot->size)
                continue;
            if (frame)
                *frame = view;
            return slot;
        }
    }
    return NULL;
}

bool slot_is_named(const RunState *state, const MemorySlot *slot, const char *name) {
    return slot->role == ROLE_VARIABLE &&
           path_match(state->style.templates, slot->path, name) != NAME_DIFFERS;
}

static char *row_spelling(const RunState *state, const Value *value) {
    GString *text = g_string_new(NULL);
    format_value_briefly(text, state->style.templates, value);
    return g_string_free(text, FALSE);
}

char *run_state_label(const RunState *state, const MemorySlot *slot) {
    g_autofree char *value =
        value_is_known(&slot->value) ? row_spelling(state, &slot->value) : NULL;
    GString *label = g_string_new(NULL);
    slot_append_label(label, &state->style, slot, value);
    return g_string_free(label, FALSE);
}

bool value_is_spelled(const RunState *state, const Value *value, const char *claim) {
    if (!value || !value_is_known(value))
        return false;
    g_autofree char *in_row = row_spelling(state, value);
    g_autofree char *in_full = value_to_text(state->style.templates, value);
    return g_str_equal(claim, in_row) || g_str_equal(claim, in_full);
}

/* Whether it is a string that there is only one way to write. */
static bool is_plain_string(const RunState *state, const Value *value) {
    if (!value || !value_is_string(value))
        return false;
    g_autofree char *quoted = g_strconcat("\"", value_string(value), "\"", NULL);
    return value_is_spelled(state, value, quoted);
}

/* The number that the page should show for these bits. False if every run has its own. */
static bool page_number(const RunState *state, uint64_t bits, unsigned size, uint64_t *number) {
    const Trace *trace = state->run->trace;
    *number = bits;
    if (size < sizeof(uint32_t) || !bits)
        return true;
    Area area = trace_area(trace, bits);
    if (area == AREA_STACK)
        *number += state->shift;
    if (area != AREA_IMAGE)
        return bits != trace->canary && (area == AREA_NONE || area == AREA_STACK);
    const uint64_t *own = state->code ? g_hash_table_lookup(state->code, &bits) : NULL;
    *number = own ? *own : bits;
    return state->code ? own != NULL : image_instruction_at(trace->image, bits) != NULL;
}

static bool claimed_number(const char *claim, uint64_t *number) {
    size_t length = strlen(claim);
    if (length >= 3 && claim[0] == '\'' && claim[length - 1] == '\'') {
        g_autofree char *inner = g_strndup(claim + 1, length - 2);
        bool is_simple =
            length == 3 || (length == 4 && inner[0] == '\\' && strchr("0ntr\\'", inner[1]));
        g_autofree char *character =
            is_simple && length == 4 ? g_strcompress(inner) : g_strdup(inner);
        *number = (uint8_t)*character;
        return is_simple;
    }
    g_autofree char *first =
        g_strndup(claim, g_str_has_prefix(claim, "0x") ? strcspn(claim, " ") : length);
    return number_parse(first, number) && !strpbrk(claim + strlen(first), "+-*");
}

static FitScore judge_float(const char *claim, double truth) {
    char *end = NULL;
    double claimed = g_ascii_strtod(claim, &end);
    if (end == claim || *end || !isfinite(truth))
        return VERDICT_UNKNOWN;
    const char *point = strchr(claim, '.');
    double unit = point ? pow(10, -(double)strspn(point + 1, G_CSET_DIGITS)) : 0;
    return fabs(claimed - truth) <= MAX(unit, fabs(truth) * 1e-6) ? VERDICT_RIGHT : VERDICT_WRONG;
}

static double bits_as_float(uint64_t bits, unsigned size) {
    float narrow = 0;
    double wide = 0;
    uint32_t low = (uint32_t)bits;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return size == sizeof narrow ? narrow : wide;
}

/* `&x` is wrong only if the run knows an `x`, and it is somewhere else. */
static FitScore judge_pointer(const RunState *state, const char *name, uint64_t bits) {
    FitScore verdict = VERDICT_UNKNOWN;
    for (unsigned f = 0; f < state->stack->frames->len; f++) {
        const MemoryFrame *frame = memory_frame(state->stack, f);
        FOR_EACH_INDEX (i, frame->slots) {
            const MemorySlot *slot = memory_slot(state->memory, i);
            if (slot_is_named(state, slot, name) && slot->address == bits)
                return VERDICT_RIGHT;
            verdict = slot_is_named(state, slot, name) ? VERDICT_WRONG : verdict;
        }
    }
    const MemorySlot *target = run_state_slot_at(state, bits, NULL);
    return target && target->role == ROLE_VARIABLE ? verdict : VERDICT_UNKNOWN;
}

FitScore value_judge(const RunState *state, const char *claim, uint64_t bits, unsigned size,
                     const Value *typed) {
    uint64_t claimed = 0, truth = 0;
    if (claimed_number(claim, &claimed)) {
        bool is_fixed = page_number(state, bits, size, &truth);
        if (claimed == truth || (claimed == bits && size < state->run->image->arch->word) ||
            claimed == (uint64_t)bits_signed(truth, size) ||
            (size >= 4 && judge_float(claim, bits_as_float(bits, size)) == VERDICT_RIGHT))
            return VERDICT_RIGHT;
        return is_fixed ? VERDICT_WRONG : VERDICT_UNKNOWN;
    }
    if (value_is_spelled(state, typed, claim))
        return VERDICT_RIGHT;
    if (*claim == '&')
        return judge_pointer(state, claim + 1, bits);
    if (size >= 4 && judge_float(claim, bits_as_float(bits, size)) == VERDICT_RIGHT)
        return VERDICT_RIGHT;
    if (typed && typed->kind == VALUE_FLOAT)
        return judge_float(claim, (double)decimal_of(typed->bits, typed->size).rounded);
    bool are_strings = *claim == '"' && g_str_has_suffix(claim, "\"") && !strpbrk(claim, "\\.…") &&
                       is_plain_string(state, typed);
    return are_strings ? VERDICT_WRONG : VERDICT_UNKNOWN;
}

char *value_spell(const RunState *state, const char *claim, uint64_t bits, unsigned size,
                  const Value *typed) {
    uint64_t truth = 0, claimed = 0;
    page_number(state, bits, size, &truth);
    bool is_number = claimed_number(claim, &claimed) && *claim != '\'';
    if (is_number && (strpbrk(claim, "xX") || truth != bits))
        return g_strdup_printf(HEX, truth);
    if (typed && value_is_known(typed) && (!is_number || typed->kind == VALUE_FLOAT))
        return row_spelling(state, typed);
    return g_strdup_printf("%" PRId64, bits_signed(truth, size));
}
