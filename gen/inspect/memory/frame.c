/* A frame's rows: its variables, what lies between them, and why the gaps are there. */
#include "inspect/memory/writer.h"

#define LONGEST_BYTE_GAP 64 /* in the byte view, a gap up to this long is drawn word by word */

static int compare_placed(const void *first, const void *second) {
    const LocatedObject *a = first, *b = second;
    if (a->range.start != b->range.start)
        return a->range.start < b->range.start ? -1 : 1;
    return (a->range.end < b->range.end) - (a->range.end > b->range.end);
}

void placed_sort(GArray *located) {
    g_array_sort(located, compare_placed);
}

static const Scope *enclosing_function(const Scope *scope) {
    while (scope->parent && !scope->inlined)
        scope = scope->parent;
    return scope;
}

static bool lies_within(const Scope *inner, const Scope *outer) {
    do
        inner = inner->parent;
    while (inner && inner != outer);
    return inner != NULL;
}

char *variable_prefix(const Rows *rows, const Variable *variable) {
    const Frame *frame = rows->frame;
    const Scope *home = enclosing_function(variable->scope);
    if (home->inlined)
        return g_strconcat(home->inlined, ".", NULL);
    for (unsigned i = 0; i < frame->function->variables->len; i++) {
        const Variable *other = frame->function->variables->pdata[i];
        if (!other->scope->parent || g_strcmp0(other->name, variable->name) != 0 ||
            !lies_within(other->scope, variable->scope) || enclosing_function(other->scope) != home)
            continue;
        rows_note_fleeting(rows);
        if (variable_in_scope(rows->shadow, frame, other))
            return g_strconcat(rows_phrase(rows, "row.shadowed"), " ", NULL);
    }
    return NULL;
}

static void add_variable(Rows *rows, const LocatedObject *located, Range clip) {
    bool is_own = located->call == rows->frame->call;
    g_autoptr(GString) name = place_path_name(rows->shadow, located);
    g_autofree char *prefix =
        is_own ? variable_prefix(rows, located->variable)
               : g_strconcat(shadow_call(rows->shadow, located->call)->function->name, ".", NULL);
    unsigned first = rows->slots->len;
    rows_add_object(rows, &(Drawing){name, prefix, ROLE_VARIABLE, clip}, located->type,
                    located->address);
    for (unsigned i = first; i < rows->slots->len && !located->in_scope; i++)
        g_array_index(rows->slots, Slot, i).stale |=
            g_array_index(rows->slots, Slot, i).value != NULL;
}

/* The alignment that explains where an object lies. Compilers give large ones the stack's own. */
static uint64_t alignment_of(const Rows *rows, const LocatedObject *located) {
    unsigned most = rows->shadow->arch->stack_alignment, word = rows->shadow->arch->word;
    uint64_t alignment = MAX(located->type->alignment, 1);
    if (type_is_aggregate(located->type))
        alignment = MAX(alignment, located->type->size >= most ? most : word);
    while (alignment > 1 && located->address % alignment)
        alignment /= 2;
    return alignment;
}

/* What is known of the bytes on each side of a gap. */
typedef struct {
    uint64_t alignment; /* the greater of its neighbours' */
    Role below, above;
    bool is_lowest;
} Neighbours;

static bool is_linkage(Role role) {
    return role == ROLE_RETURN_ADDRESS || role == ROLE_SAVED_REGISTER;
}

static bool is_padding(const Rows *rows, Range gap, const Neighbours *neighbours) {
    const Frame *frame = rows->frame;
    uint64_t size = gap.end - gap.start, alignment = rows->shadow->arch->stack_alignment;
    uint64_t body_sp = frame->is_built ? frame->body_sp : frame->cfa + frame->facts->body_sp;
    if (size < neighbours->alignment || gap.start == frame->aligned_sp)
        return true;
    if (size >= alignment)
        return false;
    bool precedes_arguments = gap.end <= body_sp && gap.start >= shadow_sp(rows->shadow);
    bool rounds_frame = neighbours->is_lowest || gap.start == body_sp || precedes_arguments ||
                        neighbours->below == ROLE_ARGUMENT || is_linkage(neighbours->below);
    if (frame->facts->is_hand_written)
        return rounds_frame && (gap.start % alignment == 0 || neighbours->below == ROLE_ARGUMENT);
    return rounds_frame || (is_linkage(neighbours->above) && gap.start % alignment == 0);
}

static bool has_variable_length_array(const Function *function) {
    for (unsigned i = 0; i < function->variables->len; i++) {
        const Type *type = ((const Variable *)function->variables->pdata[i])->type;
        if (type && type->kind == TYPE_ARRAY && type->size == 0)
            return true;
    }
    return false;
}

/* The first piece of a gap: a slot that the function will store to, or what comes before one. */
static Range first_piece(const Rows *rows, Range gap, bool *is_reserved) {
    const Frame *frame = rows->frame;
    const uint64_t edges[] = {frame->body_sp, frame->dynamic_top, frame->aligned_sp,
                              rows->past ? 0 : shadow_sp(rows->shadow)};
    for (unsigned i = 0; i < G_N_ELEMENTS(edges); i++)
        if (edges[i] > gap.start && edges[i] < gap.end)
            gap.end = edges[i];
    uint64_t free_end = gap.end;
    for (unsigned i = 0; i < frame->facts->slots->len && gap.start >= frame->dynamic_top; i++) {
        const InstructionSite *site = frame->facts->slots->pdata[i];
        uint64_t start = frame->cfa + (uint64_t)site->slot_offset;
        if (gap.start - start < site->slot_size) {
            *is_reserved = true;
            return (Range){gap.start, MIN(start + site->slot_size, gap.end)};
        }
        if (start > gap.start)
            free_end = MIN(free_end, start);
    }
    return (Range){gap.start, free_end};
}

static void add_blank_words(Rows *rows, Range range, Role role, const char *phrase) {
    uint64_t word = rows->shadow->arch->word;
    bool splits =
        rows->shadow->analysis->options->view.bytes && range.end - range.start <= LONGEST_BYTE_GAP;
    for (uint64_t at = range.start, end; at < range.end; at = end) {
        end = splits ? MIN(range.end, at - at % word + word) : range.end;
        rows_add_blank(rows, (Range){at, end}, role, phrase);
    }
}

/* A slot that an author has named is a variable before it is written too. */
static void add_reserved(Rows *rows, Range range) {
    const char *name = place_slot_name(rows->shadow, rows->frame->call, range.start);
    Sample sample;
    if (!name) {
        add_blank_words(rows, range, ROLE_UNUSED, "row.reserved");
        return;
    }
    Slot *slot = rows_add(rows, range, ROLE_VARIABLE, &sample);
    slot->name = rows_printable(rows, name);
    rows_set_label(rows, slot, slot->name);
}

static void add_gap(Rows *rows, Range gap, Neighbours neighbours) {
    const Frame *frame = rows->frame;
    for (Range piece = {0, gap.start}; piece.end < gap.end; neighbours.is_lowest = false) {
        bool is_reserved = false;
        piece = first_piece(rows, (Range){piece.end, gap.end}, &is_reserved);
        if (is_reserved)
            add_reserved(rows, piece);
        else if (piece.start < frame->dynamic_top && !frame->facts->is_hand_written &&
                 (!has_variable_length_array(frame->function) ||
                  neighbours.below == ROLE_TEMPORARY))
            add_blank_words(rows, piece, ROLE_UNUSED, "row.alloca");
        else if (is_padding(rows, piece, &neighbours))
            add_blank_words(rows, piece, ROLE_PADDING, "row.padding");
        else
            add_blank_words(rows, piece, ROLE_UNUSED, "row.unused");
    }
}

static uint64_t natural_alignment(const Slot *slot) {
    bool is_value = slot->role == ROLE_TEMPORARY || slot->role == ROLE_CANARY;
    return is_value && slot->size <= sizeof(uint64_t) && slot->address % slot->size == 0
               ? slot->size
               : 1;
}

/* Between two variables, either of which may be NULL. */
static void add_between(Rows *rows, Range range, const LocatedObject *below,
                        const LocatedObject *above) {
    GArray *slots = g_array_set_size(rows->spare, 0);
    Rows unnamed = *rows;
    unnamed.slots = slots;
    rows_add_unnamed(&unnamed, range);
    for (unsigned i = 0; i < slots->len; i++) {
        Slot *slot = &g_array_index(slots, Slot, i);
        const Slot *lower = i > 0 ? slot - 1 : NULL, *upper = i + 1 < slots->len ? slot + 1 : NULL;
        if (slot->role != ROLE_UNUSED || !rows->frame->function) {
            g_array_append_val(rows->slots, *slot);
            continue;
        }
        uint64_t down = lower ? natural_alignment(lower) : below ? alignment_of(rows, below) : 1;
        uint64_t up = upper ? natural_alignment(upper) : above ? alignment_of(rows, above) : 1;
        add_gap(rows, (Range){slot->address, slot->address + slot->size},
                (Neighbours){MAX(down, up), lower ? lower->role : ROLE_VARIABLE,
                             upper ? upper->role : ROLE_VARIABLE, !lower && !below});
    }
}

/* A variable is not yet in a slot that still holds a saved register or a return address. */
static bool covers_linkage(const Rows *rows, Range range) {
    const ShadowCell *cell = cells_at(&rows->shadow->cells, range.start);
    return cell->purpose >= CELL_CANARY && cell->purpose <= CELL_SAVED &&
           byte_is_written(rows->shadow, range.start, rows->past);
}

void rows_add_frame(Rows *rows, Range range, const GArray *located) {
    const LocatedObject *below = NULL;
    for (unsigned i = 0; i < located->len; i++) {
        const LocatedObject *next = &g_array_index(located, LocatedObject, i);
        Range clip = {MAX(next->range.start, range.start), MIN(next->range.end, range.end)};
        bool is_overlapped = below && next->range.start < below->range.end;
        if (clip.start >= clip.end || is_overlapped || next->variable->is_artificial ||
            covers_linkage(rows, clip))
            continue;
        if (range.start < clip.start)
            add_between(rows, (Range){range.start, clip.start}, below, next);
        add_variable(rows, next, clip);
        range.start = clip.end;
        below = next;
    }
    if (range.start < range.end)
        add_between(rows, range, below, NULL);
}
