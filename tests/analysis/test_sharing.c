/* What is shared and what is not: replays share a frozen analysis, and a run's threads and stacks
 * each have frames of their own. */
#include "analysis/calls/stacks.h"
#include "analysis/shadow/objects.h"
#include "support/example.h"

/* Long enough for checkpoints, with pointers to arrays whose lengths are known only at run time. */
static const char PROGRAM[] = "#include <stdlib.h>\n"
                              "void fill(int *to, int n) { while (n--) to[n] = n; }\n"
                              "int down(int n) { int a[n + 1]; fill(a, n + 1);\n"
                              "    return n ? down(n - 1) + a[n] : 0; }\n"
                              "int main(void) { int *p = malloc(8); *p = down(90);\n"
                              "    free(p); return 0; }\n";

static char *digest_of(const Analysis *analysis) {
    const AnalysisTables *tables = analysis->tables;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    const struct {
        const void *bytes;
        size_t size;
    } parts[] = {
        {analysis, sizeof *analysis},
        {tables, sizeof *tables},
        {analysis->calls->data, analysis->calls->len * sizeof(Call)},
        {tables->blocks->data, tables->blocks->len * sizeof(HeapBlock)},
        {tables->sites, analysis->trace->instruction_count * sizeof *tables->sites},
        {tables->functions, analysis->image->functions->len * sizeof *tables->functions},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_checksum_update(sum, parts[i].bytes, (gssize)parts[i].size);
    return g_strdup(g_checksum_get_string(sum));
}

/* Takes a shadow to the end, and sums up the objects that it finds at the stack pointer. */
static size_t walk(Shadow *taken) {
    g_autoptr(Shadow) shadow = taken;
    const Shadow *start = shadow->tables->checkpoints->pdata[0];
    size_t sum = 0;
    for (const Record *record; (record = cursor_peek(shadow->cursor));) {
        LocatedObject object;
        shadow_advance(shadow, record);
        if (shadow->done > start->done && object_holding(shadow, shadow_sp(shadow) + 16, &object))
            sum = sum * 31 + object.call + object.range.end;
    }
    return sum;
}

static void test_replays(void) {
    g_autoptr(Run) run = example_run("a.c", PROGRAM, "");
    const GPtrArray *checkpoints = run->analysis->tables->checkpoints;
    g_assert_cmpuint(checkpoints->len, >, 0);
    g_autofree char *before = digest_of(run->analysis);
    size_t from_start = walk(shadow_new(run->analysis, run->analysis->tables->array_types));
    g_assert_cmpuint(from_start, !=, 0);
    for (unsigned again = 0; again < 2; again++)
        g_assert_cmpuint(
            walk(shadow_copy(checkpoints->pdata[0], run->analysis->tables->array_types)), ==,
            from_start);
    g_autofree char *after = digest_of(run->analysis);
    g_assert_cmpstr(before, ==, after);
}

static void test_threads(void) {
    g_autoptr(Run) run = example_run("a.c", "int main(void) { int x = 7; return x; }\n", "");
    g_autoptr(Shadow) shadow = shadow_new(run->analysis, run->analysis->tables->array_types);
    while (shadow->done < 3)
        shadow_advance(shadow, cursor_peek(shadow->cursor));
    const Frame *frame = shadow->top;
    Register fp = shadow->arch->fp;
    stacks_put_thread_aside(shadow);
    stacks_take_thread_up(shadow, 2);
    g_assert_null(shadow->top);
    g_assert_cmpuint(shadow->registers[fp].size, ==, 0);
    g_assert_true(shadow_frame_of_call(shadow, 0) == frame);
    g_assert_true(shadow_frame_holding(shadow, frame->cfa - 1) == frame);
    g_autoptr(Shadow) copy = shadow_copy(shadow, run->analysis->tables->array_types);
    stacks_take_thread_up(copy, 0);
    g_assert_true(copy->top != frame && copy->top->cfa == frame->cfa);
    g_assert_cmpuint(copy->registers[fp].size, ==, shadow->arch->word);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sharing/replays", test_replays);
    g_test_add_func("/sharing/threads", test_threads);
    return g_test_run();
}
