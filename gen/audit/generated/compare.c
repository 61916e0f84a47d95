/* What stackstep drew, against the same lines drawn afresh from the run. This reaches what has no
 * counterpart in a hand-drawn diagram: pointers by name, frame titles, folds, globals and the heap,
 * variables with no slot. An author may reword a line; only its facts are held to the run. */
#include <string.h>

#include "audit/generated/redraw.h"

/* A heading of a step, or a fence. */
typedef struct {
    const PageLine *lines;
    unsigned count;
} DrawnBlock;

static char *heading_key(const PageLine *line) {
    const char *digits = line->text + strcspn(line->text, G_CSET_DIGITS "`");
    return g_strndup(line->text, digits - line->text + strspn(digits, G_CSET_DIGITS));
}

/* Each block is known by the heading above it and by how many such blocks came before. */
typedef void BlockVisitor(const char *key, DrawnBlock block, void *data);

static void visit_blocks(const GArray *lines, unsigned first, unsigned last, BlockVisitor *visit,
                         void *data) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *heading = g_strdup("");
    const PageLine *line = (const PageLine *)lines->data, *end = line + lines->len;
    for (DrawnBlock block; line < end; line += block.count) {
        block = (DrawnBlock){line, 1};
        while (line->fence && line + block.count < end && line[block.count].fence == line->fence)
            block.count++;
        if (line->number < first || line->number > last ||
            (!line->fence && (!line->is_heading || !*line->text)))
            continue;
        if (line->is_heading) {
            g_free(heading);
            heading = heading_key(line);
        }
        unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(seen, heading));
        g_hash_table_insert(seen, g_strdup(heading), GUINT_TO_POINTER(before + 1));
        g_autofree char *key = g_strdup_printf("%u %s", before, heading);
        if (line->fence || strstr(line->text, "[0x"))
            visit(key, block, data);
    }
}

static void index_block(const char *key, DrawnBlock block, void *index) {
    g_hash_table_insert(index, g_strdup(key), g_memdup2(&block, sizeof block));
}

static GHashTable *index_redrawn(const Redrawing *redrawing) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    visit_blocks(redrawing->lines, 0, G_MAXUINT, index_block, index);
    return index;
}

static unsigned count_differing_lines(DrawnBlock block, const DrawnBlock *fresh) {
    if (!fresh || fresh->count != block.count)
        return G_MAXUINT;
    unsigned differing = 0;
    for (unsigned i = 0; i < block.count; i++)
        differing += strcmp(block.lines[i].text, fresh->lines[i].text) != 0;
    return differing;
}

typedef struct {
    GHashTable *redrawn;
    unsigned same, differing;
} Tally;

static void tally_block(const char *key, DrawnBlock block, void *data) {
    Tally *tally = data;
    if (!g_ascii_isdigit(key[strlen(key) - 1]))
        return;
    bool differs = count_differing_lines(block, g_hash_table_lookup(tally->redrawn, key));
    tally->differing += differs;
    tally->same += !differs;
}

unsigned redrawing_count_differing(const Redrawing *redrawing, const Claims *claims) {
    g_autoptr(GHashTable) redrawn = index_redrawn(redrawing);
    Tally tally = {redrawn, 0, 0};
    visit_blocks(claims->lines, 0, G_MAXUINT, tally_block, &tally);
    return tally.same > tally.differing ? tally.differing : G_MAXUINT;
}

/* Borders say nothing, and their widths may change. */
static Tokens read_facts(const PageLine *line, const Arch *arch) {
    Tokens tokens = tokens_read(line, arch);
    unsigned kept = 0;
    for (unsigned i = 0; i < tokens.count; i++) {
        if (tokens.at[i].kind != TOKEN_RULE && tokens.at[i].kind != TOKEN_WALL)
            tokens.at[kept++] = tokens.at[i];
    }
    memset(tokens.at + kept, 0, (tokens.count - kept) * sizeof(Token));
    tokens.count = kept;
    return tokens;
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

/* Whether the token is part of a value: it follows `=`, `&`, an arrow or a register's `:` with no
 * break. */
static bool is_in_value(const Token *token) {
    while (token[-1].kind != TOKEN_END && !token->gap && !token_in(token - 1, "= &"))
        token--;
    return token_in(token - 1, "= &") || token[-1].kind == TOKEN_RIGHT ||
           (token_in(token - 1, ":") && token[-2].kind == TOKEN_REGISTER);
}

static bool states_fact(const Tokens *tokens, unsigned start, unsigned end) {
    for (const Token *token = tokens->at + start; token < tokens->at + end; token++) {
        const char *text = token_start(token);
        bool has_digit = strcspn(text, G_CSET_DIGITS) < token_length(token);
        bool is_pointed = token[-1].kind == TOKEN_LEFT || token[1].kind == TOKEN_REGISTER ||
                          token_in(token + 1, ": ,") || token_in(token - 1, ", in");
        bool is_byte =
            token_length(token) == 2 && g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1]);
        bool is_drawn = token_is_arrow(token) || token_in(token, "▲ ▼ ● * ?") ||
                        token[-1].kind == TOKEN_LEFT ||
                        (token_length(token) == 1 && token->kind == TOKEN_WORD);
        bool is_assigned =
            is_in_value(token) || token_is_sign(token + 1, '=') || token_is_sign(token, '=');
        if ((token->kind == TOKEN_REGISTER ? is_pointed : has_digit) || is_byte || is_assigned ||
            is_drawn || token->kind == TOKEN_OFFSET || token->kind == TOKEN_QUOTED)
            return true;
    }
    return false;
}

static bool names_register(const Tokens *tokens, unsigned start, unsigned end) {
    while (start < end && tokens->at[start].kind != TOKEN_REGISTER)
        start++;
    return start < end;
}

static Span tokens_span(const Tokens *tokens, unsigned start, unsigned end) {
    if (start == end) {
        unsigned at = start ? tokens->at[start - 1].span.end : 0;
        return (Span){at, at};
    }
    return (Span){tokens->at[start].span.start, tokens->at[end - 1].span.end};
}

typedef struct {
    const Arch *arch;
    GHashTable *redrawn;  /* DrawnBlock */
    GHashTable *compared; /* PageLine */
    Report *report;
} RedrawComparison;

static void blame(RedrawComparison *comparison, const PageLine *line, Span claimed,
                  const PageLine *fresh, Span truth) {
    g_autofree char *claim = span_text(line, claimed), *right = span_text(fresh, truth);
    Report *report = comparison->report;
    Finding *finding =
        !*claim   ? report_wrong(report, NULL, line, "this line lacks `%s`", right)
        : !*right ? report_wrong(report, NULL, line,
                                 "this line has `%s`, but nothing belongs there", claim)
                  : report_wrong(report, NULL, line, "this line has `%s`, but the truth is `%s`",
                                 claim, right);
    finding_explain(finding, "that is what the run of the page's example gives");
    finding_replace(finding, (Span){0, strlen(line->text)}, g_strdup(fresh->text));
}

static void compare_line(RedrawComparison *comparison, const PageLine *line,
                         const PageLine *fresh) {
    g_auto(Tokens) own = read_facts(line, comparison->arch);
    g_auto(Tokens) truth = read_facts(fresh, comparison->arch);
    unsigned start = 0, own_end = own.count, truth_end = truth.count;
    while (start < own_end && start < truth_end && same_token(own.at + start, truth.at + start))
        start++;
    while (own_end > start && truth_end > start &&
           same_token(own.at + own_end - 1, truth.at + truth_end - 1)) {
        own_end--;
        truth_end--;
    }
    bool is_remark = truth_end == start && token_in(own.at + start, "( ; #");
    bool swaps_register =
        names_register(&own, start, own_end) && names_register(&truth, start, truth_end);
    bool is_rewording = is_remark || (!swaps_register && !states_fact(&own, start, own_end) &&
                                      !states_fact(&truth, start, truth_end));
    if (is_rewording)
        return;
    while (start > 0 && !own.at[start].gap &&
           own.at[start].span.start == own.at[start - 1].span.end)
        start--;
    blame(comparison, line, tokens_span(&own, start, own_end), fresh,
          tokens_span(&truth, start, truth_end));
}

/* Long labels may break at other places; then the lines that differ hold the same characters. */
static bool is_rewrapped(DrawnBlock block, DrawnBlock fresh) {
    int counts[128] = {0};
    for (unsigned i = 0; i < block.count; i++) {
        for (const char *at = block.lines[i].text; *at; at++)
            counts[*at & 0x7f] += g_ascii_isalnum(*at);
        for (const char *at = fresh.lines[i].text; *at; at++)
            counts[*at & 0x7f] -= g_ascii_isalnum(*at);
    }
    return !memcmp(counts, (int[G_N_ELEMENTS(counts)]){0}, sizeof counts);
}

/* A block that differs all over was drawn by another release, or rewritten, and cannot be aligned.
 */
static void compare_block(const char *key, DrawnBlock block, void *data) {
    RedrawComparison *comparison = data;
    const DrawnBlock *fresh = g_hash_table_lookup(comparison->redrawn, key);
    unsigned differing = count_differing_lines(block, fresh);
    if (differing > MAX(2, block.count / 3) || (differing > 1 && is_rewrapped(block, *fresh)))
        return;
    bool is_diagram = false;
    for (unsigned i = 0; i < block.count; i++) {
        const PageLine *line = &block.lines[i];
        is_diagram |=
            line->is_picture || strstr(line->text, "┌─") || g_str_has_prefix(line->text, "+-");
        g_hash_table_add(comparison->compared, (void *)line);
        if (strcmp(line->text, fresh->lines[i].text) != 0)
            compare_line(comparison, line, &fresh->lines[i]);
        comparison->report->claims += strpbrk(line->text, G_CSET_DIGITS) != NULL;
    }
    comparison->report->diagrams += is_diagram;
    comparison->report->diagrams_run += is_diagram;
}

void redrawing_compare(const Redrawing *redrawing, const Claims *claims, GHashTable *compared,
                       Report *report) {
    g_autoptr(GHashTable) redrawn = index_redrawn(redrawing);
    RedrawComparison comparison = {redrawing->arch, redrawn, compared, report};
    visit_blocks(claims->lines, redrawing->first_line, redrawing->last_line, compare_block,
                 &comparison);
}
