/* Rows that do not say where they are, or whose page may have another layout than the run. They are
 * matched with slots in order, so that as much as possible agrees, and what is left over is judged
 * by its place between those that matched. */
#include "audit/run/judge.h"

typedef struct {
    Overlay *overlay;
    const KnownSlot *slots;
    unsigned slot_count, row_count;
} RowMatcher;

static bool is_nameless(const Overlay *overlay, const ClaimedRow *row) {
    return !state_slot_named(overlay->state, row->name);
}

/* 0 if the row cannot be the slot. Names weigh most, so that they are the last to be given up. */
static int affinity(const Overlay *overlay, const ClaimedRow *row, bool has_no_name,
                    const KnownSlot *slot) {
    bool is_named = !has_no_name && slot_has_name(slot, row->name),
         is_kind = slot_is_kind(slot, row->kind);
    bool may_be_value = has_no_name && !row_is_linkage(row) && row->value.kind;
    if (!is_named && !is_kind && !may_be_value)
        return 0;
    bool has_value = value_verdict(overlay, &row->value, slot, slot->address) == VERDICT_RIGHT;
    int weight = 8 * is_named + 3 * is_kind + 4 * has_value;
    for (PositionBase base = BASE_FRAME; weight && base <= BASE_STACK; base++)
        weight += row_marker(row, base) && overlay_pointer(overlay, base).bits == slot->address;
    return weight;
}

static bool is_spilled(const KnownSlot *slot) {
    return slot->variable.is_parameter && !slot->variable.fixed_offset;
}

static bool is_local(const KnownSlot *slot) {
    return slot->variable.name && !slot->variable.is_parameter;
}

/* Whether another compiler might put `later` below `earlier`, though this one does not. */
static bool may_swap(const Timeline *timeline, const KnownSlot *earlier, const KnownSlot *later) {
    return timeline->is_loose && earlier != later && earlier->frame == later->frame &&
           (!timeline->knows_machine || !timeline->arch->fp_tops_frame || is_spilled(earlier) ||
            is_spilled(later) || (is_local(earlier) && is_local(later)));
}

typedef struct {
    int score;
    int pair;     /* the last row and its slot, as row * slot_count + slot */
    int previous; /* the entry before it; 0 is the empty matching */
} MatchEntry;

/* `best[s]` is the entry of the heaviest matching so far whose last row took slot s. */
static void extend_matchings(const RowMatcher *matcher, unsigned index, int *best, GArray *table) {
    const Overlay *overlay = matcher->overlay;
    const ClaimedRow *row = layout_row(overlay->layout, index);
    bool has_no_name = is_nameless(overlay, row);
    g_autofree int *before = g_memdup2(best, matcher->slot_count * sizeof(int));
    int leader = 0;
    for (unsigned s = 0; s < matcher->slot_count; s++) {
        const MatchEntry *entries = (const MatchEntry *)table->data;
        int weight = affinity(overlay, row, has_no_name, &matcher->slots[s]), from = leader;
        for (unsigned t = s + 1; weight && overlay->timeline->is_loose && t < matcher->slot_count;
             t++) {
            if (entries[before[t]].score > entries[from].score &&
                may_swap(overlay->timeline, &matcher->slots[t], &matcher->slots[s]))
                from = before[t];
        }
        leader = entries[before[s]].score > entries[leader].score ? before[s] : leader;
        MatchEntry entry = {entries[from].score + weight, (int)(index * matcher->slot_count + s),
                            from};
        if (weight && entry.score > entries[best[s]].score) {
            best[s] = (int)table->len;
            g_array_append_val(table, entry);
        }
    }
}

static void match_rows(const RowMatcher *matcher) {
    g_autoptr(GArray) table = g_array_new(FALSE, TRUE, sizeof(MatchEntry));
    g_autofree int *best = g_new0(int, matcher->slot_count + 1);
    g_array_set_size(table, 1);
    for (unsigned i = 0; i < matcher->row_count; i++) {
        if (row_has_contents(layout_row(matcher->overlay->layout, i)))
            extend_matchings(matcher, i, best, table);
    }
    const MatchEntry *entries = (const MatchEntry *)table->data;
    int last = 0;
    for (unsigned s = 0; s < matcher->slot_count; s++)
        last = entries[best[s]].score >= entries[last].score ? best[s] : last;
    for (; last; last = entries[last].previous)
        matcher->overlay->matches[entries[last].pair / matcher->slot_count] =
            &matcher->slots[entries[last].pair % matcher->slot_count];
}

static bool is_matched(const RowMatcher *matcher, const KnownSlot *slot) {
    for (unsigned i = 0; i < matcher->row_count; i++) {
        if (matcher->overlay->matches[i] == slot)
            return true;
    }
    return false;
}

/* The slot that the row would match anywhere else, if no other row has it. */
static const KnownSlot *find_displaced(const RowMatcher *matcher, const ClaimedRow *row) {
    const Overlay *overlay = matcher->overlay;
    bool has_no_name = is_nameless(overlay, row);
    const KnownSlot *found = NULL;
    for (const KnownSlot *slot = matcher->slots; slot < matcher->slots + matcher->slot_count;
         slot++) {
        if (!affinity(overlay, row, has_no_name, slot))
            continue;
        if (is_matched(matcher, slot) && overlay->timeline->is_loose)
            return NULL;
        found = is_matched(matcher, slot) ? found : slot;
    }
    return overlay->timeline->is_loose && has_no_name ? NULL : found;
}

/* The slot next to that of the row above or below, or the one that the row's marker is at. */
static const KnownSlot *find_neighbour(const RowMatcher *matcher, unsigned index) {
    const Overlay *overlay = matcher->overlay;
    const KnownSlot *above = index ? overlay->matches[index - 1] : NULL,
                    *end = matcher->slots + matcher->slot_count;
    const KnownSlot *below = index + 1 < matcher->row_count ? overlay->matches[index + 1] : NULL;
    const KnownSlot *slot = above && above + 1 < end                    ? above + 1
                            : !above && below && below > matcher->slots ? below - 1
                                                                        : NULL;
    if (!slot && row_marker(layout_row(overlay->layout, index), BASE_STACK))
        slot = slots_find(overlay->state->slots, overlay_pointer(overlay, BASE_STACK).bits);
    return slot && !is_matched(matcher, slot) ? slot : NULL;
}

static void judge_unmatched(const RowMatcher *matcher, unsigned index) {
    Overlay *overlay = matcher->overlay;
    const ClaimedRow *row = layout_row(overlay->layout, index);
    const KnownSlot *displaced = find_displaced(matcher, row), *neighbour = NULL;
    if (displaced && overlay_claim(overlay, false, 0)) {
        g_autofree char *title = row_title(row);
        finding_explain(
            report_wrong(overlay->report, overlay->layout->diagram, row->line,
                         "%s is drawn out of order", title),
            "the other rows are as in the run %s, and this one lies elsewhere among them",
            overlay->when);
    } else if (!displaced && !overlay->timeline->is_loose && row->value.kind &&
               (neighbour = find_neighbour(matcher, index))) {
        overlay->matches[index] = neighbour;
        judge_value(overlay, row, neighbour, neighbour->address);
    } else if (!displaced && row->name &&
               timeline_ever_holds(overlay->timeline, row->name, 0, NULL)) {
        overlay->tally.absent++;
    } else if (!displaced && !overlay->timeline->is_loose) {
        overlay->tally.early +=
            row->value.kind == WRITTEN_NUMBER && index && overlay->matches[index - 1];
        overlay->tally.absent += row_is_linkage(row);
    } else {
        overlay->tally.foreign += !displaced && row->name && row->value.kind;
    }
}

static void judge_fixed_offset(Overlay *overlay, const ClaimedRow *row, const KnownSlot *slot) {
    const RowPosition *offset = row_position(row, BASE_FRAME);
    int64_t truth = slot->variable.fixed_offset;
    if (!offset || offset->is_marker || !truth || !overlay->timeline->knows_machine ||
        slot->address != slot->variable.address || !overlay->timeline->arch->fp_tops_frame ||
        !overlay_claim(overlay, offset->value == truth, 1))
        return;
    const ClaimedDiagram *diagram = overlay->layout->diagram;
    g_autofree char *drawn = position_spell(diagram, BASE_FRAME, offset->value);
    char *right = position_spell(diagram, BASE_FRAME, truth);
    Finding *finding =
        report_wrong(overlay->report, diagram, offset->token.line,
                     "`%s` is drawn at %s, but it is at %s", row->name, drawn, right);
    finding_explain(finding, "the calling convention puts that argument there");
    finding_replace(finding, offset->token.span, right);
}

/* Below the last slot that a function has written, it may have room that it has not. */
static bool is_last_above(const RowMatcher *matcher, const KnownSlot *slot, uint64_t pointer) {
    return pointer < slot->address && slot->role != ROLE_RETURN_ADDRESS &&
           !slot->holds_frame_pointer &&
           (slot + 1 == matcher->slots + matcher->slot_count || slot[1].address < pointer);
}

static void judge_matched(const RowMatcher *matcher, const ClaimedRow *row, const KnownSlot *slot) {
    Overlay *overlay = matcher->overlay;
    if (slot_has_name(slot, row->name)) {
        overlay_claim(overlay, true, 1);
        judge_variable(overlay, row, slot);
        judge_fixed_offset(overlay, row, slot);
    } else {
        bool is_linked = slot_is_kind(slot, row->kind) && !overlay->timeline->is_loose;
        overlay->tally.right += is_linked;
        overlay->tally.linked += is_linked;
        judge_value(overlay, row, slot, slot->address);
    }
    FOR_EACH_POSITION (marker, row) {
        if (marker->is_marker && !overlay->timeline->is_loose &&
            !(marker->base == BASE_STACK &&
              is_last_above(matcher, slot, overlay_pointer(overlay, BASE_STACK).bits)))
            judge_marker(overlay, row, marker, slot->address);
    }
}

void judge_ordered_rows(Overlay *overlay) {
    if (!overlay->state->slots->len)
        return;
    RowMatcher matcher = {overlay, (const KnownSlot *)overlay->state->slots->data,
                          overlay->state->slots->len, overlay->layout->rows->len};
    g_autofree const KnownSlot **matches = g_new0(const KnownSlot *, matcher.row_count + 1);
    overlay->matches = matches;
    match_rows(&matcher);
    for (unsigned i = 0; i < matcher.row_count; i++) {
        if (matches[i])
            judge_matched(&matcher, layout_row(overlay->layout, i), matches[i]);
    }
    for (unsigned i = 0; i < matcher.row_count; i++) {
        if (!matches[i] && row_has_contents(layout_row(overlay->layout, i)))
            judge_unmatched(&matcher, i);
    }
    overlay->matches = NULL;
}
