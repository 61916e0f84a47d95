/* Decides when a turn ends, and whose is next. Nothing here depends on the host.
 *
 * By default a task runs until it cannot get on: it waits, ends, yields, or spins in a loop that
 * changes nothing. Then the next by number runs. A seed also ends turns at random, and picks the
 * next task at random. */
#include "base/error.h"
#include "libc/functions.h"
#include "machine/syscalls.h"
#include "machine/task.h"

#define LONGEST_TURN 1000000 /* steps, so that a task which never waits starves no other */

/* A seed's turns are up to this long at first, and by a step longer for every few that there have
 * been. So a short race is cut into often, and a long run has few switches. */
#define FIRST_RANDOM_TURN 12
#define TURNS_TO_GROW 4
#define MOST_OVERTIME 32 /* steps by which a turn may go on, to end before something shared */

/* The steps for which one state is watched for a repeat. */
#define SHORTEST_WATCH 8
#define LONGEST_WATCH 512

#define ANY_THREAD UINT64_MAX

typedef struct {
    uint64_t step, thread;
} SwitchRequest;

/* A state of the running task. If it comes again, the task is spinning. */
typedef struct {
    uint64_t address; /* 0 if none is watched */
    uint64_t until;   /* the step at which another takes its place */
    unsigned span;
    uint64_t stored; /* a checksum of the changes to memory since then, which is 0 if they cancel */
    Bits registers[REGISTER_LIMIT];
} WatchedState;

struct Schedule {
    GRand *random;
    bool is_random;
    uint64_t turn_count;
    uint64_t turn_end;   /* the step count at which the turn is over */
    uint64_t last_entry; /* the step count at the last entry, whose first step must follow it */
    WatchedState watched;
    ThreadSet idle;   /* the tasks that polled in vain in their latest turn */
    GArray *requests; /* SwitchRequest, by step */
    unsigned requests_met;
    bool request_failed;
};

static bool parse_request(const char *text, SwitchRequest *request) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    guint64 step = 0, thread = ANY_THREAD;
    if (!parts[0] ||
        !g_ascii_string_to_unsigned(g_strstrip(parts[0]), 10, 1, LIMIT_MOST_STEPS, &step, NULL))
        return false;
    if (parts[1] && g_ascii_strcasecmp(g_strstrip(parts[1]), "main") == 0)
        thread = 0;
    else if (parts[1] && !g_ascii_string_to_unsigned(parts[1], 10, 0, UINT16_MAX, &thread, NULL))
        return false;
    *request = (SwitchRequest){step, thread};
    return true;
}

static bool parse_requests(const char *text, GArray *requests, GError **error) {
    g_auto(GStrv) items = g_strsplit(text ? text : "", ",", -1);
    uint64_t last_step = 0;
    for (char **item = items; *item; item++) {
        SwitchRequest request;
        if (!parse_request(*item, &request) || request.step <= last_step)
            return error_set(error,
                             "--switch cannot be '%s'; give steps in rising order, each with the "
                             "thread to run next if it matters: 14,22:2,30:main",
                             text);
        last_step = request.step;
        g_array_append_val(requests, request);
    }
    return true;
}

static void begin_turn(Schedule *schedule, uint64_t step_count) {
    uint64_t longest = FIRST_RANDOM_TURN + schedule->turn_count++ / TURNS_TO_GROW;
    schedule->turn_end =
        step_count +
        (schedule->is_random ? 1 + g_rand_int(schedule->random) % longest : LONGEST_TURN);
    schedule->watched.address = schedule->watched.until = 0;
    schedule->watched.span = SHORTEST_WATCH;
}

Schedule *schedule_new(const RunOptions *run, GError **error) {
    uint32_t seed[] = {run->schedule_seed, run->schedule_seed >> 32};
    Schedule *schedule = g_new0(Schedule, 1);
    schedule->random = g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed));
    schedule->is_random = run->has_schedule_seed;
    schedule->requests = g_array_new(false, false, sizeof(SwitchRequest));
    if (!parse_requests(run->switches, schedule->requests, error))
        g_clear_pointer(&schedule, schedule_free);
    return schedule;
}

void schedule_free(Schedule *schedule) {
    g_rand_free(schedule->random);
    g_array_unref(schedule->requests);
    g_free(schedule);
}

static const SwitchRequest *next_request(const Schedule *schedule) {
    return schedule->requests_met < schedule->requests->len
               ? &g_array_index(schedule->requests, SwitchRequest, schedule->requests_met)
               : NULL;
}

static const SwitchRequest *due_request(const Machine *machine) {
    const SwitchRequest *request = next_request(machine->schedule);
    return request && request->step <= machine->trace->step_count ? request : NULL;
}

bool schedule_check_requests(const Machine *machine, GError **error) {
    const SwitchRequest *request = next_request(machine->schedule);
    if (!request)
        return true;
    unsigned step = request->step, count = machine->trace->step_count;
    if (!machine->schedule->request_failed && step >= count)
        return error_set(error, "--switch names step %u, but the run ends with step %u", step,
                         count);
    return error_set(error,
                     "--switch cannot switch after step %u, because %s can run then; a thread must "
                     "have been created, and must neither wait nor have ended",
                     step, request->thread == ANY_THREAD ? "no other thread" : "no such thread");
}

/* A lock that is tried, or taken and given back, leaves nothing behind. */
static bool may_change_unseen(const Record *record) {
    if (!record->detail)
        return false;
    SyncEffect sync = libc_function(record->detail->name)->sync;
    return sync != SYNC_LOCKS && sync != SYNC_READ_LOCKS && sync != SYNC_UNLOCKS &&
           sync != SYNC_YIELDS && sync != SYNC_ATOMIC;
}

static uint64_t checksum_of(const PendingAccess *store, const uint8_t *bytes) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < MIN(store->size, TOUCH_BYTES); i++) {
        uint64_t mixed = ((store->address + i) << 8 | bytes[i]) * 0x9e3779b97f4a7c15;
        sum += mixed ^ mixed >> 29;
    }
    return sum;
}

void schedule_note_record(Machine *machine, const Record *record) {
    Schedule *schedule = machine->schedule;
    WatchedState *watched = &schedule->watched;
    if (record->kind == RECORD_ENTRY)
        schedule->last_entry = machine->trace->step_count;
    if (may_change_unseen(record))
        watched->address = 0;
    for (unsigned i = 0; watched->address && i < machine->step.touch_count; i++) {
        const PendingAccess *touch = &machine->step.touches[i];
        if (touch->is_write)
            watched->stored += checksum_of(touch, touch->bytes) - checksum_of(touch, touch->old);
    }
}

/* The state to watch is taken at varying places, so that a loop which holds a lock for a part of
 * each round is not always stopped in that part. */
static bool is_spinning(Machine *machine, uint64_t address) {
    WatchedState *watched = &machine->schedule->watched;
    size_t size = machine->arch->register_count * sizeof(Bits);
    if (address == watched->address && !watched->stored &&
        memcmp(watched->registers, machine->registers, size) == 0)
        return true;
    if (machine->trace->step_count >= watched->until) {
        watched->address = address;
        watched->stored = 0;
        memcpy(watched->registers, machine->registers, size);
        watched->until =
            machine->trace->step_count + 1 + g_rand_int(machine->schedule->random) % watched->span;
        watched->span = MIN(2 * watched->span, LONGEST_WATCH);
    }
    return false;
}

/* Unicorn cannot stop inside an `it` block. */
static bool may_stop_at(Machine *machine, uint64_t address) {
    const Instruction *next = code_site_at(machine, address)->instruction;
    return machine->trace->step_count > machine->schedule->last_entry &&
           !(next->mode && next->condition != CONDITION_NONE);
}

/* A switch before any other instruction would have the same outcome as a later one. */
static bool may_touch_shared(const Arch *arch, const Instruction *instruction) {
    const Operand *operands[] = {instruction->dst, instruction->src, instruction->src + 1};
    for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++)
        if (operands[i]->kind == OPERAND_MEMORY && operands[i]->reg != arch->sp &&
            operands[i]->reg != arch->fp && instruction->operation != OP_ADDRESS)
            return true;
    return instruction->operation == OP_CALL;
}

static bool is_time_up(Machine *machine, uint64_t address) {
    uint64_t now = machine->trace->step_count, end = machine->schedule->turn_end;
    return now >= end &&
           (now >= end + MOST_OVERTIME ||
            may_touch_shared(machine->arch, code_site_at(machine, address)->instruction));
}

void schedule_check_turn(Machine *machine, uint64_t address) {
    Schedule *schedule = machine->schedule;
    if (!schedule->turn_count)
        begin_turn(schedule, machine->trace->step_count);
    if (!may_stop_at(machine, address))
        return;
    if (due_request(machine))
        schedule_end_turn(machine, SWITCH_CHOSEN, address);
    else if (is_spinning(machine, address))
        schedule_end_turn(machine, SWITCH_SPINS, address);
    else if (schedule->idle & thread_bit(machine->task->number) || is_time_up(machine, address))
        schedule_end_turn(machine, SWITCH_PREEMPTED, address);
}

void schedule_cut_turn_short(Machine *machine) {
    machine->schedule->idle |= thread_bit(machine->task->number);
}

void schedule_end_turn(Machine *machine, SwitchReason reason, uint64_t resume) {
    machine->task->left_because = reason;
    machine_stop(machine, STOP_TURN_ENDS, resume);
}

/* Another task if any can run; else the running one, or NULL. */
static Task *choose_task(Machine *machine) {
    Task *ready[LIMIT_GUEST_THREADS], *running = machine->task;
    unsigned count = 0;
    for (unsigned i = 1; i < machine->tasks->len; i++) {
        Task *task = task_at(machine, (running->number + i) % machine->tasks->len);
        if (task_can_run(task))
            ready[count++] = task;
    }
    if (!count)
        return task_can_run(running) ? running : NULL;
    return ready[machine->schedule->is_random ? g_rand_int(machine->schedule->random) % count : 0];
}

static bool only_spinners_can_run(const Machine *machine) {
    for (unsigned i = 0; i < machine->tasks->len; i++)
        if (task_can_run(task_at(machine, i)) &&
            task_at(machine, i)->left_because != SWITCH_SPINS &&
            !(machine->schedule->idle & thread_bit(i)))
            return false;
    return true;
}

/* `usual` is the task that would run without the request. NULL if it cannot be met. */
static Task *requested_task(Machine *machine, const SwitchRequest *request, Task *usual) {
    Task *task = request->thread == ANY_THREAD           ? usual
                 : request->thread < machine->tasks->len ? task_at(machine, request->thread)
                                                         : NULL;
    bool is_early = request->step < trace_thread(machine->trace, 1)->created;
    if (is_early || !task || task == machine->task || !task_can_run(task))
        return NULL;
    machine->schedule->requests_met++;
    return task;
}

/* NULL if the run ends here. */
static Task *next_task(Machine *machine) {
    clock_wake_sleepers(machine);
    if (only_spinners_can_run(machine))
        clock_skip_to_next_waking(machine);
    Task *next = choose_task(machine);
    if (next != machine->task && (next || machine->task->wait.what != AWAITS_TIME))
        call_suspend(machine, OUTCOME_BLOCKED);
    const SwitchRequest *request = machine->tasks->len > 1 ? due_request(machine) : NULL;
    if (request && !(next = requested_task(machine, request, next)))
        machine->schedule->request_failed = true;
    if (!next)
        machine_cut_short(machine, (Cut){.cause = CUT_WAITS});
    return machine->stop ? NULL : next;
}

void schedule_go_on(Machine *machine) {
    Task *next = next_task(machine);
    if (!next)
        return;
    if (next != machine->task)
        task_switch(machine, next);
    machine->schedule->idle &= ~thread_bit(next->number);
    if (machine->live_tasks > 1)
        begin_turn(machine->schedule, machine->trace->step_count);
    if (next->wait.what != AWAITS_NOTHING)
        syscall_serve(machine, machine->resume);
    else if (signals_are_due(machine))
        machine_stop(machine, STOP_SIGNAL, machine->resume);
}
