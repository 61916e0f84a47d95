/* Time. The clock starts at a fixed moment and advances by a microsecond for each step, and skips
 * ahead while every thread sleeps. Nothing waits for the host's. */
#include <errno.h>
#include <signal.h>

#include "machine/syscalls.h"
#include "machine/task.h"

#define SECOND 1000000ULL
#define START_OF_TIME (1704067200 * SECOND) /* 2024-01-01 00:00:00 UTC */
#define LONGEST_SECONDS (1ULL << 32)

uint64_t clock_elapsed(const Machine *machine) {
    return machine->trace->step_count + machine->slept;
}

static uint64_t clock_now(const Machine *machine, uint64_t clock) {
    enum { REAL = 0, PROCESS = 2, THREAD = 3, REAL_COARSE = 5 };
    if (clock == PROCESS || clock == THREAD)
        return machine->trace->step_count;
    return clock_elapsed(machine) + (clock == REAL || clock == REAL_COARSE ? START_OF_TIME : 0);
}

int64_t clock_put_time(Machine *machine, const Request *request, uint64_t address, uint64_t time,
                       TimeScale scale) {
    uint64_t numbers[] = {time / SECOND, time % SECOND * scale};
    return address ? guest_put_numbers(machine, address, request->time_size, 2, numbers) : 0;
}

uint64_t clock_get_time(Machine *machine, const Request *request, uint64_t address,
                        TimeScale scale) {
    uint64_t numbers[2];
    guest_get_numbers(machine, address, request->time_size, 2, numbers);
    return MIN(numbers[0], LONGEST_SECONDS) * SECOND + (uint32_t)numbers[1] / scale;
}

/* When the first of the processes' timers is due, or UINT64_MAX. */
static uint64_t next_alarm(const Machine *machine) {
    uint64_t due = UINT64_MAX;
    for (unsigned i = 0; i < machine->processes->len; i++)
        if (family_member(machine, i)->timer_due)
            due = MIN(due, family_member(machine, i)->timer_due);
    return due;
}

void timer_check(Machine *machine) {
    uint64_t now = clock_elapsed(machine);
    for (unsigned i = 0; i < machine->processes->len; i++) {
        GuestProcess *process = family_member(machine, i);
        if (process->timer_due && now >= process->timer_due) {
            process->timer_due = process->timer_interval ? now + process->timer_interval : 0;
            signals_send(machine, process, SIGALRM, (SignalOrigin){.code = SI_KERNEL});
        }
    }
    machine->check_at = MIN(machine->live_tasks > 1 ? 0 : machine->run->max_steps,
                            next_alarm(machine) - machine->slept);
}

uint64_t clock_deadline(Machine *machine, const Request *request, uint64_t address,
                        bool is_absolute, uint64_t clock) {
    uint64_t time = clock_get_time(machine, request, address, TIMESPEC);
    if (is_absolute)
        time -= MIN(time, clock_now(machine, clock));
    return MAX(clock_elapsed(machine) + time, 1);
}

void clock_wake_sleepers(Machine *machine) {
    for (unsigned i = 0; i < machine->tasks->len; i++) {
        Task *task = task_at(machine, i);
        if (task->wait.deadline && task->wait.deadline <= clock_elapsed(machine))
            task_wake(task, WOKEN_BY_DEADLINE);
    }
}

static void skip_to(Machine *machine, uint64_t time) {
    machine->slept += time - MIN(time, clock_elapsed(machine));
    timer_check(machine);
    clock_wake_sleepers(machine);
}

static unsigned count_waiting(const Machine *machine, uint64_t *first_deadline) {
    unsigned count = 0;
    for (unsigned i = 0; i < machine->tasks->len; i++) {
        const Task *task = task_at(machine, i);
        count += task_is_waiting(task);
        if (task_is_waiting(task) && task->wait.deadline)
            *first_deadline = MIN(*first_deadline, task->wait.deadline);
    }
    return count;
}

void clock_skip_to_next_waking(Machine *machine) {
    uint64_t deadline = UINT64_MAX;
    unsigned waiting = count_waiting(machine, &deadline);
    if (waiting && next_alarm(machine) < deadline)
        skip_to(machine, next_alarm(machine));
    if (count_waiting(machine, &deadline) == waiting && deadline != UINT64_MAX)
        skip_to(machine, deadline);
}

/* A deadline of 0 is none. If a signal ends the sleep, the time left goes to `remainder`. */
static int64_t sleep_until(Machine *machine, const Request *request, uint64_t deadline,
                           uint64_t remainder) {
    int64_t result = task_wait(machine, (Wait){AWAITS_TIME, .deadline = deadline});
    uint64_t end = machine->task->wait.deadline;
    if (result == -EINTR)
        clock_put_time(machine, request, remainder, end - MIN(end, clock_elapsed(machine)),
                       TIMESPEC);
    return result == -ETIMEDOUT ? 0 : result;
}

static int64_t sys_pause(Machine *machine, const Request *request) {
    return sleep_until(machine, request, 0, 0);
}

static int64_t sys_nanosleep(Machine *machine, const Request *request) {
    uint64_t deadline = clock_deadline(machine, request, request->at[0], false, 0);
    return sleep_until(machine, request, deadline, request->at[1]);
}

static int64_t sys_clock_nanosleep(Machine *machine, const Request *request) {
    bool is_absolute = request->at[1] & 1;
    uint64_t deadline =
        clock_deadline(machine, request, request->at[2], is_absolute, request->at[0]);
    return sleep_until(machine, request, deadline, is_absolute ? 0 : request->at[3]);
}

/* Gives the time that the old timer had left. */
static uint64_t set_timer(Machine *machine, uint64_t delay, uint64_t interval) {
    uint64_t left =
        machine->process->timer_due - MIN(machine->process->timer_due, clock_elapsed(machine));
    machine->process->timer_due = delay ? clock_elapsed(machine) + delay : 0;
    machine->process->timer_interval = interval;
    timer_check(machine);
    return left;
}

static int64_t sys_alarm(Machine *machine, const Request *request) {
    uint64_t left = set_timer(machine, (uint32_t)request->at[0] * SECOND, 0);
    return left ? MAX((left + SECOND / 2) / SECOND, 1) : 0;
}

static int64_t sys_setitimer(Machine *machine, const Request *request) {
    uint64_t to_set = request->at[1], to_get = request->at[2], pair = 2 * request->time_size;
    if (request->at[0]) /* those that count processor time */
        machine_cut_short(machine, (Cut){CUT_CALL, .name = "setitimer"});
    uint64_t old_interval = machine->process->timer_interval;
    uint64_t left = set_timer(machine, clock_get_time(machine, request, to_set + pair, TIMEVAL),
                              clock_get_time(machine, request, to_set, TIMEVAL));
    clock_put_time(machine, request, to_get, old_interval, TIMEVAL);
    return clock_put_time(machine, request, to_get ? to_get + pair : 0, left, TIMEVAL);
}

static int64_t sys_getitimer(Machine *machine, const Request *request) {
    const GuestProcess *process = machine->process;
    bool is_real = request->at[0] == 0;
    uint64_t left = process->timer_due - MIN(process->timer_due, clock_elapsed(machine));
    clock_put_time(machine, request, request->at[1], is_real ? process->timer_interval : 0,
                   TIMEVAL);
    return clock_put_time(machine, request, request->at[1] + 2ULL * request->time_size,
                          is_real ? left : 0, TIMEVAL);
}

static int64_t sys_times(Machine *machine, const Request *request) {
    enum { TICK = 10000 };
    uint64_t used[4] = {machine->trace->step_count / TICK};
    if (request->at[0] &&
        guest_put_numbers(machine, request->at[0], machine->arch->word, G_N_ELEMENTS(used), used))
        return -EFAULT;
    return (int64_t)(clock_elapsed(machine) / TICK);
}

static int64_t sys_clock_gettime(Machine *machine, const Request *request) {
    return clock_put_time(machine, request, request->at[1], clock_now(machine, request->at[0]),
                          TIMESPEC);
}

static int64_t sys_clock_getres(Machine *machine, const Request *request) {
    return clock_put_time(machine, request, request->at[1], 1, TIMESPEC);
}

static int64_t sys_gettimeofday(Machine *machine, const Request *request) {
    return clock_put_time(machine, request, request->at[0], clock_now(machine, 0), TIMEVAL);
}

static int64_t sys_time(Machine *machine, const Request *request) {
    uint64_t seconds = clock_now(machine, 0) / SECOND;
    if (request->at[0] && guest_put(machine, request->at[0], &seconds, request->time_size))
        return -EFAULT;
    return seconds;
}

static int64_t sys_getrusage(Machine *machine, const Request *request) {
    uint64_t steps = machine->trace->step_count, usage[18] = {steps / SECOND, steps % SECOND};
    return guest_put_numbers(machine, request->at[1], machine->arch->word, G_N_ELEMENTS(usage),
                             usage);
}

const Syscall time_syscalls[] = {
    {"getrusage", sys_getrusage, 0},
    {"clock_gettime", sys_clock_gettime, 0},
    {"clock_gettime64", sys_clock_gettime, WIDE_TIME},
    {"clock_getres", sys_clock_getres, 0},
    {"clock_getres_time64", sys_clock_getres, WIDE_TIME},
    {"gettimeofday", sys_gettimeofday, 0},
    {"time", sys_time, 0},
    {"nanosleep", sys_nanosleep, 0},
    {"clock_nanosleep", sys_clock_nanosleep, 0},
    {"clock_nanosleep_time64", sys_clock_nanosleep, WIDE_TIME},
    {"alarm", sys_alarm, 0},
    {"setitimer", sys_setitimer, 0},
    {"getitimer", sys_getitimer, 0},
    {"times", sys_times, 0},
    {"pause", sys_pause, 0},
    {0},
};
