/* Rows: the slots of one stretch of memory, built from the lowest address up. */
#pragma once

#include "inspect/place.h"
#include "inspect/text_value.h"
#include "view/snapshot.h"

typedef struct {
    uint64_t value;
    ProvenanceTag tag;
} Pointer;

/* What rows were made from, beyond their own frame and its memory. */
typedef struct {
    GArray *names;      /* see pointer_names_new */
    bool minds_touches; /* what the steps being shown touched in it */
    bool is_fleeting;   /* something else, which any step may change */
} Reliance;

typedef struct {
    const Shadow *shadow;
    const Frame *frame; /* NULL in the panel */
    StepNumber since;
    const Lifetime *past;  /* NULL unless the rows are stale */
    const GArray *touched; /* Range: what the steps being shown read or wrote */
    GArray *pointers;      /* Pointer: gains those that the rows hold; long arrays open at each */
    GArray *slots;
    GArray *spare; /* Slot: scratch space for rows_add_frame */
    Pool *strings;
    Reliance *reliance; /* NULL unless the rows may be kept */
} Rows;

GArray *slots_new(void);
void slots_reverse(GArray *slots);

Viewer rows_viewer(const Rows *rows);

/* Whether the steps being shown read or wrote any of a range. */
static inline bool rows_touch(const Rows *rows, Range range) {
    for (unsigned i = 0; i < rows->touched->len; i++)
        if (ranges_overlap(g_array_index(rows->touched, Range, i), range))
            return true;
    return false;
}

static inline bool slot_was_changed(const Rows *rows, const Slot *slot) {
    return slot->writer && slot->writer >= rows->since;
}

/* See Reliance. */
void rows_mind_touches(const Rows *rows);
void rows_note_fleeting(const Rows *rows);

/* Texts that last as long as the rows. */
const char *rows_phrase(const Rows *rows, const char *id);
const char *rows_fill(const Rows *rows, const char *id, ...) G_GNUC_NULL_TERMINATED;
const char *rows_printable(const Rows *rows, const char *text);
const char *rows_register_name(const Rows *rows, Register reg, unsigned size);

/* Adds a row with all but its texts, and fills the sample from its bytes. The pointer lasts until
 * the next row is added. */
Slot *rows_add(Rows *rows, Range range, Role role, Sample *sample);

/* Adds one that holds no value, labeled with a phrase. */
Slot *rows_add_blank(Rows *rows, Range range, Role role, const char *phrase);
void rows_add_folded(Rows *rows, Range range, const char *phrase, uint64_t count);

/* Gives a row its value as this type, which may be NULL, and notes where it points. */
void rows_set_value(Rows *rows, Slot *slot, const Sample *sample, const Type *type);

/* "x", or "x=5" if the row has a value. The title must last as long as the row. */
void rows_set_label(const Rows *rows, Slot *slot, const char *title);

/* How an object is to be drawn. */
typedef struct {
    GString *name;
    const char *prefix; /* of each label; may be NULL */
    Role role;
    Range clip; /* only this much of it */
} Drawing;

void rows_add_object(Rows *rows, const Drawing *drawing, const Type *type, uint64_t address);

/* One word whose cell has a purpose of its own. */
void rows_add_linkage(Rows *rows, Range word);

/* Bytes that no variable claims, by what was put there. Unwritten ones are ROLE_UNUSED. */
void rows_add_unnamed(Rows *rows, Range range);

/* Tiles a range with the frame's variables and what lies between them. `placed` is by address. */
void rows_add_frame(Rows *rows, Range range, const GArray *located);
void placed_sort(GArray *located);

/* "square." for a variable of an inlined `square`, "outer " for a shadowed one, or NULL. */
char *variable_prefix(const Rows *rows, const Variable *variable);
