/* Folding: what the diagram being built may leave out. A row that a marker points into stays. */
#pragma once

#include "layout/diagram.h"

typedef enum { SHOWN, HIDDEN_IN_ARRAY, HIDDEN_IN_CALLER } Visibility;

static inline const Slot *slot_at(const GArray *slots, unsigned index) {
    return &g_array_index(slots, Slot, index);
}

bool folding_is_marked(const Sheet *sheet, const Slot *slot);

/* A Visibility for each slot, and SHOWN after the last. The caller frees it. */
Visibility *folding_choose_rows(const Sheet *sheet, const GArray *slots, bool is_caller);

/* `open` is the index of the outermost frame that is drawn in full. */
bool folding_hides_frame(const Sheet *sheet, unsigned index, unsigned open);

bool folding_hides_object(const Sheet *sheet, const PanelObject *object);
