#include "wording/words.h"

#include <string.h>

#include "base/text.h"

enum { MOST_LISTED = 6 };

void words_init(Words *words, const Templates *templates, const Image *image, Syntax syntax) {
    *words = (Words){templates, image, syntax, pool_new(),
                     g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void words_reset(Words *words) {
    pool_empty(&words->pool);
}

void words_clear(Words *words) {
    pool_clear(&words->pool);
    g_hash_table_unref(words->terms);
}

const char *words_keep(Words *words, char *text) {
    return pool_take(&words->pool, text);
}

const char *words_term(Words *words, const Term *term) {
    void *text = NULL;
    if (term && !g_hash_table_lookup_extended(words->terms, term, NULL, &text)) {
        text = term_text(words->image, term);
        g_hash_table_insert(words->terms, (void *)term, text);
    }
    return text;
}

const char *words_format(Words *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return words_keep(words, text);
}

const char *words_fill(Words *words, const char *id, ...) {
    va_list pairs;
    va_start(pairs, id);
    const char *text = pool_fill(&words->pool, words->templates, id, pairs);
    va_end(pairs);
    return text;
}

const char *words_id(Words *words, const char *group, const char *key) {
    return pool_join(&words->pool, group, ".", key);
}

const char *words_then(Words *words, const char *first, const char *second) {
    if (!first || !second)
        return first ? first : second;
    return pool_join(&words->pool, first, " ", second);
}

const char *words_list(Words *words, const GPtrArray *items) {
    if (items->len <= 1)
        return items->len ? items->pdata[0] : "";
    unsigned leading = items->len > MOST_LISTED ? MOST_LISTED - 1 : items->len - 1;
    const char *first = items->pdata[0];
    for (unsigned i = 1; i < leading; i++)
        first = SAY(words, "word.comma", "first", first, "last", items->pdata[i]);
    const char *last = leading + 1 == items->len ? items->pdata[leading]
                                                 : SAY(words, "word.more", "count",
                                                       words_number(words, items->len - leading));
    return SAY(words, "word.and", "first", first, "last", last);
}

const char *words_number(Words *words, uint64_t number) {
    text_append_count(pool_start(&words->pool), number);
    return pool_finish(&words->pool);
}

const char *words_count(Words *words, uint64_t count, const char *noun) {
    return SAY(words, words_id(words, count == 1 ? "one" : "many", noun), "count",
               words_number(words, count));
}

const char *words_ordinal(Words *words, unsigned number) {
    const char *id = words_id(words, "ordinal", DECIMAL_TEXT(number));
    if (templates_has(words->templates, id))
        return SAY(words, id);
    bool is_teen = number % 100 / 10 == 1;
    const char *ending = words_format(words, "ordinal.ending-%u", number % 10);
    bool is_special = !is_teen && templates_has(words->templates, ending);
    return SAY(words, is_special ? ending : "ordinal.other", "number", words_number(words, number));
}

const char *words_code(Words *words, const char *text) {
    if (!text)
        return NULL;
    text_append_code(pool_start(&words->pool), text);
    return pool_finish(&words->pool);
}

const char *words_value(Words *words, const char *text) {
    bool is_decimal = text && *text && text[strspn(text, "-0123456789.")] == '\0';
    return is_decimal ? text : words_code(words, text);
}

const char *words_hex(Words *words, uint64_t number) {
    return pool_copy(&words->pool, HEX_TEXT(number));
}

const char *words_address(Words *words, uint64_t address) {
    return pool_join(&words->pool, "`", HEX_TEXT(address), "`");
}

static const char *register_part(Words *words, Register reg, unsigned size, unsigned offset) {
    return arch_spell_register(&words->pool, words->image->arch, words->syntax, reg, size, offset);
}

const char *words_register(Words *words, Register reg, unsigned size) {
    return register_part(words, reg, size ? size : words->image->arch->registers[reg].size, 0);
}

const char *words_operand_register(Words *words, const Operand *operand) {
    return register_part(words, operand->reg, operand->size, operand->offset);
}

const char *words_register_code(Words *words, Register reg) {
    return words_code(words, words_register(words, reg, 0));
}

const char *condition_key(Condition condition) {
    static const char *const keys[] = {
        [CONDITION_NONE] = "other",
        [CONDITION_EQUAL] = "equal",
        [CONDITION_NOT_EQUAL] = "not-equal",
        [CONDITION_LESS] = "less",
        [CONDITION_LESS_EQUAL] = "less-equal",
        [CONDITION_GREATER] = "greater",
        [CONDITION_GREATER_EQUAL] = "greater-equal",
        [CONDITION_BELOW] = "below",
        [CONDITION_BELOW_EQUAL] = "below-equal",
        [CONDITION_ABOVE] = "above",
        [CONDITION_ABOVE_EQUAL] = "above-equal",
        [CONDITION_NEGATIVE] = "negative",
        [CONDITION_NOT_NEGATIVE] = "not-negative",
        [CONDITION_OVERFLOW] = "overflow",
        [CONDITION_NO_OVERFLOW] = "no-overflow",
        [CONDITION_PARITY] = "parity",
        [CONDITION_NO_PARITY] = "no-parity",
    };
    return keys[condition];
}
