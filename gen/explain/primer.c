/* The primer and the legend: just the background that this run needs. */
#include "lesson/parts.h"

static void section_free(gpointer data) {
    Section *section = data;
    g_free(section->title);
    g_free(section->body);
    g_free(section);
}

/* An architecture's own file if it has one, or else the common one; NULL if there is neither. */
static const char *passage(LessonWriter *writer, const char *name, const char *rows) {
    Words *words = &writer->words;
    const char *id = words_format(words, "primer/%s/%s.md", writer->arch->name, name);
    if (!templates_has(words->templates, id))
        id = words_format(words, "primer/%s.md", name);
    if (!templates_has(words->templates, id))
        return NULL;
    char *text =
        templates_fill(words->templates, id, "sp", words_register_code(words, writer->arch->sp),
                       "fp", words_register_code(words, writer->arch->fp), "rows", rows, NULL);
    return words_keep(words, g_strchomp(text));
}

static void add_section(LessonWriter *writer, const char *key, const char *body) {
    if (!body || !*body)
        return;
    Section *section = g_new0(Section, 1);
    section->title = g_strdup(SAY(&writer->words, words_id(&writer->words, "primer", key)));
    section->body = g_strdup(body);
    g_ptr_array_add(writer->lesson->primer, section);
}

static const char *job_key(const Arch *arch, const Convention *convention, Register reg) {
    bool is_result = reg == convention->integer_results.at[0],
         is_float_result = reg == convention->float_results.at[0];
    const Register special[] = {arch->pc, arch->sp, arch->fp, arch->link, arch->flags};
    const char *const special_keys[] = {"pc", "sp", "fp", "link", "flags"};
    for (size_t i = 0; i < G_N_ELEMENTS(special); i++)
        if (reg == special[i])
            return special_keys[i];
    if (register_list_position(&convention->integer_arguments, reg))
        return is_result ? "argument-result" : "argument";
    if (register_list_position(&convention->float_arguments, reg))
        return is_float_result ? "float-argument-result" : "float-argument";
    if (is_result || is_float_result)
        return is_result ? "result" : "float-result";
    return register_in(convention->callee_saved, reg) ? "callee-saved" : "scratch";
}

static const char *register_row(LessonWriter *writer, Register reg) {
    Words *words = &writer->words;
    const Arch *arch = writer->arch;
    const Convention *convention = writer->analysis->trace->image->target->convention;
    unsigned position = register_list_position(&convention->integer_arguments, reg) +
                        register_list_position(&convention->float_arguments, reg);
    const char *name = words_register_code(words, reg);
    bool has_half = arch->registers[reg].bank == BANK_GENERAL && arch->word > 4 &&
                    reg != arch->sp && reg != arch->fp && reg != arch->link;
    if (has_half)
        name = SAY(words, "primer.register-narrow", "full", name, "narrow",
                   words_code(words, words_register(words, reg, 4)));
    const char *job = SAY(words, words_id(words, "primer", job_key(arch, convention, reg)),
                          "ordinal", words_ordinal(words, MAX(position, 1)));
    return SAY(words, "primer.register-row", "register", name, "job", job);
}

static const char *registers_body(LessonWriter *writer) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (unsigned i = 0; i < writer->registers->len; i++)
        g_string_append_printf(rows, "%s%s", i ? "\n" : "",
                               register_row(writer, g_array_index(writer->registers, Register, i)));
    return words_format(&writer->words, "%s\n\n%s", passage(writer, "registers", rows->str),
                        passage(writer, "widths", ""));
}

/* What the instructions that ran have in them. */
typedef struct {
    uint32_t memory_sizes; /* bit n is set if one of them names n bytes of memory */
    bool calls, leaves;
} Usage;

static Usage survey(const LessonWriter *writer) {
    Usage usage = {0};
    for (unsigned i = 0; i < writer->image->instructions->len; i++) {
        const Instruction *instruction = writer->image->instructions->pdata[i];
        if (writer->analysis->run_counts[i] == 0)
            continue;
        usage.calls |= instruction->operation == OP_CALL;
        usage.leaves |= instruction->operation == OP_LEAVE;
        const Operand *operands[] = {&instruction->dst[0], &instruction->src[0],
                                     &instruction->src[1]};
        bool is_implicit =
            (instruction->stepped != NO_REGISTER && writer->arch->has_push_and_pop) ||
            instruction->operation == OP_LEAVE || instruction->operation == OP_ADDRESS;
        for (size_t j = 0; j < G_N_ELEMENTS(operands) && !is_implicit; j++)
            if (operands[j]->kind == OPERAND_MEMORY && operands[j]->size <= sizeof(Bits))
                usage.memory_sizes |= 1U << operands[j]->size;
    }
    return usage;
}

static const char *sizes_body(LessonWriter *writer, uint32_t sizes) {
    Words *words = &writer->words;
    const char *syntax = writer->options->view.syntax == SYNTAX_ATT ? "att" : "intel";
    g_autoptr(GString) rows = g_string_new(NULL);
    for (unsigned size = 1; size <= sizeof(Bits); size++) {
        const char *keyword = words_format(words, "primer.%s-%u", syntax, size);
        if (!(sizes >> size & 1) || !templates_has(words->templates, keyword))
            continue;
        const char *type = SAY(words, words_format(words, "primer.type-%u", size));
        type = size == writer->arch->word ? SAY(words, "primer.type-word", "type", type) : type;
        g_string_append_printf(rows, "%s%s", rows->len ? "\n" : "",
                               SAY(words, "primer.size-row", "keyword", SAY(words, keyword),
                                   "bytes", words_number(words, size), "type", type));
    }
    const char *body = passage(writer, words_format(words, "sizes-%s", syntax), rows->str);
    return rows->len == 0 ? NULL : body ? body : passage(writer, "sizes", "");
}

void lesson_write_primer(LessonWriter *writer) {
    writer->lesson->primer = g_ptr_array_new_with_free_func(section_free);
    if (writer->options->lesson.no_primer)
        return;
    Usage usage = survey(writer);
    add_section(writer, "registers", registers_body(writer));
    add_section(writer, "stack", passage(writer, "stack", ""));
    if (usage.calls)
        add_section(writer, "alignment", passage(writer, "alignment", ""));
    add_section(writer, "sizes", sizes_body(writer, usage.memory_sizes));
    const char *calls = passage(writer, "calls", "");
    if (usage.leaves)
        calls = words_format(&writer->words, "%s\n%s", calls, passage(writer, "leave", ""));
    add_section(writer, "calls", usage.calls || usage.leaves ? calls : NULL);
}

void lesson_write_legend(LessonWriter *writer) {
    Words *words = &writer->words;
    const Options *options = writer->options;
    g_autoptr(GString) legend = g_string_new(
        SAY(words, options->view.flip ? "legend.direction-flipped" : "legend.direction"));
    g_string_append_printf(
        legend, "\n\n- %s",
        SAY(words,
            options->view.pc_next || options->lesson.worksheet ? "legend.pc-next" : "legend.pc",
            "pc", words_register_code(words, writer->arch->pc)));
    g_string_append_printf(legend, "\n- %s", SAY(words, "legend.registers"));
    if (writer->image->start->variables->len || writer->image->start->type)
        g_string_append_printf(legend, "\n- %s", SAY(words, "legend.variables"));
    if (writer->analysis->deepest_frames > 1)
        g_string_append_printf(legend, "\n- %s", SAY(words, "legend.folds"));
    if (options->view.bytes)
        g_string_append_printf(legend, "\n\n%s", passage(writer, "bytes", ""));
    writer->lesson->legend = g_strdup(legend->str);
}
