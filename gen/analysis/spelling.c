#include "analysis/spelling.h"

#include <string.h>

#include "base/arrays.h"
#include "image/columns.h"
#include "image/library_types.h"
#include "image/source_text.h"

#define NAME_LETTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* The tables are filled at the first question. */
struct Spellings {
    const Image *image;
    unsigned *columns;       /* by Instruction.index */
    GHashTable *line_starts; /* a Source to a GPtrArray of places in its text */
    GHashTable *names;       /* an Instruction to its statement's names_without_offset */
    GHashTable *macros;      /* each name that the sources define, to the text after it */
    GHashTable *clauses;     /* a Source to its Clauses */
    GHashTable *passed;      /* an Instruction to its spelling_parts_passed */
    GHashTable *assigned;    /* and to its spelling_part_assigned */
    bool macro_returns;
};

Spellings *spellings_new(const Image *image) {
    return g_memdup2(&(Spellings){.image = image}, sizeof(Spellings));
}

void spellings_free(Spellings *spellings) {
    g_clear_pointer(&spellings->line_starts, g_hash_table_unref);
    g_clear_pointer(&spellings->macros, g_hash_table_unref);
    g_clear_pointer(&spellings->clauses, g_hash_table_unref);
    g_clear_pointer(&spellings->passed, g_hash_table_unref);
    g_clear_pointer(&spellings->assigned, g_hash_table_unref);
    g_free(spellings->columns);
    g_clear_pointer(&spellings->names, g_hash_table_unref);
    g_free(spellings);
}

static void read_source(Spellings *spellings, const Source *source) {
    GPtrArray *starts = g_ptr_array_new();
    for (const char *at = source->text; *at; at = strchrnul(at, '\n'), at += *at == '\n') {
        g_ptr_array_add(starts, (void *)at);
        const char *word = at + strspn(at, " \t#");
        if (!g_str_has_prefix(word, "define"))
            continue;
        word = source_skip_blanks(word + strlen("define"));
        size_t length = strspn(word, NAME_LETTERS);
        g_hash_table_insert(spellings->macros, g_strndup(word, length), (void *)(word + length));
        const char *end = strchrnul(word, '\n');
        while (*end && end[-1] == '\\')
            end = strchrnul(end + 1, '\n');
        spellings->macro_returns |= g_strstr_len(word, end - word, "return") != NULL;
    }
    g_hash_table_insert(spellings->line_starts, (void *)source, starts);
}

static void fill(Spellings *spellings) {
    const GPtrArray *sources = spellings->image->sources;
    spellings->columns = image_columns(spellings->image);
    spellings->names = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    spellings->passed = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    spellings->assigned = g_hash_table_new(NULL, NULL);
    spellings->line_starts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    spellings->macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    spellings->clauses = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)clauses_free);
    for (unsigned i = 0; i < sources->len; i++)
        read_source(spellings, sources->pdata[i]);
}

/* NULL if the source does not have it. */
static const char *line_start(Spellings *spellings, SourceLine line) {
    if (!spellings->macros)
        fill(spellings);
    const GPtrArray *starts = g_hash_table_lookup(spellings->line_starts, line.source);
    return starts && line.line - 1 < starts->len ? starts->pdata[line.line - 1] : NULL;
}

const Clause *spelling_clause(Spellings *spellings, const Instruction *instruction) {
    SourceLine at = image_line_at(spellings->image, instruction->address);
    if (!line_start(spellings, at) || at.source->language != LANGUAGE_C ||
        instruction->index >= spellings->image->instructions->len)
        return NULL;
    Clauses *clauses = g_hash_table_lookup(spellings->clauses, at.source);
    if (!clauses) {
        clauses = clauses_find(at.source);
        g_hash_table_insert(spellings->clauses, (void *)at.source, clauses);
    }
    /* clang's columns count a byte order mark, and gcc's do not. */
    unsigned column = spellings->columns[instruction->index];
    const char *producer = spellings->image->program->producer;
    if (at.line == 1 && column > 3 && at.source->had_byte_order_mark && producer &&
        strstr(producer, "clang"))
        column -= 3;
    return clause_at(clauses, at.line, column);
}

bool spelling_may_hide_return(Spellings *spellings, const Instruction *instruction) {
    return !spelling_clause(spellings, instruction) || spellings->macro_returns ||
           !spellings->columns[instruction->index];
}

bool spelling_leaves_unset(Spellings *spellings, const Function *function,
                           const Variable *variable) {
    const Source *source = image_line_at(spellings->image, function->entry).source;
    const char *at = line_start(spellings, (SourceLine){source, variable->line});
    for (size_t length = 0; at && *at && *at != '\n'; at += MAX(length, 1)) {
        length = strspn(at, NAME_LETTERS);
        if (length == strlen(variable->name) && g_str_has_prefix(at, variable->name))
            return at[strcspn(at, "=,;")] != '=';
    }
    return false;
}

const char *spelling_replaced_by(const Clause *clause, const char *library) {
    static const char *const replaced[] = {"printf", "fprintf", "fputs", "sprintf", "strcat"};
    static const char *const simpler[] = {"puts",   "putchar", "fputs",  "fputc", "fwrite",
                                          "strcpy", "strlen",  "memcpy", NULL};
    if (!library || !g_strv_contains(simpler, library) || clause_names(clause, library))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(replaced); i++)
        if (clause_names(clause, replaced[i]))
            return replaced[i];
    return NULL;
}

/* Where an instruction's line and column are in the source, or NULL. */
static const char *place_of(Spellings *spellings, const Instruction *instruction) {
    const char *start =
        line_start(spellings, image_line_at(spellings->image, instruction->address));
    if (!start || instruction->index >= spellings->image->instructions->len)
        return NULL;
    unsigned column = spellings->columns[instruction->index];
    return column == 0 || column > strcspn(start, "\n") ? NULL : start + column - 1;
}

const char *spelling_of_call(Spellings *spellings, const Instruction *instruction,
                             const char *name) {
    const char *at = place_of(spellings, instruction);
    if (!at || g_hash_table_contains(spellings->macros, name))
        return NULL;
    return g_str_has_prefix(at, name) && *source_skip_blanks(at + strlen(name)) == '(' ? at : NULL;
}

typedef struct {
    const Spellings *spellings;
    uint64_t address; /* whose scope names are looked up in */
} Reader;

/* The innermost variable of that name; or a global, unless two files have one. */
static const Type *variable_type(const Reader *reader, const char *name) {
    const Image *image = reader->spellings->image;
    const Function *function = image_function_at(image, reader->address);
    const Type *type = NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < function->variables->len; i++) {
        const Variable *variable = function->variables->pdata[i];
        bool is_visible = !variable->scope || !variable->scope->parent ||
                          scope_covers(variable->scope, reader->address);
        if (is_visible && g_strcmp0(variable->name, name) == 0 && count++ == 0)
            type = variable->type;
    }
    for (unsigned i = 0; i < image->globals->len; i++) {
        const Variable *global = image->globals->pdata[i];
        if (!global->scope && g_strcmp0(global->name, name) == 0 && count++ == 0)
            type = global->type;
    }
    return count == 1 ? type : NULL;
}

static const Type *result_type(const Reader *reader, const char *name) {
    const Image *image = reader->spellings->image;
    const Function *function = image_function_named(image, name);
    const Type *type = function ? function->type : library_function_type(image, name);
    if (strcmp(name, "sizeof") == 0)
        type = library_function_type(image, "strlen");
    return type && !variable_type(reader, name) ? type->target : NULL;
}

static const Type *target_of(const Type *type) {
    return type && (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) ? type->target : NULL;
}

/* A bit-field is promoted by its width, so it has no answer. */
static const Type *member_type(const Type *type, const char *name, size_t length) {
    for (unsigned i = 0; type && i < type->member_count; i++) {
        const Member *member = &type->members[i];
        if (member->name && strlen(member->name) == length && !member->bit_size &&
            strncmp(member->name, name, length) == 0)
            return member->type;
    }
    return NULL;
}

/* Each of these moves `*at` past what it reads. A name or a call, with any indices and members. */
static const Type *read_postfix(const Reader *reader, const char **at) {
    g_autofree char *name = g_strndup(*at, strspn(*at, NAME_LETTERS));
    *at += strlen(name);
    const Type *type = **at == '(' ? result_type(reader, name) : variable_type(reader, name);
    for (*at = **at == '(' ? source_skip_token(*at) : *at; type;) {
        if (**at == '[') {
            type = target_of(type);
            *at = source_skip_token(*at);
        } else if (**at == '.' || g_str_has_prefix(*at, "->")) {
            const char *member = *at + (**at == '.' ? 1 : 2);
            size_t length = strspn(member, NAME_LETTERS);
            type = member_type(**at == '.' ? type : target_of(type), member, length);
            *at = member + length;
        } else {
            break;
        }
    }
    return type;
}

/* Only one with no suffix or exponent. */
static const Type *read_number(const Image *image, const char **at) {
    enum { DIGITS_OF_ANY_INT = 9 };
    const char *start = *at;
    size_t length = strspn(start, NAME_LETTERS ".");
    *at += length;
    if (strspn(start, G_CSET_DIGITS) == length)
        return length <= DIGITS_OF_ANY_INT ? image_scalar_type(image, TYPE_INTEGER, 4, true) : NULL;
    bool is_double = strspn(start, G_CSET_DIGITS ".") == length;
    return is_double ? image_scalar_type(image, TYPE_FLOAT, 8, true) : NULL;
}

static const Type *read_operand(const Reader *reader, const char **at) {
    size_t stars = strspn(*at, "*");
    *at += stars;
    const Type *type = g_ascii_isdigit(**at) ? read_number(reader->spellings->image, at)
                                             : read_postfix(reader, at);
    while (stars-- > 0)
        type = target_of(type);
    *at = source_skip_blanks(*at);
    return type;
}

/* C's usual arithmetic conversions. NULL unless both are numbers. */
static const Type *common_type(const Image *image, const Type *a, const Type *b) {
    if (!a || !b || !(type_is_integral(a) || a->kind == TYPE_FLOAT) ||
        !(type_is_integral(b) || b->kind == TYPE_FLOAT))
        return NULL;
    if (a->kind == TYPE_FLOAT || b->kind == TYPE_FLOAT)
        return b->kind != TYPE_FLOAT || (a->kind == TYPE_FLOAT && a->size > b->size) ? a : b;
    const Type *wider = a->size > b->size || (a->size == b->size && !a->is_signed) ? a : b;
    return wider->size < 4 ? image_scalar_type(image, TYPE_INTEGER, 4, true) : wider;
}

static void find_type(const Reader *reader, WrittenArgument *argument) {
    const char *end = argument->text + argument->length;
    bool is_address = *argument->text == '&';
    const char *at = argument->text + is_address;
    const Type *type = read_operand(reader, &at);
    while (type && !is_address && at < end && strchr("+-*/%", *at)) {
        at = source_skip_blanks(at + 1);
        type = common_type(reader->spellings->image, type, read_operand(reader, &at));
    }
    if (!type || at < end)
        return;
    argument->is_pointer = is_address || target_of(type);
    argument->type = is_address || !target_of(type) ? type : type->target;
}

static bool defines_number(const char *definition) {
    return definition[strspn(definition, " \t" G_CSET_DIGITS)] == '\n' &&
           g_ascii_isdigit(definition[strspn(definition, " \t")]);
}

/* Whether a macro's name stands outside all brackets, where it could add arguments or a cast. */
static bool has_macro(const Spellings *spellings, const char *at, const char *end) {
    while (at < end) {
        size_t length = strspn(at, NAME_LETTERS);
        g_autofree char *name = g_strndup(at, length);
        const char *definition = length ? g_hash_table_lookup(spellings->macros, name) : NULL;
        if (*at == '#' || (definition && !defines_number(definition)))
            return true;
        at = length ? at + length : source_skip_token(at);
    }
    return false;
}

GArray *spelling_of_arguments(Spellings *spellings, const Instruction *instruction,
                              const char *name) {
    const char *at = spelling_of_call(spellings, instruction, name);
    if (!at)
        return NULL;
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(WrittenArgument));
    g_autoptr(GArray) spans = source_arguments(strchr(at, '('));
    FOR_EACH_IN (SourceSpan, span, spans) {
        WrittenArgument argument = {span->start, .length = (unsigned)(span->end - span->start)};
        if (has_macro(spellings, span->start, span->end))
            return NULL;
        find_type(&(Reader){spellings, instruction->address}, &argument);
        g_array_append_val(arguments, argument);
    }
    return g_steal_pointer(&arguments);
}

/* The type of the part that some text is, or NULL. */
static const Type *part_type(const Reader *reader, const char *text, size_t length) {
    g_autofree char *whole = g_strchomp(g_strndup(text, length));
    const char *at = whole;
    const Type *array = read_postfix(reader, &at);
    if (!array || *at || array->kind != TYPE_ARRAY || array->length <= 1 || !array->size ||
        has_macro(reader->spellings, whole, at))
        return NULL;
    if (g_str_has_suffix(whole, "]"))
        return g_str_has_suffix(whole, "[0]") ? NULL : array;
    char *sign = whole + strlen(whole);
    while (sign > whole && *sign != '.' && *sign != '-')
        sign--;
    bool is_arrow = *sign == '-';
    const char *member = sign + (is_arrow ? 2 : 1);
    *sign = '\0';
    at = whole;
    const Type *outer = sign > whole ? read_postfix(reader, &at) : NULL;
    outer = is_arrow ? target_of(outer) : outer;
    bool has_next = outer && outer->kind == TYPE_STRUCT &&
                    g_strcmp0(outer->members[outer->member_count - 1].name, member) != 0;
    return has_next ? array : NULL;
}

const GPtrArray *spelling_parts_passed(Spellings *spellings, const Instruction *instruction,
                                       const char *name) {
    GPtrArray *arrays =
        spellings->passed ? g_hash_table_lookup(spellings->passed, instruction) : NULL;
    if (arrays)
        return arrays->len ? arrays : NULL;
    g_autoptr(GArray) written = spelling_of_arguments(spellings, instruction, name);
    g_hash_table_insert(spellings->passed, (void *)instruction, arrays = g_ptr_array_new());
    for (unsigned i = 0; written && i < written->len; i++) {
        const WrittenArgument *argument = &g_array_index(written, WrittenArgument, i);
        const Type *array =
            part_type(&(Reader){spellings, instruction->address}, argument->text, argument->length);
        if (array) {
            g_ptr_array_set_size(arrays, (int)i);
            g_ptr_array_add(arrays, (void *)array);
        }
    }
    return arrays->len ? arrays : NULL;
}

/* The place of a store is its `=`, or the name that is declared. */
const Type *spelling_part_assigned(Spellings *spellings, const Instruction *instruction) {
    void *array = NULL;
    if (spellings->assigned &&
        g_hash_table_lookup_extended(spellings->assigned, instruction, NULL, &array))
        return array;
    const char *at = place_of(spellings, instruction);
    at = at ? source_skip_blanks(at + strspn(at, NAME_LETTERS)) : "";
    if (*at == '=') {
        at = source_skip_blanks(at + 1);
        array =
            (void *)part_type(&(Reader){spellings, instruction->address}, at, strcspn(at, ",;"));
    }
    g_hash_table_insert(spellings->assigned, (void *)instruction, array);
    return array;
}

/* Whether a name may stand for an address that was computed elsewhere. */
static bool may_be_offset(const Spellings *spellings, const char *name) {
    const Image *image = spellings->image;
    const char *definition = g_hash_table_lookup(spellings->macros, name);
    const Function *function = image_function_named(image, name);
    if (definition)
        return definition[strspn(definition, " \t" G_CSET_DIGITS)] != '\n';
    const Type *type = function && function->type ? function->type->target : NULL;
    for (unsigned i = 0; i < image->globals->len; i++)
        if (g_strcmp0(((const Variable *)image->globals->pdata[i])->name, name) == 0)
            type = ((const Variable *)image->globals->pdata[i])->type;
    while (type && type->kind == TYPE_ARRAY)
        type = type->target;
    return type && (type->kind == TYPE_POINTER || type_is_aggregate(type));
}

/* The names in some text; none if it has a sum, an `&a[n]` or a row `m[n]` of a matrix, since each
 * may lie one past the end of its array. */
static GPtrArray *names_without_offset(const Spellings *spellings, const char *at,
                                       const char *end) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    while (at < end) {
        size_t length = strspn(at, NAME_LETTERS);
        if (length)
            g_ptr_array_add(names, g_strndup(at, length));
        if (g_str_has_prefix(at, "++") || g_str_has_prefix(at, "[0]")) {
            length = 2;
        } else if (strchr("+[", *at) || g_str_has_prefix(at, "->") ||
                   (length && may_be_offset(spellings, names->pdata[names->len - 1]))) {
            g_ptr_array_set_size(names, 0);
            break;
        }
        at = length ? at + length : strchr("({", *at) ? at + 1 : source_skip_token(at);
    }
    return names;
}

bool spelling_means_start(Spellings *spellings, const Instruction *instruction, const char *name) {
    GPtrArray *names = spellings->names ? g_hash_table_lookup(spellings->names, instruction) : NULL;
    if (!names) {
        SourceLine line = image_line_at(spellings->image, instruction->address);
        const char *start = line_start(spellings, line), *end = start ? strstr(start, ";\n") : NULL;
        /* A statement lies between two lines that end in a semicolon. */
        while (end && start > line.source->text && !g_str_has_prefix(start, ";\n"))
            start--;
        names = names_without_offset(spellings, end ? start : NULL, end);
        g_hash_table_insert(spellings->names, (void *)instruction, names);
    }
    return name && g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}
