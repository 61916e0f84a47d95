/* The words above a diagram: "Step 5 — mov … [0x401029]", "After push rbp:", "High addresses". */
#include <string.h>

#include "audit/read/line.h"

#define MOST_OPENING_TOKENS 6

/* `[a]`, `[a / b]`, `(a–b)` or `at a`. */
static void read_addresses(Caption *caption, const Tokens *tokens, unsigned start) {
    const Token *at = tokens->at;
    if (!token_in(tokens, start, "[ ( at @") || at[start + 1].kind != TOKEN_NUMBER ||
        at[start + 1].digits < 3)
        return;
    caption->first_address = caption->last_address = at[start + 1].value;
    for (unsigned i = start + 2; i < tokens->count && !token_in(tokens, i, "] )"); i++) {
        if (at[i].kind == TOKEN_NUMBER && at[i].digits >= 3)
            caption->last_address = at[i].sign == '-' ? -at[i].value : at[i].value;
        else if (at[i].kind == TOKEN_WORD)
            break;
    }
}

/* Instructions are joined by `+`, `;` or `and`. Returns the token after the last. */
static unsigned read_instructions(Caption *caption, const Tokens *tokens, unsigned start) {
    unsigned end = start;
    for (unsigned next = start, after;
         (after = spelling_read(tokens, next, &caption->last)) > next;) {
        caption->instruction_count++;
        end = after;
        if (!token_in(tokens, end, "+ ; / and then"))
            break;
        next = end + 1;
    }
    return end;
}

static unsigned read_opening(Caption *caption, const Tokens *tokens) {
    const Token *at = tokens->at;
    unsigned i = 0;
    while (at[i].kind == TOKEN_SIGN || at[i].kind == TOKEN_WALL)
        i++;
    i += token_in(tokens, i, "step") && at[i + 1].kind == TOKEN_NUMBER;
    if (at[i].kind == TOKEN_NUMBER && !at[i].digits && at[i].value <= UINT32_MAX)
        caption->number = at[i++].value;
    for (unsigned end = i + MOST_OPENING_TOKENS; i < MIN(end, tokens->count); i++) {
        if (token_in(tokens, i, "before after"))
            caption->when = token_in(tokens, i, "before") ? WHEN_BEFORE : WHEN_AFTER;
        else if (at[i].kind == TOKEN_NUMBER && at[i].digits >= 3)
            caption->first_address = caption->last_address = at[i].value;
        else if (at[i].kind != TOKEN_SIGN && at[i].kind != TOKEN_WALL && at[i].kind != TOKEN_RULE &&
                 !token_in(tokens, i, "the stack state just right immediately executing running"))
            break;
    }
    return i;
}

bool caption_read(Caption *caption, const PageLine *line, const Arch *arch) {
    g_auto(Tokens) tokens = tokens_read(line->text, arch);
    Caption read = {.line = line};
    unsigned start = read_opening(&read, &tokens), end = read_instructions(&read, &tokens, start);
    bool is_step = read.number && tokens_mention(&tokens, 0, MIN(3, tokens.count), "step");
    unsigned bracket = tokens.count;
    while (bracket > end && !token_in(&tokens, bracket, "["))
        bracket--;
    if (end > start || is_step)
        read_addresses(&read, &tokens, is_step ? bracket : end);

    /* In a sentence, an instruction is only mentioned. */
    unsigned words = 0;
    for (unsigned i = end; i < tokens.count && tokens.at[i].kind != TOKEN_WALL; i++) {
        if (token_in(&tokens, i, "; ( — – -"))
            break;
        words += tokens.at[i].kind == TOKEN_WORD;
    }
    bool is_plain = words <= (line->is_heading || is_step || read.when ? 2 : 0);
    if (!is_plain && !(is_step && read.last_address))
        read = (Caption){.line = line, .number = read.number};
    if (!is_step && !read.instruction_count && !(read.when && !words))
        return false;
    *caption = read;
    return true;
}

int caption_direction(const PageLine *line) {
    g_autofree char *text = g_ascii_strdown(line->text, -1);
    const char *high = strstr(text, "high"), *low = strstr(text, "low");
    if (low && low > text && g_ascii_isalpha(low[-1]))
        low = NULL;
    if (high && low) /* only "high → low" is sure to be read down the page */
        return g_str_has_prefix(g_strchug(text), "stack (") ? (high < low ? -1 : 1) : 0;
    const char *word = high ? high : low;
    bool opens = word && strcspn(text, "abcdefghijklmnopqrstuvwxyz") == (size_t)(word - text);
    if (!opens || strstr(text, "bottom") || (!strstr(word, "addr") && !strstr(word, "mem")))
        return 0;
    return high ? -1 : 1;
}
