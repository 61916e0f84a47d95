#include "narration/words.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

enum { MOST_LISTED = 6, CHUNK_SIZE = 1024 };

void words_init(Words *words, const Templates *templates, const Image *image, Syntax syntax) {
    *words = (Words){.templates = templates,
                     .image = image,
                     .syntax = syntax,
                     .strings = g_string_chunk_new(CHUNK_SIZE),
                     .kept = g_ptr_array_new_with_free_func(g_free),
                     .scratch = g_string_new(NULL),
                     .terms = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void words_reset(Words *words) {
    g_string_chunk_clear(words->strings);
    g_ptr_array_set_size(words->kept, 0);
}

void words_clear(Words *words) {
    g_string_chunk_free(words->strings);
    g_ptr_array_unref(words->kept);
    g_string_free(words->scratch, TRUE);
    g_hash_table_unref(words->terms);
}

const char *words_keep(Words *words, char *text) {
    if (text)
        g_ptr_array_add(words->kept, text);
    return text;
}

static const char *keep_scratch(Words *words) {
    return g_string_chunk_insert_len(words->strings, words->scratch->str,
                                     (gssize)words->scratch->len);
}

const char *words_join(Words *words, const char *first, const char *second, const char *third) {
    buffer_add(buffer_empty(words->scratch), first);
    buffer_add(words->scratch, second);
    buffer_add(words->scratch, third);
    return keep_scratch(words);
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

const char *words_fill_valist(Words *words, const char *id, va_list pairs) {
    templates_append(buffer_empty(words->scratch), words->templates, id, pairs);
    return keep_scratch(words);
}

const char *words_fill(Words *words, const char *id, ...) {
    va_list pairs;
    va_start(pairs, id);
    const char *text = words_fill_valist(words, id, pairs);
    va_end(pairs);
    return text;
}

const char *words_id(Words *words, const char *group, const char *key) {
    return words_join(words, group, ".", key);
}

const char *words_then(Words *words, const char *first, const char *second) {
    if (!first || !second)
        return first ? first : second;
    return words_join(words, first, " ", second);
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
    text_append_count(buffer_empty(words->scratch), number);
    return keep_scratch(words);
}

const char *words_count(Words *words, uint64_t count, const char *noun) {
    return SAY(words, words_id(words, count == 1 ? "one" : "many", noun), "count",
               words_number(words, count));
}

const char *words_ordinal(Words *words, unsigned number) {
    const char *id = words_id(words, "ordinal", DECIMAL(number));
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
    text_append_code(buffer_empty(words->scratch), text);
    return keep_scratch(words);
}

const char *words_value(Words *words, const char *text) {
    bool is_decimal = text && *text && text[strspn(text, "-0123456789.")] == '\0';
    return is_decimal ? text : words_code(words, text);
}

const char *words_hex(Words *words, uint64_t number) {
    return g_string_chunk_insert(words->strings, HEX(number));
}

const char *words_address(Words *words, uint64_t address) {
    return words_join(words, "`", HEX(address), "`");
}

static const char *register_part(Words *words, Register reg, unsigned size, unsigned offset) {
    const char *sigil = arch_register_sigil(words->image->arch, words->syntax);
    const char *name = arch_register_name(words->image->arch, reg, size, offset);
    return *sigil ? words_join(words, sigil, name, "") : name;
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
