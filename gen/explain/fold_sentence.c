#include "explain/fold_sentence.h"

#include "base/text.h"
#include "wording/phrases.h"

/* The phrase `id`, or its `-one` form, with the count filled in. */
static char *counted(const Templates *templates, const char *id, uint32_t count, const char *what) {
    g_autofree char *key = g_strconcat(id, count == 1 ? "-one" : "", NULL);
    g_autofree char *number = text_count(count);
    return templates_fill(templates, key, "count", number, "what", what, NULL);
}

static char *loop_name(const Templates *templates, const Image *image, const Fold *fold) {
    SourceLine line = image_line_at(image, fold->jump->address);
    if (!line.source || line.source->language != LANGUAGE_C) {
        g_autofree char *address = g_strdup_printf("%#" G_GINT64_MODIFIER "x", fold->head->address);
        return phrase_fill(templates, PHRASE_FOLD_LOOP_AT_ADDRESS, "address", address, NULL);
    }
    g_autofree char *number = g_strdup_printf("%u", line.line);
    bool elsewhere = line.source != image->sources->pdata[0];
    g_autofree char *file = elsewhere ? text_code(line.source->name) : NULL;
    return templates_fill(templates, file ? "fold.loop-in-file" : "fold.loop-at-line", "line",
                          number, "file", file, NULL);
}

/* "a", "a and b", "a, b and c". */
static char *join_items(const Templates *templates, GPtrArray *items) {
    g_autofree char *last = g_ptr_array_steal_index(items, items->len - 1);
    if (!items->len)
        return g_steal_pointer(&last);
    g_ptr_array_add(items, NULL);
    g_autofree char *first = g_strjoinv(", ", (char **)items->pdata);
    return phrase_fill(templates, PHRASE_WORD_AND, "first", first, "last", last, NULL);
}

char *fold_sentence(const Templates *templates, const Image *image, const Fold *fold) {
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    if (fold->passes) {
        g_autofree char *name = loop_name(templates, image, fold);
        g_ptr_array_add(items, counted(templates,
                                       fold->loop_ran_before ? "fold.more-passes" : "fold.passes",
                                       fold->passes, name));
    }
    for (unsigned i = 0; i < FOLD_CALLEES && fold->callees[i].count; i++) {
        const FoldedCallee *callee = &fold->callees[i];
        g_autofree char *name = text_code(callee->function->name);
        g_ptr_array_add(items, counted(templates, callee->is_new ? "fold.calls" : "fold.more-calls",
                                       callee->count, name));
    }
    if (fold->other_calls)
        g_ptr_array_add(items, counted(templates, "fold.other-calls", fold->other_calls, ""));
    if (fold->calls_ended)
        g_ptr_array_add(items, counted(templates, "fold.ends", fold->calls_ended, ""));
    const char *id = !items->len      ? "fold.plain"
                     : fold->is_exact ? "fold.exactly"
                                      : "fold.including";
    g_autofree char *what = items->len ? join_items(templates, items) : NULL;
    g_autofree char *from = text_count(fold->first_heading);
    g_autofree char *to = text_count(fold->last_heading);
    return templates_fill(templates, id, "first", from, "last", to, "what", what, NULL);
}
