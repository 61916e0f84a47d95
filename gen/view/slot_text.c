#include "view/slot_text.h"

#include "base/text.h"
#include "inspect/format.h"

void row_append_register(GString *out, const RowStyle *style, Register reg, unsigned size) {
    if (arch_spells_att(style->arch, style->syntax))
        g_string_append_c(out, '%');
    g_string_append(out, arch_register_name(style->arch, reg, size, 0));
}

void slot_append_title(GString *out, const RowStyle *style, const MemorySlot *slot) {
    if (slot->label.name) {
        text_append_printable(out, slot->label.name);
        g_string_append_c(out, '.');
    } else if (slot->label.phrase != NO_PHRASE) {
        g_string_append(out, phrase_text(style->templates, slot->label.phrase));
        g_string_append_c(out, ' ');
    }
    format_path(out, style->templates, slot->path);
}

static void append_filled(GString *out, const Templates *templates, PhraseId id, ...) {
    va_list pairs;
    va_start(pairs, id);
    phrase_append(out, templates, id, pairs);
    va_end(pairs);
}

static void append_purpose(GString *out, const RowStyle *style, const MemorySlot *slot) {
    const SlotLabel *label = &slot->label;
    g_autoptr(GString) subject = g_string_sized_new(0);
    g_autofree char *name = label->name ? text_printable(label->name) : NULL;
    if (label->reg_size)
        row_append_register(subject, style, label->reg, label->reg_size);
    else if (slot->role == ROLE_FOLDED)
        text_append_count(subject, slot->folded);
    else if (slot->role == ROLE_RETURN_ADDRESS)
        format_value_briefly(subject, style->templates, &slot->value);
    /* No phrase has more than one of the first three. */
    append_filled(out, style->templates, label->phrase, "register", subject->str, "count",
                  subject->str, "target", subject->str, "function", name ? name : "", "name",
                  name ? name : subject->str, NULL);
}

void slot_append_label(GString *out, const RowStyle *style, const MemorySlot *slot) {
    bool has_title = slot->path || slot->label.phrase != NO_PHRASE;
    if (slot->path)
        slot_append_title(out, style, slot);
    else if (has_title)
        append_purpose(out, style, slot);
    if (!value_is_known(&slot->value) || slot->label.omits_value)
        return;
    if (has_title)
        g_string_append_c(out, '=');
    format_value_briefly(out, style->templates, &slot->value);
}
