#include "audit/check/misplaced.h"

Spelled position_spell(const RowLayout *layout, PositionBase base, int64_t value) {
    const Arch *arch = layout->diagram->arch;
    const char *name = base == BASE_FRAME   ? (arch ? arch->registers[arch->fp].name : "fp")
                       : base == BASE_STACK ? (arch ? arch->registers[arch->sp].name : "sp")
                                            : "";
    bool is_below = value < 0 && base != BASE_ADDRESS;
    const char *sign = base == BASE_ADDRESS ? "" : is_below ? "-" : "+";
    Spelled spelled;
    g_snprintf(spelled.text, sizeof spelled.text, *name && !value ? "%s" : "%s%s" HEX, name, sign,
               is_below ? -(uint64_t)value : (uint64_t)value);
    return spelled;
}

Spelled row_place(const RowLayout *layout, const ClaimedRow *row) {
    const RowPosition *position = row_main_position(row);
    return position ? position_spell(layout, position->base, position->value)
                    : (Spelled){"the convention's place for it"};
}

void finding_move(Finding *finding, const RowLayout *layout, const RowPosition *position,
                  int64_t truth) {
    g_autofree char *written = tokens_text(&position->token, &position->token);
    const char *base = strchr(written, '(');
    g_autofree char *in_parentheses = base ? g_strdup_printf("%" PRId64 "%s", truth, base) : NULL;
    if (position->is_implied || finding->line != position->token.line)
        return;
    if (position->base == BASE_ADDRESS)
        finding->fix = (Fix){FIX_ADDRESS, .address = (uint64_t)truth};
    else
        finding_replace(finding, position->token.span,
                        base ? in_parentheses : position_spell(layout, position->base, truth).text);
}

static Finding *report_marker(Report *report, const RowLayout *layout, const ClaimedRow *row,
                              const RowPosition *marker, int64_t truth, const char *reason) {
    const RowPosition *address = row_position(row, BASE_ADDRESS);
    const PageLine *line = position_line(row, marker);
    Spelled name = position_spell(layout, marker->base, 0);
    if (!address)
        return report_wrong(report, line, "%s is marked at %s, which is at %s" WHY "%s", name.text,
                            row->title, position_spell(layout, marker->base, truth).text, reason);
    uint64_t held = (uint64_t)address->value - (uint64_t)truth;
    Finding *finding = report_wrong(report, line, "%s is marked at %s, but it is " HEX WHY "%s",
                                    name.text, row_place(layout, row).text, held, reason);
    if (!marker->is_implied)
        finding->fix = (Fix){FIX_MARKER, .base = marker->base, .address = held};
    return finding;
}

Finding *report_misplaced(Report *report, const RowLayout *layout, const ClaimedRow *row,
                          const RowPosition *position, int64_t truth, const char *reason) {
    if (position->is_marker)
        return report_marker(report, layout, row, position, truth, reason);
    Finding *finding = report_wrong(report, position_line(row, position),
                                    "%s is drawn at %s, but it is at %s" WHY "%s", row->title,
                                    position_spell(layout, position->base, position->value).text,
                                    position_spell(layout, position->base, truth).text, reason);
    finding_move(finding, layout, position, truth);
    return finding;
}

Finding *report_offset_elsewhere(Report *report, const RowLayout *layout, const ClaimedRow *row,
                                 const RowPosition *offset, int64_t base) {
    g_autofree char *written = tokens_text(&offset->token, &offset->token);
    Spelled name = position_spell(layout, offset->base, 0);
    Finding *finding = report_wrong(report, offset->token.line,
                                    "%s is drawn at %s, but %s is " HEX WHY "%s is " HEX
                                    " in this frame, and a row starts at %s plus its offset",
                                    row->title, row_place(layout, row).text, written,
                                    (uint64_t)base + (uint64_t)offset->value, name.text,
                                    (uint64_t)base, name.text);
    finding->cause = finding->reason;
    return finding;
}
