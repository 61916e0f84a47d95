/* What a row's label says: what kind of slot it is, its name, its value and its size. */
#include <string.h>

#include "audit/read/line.h"

#define MOST_PARTS 64

/* The label's tokens: those that no other reader has taken. */
typedef struct {
    LineReader *reader;
    const Tokens *tokens;
    unsigned index[MOST_PARTS + 2];
    unsigned count;
} Label;

static const Token *part(const Label *label, unsigned i) {
    return &label->tokens->at[i < label->count ? label->index[i] : label->tokens->count];
}

static bool part_in(const Label *label, unsigned i, const char *list) {
    return i < label->count && token_in(label->tokens, label->index[i], list);
}

static bool part_is_register(const Label *label, unsigned i, Register reg) {
    return part(label, i)->kind == TOKEN_REGISTER && part(label, i)->operand.reg == reg;
}

static Span parts_span(const Label *label, unsigned start, unsigned end) {
    return (Span){part(label, start)->span.start, part(label, end - 1)->span.end};
}

static void gather(Label *label, unsigned start, unsigned end) {
    for (unsigned i = start; i < end && label->count < MOST_PARTS; i++) {
        const Token *token = &label->tokens->at[i];
        bool is_lead = !label->count &&
                       (token->kind == TOKEN_WALL || token->kind == TOKEN_RIGHT ||
                        token->kind == TOKEN_LEFT || token_in(label->tokens, i, ": = - ] — –"));
        if (!token->taken && !is_lead && token->kind != TOKEN_RULE)
            label->index[label->count++] = i;
    }
    while (label->count && part(label, label->count - 1)->kind == TOKEN_WALL)
        label->count--;
    unsigned closing = label->count;
    while (closing > 1 && !part_in(label, closing - 1, "]"))
        closing--;
    if (part_in(label, 0, "[") && closing > 1 && (closing == label->count || part(label, 1)->gap)) {
        label->reader->row.is_bracketed = true;
        label->count = closing - 2;
        memmove(label->index, label->index + 1, label->count * sizeof *label->index);
    }
    if (part_in(label, label->count - 2, "(") && part_in(label, label->count - 1, ")"))
        label->count -= 2; /* they held the offset */
}

static char *label_text(const Label *label) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < label->count; i++) {
        const Token *token = part(label, i);
        if (i && token->span.start != part(label, i - 1)->span.end)
            g_string_append_c(text, ' ');
        g_string_append_len(text, label->tokens->text + token->span.start,
                            token->span.end - token->span.start);
    }
    return g_string_free(text, FALSE);
}

/* "saved", "old", or someone's. */
static bool says_saved(const Label *label, unsigned i) {
    Span span = part(label, i)->span;
    const char *end = label->tokens->text + span.end;
    bool is_possessive = span.end - span.start > 3 && end[-1] == 's' && strchr("'\x99", end[-2]);
    return is_possessive || part_in(label, i, "saved old prev previous caller callers pushed");
}

static bool says_return_address(const Label *label, unsigned i) {
    const ClaimedRow *row = &label->reader->row;
    const Arch *arch = label->reader->diagram->arch;
    if (part_in(label, i, "return ret") && part_in(label, i + 1, "addr address to ip pc"))
        return true;
    if (says_saved(label, i))
        return part_is_register(label, i + 1, arch->pc) ||
               part_is_register(label, i + 1, arch->link);
    bool is_local =
        part_in(label, i + 1, "= val value") || (row->offset_count && row->offsets[0].value < 0);
    return part_in(label, i, "retaddr ret_addr return_addr return_address") ||
           ((i == 0 || part(label, i - 1)->kind == TOKEN_WALL) && part_in(label, i, "ret") &&
            (!is_local || part_in(label, i + 1, ":")));
}

static bool says_frame_pointer(const Label *label, unsigned i) {
    Register fp = label->reader->diagram->arch->fp;
    if (says_saved(label, i))
        return part_is_register(label, i + 1, fp) || part_in(label, i + 1, "fp") ||
               (part_in(label, i + 1, "frame base") && part_in(label, i + 2, "pointer"));
    return part_in(label, i, "sfp saved_rbp saved_ebp old_rbp old_ebp") ||
           (label->count == 1 && part_is_register(label, 0, fp));
}

static RowKind find_kind(const Label *label) {
    const ClaimedRow *row = &label->reader->row;
    for (unsigned i = 0; i < label->count; i++) {
        if (part(label, i)->kind == TOKEN_DOTS && !row->has_address && !row->offset_count &&
            (i == 0 || !part_in(label, 1, "= [")))
            return ROW_GAP;
        if (part_in(label, i, "= above below to of over overwrites overwriting past after before"))
            break;
        if (says_return_address(label, i))
            return ROW_RETURN_ADDRESS;
        if (says_frame_pointer(label, i))
            return ROW_SAVED_FRAME_POINTER;
    }
    unsigned word = part_in(label, 0, "(");
    bool is_filler =
        part_in(label, word, "padding unused alignment") && !part_in(label, 1, "= [ / +");
    return is_filler ? ROW_FILLER : ROW_OTHER;
}

static unsigned type_size(const Label *label, unsigned i) {
    return part_in(label, i, "char bool int8_t uint8_t")          ? 1
           : part_in(label, i, "short int16_t uint16_t")          ? 2
           : part_in(label, i, "int float int32_t uint32_t long") ? 4
           : part_in(label, i, "double int64_t uint64_t")         ? 8
                                                                  : 0;
}

/* `x`, `s.n`, `a[2]`, `heap#1->next`: a name and all that touches it. */
static unsigned name_end(const Label *label, unsigned start) {
    TokenKind kind = part(label, start)->kind;
    unsigned end = start + (kind == TOKEN_WORD || kind == TOKEN_REGISTER);
    while (end > start && end < label->count && !part(label, end)->gap &&
           !part_in(label, end, "= : ( ,") && part(label, end)->kind != TOKEN_WALL)
        end++;
    return end;
}

static void set_value(const Label *label, unsigned start, unsigned end) {
    ClaimedRow *row = &label->reader->row;
    row->value_span = parts_span(label, start, end);
    row->value = span_text(label->reader->line, row->value_span);
}

static void read_assigned_value(const Label *label, unsigned start) {
    unsigned end = start + 1;
    while (end < label->count && label->index[end] == label->index[end - 1] + 1 &&
           part(label, end)->kind != TOKEN_WALL && part(label, end)->kind != TOKEN_LEFT &&
           !(part(label, end)->gap && part_in(label, end, "(")) && part(label, end)->gap < 2)
        end++;
    set_value(label, start, end);
}

/* Without an `=`, a number is a value only if it is hexadecimal or fills a cell. */
static void read_lone_value(const Label *label) {
    unsigned found = 0, count = 0;
    for (unsigned i = 0; i < label->count; i++) {
        bool fills_cell = (i == 0 || part(label, i - 1)->kind == TOKEN_WALL) &&
                          (i + 1 == label->count || part(label, i + 1)->kind == TOKEN_WALL);
        bool is_code = label->reader->row.kind == ROW_RETURN_ADDRESS ||
                       label->reader->row.kind == ROW_SAVED_FRAME_POINTER;
        bool is_set_off =
            i == 0 || part(label, i)->gap > 1 || (is_code && part(label, i)->digits > 3);
        if (part(label, i)->kind == TOKEN_NUMBER && !part_in(label, i + 1, "bytes byte") &&
            (fills_cell || (part(label, i)->digits && is_set_off))) {
            found = i;
            count++;
        }
    }
    if (count == 1)
        set_value(label, found, found + 1);
}

/* gdb's `x/4gx`: several words, each as wide as its digits. */
static bool read_dump(const Label *label) {
    ClaimedRow *row = &label->reader->row;
    unsigned size = part(label, 0)->digits / 2;
    if (label->count < 2 || !size || label->count * size > ROW_BYTES || row->bytes_known)
        return false;
    for (unsigned i = 0; i < label->count; i++) {
        if (part(label, i)->kind != TOKEN_NUMBER || part(label, i)->digits != 2 * size)
            return false;
    }
    for (unsigned i = 0; i < label->count * size; i++) {
        row->bytes[i] = (uint8_t)(part(label, i / size)->value >> (8 * (i % size)));
        row->bytes_known |= 1U << i;
    }
    return true;
}

static void read_name_and_value(const Label *label) {
    ClaimedRow *row = &label->reader->row;
    bool value_leads = part(label, 0)->kind == TOKEN_NUMBER && part(label, 1)->kind == TOKEN_WALL;
    unsigned start = 2 * value_leads, size = 0;
    for (; type_size(label, start) || part_in(label, start, "unsigned signed const"); start++)
        size = size ? size : type_size(label, start);
    unsigned end = name_end(label, start);
    bool ends_there = end == label->count || part(label, end)->gap > 1 ||
                      part(label, end)->kind == TOKEN_WALL || part_in(label, end, "= : (");
    if (row->kind == ROW_OTHER && end > start && ends_there) {
        row->name = span_text(label->reader->line, parts_span(label, start, end));
        row->size = row->size ? row->size : size;
        if (size && strchr(row->name, '[')) /* a declaration: the number is no index */
            *strchr(row->name, '[') = '\0';
    }
    for (unsigned i = 1; i + 1 < label->count && !part_in(label, i, "("); i++) {
        if (part_in(label, i, "= :") && !row->value)
            read_assigned_value(label, i + 1);
    }
    if (!row->value && !read_dump(label))
        read_lone_value(label);
}

void label_read(LineReader *reader, unsigned start, unsigned end) {
    Label label = {.reader = reader, .tokens = &reader->tokens};
    ClaimedRow *row = &reader->row;
    gather(&label, start, end);
    row->label = label_text(&label);
    if (!label.count)
        return;
    row->label_span = parts_span(&label, 0, label.count);
    if (row->kind == ROW_EDGE)
        return;
    row->kind = find_kind(&label);
    for (unsigned i = 0; i < label.count && !row->size; i++) {
        if (part(&label, i)->kind == TOKEN_NUMBER && part_in(&label, i + 1, "bytes byte") &&
            (part_in(&label, i + 2, ")") || i + 2 == label.count) && !part_in(&label, i - 1, "of"))
            row->size = part(&label, i)->value;
    }
    if (row->kind != ROW_GAP)
        read_name_and_value(&label);
}
