/* From a simulator's statements to GNU's, each on the line that it came from. */
#include <string.h>

#include "base/text.h"
#include "compile/classroom/classroom.h"
#include "compile/classroom/statements.h"

#define START_SYMBOL "_start" /* for a first instruction that has no label */
#define START_ALIAS "__stackstep_start"

typedef struct {
    const char *name, *gnu_name;
    unsigned size; /* of each item; 0 if it needs no alignment */
} DataDirective;

static const DataDirective data_directives[] = {
    {".byte", ".byte", 1},    {".half", ".2byte", 2},  {".word", ".4byte", 4},
    {".dword", ".8byte", 8},  {".float", ".float", 4}, {".double", ".double", 8},
    {".asciiz", ".asciz", 0}, {".asciz", ".asciz", 0}, {".string", ".asciz", 0},
    {".ascii", ".ascii", 0},
};

typedef struct {
    const Simulator *simulator;
    GString *text;
    GString *labels;           /* those that wait for the next statement's alignment */
    const DataDirective *data; /* the last, which a line of bare items goes on with */
} Rewriter;

static const DataDirective *data_directive(const char *mnemonic) {
    for (size_t i = 0; i < G_N_ELEMENTS(data_directives); i++)
        if (g_str_equal(data_directives[i].name, mnemonic))
            return &data_directives[i];
    return NULL;
}

/* `0:10` is ten zeros. */
static void write_data(GString *text, const DataDirective *data, GStrv items) {
    for (char **item = items; *item; item++) {
        const char *colon = strchr("\"'", **item) ? NULL : strchr(*item, ':');
        if (colon && g_str_has_suffix(data->gnu_name, "byte"))
            g_string_append_printf(text, ".fill %s, %u, %.*s; ", colon + 1, data->size,
                                   (int)(colon - *item), *item);
        else if (colon)
            g_string_append_printf(text, ".dcb.%c %s, %.*s; ", data->size == 4 ? 's' : 'd',
                                   colon + 1, (int)(colon - *item), *item);
        else
            g_string_append_printf(text, "%s %s; ", data->gnu_name, *item);
    }
}

/* `bne t0, x0, -4` goes back one instruction, where GNU as would take -4 for an address. */
static void mark_distance(const Simulator *simulator, const ClassroomStatement *statement) {
    unsigned count = g_strv_length(statement->operands);
    if (!count || !simulator->take_distances || !*statement->mnemonic ||
        !word_in(simulator->take_distances, statement->mnemonic))
        return;
    char **target = &statement->operands[count - 1];
    if (!g_regex_match_simple("^-?(0x[[:xdigit:]]+|\\d+)$", *target, 0, 0))
        return;
    g_autofree char *distance = *target;
    *target = g_strdup_printf(".+(%s)", distance);
}

static void write_statement(Rewriter *rewriter, const ClassroomStatement *statement) {
    const char *mnemonic = statement->mnemonic;
    const DataDirective *data = *mnemonic ? data_directive(mnemonic) : rewriter->data;
    rewriter->data = data;
    if (data && data->size > 1 && rewriter->simulator->aligns_data)
        g_string_append_printf(rewriter->text, ".balign %u; ", data->size);
    g_string_append(rewriter->text, rewriter->labels->str);
    g_string_truncate(rewriter->labels, 0);
    mark_distance(rewriter->simulator, statement);
    /* A section may be given its address, which is the usual one. */
    g_autofree char *operands =
        word_in(".text .data", mnemonic) ? g_strdup("") : g_strjoinv(", ", statement->operands);
    const char *redefined = rewriter->simulator->redefined;
    if (redefined && *mnemonic && word_in(redefined, mnemonic))
        g_string_append(rewriter->text, REDEFINED_PREFIX);
    if (data)
        write_data(rewriter->text, data, statement->operands);
    else
        g_string_append_printf(rewriter->text, "%s %s; ", mnemonic, operands);
}

static bool is_instruction(const ClassroomStatement *statement) {
    return statement->mnemonic && g_ascii_isalpha(*statement->mnemonic);
}

static bool has_main(const Build *build, const Source *source) {
    g_autoptr(Assembly) assembly = assembly_read(source, build->program->target);
    return assembly_defines(assembly, "main");
}

static const Source *starting_source(const Build *build) {
    const GPtrArray *sources = build->program->sources;
    for (unsigned i = 0; i < sources->len; i++)
        if (has_main(build, sources->pdata[i]))
            return sources->pdata[i];
    return sources->pdata[0];
}

/* A program starts at its first instruction, unless that begins some other function than `main`.
 * NULL if that instruction has no label. */
static const char *starting_label(const GArray *statements) {
    const char *label = NULL;
    for (unsigned i = 0; i < statements->len && !is_instruction(classroom_statement(statements, i));
         i++) {
        const ClassroomStatement *statement = classroom_statement(statements, i);
        if (statement->label || !word_in(".globl .global .align", statement->mnemonic))
            label = statement->label;
    }
    if (label && !word_in("start _start __start", label) && classroom_defines(statements, "main"))
        return "main";
    return label;
}

bool classroom_rewrite(const Build *build, const Source *source, GString *head, GString *body,
                       GError **error) {
    g_autoptr(GArray) statements = classroom_statements(source, build->program->target, error);
    g_autoptr(GString) labels = g_string_new(NULL);
    Rewriter rewriter = {build->simulator, body, labels, NULL};
    if (!statements)
        return false;
    g_string_append(head, build->simulator->prelude);
    if (source == starting_source(build)) {
        const char *start = starting_label(statements);
        g_string_append_printf(head, ".set " DIALECT_SYMBOL_PREFIX "%s, 1\n",
                               build->simulator->name);
        g_string_append_printf(head, ".globl %s\n%s\n", start ? start : START_SYMBOL,
                               start ? "" : START_SYMBOL ":");
        g_string_append_printf(head, ".globl " START_ALIAS "\n.set " START_ALIAS ", %s\n",
                               start ? start : START_SYMBOL);
    }
    for (unsigned i = 0, line = 0; i < statements->len; i++) {
        const ClassroomStatement *statement = classroom_statement(statements, i);
        for (; line < statement->line; line++)
            g_string_append_c(body, '\n');
        if (statement->label)
            g_string_append_printf(labels, "%s: ", statement->label);
        else
            write_statement(&rewriter, statement);
    }
    g_string_append_printf(body, "%s\n", labels->str);
    return true;
}

/* A simulator's data segment goes on past the last item, so a page of zeros follows it. */
GString *classroom_linker_script(const Simulator *simulator) {
    GString *script = g_string_new(NULL);
    g_string_printf(script,
                    "ENTRY(" START_ALIAS ")\nSECTIONS {\n"
                    "  " EXAMPLE_SECTION " 0x%" G_GINT64_MODIFIER "x : { *(.text .text.*) }\n"
                    "  . = 0x%" G_GINT64_MODIFIER "x;\n"
                    "  " EXAMPLE_SECTION ".data :\n"
                    "    { *(.data .data.* .rodata .rodata.* .sdata .bss .sbss COMMON) }\n"
                    "  .spare (NOLOAD) : { . += 0x1000; }\n"
                    "}\n",
                    simulator->code, simulator->data);
    return script;
}
