/* Each program of tests/data/cases gives the result that its first comment states. */
#include <signal.h>
#include <string.h>

#include "base/limits.h"
#include "inspect/format.h"
#include "inspect/inspector.h"
#include "support/example.h"
#include "support/recording.h"
#include "support/stack_checks.h"

#define SNAPSHOTS 200

static Run *run_case(const char *name, const char *build, const char *flags) {
    g_autofree char *path = g_strdup_printf("tests/data/cases/%s.c", name);
    g_autofree char *all = g_strjoin(" ", build, flags, NULL);
    Run *run = example_run_file(path, all);
    stack_assert_always_sound(run, SNAPSHOTS);
    return run;
}

static Run *run_correct_case(const char *name, const char *build, int status) {
    Run *run = run_case(name, build, "");
    recording_assert_exit(run, status);
    g_assert_cmpuint(stack_report_hazards(run, name), ==, 0);
    return run;
}

static bool is_x86_64(const Run *run) {
    return run->image->arch == target_by_name("x86-64", NULL)->arch;
}

/* The last step of a call before it starts to take down its frame. */
static Snapshot *at_end_of(const Run *run, const char *function) {
    const Call *call = stack_call(run, function, 1);
    g_autoptr(Replay) replay = replay_new(run->analysis);
    StepNumber step = call->ready + 1;
    for (; step < call->leave; step++) {
        const Record *record = replay_seek(replay, step);
        uint64_t sp = (uint64_t)cursor_registers(replay_cursor(replay))[run->image->arch->sp];
        bool is_own = replay_call(replay, 0) == call;
        Operation operation = record->instruction->operation;
        replay_apply(replay);
        bool pops = (uint64_t)cursor_registers(replay_cursor(replay))[run->image->arch->sp] > sp;
        if (is_own && pops && (operation != OP_ADD || step + 3 >= call->leave))
            break;
    }
    return stack_after(run, step - 1);
}

static const Event *only_event(const Run *run, EventKind kind) {
    g_assert_cmpuint(run->analysis->event_counts[kind], ==, 1);
    const Event *event = &g_array_index(run->analysis->events, Event, 0);
    while (event->kind != kind)
        event++;
    return event;
}

static void test_canary(const char *build) {
    g_autoptr(Run) bare = run_case("canary", build, "");
    const Event *overflow = only_event(bare, EVENT_OUT_OF_BOUNDS_WRITE);
    g_assert_cmpstr(overflow->subject.object.variable->name, ==, "tag");
    g_assert_cmphex(overflow->access.start, ==,
                    overflow->subject.range.start +
                        4 * overflow->subject.object.type->target->size);
    if (is_x86_64(bare)) {
        recording_assert_exit(bare, 1);
        g_assert_cmpstr(overflow->victims[0].object.variable->name, ==, "guard");
    }

    g_autoptr(Run) run = run_case("canary", build, "--cflags -fstack-protector-strong");
    if (run->trace->ending.kind == END_EXIT && !is_x86_64(run))
        return; /* padding lies between the array and the canary */
    recording_assert_signal(run, SIGABRT, FAULT_NONE);
    StepNumber step = only_event(run, EVENT_CANARY_OVERWRITTEN)->step;
    g_autoptr(Snapshot) before = stack_after(run, step - 1);
    g_autoptr(Snapshot) after = stack_after(run, step);
    const Slot *canary = stack_slot_of_role(before, ROLE_CANARY);
    g_assert_false(canary->damaged);
    g_assert_true(g_str_has_suffix(canary->value, "00"));
    g_assert_true(stack_slot_of_role(after, ROLE_CANARY)->damaged);
    if (is_x86_64(run))
        g_assert_cmpstr(canary->offset, ==, "rbp-0x8");
}

static void test_eight_args(const char *build) {
    g_autoptr(Run) run = run_correct_case("eight_args", build, 87);
    const Call *pick = stack_call(run, "pick", 1);
    g_autoptr(Snapshot) before = stack_after(run, pick->enter - 1);
    g_autoptr(Snapshot) inside = stack_after(run, pick->ready);
    stack_assert_shows(inside, "g=7");
    stack_assert_shows(inside, "h=8");
    if (!run->image->arch->pushed_by_call)
        return;
    stack_assert_shows(before, "arg g=7");
    stack_assert_shows(before, "arg h=8");
    g_assert_cmphex(stack_slot_of_role(inside, ROLE_RETURN_ADDRESS)->address, ==,
                    inside->frame_pointer + run->image->arch->word);
    if (!strstr(build, "clang")) {
        g_assert_cmpstr(stack_slot(inside, "g")->offset, ==,
                        is_x86_64(run) ? "rbp+0x10" : "ebp+0x20");
        g_assert_cmpstr(stack_slot(inside, "h")->offset, ==,
                        is_x86_64(run) ? "rbp+0x18" : "ebp+0x24");
    }
}

static void test_fnptr(const char *build) {
    g_autoptr(Run) run = run_correct_case("fnptr", build, 15);
    const Call *triple = stack_call(run, "triple", 1), *apply = stack_call(run, "apply", 1);
    g_autoptr(Snapshot) snapshot = stack_after(run, triple->enter);
    stack_assert_shows(snapshot, "op=triple");
    g_assert_true(&g_array_index(run->analysis->calls, Call, triple->parent) == apply);
    if (!run->image->arch->pushed_by_call)
        return;
    const Slot *address = stack_slot_of_role(snapshot, ROLE_RETURN_ADDRESS);
    g_assert_true(address->changed);
    g_assert_true(image_function_at(run->image, g_ascii_strtoull(address->value, NULL, 0)) ==
                  apply->function);
}

static void test_misaligned_call(void) {
    g_autoptr(Run) run = run_case("misaligned_call", "", "");
    recording_assert_signal(run, SIGSEGV, FAULT_MISALIGNED);
    g_assert_cmpuint(only_event(run, EVENT_MISALIGNED_CALL)->step, ==,
                     stack_call(run, "probe", 1)->enter);
}

static void test_no_frame_pointer(void) {
    g_autoptr(Run) run = run_correct_case("no_frame_pointer", "-Og", 10);
    g_autoptr(Snapshot) snapshot = stack_after(run, run->analysis->deepest_step);
    g_assert_cmpuint(snapshot->frames->len, ==, 4);
    g_assert_cmphex(snapshot->frame_pointer, ==, 0);
    for (unsigned i = 1; i <= 3; i++) {
        const FrameView *frame = snapshot->frames->pdata[i];
        g_autofree char *title = g_strdup_printf("tri(n=%u)", 3 - i);
        g_assert_cmpstr(frame->title, ==, title);
        g_assert_cmpuint(frame->slots->len, ==, 2);
        g_assert_cmpint(g_array_index(frame->slots, Slot, 0).role, ==, ROLE_RETURN_ADDRESS);
        g_assert_cmpstr(g_array_index(frame->slots, Slot, 1).name, ==, "rbx");
    }
}

static void test_param_mutated(const char *build) {
    g_autoptr(Run) run = run_correct_case("param_mutated", build, 38);
    const Call *drain = stack_call(run, "drain", 1);
    g_autoptr(GString) history = g_string_new(NULL);
    for (StepNumber step = drain->ready; step < drain->leave - 1; step++) {
        g_autoptr(Snapshot) snapshot = stack_after(run, step);
        g_autofree char *state = g_strdup_printf(" %s,%s", stack_slot(snapshot, "left")->value,
                                                 stack_slot(snapshot, "cur")->value);
        if (!g_str_has_suffix(history->str, state))
            g_string_append(history, state);
        stack_assert_shows(snapshot, "count=3");
        g_assert_true(stack_slot(snapshot, "seed")->relevant || strstr(state, "spare"));
    }
    g_assert_cmpstr(history->str, ==, " 3,&seed 2,&seed 1,&seed 0,&seed 0,&spare");
}

static void test_redzone_leaf(void) {
    g_autoptr(Run) run = run_correct_case("redzone_leaf", "", 42);
    g_autoptr(Snapshot) snapshot = at_end_of(run, "area");
    const char *const names[] = {"w", "h", "a"}, *const values[] = {"6", "7", "42"};
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
        const Slot *slot = stack_slot(snapshot, names[i]);
        g_assert_cmpstr(slot->value, ==, values[i]);
        g_assert_true(slot->red_zone && !slot->stale);
        g_assert_cmphex(slot->address, <, snapshot->stack_pointer);
    }
}

static void assert_result(const Run *run, const char *function, const char *expected) {
    const Call *call = stack_call(run, function, 1);
    const Type *type = call->function->type->target;
    const Convention *convention = run->image->target->convention;
    g_autoptr(Replay) replay = replay_new(run->analysis);
    replay_seek(replay, call->leave);
    replay_apply(replay);
    Register reg =
        (type->kind == TYPE_FLOAT ? convention->float_results : convention->integer_results).at[0];
    g_auto(Pool) pool = pool_new();
    Value value = inspect_register(&(Inspector){replay, &pool, false}, reg, 0, type->size, type);
    g_autofree char *text = value_to_text(builtin_templates(), &value);
    g_assert_cmpstr(text, ==, expected);
}

static void test_return_value(const char *build) {
    g_autoptr(Run) run = run_correct_case("return_value", build, 7);
    assert_result(run, "half", "2.5");
    assert_result(run, "neg", "-5");
}

static void test_runaway(void) {
    g_autoptr(Run) run = example_run_file("tests/data/cases/runaway.c", "");
    recording_assert_signal(run, SIGSEGV, FAULT_STACK_OVERFLOW);
    StepNumber last = run->trace->step_count;
    g_assert_cmpuint(only_event(run, EVENT_STACK_OVERFLOW)->step, ==, last);
    g_assert_cmpuint(run->analysis->deepest_bytes, >, LIMIT_GUEST_STACK * 99 / 100);
    g_autoptr(Snapshot) snapshot = stack_after(run, last);
    uint64_t frames = 0;
    g_assert_cmpuint(snapshot->frames->len, <=, FOLD_FRAMES + 1);
    for (unsigned i = 0; i < snapshot->frames->len; i++) {
        const FrameView *frame = snapshot->frames->pdata[i];
        frames += frame->kind == FRAME_FOLDED ? frame->folded : 1;
    }
    g_assert_cmpuint(frames, ==, run->analysis->calls->len);
    g_assert_cmpstr(((FrameView *)snapshot->frames->pdata[3])->title, ==, "sink(n=2)");
}

static void test_stdin_argv(const char *build) {
    g_autofree char *flags = g_strconcat(build, " --stdin tests/analysis/data/17.txt", NULL);
    g_autoptr(Options) options = example_options("tests/data/cases/stdin_argv.c", flags);
    g_strfreev(options->run.arguments);
    options->run.arguments = g_strsplit("one", " ", -1);
    g_autoptr(Run) run = example_try(options, NULL);
    recording_assert_exit(run, 19);
    g_assert_cmpstr(run->trace->out->str, ==, "got 17");
    g_assert_cmpuint(stack_report_hazards(run, build), ==, 0);
    g_autoptr(Cursor) cursor = recording_find(run, "scanf", 1);
    g_autoptr(Snapshot) before = stack_after(run, cursor_peek(cursor)->step - 1);
    g_autoptr(Snapshot) after = stack_after(run, cursor_peek(cursor)->step);
    g_assert_null(stack_slot(before, "k")->value);
    g_assert_cmpstr(stack_slot(after, "k")->value, ==, "17");
    g_assert_true(stack_slot(after, "k")->changed);
    stack_assert_shows(after, "argc=2");
}

static void test_struct_byval(const char *build) {
    g_autoptr(Run) run = run_correct_case("struct_byval", build, 0);
    g_autoptr(Snapshot) small = at_end_of(run, "use_small");
    stack_assert_shows(small, "s.w=2.5|s.n=7|padding|s.tag='k'");
    g_assert_cmpstr(stack_slot(small, "s.n")->value, ==, "8");
    g_autoptr(Snapshot) end = at_end_of(run, "main");
    stack_assert_shows(end, "s.n=7");
    stack_assert_shows(end, "x.c=3|x.b=2|x.a=1");
    stack_assert_shows(end, "y.c=3|y.b=2|y.a=101");
    if (!is_x86_64(run) || strstr(build, "clang"))
        return;
    g_autoptr(Snapshot) big = stack_after(run, stack_call(run, "bump", 1)->ready);
    g_assert_cmpstr(stack_slot(big, "b.a")->offset, ==, "rbp+0x10");
    stack_assert_shows(big, "result ptr=&y");
}

static void test_union_bits(const char *build) {
    g_autoptr(Run) run = run_correct_case("union_bits", build, 73);
    g_autoptr(Snapshot) snapshot = at_end_of(run, "main");
    g_assert_cmpuint(stack_slot(snapshot, "u")->size, ==, 4);
    g_assert_cmpstr(stack_slot(snapshot, "u")->value, ==,
                    "{word=0x11223344, byte={0x44,0x33,0x22,0x11}}");
    const Slot *fields = stack_slot(snapshot, "f.lo, f.hi");
    g_assert_cmpstr(fields->label, ==, "f.lo=5 f.hi=-2");
    g_assert_cmpuint(fields->size, ==, 1);
    g_assert_cmphex(fields->bytes[0], ==, 0xf5);
}

/* No row is padding at one step and holds something at a later one. */
static void assert_padding_stays(const Run *run, const Call *call) {
    g_autoptr(Snapshot) first = stack_after(run, call->ready);
    g_autoptr(Snapshot) last = at_end_of(run, call->function->name);
    const GArray *early = ((FrameView *)first->frames->pdata[1])->slots;
    const GArray *late = ((FrameView *)last->frames->pdata[1])->slots;
    for (unsigned i = 0; i < early->len; i++) {
        const Slot *padding = &g_array_index(early, Slot, i);
        for (unsigned k = 0; padding->role == ROLE_PADDING && k < late->len; k++) {
            const Slot *slot = &g_array_index(late, Slot, k);
            if (slot->address - padding->address < padding->size)
                g_assert_null(slot->value);
        }
    }
}

static void test_vla(const char *build) {
    g_autoptr(Run) run = run_correct_case("vla", build, 9);
    g_autoptr(Snapshot) snapshot = at_end_of(run, "last_square");
    stack_assert_shows(snapshot, "sq[3]=9|sq[2]=4|sq[1]=1|sq[0]=0");
    assert_padding_stays(run, stack_call(run, "last_square", 1));
}

typedef struct {
    const char *name;
    void (*test)(const char *build);
} Case;

typedef struct {
    const Case *example;
    const char *build;
} Job;

static void run_job(const void *data) {
    const Job *job = data;
    if (recording_can_build(job->build))
        job->example->test(job->build);
}

int main(int argc, char **argv) {
    static const Case cases[] = {
        {"canary", test_canary},
        {"eight_args", test_eight_args},
        {"fnptr", test_fnptr},
        {"param_mutated", test_param_mutated},
        {"return_value", test_return_value},
        {"stdin_argv", test_stdin_argv},
        {"struct_byval", test_struct_byval},
        {"union_bits", test_union_bits},
        {"vla", test_vla},
    };
    static const char *const builds[] = {"--arch x86-64", "--arch i386", "--arch arm64",
                                         "--cc clang"};
    Job jobs[G_N_ELEMENTS(cases) * G_N_ELEMENTS(builds)];
    g_test_init(&argc, &argv, NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(jobs); i++) {
        jobs[i] = (Job){&cases[i / G_N_ELEMENTS(builds)], builds[i % G_N_ELEMENTS(builds)]};
        g_autofree char *path = g_strdup_printf("/stack/cases/%s/%s", jobs[i].example->name,
                                                strchr(jobs[i].build, ' ') + 1);
        g_test_add_data_func(path, &jobs[i], run_job);
    }
    g_test_add_func("/stack/cases/misaligned_call", test_misaligned_call);
    g_test_add_func("/stack/cases/no_frame_pointer", test_no_frame_pointer);
    g_test_add_func("/stack/cases/redzone_leaf", test_redzone_leaf);
    g_test_add_func("/stack/cases/runaway", test_runaway);
    return g_test_run();
}
