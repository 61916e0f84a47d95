/* Values as authors write them, against the bits of a run. */
#include <math.h>
#include <string.h>

#include "audit/check/run_state.h"

uint64_t run_state_read(const RunState *moment, uint64_t address, unsigned size) {
    uint64_t value = 0;
    cursor_read(replay_cursor(moment->replay), address, MIN(size, sizeof value), &value);
    return GUINT64_FROM_LE(value);
}

const Slot *run_state_slot_at(const RunState *moment, uint64_t address, const FrameView **frame) {
    for (unsigned f = 0; f < moment->stack->frames->len; f++) {
        const FrameView *view = moment->stack->frames->pdata[f];
        for (unsigned i = 0; view->slots && i < view->slots->len; i++) {
            const Slot *slot = &g_array_index(view->slots, Slot, i);
            if (address - slot->address >= slot->size)
                continue;
            if (frame)
                *frame = view;
            return slot;
        }
    }
    return NULL;
}

bool slot_is_named(const Slot *slot, const char *name) {
    return slot->role == ROLE_VARIABLE && slot->name && g_str_has_prefix(slot->name, name) &&
           strchr("[.", slot->name[strlen(name)]);
}

/* The number that the page should show for these bits. False if every run has its own. */
static bool page_number(const RunState *moment, uint64_t bits, unsigned size, uint64_t *number) {
    const Trace *trace = moment->run->trace;
    *number = bits;
    if (size < sizeof(uint32_t) || !bits)
        return true;
    Area area = trace_area(trace, bits);
    if (area == AREA_STACK)
        *number += moment->shift;
    if (area != AREA_IMAGE)
        return bits != trace->canary && (area == AREA_NONE || area == AREA_STACK);
    const uint64_t *own = moment->code ? g_hash_table_lookup(moment->code, &bits) : NULL;
    *number = own ? *own : bits;
    return moment->code ? own != NULL : image_instruction_at(trace->image, bits) != NULL;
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
static FitScore judge_pointer(const RunState *moment, const char *name, uint64_t bits) {
    FitScore verdict = VERDICT_UNKNOWN;
    for (unsigned f = 0; f < moment->stack->frames->len; f++) {
        const FrameView *frame = moment->stack->frames->pdata[f];
        for (unsigned i = 0; frame->slots && i < frame->slots->len; i++) {
            const Slot *slot = &g_array_index(frame->slots, Slot, i);
            if (slot_is_named(slot, name) && slot->address == bits)
                return VERDICT_RIGHT;
            verdict = slot_is_named(slot, name) ? VERDICT_WRONG : verdict;
        }
    }
    const Slot *target = run_state_slot_at(moment, bits, NULL);
    return target && target->role == ROLE_VARIABLE ? verdict : VERDICT_UNKNOWN;
}

FitScore value_judge(const RunState *moment, const char *claim, uint64_t bits, unsigned size,
                     const char *typed) {
    uint64_t claimed = 0, truth = 0;
    if (claimed_number(claim, &claimed)) {
        bool is_fixed = page_number(moment, bits, size, &truth);
        if (claimed == truth || (claimed == bits && size < moment->run->image->arch->word) ||
            claimed == (uint64_t)bits_signed(truth, size) ||
            (size >= 4 && judge_float(claim, bits_as_float(bits, size)) == VERDICT_RIGHT))
            return VERDICT_RIGHT;
        return is_fixed ? VERDICT_WRONG : VERDICT_UNKNOWN;
    }
    if (typed && !strcmp(claim, typed))
        return VERDICT_RIGHT;
    if (*claim == '&')
        return judge_pointer(moment, claim + 1, bits);
    if (size >= 4 && judge_float(claim, bits_as_float(bits, size)) == VERDICT_RIGHT)
        return VERDICT_RIGHT;
    if (typed && strchr(typed, '.') && judge_float(typed, 0) != VERDICT_UNKNOWN)
        return judge_float(claim, g_ascii_strtod(typed, NULL));
    bool are_strings = typed && *claim == '"' && *typed == '"' && !strpbrk(claim, "\\.…") &&
                       !strchr(typed, '\\') && g_str_has_suffix(typed, "\"") &&
                       g_str_has_suffix(claim, "\"");
    return are_strings ? VERDICT_WRONG : VERDICT_UNKNOWN;
}

char *value_spell(const RunState *moment, const char *claim, uint64_t bits, unsigned size,
                  const char *typed) {
    uint64_t truth = 0, claimed = 0;
    page_number(moment, bits, size, &truth);
    bool is_number = claimed_number(claim, &claimed) && *claim != '\'';
    if (is_number && (strpbrk(claim, "xX") || truth != bits))
        return g_strdup_printf(HEX, truth);
    if (typed && (!is_number || strchr(typed, '.')))
        return g_strdup(typed);
    return g_strdup_printf("%" PRId64, bits_signed(truth, size));
}
