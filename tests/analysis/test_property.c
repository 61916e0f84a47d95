/* At every step of generated programs, the snapshot is sound and agrees with gdb, which runs the
 * same ELF on the real processor or under qemu. STACKSTEP_SEEDS says how many programs to try. */
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "base/text.h"
#include "support/example.h"
#include "support/frame_program.h"
#include "support/real_cpu.h"
#include "support/recording.h"
#include "support/stack_checks.h"

typedef struct {
    const Run *run;
    const Snapshot *snapshot;
    GHashTable *values; /* of one of gdb's frames, by name */
    char *context;
    unsigned compared, wrong;
} Comparison;

/* gdb takes a jump and its delay slot as one. */
static unsigned count_gdb_steps(const Trace *trace) {
    g_autoptr(Cursor) cursor = cursor_new(trace);
    unsigned count = trace->step_count;
    for (const Record *record; (record = cursor_peek(cursor)); cursor_skip(cursor))
        count -= record_starts_pair(record);
    return count;
}

/* gdb's output, for every step but the last, which leaves the example. */
static char *ask_gdb(const Run *run) {
    g_autoptr(Launch) launch = launch_new(run);
    g_autofree char *socket_path = g_build_filename(launch->folder, "gdb", NULL);
    g_autofree char *steps = g_strdup_printf("%u", count_gdb_steps(run->trace) - 1);
    bool is_native = real_cpu_is_native(run->image->arch);
    GPid qemu = is_native ? 0 : real_cpu_spawn_qemu(launch);
    for (unsigned i = 0; qemu && i < 1000 && !g_file_test(socket_path, G_FILE_TEST_EXISTS); i++)
        g_usleep(10000);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "STEPS", steps, TRUE);
    environment = g_environ_setenv(environment, "REMOTE", is_native ? "" : socket_path, TRUE);
    const char *command[] = {"gdb-multiarch",
                             "-batch",
                             "-nx",
                             "-iex",
                             "set debuginfod enabled off",
                             "-iex",
                             "set auto-solib-add off",
                             "-x",
                             "tests/analysis/frames_in_gdb.py",
                             launch->elf,
                             NULL};
    char *out = NULL;
    g_autofree char *err = NULL;
    g_assert_true(g_spawn_sync(NULL, (char **)command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                               &out, &err, NULL, NULL));
    if (qemu && kill(qemu, SIGKILL) == 0)
        waitpid(qemu, NULL, 0);
    if (strstr(err, "Error"))
        g_test_message("gdb: %s", err);
    return out;
}

static bool is_same_value(const char *ours, const char *theirs) {
    if (!strpbrk(theirs, ".en"))
        return g_str_equal(ours, theirs);
    double a = g_ascii_strtod(ours, NULL), b = g_ascii_strtod(theirs, NULL);
    return a == b || (double)(float)a == b;
}

static void compare(Comparison *comparison, const char *name, const char *value) {
    const char *theirs = g_hash_table_lookup(comparison->values, name);
    if (!theirs || g_str_equal(value, "?"))
        return;
    comparison->compared++;
    if (!is_same_value(value, theirs) && comparison->wrong++ < 5)
        g_test_message("%s: %s is %s, but %s in gdb", comparison->context, name, value, theirs);
}

static void compare_slot(Comparison *comparison, const Slot *slot) {
    if (slot->role != ROLE_VARIABLE || !slot->value || slot->stale)
        return;
    if (slot->target) {
        int64_t distance = (int64_t)(slot->target - comparison->snapshot->stack_pointer);
        g_autofree char *text = g_strdup_printf("%" PRId64, distance);
        compare(comparison, slot->name, text);
        return;
    }
    /* The label has the inlined function's name too. Bit-fields share a row. */
    g_auto(GStrv) fields = g_strsplit(slot->label, " ", -1);
    for (char **field = fields; *field; field++) {
        g_auto(GStrv) halves = g_strsplit(*field, "=", 2);
        if (halves[1])
            compare(comparison, halves[0], halves[1]);
    }
}

static void compare_loose(Comparison *comparison, const LooseVariable *loose) {
    if (!loose->value || g_str_equal(loose->name, "out") || strchr(loose->value + 1, '{'))
        return;
    if (loose->value[0] != '{') {
        compare(comparison, loose->name, loose->value);
        return;
    }
    g_auto(GStrv) members = g_strsplit_set(loose->value, "{}, ", -1);
    for (char **member = members; *member; member++) {
        g_auto(GStrv) halves = g_strsplit(*member, "=", 2);
        g_autofree char *name = g_strconcat(loose->name, ".", halves[0], NULL);
        if (halves[0] && halves[1])
            compare(comparison, name, halves[1]);
    }
}

static void compare_frame(Comparison *comparison, const FrameView *frame) {
    for (unsigned i = 0; i < frame->slots->len; i++)
        compare_slot(comparison, &g_array_index(frame->slots, Slot, i));
    for (unsigned i = 0; frame->loose && i < frame->loose->len; i++)
        compare_loose(comparison, &g_array_index(frame->loose, LooseVariable, i));
}

/* Reads one frame's facts, and gives where the next frame's begin. */
static char **read_values(Comparison *comparison, char **facts) {
    g_hash_table_remove_all(comparison->values);
    for (; *facts && !g_str_has_prefix(*facts, "frame="); facts++) {
        char *value = strchr(*facts, '=');
        *value++ = '\0';
        g_hash_table_insert(comparison->values, *facts, value);
    }
    return facts;
}

/* Where a location is relative to a register, it holds only while the frame stands. */
static bool gdb_knows_top(const Run *run, const Replay *replay, StepNumber step) {
    const Call *call = replay_call(replay, 0);
    g_autoptr(Cursor) ahead = cursor_copy(replay_cursor(replay));
    const Instruction *next = cursor_peek(ahead)->instruction;
    bool is_realigned =
        call->function == run->image->start && g_str_equal(run->image->arch->name, "i386");
    if (!strstr(run->program->compiler, "clang") && !is_realigned)
        return true;
    return step >= call->ready && next->operation != OP_RETURN && next->operation != OP_POP;
}

static void compare_step(Comparison *comparison, const Replay *replay, const char *line,
                         StepNumber step) {
    g_auto(GStrv) facts = g_strsplit(line, "\t", -1);
    const Arch *arch = comparison->run->image->arch;
    g_assert_cmphex(g_ascii_strtoull(facts[0] + strlen("@pc="), NULL, 16), ==,
                    (uint64_t)cursor_registers(replay_cursor(replay))[arch->pc]);
    const GPtrArray *frames = comparison->snapshot->frames;
    unsigned live = replay_call(replay, 0)->depth;
    char **fact = facts + 1;
    for (unsigned i = 0; i < live; i++) {
        const FrameView *frame = frames->pdata[i];
        g_autofree char *expected = g_strconcat("frame=", frame->function, NULL);
        g_assert_cmpint(frame->kind, ==, FRAME_LIVE);
        if (g_strcmp0(*fact, expected) != 0)
            g_error("%s: gdb has %s for %s", comparison->context, *fact, expected);
        fact = read_values(comparison, fact + 1);
        if (i + 1 < live || gdb_knows_top(comparison->run, replay, step))
            compare_frame(comparison, frame);
    }
    g_assert_null(*fact);
    g_assert_true(live == frames->len || ((FrameView *)frames->pdata[live])->kind == FRAME_STALE);
}

static void check_program(unsigned seed, const char *flags) {
    g_autofree char *text = frame_program(seed);
    g_autoptr(Run) run = example_run("frames.c", text, flags);
    g_autofree char *answer = ask_gdb(run);
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    g_autoptr(Replay) replay = replay_new(run->analysis);
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    Comparison comparison = {.run = run, .values = values};
    StepNumber step = 0;
    for (char **line = lines; *line; line++) {
        if (**line != '@')
            continue;
        if (record_starts_pair(replay_seek(replay, ++step))) /* gdb takes both as one step */
            replay_seek(replay, ++step);
        replay_apply(replay);
        g_autoptr(Snapshot) snapshot = stack_now(run, replay, step);
        g_autofree char *context = g_strdup_printf("seed %u, %s, step %u", seed, flags, step);
        comparison.snapshot = snapshot;
        comparison.context = context;
        stack_assert_sound(run, replay, snapshot);
        compare_step(&comparison, replay, *line, step);
    }
    g_test_message("seed %u, %s: %u values over %u steps", seed, flags, comparison.compared, step);
    step += record_starts_pair(replay_seek(replay, step + 1));
    g_assert_cmpuint(step, ==, run->trace->step_count - 1);
    g_assert_cmpuint(comparison.compared, >, step);
    if (comparison.wrong || stack_report_hazards(run, flags))
        g_test_fail();
}

static const char *const BUILDS[] = {
    "--cc gcc -O0",
    "--cc gcc -O2",
    "--cc clang -O0",
    "--cc clang -O2",
    "--arch i386 -O0",
    "--arch i386 -O2",
    "--arch arm64 -O0",
    "--arch arm64 -O2",
    "--arch riscv64 -O0",
    "--arch riscv64 -O2",
    "--arch riscv32 -O0",
    "--arch riscv32 -O2",
    "--arch mips -O0",
    "--arch mips -O2",
    "--arch arm -O0",
    "--arch arm -O2",
    "--arch arm --cflags -mthumb -O0",
};

static void test_build(const void *data) {
    const char *const *build = data;
    const char *wanted = g_getenv("STACKSTEP_SEEDS");
    unsigned count = wanted ? g_ascii_strtoull(wanted, NULL, 10) : 1;
    const Arch *arch = target_default()->arch;
    for (unsigned i = 0; target_at(i); i++)
        arch = word_in(*build, target_at(i)->arch->name) ? target_at(i)->arch : arch;
    if (!recording_can_build(*build) || !recording_needs("gdb-multiarch") ||
        (!real_cpu_is_native(arch) && !recording_needs(real_cpu_qemu_name(arch))))
        return;
    for (unsigned i = 0; i < count; i++)
        check_program(1 + (build - BUILDS) + i * G_N_ELEMENTS(BUILDS), *build);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(BUILDS); i++) {
        g_autofree char *path = g_strconcat("/stack/property/", BUILDS[i], NULL);
        g_test_add_data_func(g_strdelimit(path, " ", '_'), &BUILDS[i], test_build);
    }
    return g_test_run();
}
