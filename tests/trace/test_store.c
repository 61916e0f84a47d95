/* Whatever records go into a trace come out of its cursor, and add up to the same state. */
#include "trace/cursor.h"
#include "trace/writer.h"

#define RECORDS 40000
#define BASE 0x7ffffffe0000
#define SPAN 70000

typedef struct {
    Record record;
    RegisterChange changes[20];
    Access accesses[20];
    RecordDetail detail;
} Sample;

static uint8_t noise[SPAN];
static const Instruction *instruction;

static unsigned usually_small(GRand *random, unsigned small, unsigned large) {
    return g_rand_int(random) % (g_rand_int(random) % 50 ? small : large);
}

static void make_sample(GRand *random, Sample *sample) {
    Record *record = &sample->record;
    *record = (Record){
        .kind = usually_small(random, 1, RECORD_ENTRY + 1),
        .outcome = usually_small(random, 1, OUTCOME_ENDED + 1),
        .thread = usually_small(random, 1, 1000),
        .instruction = instruction,
        .next_pc = g_rand_boolean(random) ? 0x1004 : UINT64_MAX >> g_rand_int(random) % 64,
        .changes = sample->changes,
        .change_count = usually_small(random, 3, 20),
        .accesses = sample->accesses,
        .access_count = usually_small(random, 3, 20),
        .detail = usually_small(random, 1, 2) ? &sample->detail : NULL,
    };
    sample->detail = (RecordDetail){.stack_used = g_rand_int(random)};
    for (unsigned i = 0; i < record->change_count; i++) {
        Bits value;
        memcpy(&value, noise + g_rand_int(random) % 1000, sizeof value);
        sample->changes[i] = (RegisterChange){1 + i, bits_truncate(value, g_rand_int(random) % 17)};
    }
    for (unsigned i = 0; i < record->access_count; i++)
        sample->accesses[i] = (Access){BASE + g_rand_int(random) % (SPAN - 9000),
                                       1 + usually_small(random, 130, 8999), g_rand_boolean(random),
                                       noise + g_rand_int(random) % 1000};
}

static void assert_same(const Record *got, const Record *wanted) {
    g_assert_true(got->kind == wanted->kind && got->outcome == wanted->outcome);
    g_assert_true(got->instruction == wanted->instruction && got->next_pc == wanted->next_pc);
    g_assert_cmpuint(got->thread, ==, wanted->thread);
    g_assert_true(got->change_count == wanted->change_count);
    g_assert_true(got->access_count == wanted->access_count && !got->detail == !wanted->detail);
    g_assert_true(!got->detail || got->detail->stack_used == wanted->detail->stack_used);
    for (unsigned i = 0; i < got->access_count; i++) {
        const Access *a = &got->accesses[i], *b = &wanted->accesses[i];
        g_assert_true(a->address == b->address && a->is_write == b->is_write);
        g_assert_cmpmem(a->bytes, a->size, b->bytes, b->size);
    }
}

static void assert_memory(const Cursor *cursor, const uint8_t *wanted) {
    g_autofree uint8_t *got = g_malloc(SPAN);
    cursor_read(cursor, BASE, SPAN, got);
    g_assert_cmpmem(got, SPAN, wanted, SPAN);
}

static void replay(const Trace *trace) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Cursor) cursor = cursor_new(trace);
    g_autofree uint8_t *memory = g_malloc0(SPAN);
    Sample sample;
    for (unsigned n = 0, step = 1; n < RECORDS; n++, step += sample.record.kind != RECORD_ENTRY) {
        make_sample(random, &sample);
        assert_same(cursor_peek(cursor), &sample.record);
        g_assert_cmpuint(cursor_peek(cursor)->step, ==, step);
        g_autoptr(Cursor) checkpoint = n % 5000 ? NULL : cursor_copy(cursor);
        cursor_apply(cursor);
        if (checkpoint) {
            assert_same(cursor_peek(checkpoint), &sample.record);
            assert_memory(checkpoint, memory);
        }
        for (unsigned i = 0; i < sample.record.change_count; i++)
            g_assert_true(cursor_registers(cursor)[1 + i] == sample.changes[i].value);
        for (const Access *a = sample.accesses; a < sample.accesses + sample.record.access_count;
             a++)
            memcpy(memory + (a->address - BASE), a->bytes, a->size);
    }
    g_assert_null(cursor_peek(cursor));
    assert_memory(cursor, memory);
}

static void test_round_trip(void) {
    for (unsigned i = 0; i < SPAN; i++)
        noise[i] = g_test_rand_int();
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Image image = {.arch = target_default()->arch, .instructions = none};
    g_autoptr(Trace) trace = trace_new(&image);
    instruction = trace_keep_instruction(trace, &(Instruction){.address = 0x1000, .size = 4});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Sample sample;
    for (unsigned n = 0; n < RECORDS; n++) {
        make_sample(random, &sample);
        g_assert_true(trace_append(trace, &sample.record) == TRACE_HAS_ROOM);
    }
    replay(trace);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trace/round-trip", test_round_trip);
    return g_test_run();
}
