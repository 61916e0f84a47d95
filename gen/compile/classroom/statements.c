#include "compile/classroom/statements.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#define QUOTED "\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^\\\\]|\\\\.)'"
#define DEEPEST_MACRO 32

typedef struct {
    GStrv parameters;
    unsigned first, end; /* the lines of its body */
} Macro;

typedef struct {
    const Assembly *assembly;
    GArray *statements;
    GRegex *name, *token, *label;
    GHashTable *equivalents; /* `.eqv`: a name to its text */
    GHashTable *macros;      /* "name/2" to the Macro with two parameters */
    unsigned line, expansions;
    size_t size; /* of all that has been read, expansions included */
    bool has_macros;
} Expander;

static void macro_free(Macro *macro) {
    g_strfreev(macro->parameters);
    g_free(macro);
}

static void statement_clear(ClassroomStatement *statement) {
    g_free(statement->label);
    g_free(statement->mnemonic);
    g_strfreev(statement->operands);
}

static const AssemblyLine *line_at(const Expander *expander, unsigned index) {
    return &g_array_index(expander->assembly->lines, AssemblyLine, index);
}

static gboolean replace_name(const GMatchInfo *match, GString *out, void *names) {
    g_autofree char *name = g_match_info_fetch(match, 0);
    const char *text = g_hash_table_lookup(names, name);
    g_string_append(out, text ? text : name);
    return out->len > LIMIT_SOURCE_SIZE;
}

static char *with_names(const Expander *expander, const char *text, GHashTable *names) {
    char *replaced =
        g_regex_replace_eval(expander->name, text, -1, 0, 0, replace_name, names, NULL);
    return replaced ? replaced : g_strdup(text);
}

/* `4 (sp)` and `table + 8` are each one operand, and `t0 (sp)` is two. */
static bool continues_operand(const GPtrArray *operands, const char *token) {
    const char *last = operands->len ? operands->pdata[operands->len - 1] : NULL;
    if (!last)
        return false;
    bool is_operator = strchr("+*/:|&<>", *token) || g_str_equal(token, "-");
    return is_operator || strchr("+-*/:|&<>", last[strlen(last) - 1]) ||
           (*token == '(' && operands->len > 1);
}

static GStrv split_operands(const Expander *expander, const char *text) {
    GPtrArray *operands = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GMatchInfo) match = NULL;
    bool follows_comma = false;
    for (g_regex_match(expander->token, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *token = g_match_info_fetch(match, 0);
        bool continues = !follows_comma && continues_operand(operands, token);
        if ((follows_comma = *token == ','))
            continue;
        g_autofree char *start =
            continues ? g_ptr_array_steal_index(operands, operands->len - 1) : NULL;
        g_ptr_array_add(operands, g_strconcat(start ? start : "", token, NULL));
    }
    return (GStrv)g_ptr_array_free(operands, FALSE);
}

/* A macro's arguments, and its parameters, may stand in brackets. */
static GStrv split_arguments(const Expander *expander, const char *text) {
    text += strspn(text, " \t");
    bool is_bracketed = *text == '(' && g_str_has_suffix(text, ")");
    g_autofree char *inner = g_strndup(text + is_bracketed, strlen(text) - 2ULL * is_bracketed);
    return split_operands(expander, inner);
}

static char *macro_key(const char *name, size_t length, GStrv arguments) {
    return g_strdup_printf("%.*s/%u", (int)length, name, g_strv_length(arguments));
}

static size_t word_length(const char *text) {
    return strcspn(text, " \t(,");
}

static void read_code(Expander *expander, const char *written, unsigned depth);

static void add_label(Expander *expander, const char *label) {
    ClassroomStatement statement = {expander->line, .label = g_strdup(label)};
    g_array_append_val(expander->statements, statement);
}

/* Each use of a macro has labels of its own. */
static void expand(Expander *expander, const Macro *macro, GStrv arguments, unsigned depth) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    expander->expansions++;
    for (unsigned i = 0; arguments[i]; i++)
        g_hash_table_insert(names, macro->parameters[i], g_strdup(arguments[i]));
    for (unsigned i = macro->first; i < macro->end; i++) {
        char *label = line_at(expander, i)->label;
        if (label)
            g_hash_table_insert(names, label,
                                g_strdup_printf("%s_M%u", label, expander->expansions));
    }
    for (unsigned i = macro->first; i < macro->end; i++) {
        const AssemblyLine *line = line_at(expander, i);
        g_autofree char *code = with_names(expander, line->code, names);
        if (line->label)
            add_label(expander, g_hash_table_lookup(names, line->label));
        read_code(expander, code, depth + 1);
    }
}

/* SPIM's `SIZE = 4`. */
static bool is_assignment(const char *code) {
    code += strspn(code, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    return code[strspn(code, " \t")] == '=';
}

static void define_equivalent(Expander *expander, const char *rest) {
    rest += strspn(rest, " \t");
    const char *text = rest + strcspn(rest, " \t(,=");
    g_hash_table_insert(expander->equivalents, g_strndup(rest, text - rest),
                        with_names(expander, text + strspn(text, " \t,="), expander->equivalents));
}

static void read_statement(Expander *expander, const char *code, unsigned depth) {
    /* A line of numbers goes on with the data before it, and has no mnemonic. */
    size_t length = g_ascii_isdigit(*code) || strchr("-'\"", *code) ? 0 : word_length(code);
    g_auto(GStrv) arguments = split_arguments(expander, code + length);
    g_autofree char *key = macro_key(code, length, arguments);
    const Macro *macro = g_hash_table_lookup(expander->macros, key);
    if (macro) {
        expand(expander, macro, arguments, depth);
        return;
    }
    ClassroomStatement statement = {expander->line, NULL, g_ascii_strdown(code, (gssize)length),
                                    split_operands(expander, code + length)};
    g_array_append_val(expander->statements, statement);
}

static void read_code(Expander *expander, const char *written, unsigned depth) {
    expander->size += depth > DEEPEST_MACRO ? LIMIT_SOURCE_SIZE + 1 : strlen(written) + 1;
    if (expander->size > LIMIT_SOURCE_SIZE || !*written)
        return;
    if (g_ascii_strncasecmp(written, ".eqv", strlen(".eqv")) == 0) {
        define_equivalent(expander, written + strlen(".eqv"));
        return;
    }
    if (is_assignment(written)) {
        define_equivalent(expander, written);
        return;
    }
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(expander->label, written, 0, &match)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        add_label(expander, parts[1]);
        read_code(expander, written + strlen(parts[0]), depth + 1);
        return;
    }
    g_autofree char *code = with_names(expander, written, expander->equivalents);
    expander->size += strlen(code) - MIN(strlen(code), strlen(written));
    read_statement(expander, code, depth);
}

static bool is_directive(const AssemblyLine *line, const char *name) {
    return word_length(line->code) == strlen(name) &&
           g_ascii_strncasecmp(line->code, name, strlen(name)) == 0;
}

/* Moves on to its last line. */
static void define_macro(Expander *expander) {
    const char *name = line_at(expander, expander->line)->code + strlen(".macro");
    name += strspn(name, " \t");
    Macro *macro = g_new(Macro, 1);
    macro->parameters = split_arguments(expander, name + word_length(name));
    macro->first = expander->line + 1;
    while (expander->line + 1 < expander->assembly->lines->len &&
           !is_directive(line_at(expander, expander->line), ".end_macro"))
        expander->line++;
    macro->end = expander->line;
    g_hash_table_insert(expander->macros, macro_key(name, word_length(name), macro->parameters),
                        macro);
}

static void read_lines(Expander *expander) {
    for (; expander->line < expander->assembly->lines->len && expander->size <= LIMIT_SOURCE_SIZE;
         expander->line++) {
        const AssemblyLine *line = line_at(expander, expander->line);
        if (line->label)
            add_label(expander, line->label);
        if (expander->has_macros && is_directive(line, ".macro"))
            define_macro(expander);
        else
            read_code(expander, line->code, 0);
    }
}

GArray *classroom_statements(const Source *source, const Target *target, GError **error) {
    g_autoptr(Assembly) assembly = assembly_read(source, target);
    g_autoptr(GRegex) name = g_regex_new(QUOTED "|%?[\\w.$]+", 0, 0, NULL);
    g_autoptr(GRegex) token =
        g_regex_new(",|(?:" QUOTED "|(\\((?:[^()]++|(?1))*+\\))|[^\\s,])++", 0, 0, NULL);
    g_autoptr(GRegex) label = g_regex_new("^([a-zA-Z_.$][\\w.$]*)\\s*:\\s*", 0, 0, NULL);
    g_autoptr(GHashTable) equivalents =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) macros =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)macro_free);
    g_autoptr(GArray) statements = g_array_new(FALSE, FALSE, sizeof(ClassroomStatement));
    g_array_set_clear_func(statements, (GDestroyNotify)statement_clear);
    /* GNU's own macros end in `.endm`, and are left to it. */
    Expander expander = {assembly, statements,
                         name,     token,
                         label,    equivalents,
                         macros,   .has_macros = strcasestr(source->text, ".end_macro") != NULL};
    read_lines(&expander);
    if (expander.size <= LIMIT_SOURCE_SIZE)
        return g_steal_pointer(&statements);
    error_set(
        error,
        "%s:%u: this line expands past the limit of %llu MiB; look for a macro that uses itself",
        source->name, expander.line, LIMIT_SOURCE_SIZE / MIB);
    return NULL;
}

bool classroom_defines(const GArray *statements, const char *label) {
    for (unsigned i = 0; i < statements->len; i++)
        if (g_strcmp0(classroom_statement(statements, i)->label, label) == 0)
            return true;
    return false;
}
