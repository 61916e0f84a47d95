/* What stackstep drew, against the same lines drawn afresh from the run. This reaches what has no
 * counterpart in a hand-drawn diagram: pointers by name, frame titles, folds, globals and the heap,
 * variables with no slot. An author may reword a line; only its facts are held to the run. */
#include <string.h>

#include "audit/check/subject.h"
#include "audit/read/line.h"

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

static GHashTable *index_redrawn(const Subject *subject) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    visit_blocks(subject->redrawn, 0, G_MAXUINT, index_block, index);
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

unsigned redrawn_count_differing(const Subject *subject, const Claims *claims) {
    g_autoptr(GHashTable) redrawn = index_redrawn(subject);
    Tally tally = {redrawn, 0, 0};
    visit_blocks(claims->lines, 0, G_MAXUINT, tally_block, &tally);
    return tally.same > tally.differing ? tally.differing : G_MAXUINT;
}

/* Borders say nothing, and their widths may change. */
static Tokens read_facts(const PageLine *line, const Arch *arch) {
    Tokens tokens = tokens_read(line->text, arch);
    unsigned kept = 0;
    for (unsigned i = 0; i < tokens.count; i++) {
        if (tokens.at[i].kind != TOKEN_RULE && tokens.at[i].kind != TOKEN_WALL)
            tokens.at[kept++] = tokens.at[i];
    }
    memset(tokens.at + kept, 0, (tokens.count - kept) * sizeof(Token));
    tokens.count = kept;
    return tokens;
}

static bool same_token(const Tokens *a, unsigned i, const Tokens *b, unsigned j) {
    const Token *left = &a->at[i], *right = &b->at[j];
    size_t length = left->span.end - left->span.start;
    if (left->kind != right->kind)
        return false;
    if (left->kind == TOKEN_NUMBER || left->kind == TOKEN_OFFSET)
        return left->value == right->value && left->operand.reg == right->operand.reg;
    return left->kind == TOKEN_LEFT || left->kind == TOKEN_RIGHT ||
           (length == right->span.end - right->span.start &&
            !memcmp(a->text + left->span.start, b->text + right->span.start, length));
}

/* Whether the token is part of a value: it follows `=`, `&` or a register's `:` with no break. */
static bool is_in_value(const Tokens *tokens, unsigned index) {
    while (index > 0 && !tokens->at[index].gap && !token_in(tokens, index - 1, "= &"))
        index--;
    return index > 0 &&
           (token_in(tokens, index - 1, "= &") || (index > 1 && token_in(tokens, index - 1, ":") &&
                                                   tokens->at[index - 2].kind == TOKEN_REGISTER));
}

static bool states_fact(const Tokens *tokens, unsigned start, unsigned end) {
    for (unsigned i = start; i < end; i++) {
        const Token *token = &tokens->at[i];
        const char *text = tokens->text + token->span.start;
        bool has_digit = strcspn(text, G_CSET_DIGITS) < token->span.end - token->span.start;
        bool is_pointed = i > 0 &&
                          (token[-1].kind == TOKEN_LEFT || token[1].kind == TOKEN_REGISTER) &&
                          token->kind != TOKEN_WORD;
        bool is_byte = token->span.end - token->span.start == 2 && g_ascii_isxdigit(text[0]) &&
                       g_ascii_isxdigit(text[1]);
        if ((has_digit && token->kind != TOKEN_REGISTER) || is_byte ||
            token->kind == TOKEN_OFFSET || token->kind == TOKEN_QUOTED || is_in_value(tokens, i) ||
            token_is_sign(token + 1, '=') || token_is_sign(token, '=') ||
            (token->kind == TOKEN_REGISTER && (is_pointed || token_in(tokens, i + 1, ": ,") ||
                                               (i > 0 && token_in(tokens, i - 1, ", in")))))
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
    GHashTable *redrawn;                               /* DrawnBlock */
    GHashTable *blamed;                                /* PageLine */
    const ClaimedDiagram *const *diagram, *const *end; /* the next that may hold a line */
    GHashTable *unchecked;                             /* ClaimedDiagram */
    Report *report;
} RedrawComparison;

static const ClaimedDiagram *diagram_at(RedrawComparison *comparison, const PageLine *line) {
    while (comparison->diagram < comparison->end && (*comparison->diagram)->last < line)
        comparison->diagram++;
    const ClaimedDiagram *next =
        comparison->diagram < comparison->end ? *comparison->diagram : NULL;
    return next && (next->first <= line || next->caption.line == line ||
                    next->first->fence == line->fence)
               ? next
               : NULL;
}

static void blame(RedrawComparison *comparison, const PageLine *line, Span claimed,
                  const PageLine *fresh, Span truth) {
    g_autofree char *claim = span_text(line, claimed), *right = span_text(fresh, truth);
    const ClaimedDiagram *diagram = diagram_at(comparison, line);
    Report *report = comparison->report;
    Finding *finding =
        !*claim   ? report_wrong(report, diagram, line, "this line lacks `%s`", right)
        : !*right ? report_wrong(report, diagram, line,
                                 "this line has `%s`, but nothing belongs there", claim)
                  : report_wrong(report, diagram, line, "this line has `%s`, but the truth is `%s`",
                                 claim, right);
    finding_explain(finding, "that is what the run of the page's example gives");
    finding_replace(finding, (Span){0, strlen(line->text)}, g_strdup(fresh->text));
}

static void compare_line(RedrawComparison *comparison, const PageLine *line,
                         const PageLine *fresh) {
    g_auto(Tokens) own = read_facts(line, comparison->arch);
    g_auto(Tokens) truth = read_facts(fresh, comparison->arch);
    unsigned start = 0, own_end = own.count, truth_end = truth.count;
    while (start < own_end && start < truth_end && same_token(&own, start, &truth, start))
        start++;
    while (own_end > start && truth_end > start &&
           same_token(&own, own_end - 1, &truth, truth_end - 1)) {
        own_end--;
        truth_end--;
    }
    bool is_remark = truth_end == start && token_in(&own, start, "( ; #");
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
    for (unsigned i = 0; i < block.count; i++) {
        const PageLine *line = &block.lines[i];
        if (g_hash_table_contains(comparison->blamed, line))
            continue;
        if (strcmp(line->text, fresh->lines[i].text) != 0)
            compare_line(comparison, line, &fresh->lines[i]);
        const ClaimedDiagram *diagram = diagram_at(comparison, line);
        if (diagram ? g_hash_table_remove(comparison->unchecked, diagram)
                    : strstr(line->text, "0x") != NULL)
            comparison->report->claims++;
    }
}

void redrawn_check(const Subject *subject, const Claims *claims, GHashTable *unchecked,
                   Report *report) {
    g_autoptr(GHashTable) redrawn = index_redrawn(subject);
    g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < report->findings->len; i++)
        g_hash_table_add(blamed, (void *)((const Finding *)report->findings->pdata[i])->line);
    const ClaimedDiagram *const *diagrams = (const ClaimedDiagram *const *)claims->diagrams->pdata;
    RedrawComparison comparison = {subject->runs[0]->run->image->arch,
                                   redrawn,
                                   blamed,
                                   diagrams,
                                   diagrams ? diagrams + claims->diagrams->len : NULL,
                                   unchecked,
                                   report};

    visit_blocks(claims->lines, subject->first_line, subject->last_line, compare_block,
                 &comparison);
}
