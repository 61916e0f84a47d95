#include "explain/statement.h"

#include <string.h>

#include "base/text.h"

enum { MOST_LISTED = 6 };

static Statement *make(Pool *pool, StatementKind kind, size_t part_count) {
    Statement *made = pool_alloc(pool, sizeof *made + part_count * sizeof *made->parts);
    made->kind = kind;
    made->part_count = part_count;
    return made;
}

static Statement *make_of(Pool *pool, StatementKind kind, const Statement *const *parts,
                          size_t count) {
    Statement *made = make(pool, kind, count);
    for (size_t i = 0; i < count; i++)
        made->parts[i].statement = parts[i];
    return made;
}

static Statement *make_named(Pool *pool, StatementKind kind, const StatementPart *arguments) {
    size_t count = 0;
    while (arguments[count].name)
        count++;
    Statement *made = make(pool, kind, count);
    memcpy(made->parts, arguments, count * sizeof *arguments);
    return made;
}

static Statement *make_text(Pool *pool, StatementKind kind, const char *text) {
    if (!text)
        return NULL;
    Statement *made = make(pool, kind, 0);
    made->text = pool_copy(pool, text);
    return made;
}

static const Statement *make_number(Pool *pool, StatementKind kind, uint64_t number) {
    Statement *made = make(pool, kind, 0);
    made->number = number;
    return made;
}

static const Statement *make_operand(Pool *pool, StatementKind kind, const Operand *operand) {
    Statement *made = make(pool, kind, 0);
    made->operand = POOL_COPY(pool, operand);
    return made;
}

const Statement *say_phrase(Pool *pool, PhraseId id, const StatementPart *arguments) {
    if (id == NO_PHRASE)
        return NULL;
    Statement *made = make_named(pool, STATEMENT_PHRASE, arguments);
    made->phrase = id;
    return made;
}

const Statement *say_passage(Pool *pool, const char *path, const StatementPart *arguments) {
    Statement *made = make_named(pool, STATEMENT_PASSAGE, arguments);
    made->text = pool_copy(pool, path);
    return made;
}

const Statement *say_name(Pool *pool, const char *text) {
    return make_text(pool, STATEMENT_NAME, text);
}

const Statement *say_quoted(Pool *pool, const void *bytes, size_t length) {
    g_autofree char *quoted = text_quote(bytes, length, MOST_QUOTED);
    return say_name(pool, quoted);
}

const Statement *say_words(Pool *pool, const char *text) {
    return make_text(pool, STATEMENT_WORDS, text);
}

const Statement *say_fence(Pool *pool, const char *text) {
    return make_text(pool, STATEMENT_FENCE, text);
}

const Statement *say_code(Pool *pool, const Statement *plain) {
    return plain ? make_of(pool, STATEMENT_CODE, &plain, 1) : NULL;
}

const Statement *say_markup(Pool *pool, const char *text) {
    return make_text(pool, STATEMENT_MARKUP, text);
}

const Statement *say_term(Pool *pool, const Image *image, const Term *term) {
    g_autofree char *text = term ? term_text(image, term) : NULL;
    Statement *made = make_text(pool, STATEMENT_TERM, text);
    if (made)
        made->term = POOL_COPY(pool, term);
    return made;
}

const Statement *say_path(Pool *pool, const Path *path) {
    if (!path)
        return NULL;
    Statement *made = make(pool, STATEMENT_PATH, 0);
    made->path = path;
    return made;
}

const Statement *say_value(Pool *pool, const Value *value) {
    if (!value_is_known(value))
        return NULL;
    Statement *made = make(pool, STATEMENT_VALUE, 0);
    made->value = POOL_COPY(pool, value);
    return made;
}

const Statement *say_claim(Pool *pool, const Claim *claim, const Statement *words) {
    if (!words || !value_is_known(&claim->value))
        return words;
    Statement *made = make_of(pool, STATEMENT_CLAIM, &words, 1);
    made->claim = POOL_COPY(pool, claim);
    return made;
}

const Statement *say_claimed_value(Pool *pool, const Claim *claim) {
    return say_claim(pool, claim, say_value(pool, &claim->value));
}

const Statement *say_count(Pool *pool, uint64_t count, Unit unit) {
    static const struct {
        PhraseId one, many;
    } forms[] = {
        [UNIT_BIT] = {PHRASE_ONE_BIT, PHRASE_MANY_BIT},
        [UNIT_BYTE] = {PHRASE_ONE_BYTE, PHRASE_MANY_BYTE},
        [UNIT_FRAME] = {PHRASE_ONE_FRAME, PHRASE_MANY_FRAME},
        [UNIT_INSTRUCTION] = {PHRASE_ONE_INSTRUCTION, PHRASE_MANY_INSTRUCTION},
        [UNIT_PLACE] = {PHRASE_ONE_PLACE, PHRASE_MANY_PLACE},
        [UNIT_STEP] = {PHRASE_ONE_STEP, PHRASE_MANY_STEP},
    };
    return SAY(pool, count == 1 ? forms[unit].one : forms[unit].many,
               {"count", say_number(pool, count)});
}

const Statement *say_number(Pool *pool, uint64_t number) {
    return make_number(pool, STATEMENT_NUMBER, number);
}

const Statement *say_digits(Pool *pool, uint64_t number) {
    return make_number(pool, STATEMENT_DIGITS, number);
}

const Statement *say_ordinal(Pool *pool, uint64_t number) {
    static const PhraseId words[] = {NO_PHRASE,        PHRASE_ORDINAL_1, PHRASE_ORDINAL_2,
                                     PHRASE_ORDINAL_3, PHRASE_ORDINAL_4, PHRASE_ORDINAL_5,
                                     PHRASE_ORDINAL_6, PHRASE_ORDINAL_7, PHRASE_ORDINAL_8,
                                     PHRASE_ORDINAL_9, PHRASE_ORDINAL_10};
    static const PhraseId endings[] = {PHRASE_ORDINAL_OTHER, PHRASE_ORDINAL_ENDING_1,
                                       PHRASE_ORDINAL_ENDING_2, PHRASE_ORDINAL_ENDING_3};
    bool has_word = number && number < G_N_ELEMENTS(words);
    bool has_own_ending = number % 100 / 10 != 1 && number % 10 < G_N_ELEMENTS(endings);
    return SAY(pool, has_word ? words[number] : endings[has_own_ending ? number % 10 : 0],
               {"number", say_number(pool, number)});
}

const Statement *say_address(Pool *pool, uint64_t address) {
    return make_number(pool, STATEMENT_ADDRESS, address);
}

const Statement *say_register(Pool *pool, Register reg, unsigned size) {
    return say_operand(pool, &(Operand){.kind = OPERAND_REGISTER, .reg = reg, .size = size});
}

const Statement *say_operand(Pool *pool, const Operand *operand) {
    return make_operand(
        pool, operand->kind == OPERAND_MEMORY ? STATEMENT_MEMORY : STATEMENT_REGISTER, operand);
}

const Statement *say_offset(Pool *pool, const Operand *memory) {
    return make_operand(pool, STATEMENT_OFFSET, memory);
}

const Statement *say_sequence(Pool *pool, const char *separator, const Statement *const *parts,
                              size_t count) {
    Statement *made = make(pool, STATEMENT_SEQUENCE, count);
    made->text = separator;
    made->part_count = 0;
    for (size_t i = 0; i < count; i++)
        if (parts[i])
            made->parts[made->part_count++].statement = parts[i];
    return made->part_count > 1 ? made : made->part_count ? made->parts[0].statement : NULL;
}

const Statement *say_joined(Pool *pool, const char *separator, const GPtrArray *parts) {
    return say_sequence(pool, separator, (const Statement *const *)parts->pdata, parts->len);
}

const Statement *say_list(Pool *pool, const GPtrArray *items) {
    if (items->len <= 1)
        return items->len ? items->pdata[0] : NULL;
    unsigned leading = items->len > MOST_LISTED ? MOST_LISTED - 1 : items->len - 1;
    const Statement *first = items->pdata[0], *last = items->pdata[leading];
    for (unsigned i = 1; i < leading; i++)
        first = SAY(pool, PHRASE_WORD_COMMA, {"first", first}, {"last", items->pdata[i]});
    if (items->len > MOST_LISTED)
        last = SAY(pool, PHRASE_WORD_MORE, {"count", say_number(pool, items->len - leading)});
    return SAY(pool, PHRASE_WORD_AND, {"first", first}, {"last", last});
}

void statements_add(GPtrArray *items, const Statement *item) {
    if (item)
        g_ptr_array_add(items, (gpointer)item);
}

void statements_add_new(GPtrArray *names, const Statement *name) {
    for (unsigned i = 0; i < names->len; i++)
        if (names_equal(names->pdata[i], name))
            return;
    statements_add(names, name);
}

static bool parts_equal(const Statement *a, const Statement *b) {
    if (a->part_count != b->part_count)
        return false;
    for (unsigned i = 0; i < a->part_count; i++)
        if (!names_equal(a->parts[i].statement, b->parts[i].statement))
            return false;
    return true;
}

static bool operands_equal(const Operand *a, const Operand *b) {
    return a->reg == b->reg && a->size == b->size && a->offset == b->offset && a->value == b->value;
}

static bool path_is_term(const Path *path, const Term *term) {
    if (!path || !term)
        return false;
    if (term->kind == TERM_MEMBER && !term->text) /* an anonymous struct or union */
        return path_is_term(path, term->left);
    if (term->kind == TERM_INDEX)
        return path->kind == PATH_ELEMENT && term_is(term->right, TERM_CONSTANT) &&
               path->number == (uint64_t)term->right->value &&
               path_is_term(path->whole, term->left);
    const char *name = term->kind == TERM_VARIABLE ? term->variable->name : term->text;
    bool has_same_whole =
        term->kind == TERM_MEMBER ? path_is_term(path->whole, term->left) : !path->whole;
    return term_is_object(term) && path->kind == PATH_NAME && has_same_whole &&
           g_strcmp0(path->name, name) == 0;
}

bool names_equal(const Statement *a, const Statement *b) {
    if (!a || !b)
        return false;
    if (a->kind == STATEMENT_TERM && b->kind == STATEMENT_PATH)
        return names_equal(b, a);
    if (a->kind == STATEMENT_PATH && b->kind == STATEMENT_TERM)
        return path_is_term(a->path, b->term);
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case STATEMENT_NAME:
    case STATEMENT_TERM:
        return g_str_equal(a->text, b->text);
    case STATEMENT_PATH:
        return paths_equal(a->path, b->path);
    case STATEMENT_REGISTER:
    case STATEMENT_MEMORY:
        return operands_equal(a->operand, b->operand);
    case STATEMENT_NUMBER:
        return a->number == b->number;
    case STATEMENT_PHRASE:
        return a->phrase == b->phrase && parts_equal(a, b);
    default:
        return false;
    }
}

const Statement *say_bracketed(Pool *pool, const Statement *inner) {
    return JOIN(pool, "", say_markup(pool, "("), inner, say_markup(pool, ")"));
}

const Statement *say_capitalized(Pool *pool, const Statement *sentence) {
    return sentence ? make_of(pool, STATEMENT_CAPITALIZED, &sentence, 1) : NULL;
}

const Statement *say_continuing(Pool *pool, const Statement *sentence) {
    return sentence ? make_of(pool, STATEMENT_CONTINUING, &sentence, 1) : NULL;
}

static const Statement *make_choice(Pool *pool, WordingChoice choice, const Statement *then,
                                    const Statement *instead) {
    Statement *made = make_of(pool, STATEMENT_CHOICE, (const Statement *[]){then, instead}, 2);
    made->choice = POOL_COPY(pool, &choice);
    return made;
}

const Statement *say_if_fits(Pool *pool, const Statement *measured, unsigned columns,
                             const Statement *then, const Statement *instead) {
    WordingChoice choice = {measured, .columns = columns};
    return measured ? make_choice(pool, choice, then, instead) : instead;
}

const Statement *say_if_alike(Pool *pool, const Statement *a, const Statement *b,
                              const Statement *then, const Statement *instead) {
    return a && b ? make_choice(pool, (WordingChoice){a, .alike = b}, then, instead) : instead;
}
