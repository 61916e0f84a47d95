/* An author may reword a line that stackstep drew; only its facts are held to the redrawing. */
#include <string.h>

#include "audit/generated/redraw.h"

#define REDRAWN WHY "that is what the run of the page's example gives"

/* A heading with an address, or a fence. */
typedef struct {
    const PageLine *lines;
    unsigned count;
    bool is_of_step;
} DrawnBlock;

/* Each block is known by the start of the heading above it, and by how many came before. */
static GHashTable *index_blocks(const GArray *lines, unsigned first, unsigned last) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *heading = g_strdup("");
    const PageLine *line = (const PageLine *)lines->data, *end = line + lines->len;
    for (DrawnBlock block; line < end; line += block.count) {
        block = (DrawnBlock){line, .count = 1};
        while (line->fence && line + block.count < end && line[block.count].fence == line->fence)
            block.count++;
        if (line->number < first || line->number > last ||
            !(line->fence || (line->is_heading && *line->text)))
            continue;
        if (line->is_heading) {
            size_t words = strcspn(line->text, G_CSET_DIGITS "`");
            g_free(heading);
            heading = g_strndup(line->text, words + strspn(line->text + words, G_CSET_DIGITS));
        }
        unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(seen, heading));
        g_hash_table_insert(seen, g_strdup(heading), GUINT_TO_POINTER(before + 1));
        block.is_of_step = strpbrk(heading, G_CSET_DIGITS);
        if (line->fence || strstr(line->text, "[0x"))
            g_hash_table_insert(index, g_strdup_printf("%u %s", before, heading),
                                g_memdup2(&block, sizeof block));
    }
    return index;
}

/* Borders say nothing, and their widths may change. */
static Tokens read_facts(const PageLine *line, const Arch *arch) {
    g_auto(Tokens) tokens = tokens_read(line, arch);
    unsigned kept = 0;
    for (unsigned i = 0; i < tokens.count; i++) {
        if (tokens.at[i].kind != TOKEN_RULE && tokens.at[i].kind != TOKEN_WALL)
            tokens.at[kept++] = tokens.at[i];
    }
    return tokens_copy(tokens.at, kept);
}

static bool same_token(const Token *left, const Token *right) {
    if (left->kind != right->kind)
        return false;
    if (left->kind == TOKEN_NUMBER || left->kind == TOKEN_OFFSET)
        return left->value == right->value && left->use == right->use;
    return token_is_arrow(left) ||
           (token_length(left) == token_length(right) &&
            !memcmp(token_start(left), token_start(right), token_length(left)));
}

/* Whether it is a word of prose: no number, byte, letter or mark, and no part of a value. */
static bool is_wording(const Token *token) {
    const char *text = token_start(token);
    const Token *first = token;
    while (first[-1].kind != TOKEN_END && !first->gap && !token_in(first - 1, "= &"))
        first--;
    bool is_assigned = token_in(first - 1, "= &") || token_is_arrow(first - 1) ||
                       (token_in(first - 1, ":") && first[-2].kind == TOKEN_REGISTER) ||
                       token_in(token + 1, "=");
    if (token->kind == TOKEN_REGISTER)
        return !is_assigned && token[1].kind != TOKEN_REGISTER && !token_in(token + 1, ": ,") &&
               !token_in(token - 1, ", in");
    bool is_word = token->kind == TOKEN_WORD && token_length(token) > 1 && !token_is_byte(token) &&
                   strcspn(text, G_CSET_DIGITS) >= token_length(token);
    bool is_punctuation =
        token->kind == TOKEN_DOTS || (token->kind == TOKEN_SIGN && !token_in(token, "▲ ▼ ● * ? ="));
    return !is_assigned && (is_word || is_punctuation);
}

/* The tokens in which a line differs from another. */
typedef struct {
    const Token *first, *end;
    bool has_fact, has_register;
} TokenRun;

static char *run_text(const TokenRun *run) {
    return run->first < run->end ? tokens_text(run->first, run->end - 1) : g_strdup("");
}

static void compare_line(const PageLine *line, const PageLine *fresh, const Arch *arch,
                         Report *report) {
    g_auto(Tokens) drawn = read_facts(line, arch);
    g_auto(Tokens) redrawn = read_facts(fresh, arch);
    TokenRun runs[] = {{drawn.at, .end = drawn.at + drawn.count},
                       {redrawn.at, .end = redrawn.at + redrawn.count}};
    TokenRun *own = &runs[0], *truth = &runs[1];
    for (; own->first < own->end && same_token(own->first, truth->first); truth->first++)
        own->first++;
    while (own->end > own->first && truth->end > truth->first &&
           same_token(own->end - 1, truth->end - 1)) {
        own->end--;
        truth->end--;
    }
    for (TokenRun *run = own; run <= truth; run++) {
        for (const Token *token = run->first; token < run->end; token++) {
            run->has_fact |= !is_wording(token);
            run->has_register |= token->kind == TOKEN_REGISTER;
        }
    }
    bool is_remark = truth->first == truth->end && token_in(own->first, "( ; #");
    if (is_remark ||
        !(own->has_fact || truth->has_fact || (own->has_register && truth->has_register)))
        return;
    for (; own->first > drawn.at && own->first->span.start == own->first[-1].span.end;
         truth->first--)
        own->first--;
    g_autofree char *claim = run_text(own), *right = run_text(truth);
    Finding *finding =
        !*claim   ? report_wrong(report, line, "this line lacks `%s`" REDRAWN, right)
        : !*right ? report_wrong(report, line,
                                 "this line has `%s`, but nothing belongs there" REDRAWN, claim)
                  : report_wrong(report, line, "this line has `%s`, but the truth is `%s`" REDRAWN,
                                 claim, right);
    finding_replace(finding, (Span){0, strlen(line->text)}, fresh->text);
}

/* A block that differs all over was drawn by another release, or rewritten. So was one whose long
 * labels break at other places: then the lines that differ hold the same characters. */
static bool is_aligned(const DrawnBlock *block, const DrawnBlock *fresh, unsigned *differing) {
    int counts[128] = {0};
    *differing = fresh && fresh->count == block->count ? 0 : block->count + 2;
    for (unsigned i = 0; *differing <= i && i < block->count; i++) {
        *differing += strcmp(block->lines[i].text, fresh->lines[i].text) != 0;
        for (const char *at = block->lines[i].text; *at; at++)
            counts[*at & 0x7f] += g_ascii_isalnum(*at);
        for (const char *at = fresh->lines[i].text; *at; at++)
            counts[*at & 0x7f] -= g_ascii_isalnum(*at);
    }
    bool is_rewrapped =
        *differing > 1 && !memcmp(counts, (int[G_N_ELEMENTS(counts)]){0}, sizeof counts);
    return *differing <= MAX(2, block->count / 3) && !is_rewrapped;
}

RedrawSlips redrawing_compare(const Redrawing *redrawing, const Claims *claims,
                              GHashTable *compared, Report *report) {
    g_autoptr(GHashTable) redrawn = index_blocks(redrawing->lines, 0, G_MAXUINT);
    g_autoptr(GHashTable) drawn =
        index_blocks(claims->lines, redrawing->first_line, redrawing->last_line);
    const Arch *arch = machine_guessed(&claims->votes, &claims->votes, 0);
    RedrawSlips slips = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, drawn);
    for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
        const DrawnBlock *block = value, *fresh = g_hash_table_lookup(redrawn, key);
        unsigned differing = 0, found = report->findings->len;
        bool is_diagram = false, is_comparable = is_aligned(block, fresh, &differing);
        for (unsigned i = 0; is_comparable && i < block->count; i++) {
            const PageLine *line = &block->lines[i];
            is_diagram |=
                line->is_picture || strstr(line->text, "┌─") || g_str_has_prefix(line->text, "+-");
            g_hash_table_add(compared, (void *)line);
            report->claims += strpbrk(line->text, G_CSET_DIGITS) != NULL;
            if (strcmp(line->text, fresh->lines[i].text) != 0)
                compare_line(line, &fresh->lines[i], arch, report);
        }
        report->diagrams += is_diagram;
        report->diagrams_run += is_diagram;
        bool is_code = block->lines->is_heading || (!block->is_of_step && !is_diagram);
        if (is_code && fresh && fresh->count == block->count)
            slips.in_code += is_comparable ? report->findings->len - found : differing;
        slips.in_steps += block->is_of_step && differing;
        slips.same_blocks += block->is_of_step && !differing;
    }
    return slips;
}
