#include "machine/signals.h"

#include <errno.h>
#include <signal.h>

#include "machine/syscalls.h"
#include "machine/task.h"

#define SIGNAL_COUNT 64

/* The kernel's numbers, which are the same on every architecture that we emulate. */
enum { HANDLER_DEFAULT, HANDLER_IGNORE };

typedef struct {
    uint64_t handler, flags, restorer, mask;
} Action;

struct Signals {
    Action actions[SIGNAL_COUNT + 1];
    SignalOrigin origins[SIGNAL_COUNT + 1]; /* of each that is pending */
    uint64_t handled;
    uc_context *untroubled; /* the processor before any exception */
};

Signals *signals_new(void) {
    return g_new0(Signals, 1);
}

Signals *signals_copy(const Machine *machine) {
    Signals *copy = g_memdup2(machine->signals, sizeof *copy);
    copy->untroubled = cpu_copy_context(machine, copy->untroubled);
    return copy;
}

void signals_free(Signals *signals) {
    if (signals->untroubled)
        uc_context_free(signals->untroubled);
    g_free(signals);
}

static TaskSignals *own(const Machine *machine) {
    return &machine->task->signals;
}

static uint64_t bit_of(int signal) {
    return 1ULL << (signal - 1);
}

static const KernelVariant *variant_of(const Machine *machine) {
    return machine->target->os.variant;
}

static uint64_t translate_mask(const Machine *machine, uint64_t mask, bool to_generic) {
    uint64_t translated = 0;
    for (int signal = 1; signal <= SIGNAL_COUNT; signal++)
        if (mask & bit_of(signal))
            translated |= bit_of((int)linux_signal(&machine->target->os, signal, to_generic));
    return translated;
}

static uint64_t get_mask(Machine *machine, uint64_t address) {
    return translate_mask(machine, memory_number(&machine->memory, address, sizeof(uint64_t)),
                          true);
}

static int64_t put_mask(Machine *machine, uint64_t address, uint64_t mask) {
    mask = translate_mask(machine, mask, false);
    return guest_put(machine, address, &mask, sizeof mask);
}

static void set_blocked(Machine *machine, uint64_t mask) {
    own(machine)->blocked = mask & ~(bit_of(SIGKILL) | bit_of(SIGSTOP));
}

static bool is_ignored(const Signals *signals, int signal) {
    uint64_t handler = signals->actions[signal].handler;
    bool is_harmless =
        signal == SIGCHLD || signal == SIGCONT || signal == SIGURG || signal == SIGWINCH;
    return handler == HANDLER_IGNORE || (handler == HANDLER_DEFAULT && is_harmless);
}

static bool stops_process(int signal) {
    return signal >= SIGSTOP && signal <= SIGTTOU;
}

/* A process that is not running need not run to be ended or stopped. */
static void post_to(Machine *machine, Task *task, int signal, SignalOrigin origin) {
    GuestProcess *process = task->process;
    if (signal == SIGCONT && process->is_stopped)
        process->is_stopped = process->has_news = false;
    bool is_blocked = task->signals.blocked & bit_of(signal);
    if (is_ignored(process->signals, signal) && !is_blocked)
        return;
    bool acts_at_once = process != machine->process && !is_blocked &&
                        process->signals->actions[signal].handler == HANDLER_DEFAULT;
    if (acts_at_once) {
        (stops_process(signal) ? family_stop : family_kill)(machine, process, signal);
        return;
    }
    task->signals.pending |= bit_of(signal);
    process->signals->origins[signal] = origin;
    if (!is_blocked || task->signals.awaited & bit_of(signal))
        task_wake(task, WOKEN_BY_SIGNAL);
}

static Task *receiver_of(const Machine *machine, const GuestProcess *process, int signal) {
    Task *found = NULL;
    for (unsigned i = 0; i < machine->tasks->len; i++) {
        Task *task = task_at(machine, i);
        if (task->has_ended || task->process != process)
            continue;
        if (!(task->signals.blocked & ~task->signals.awaited & bit_of(signal)))
            return task;
        found = found && task != machine->task ? found : task;
    }
    return found;
}

void signals_send(Machine *machine, GuestProcess *process, int signal, SignalOrigin origin) {
    if (!process->has_ended)
        post_to(machine, receiver_of(machine, process, signal), signal, origin);
}

bool signals_tell_of_child(Machine *machine, const GuestProcess *child) {
    const Action *action = &child->parent->signals->actions[SIGCHLD];
    if (child->has_ended || !(action->flags & SA_NOCLDSTOP))
        post_to(machine, receiver_of(machine, child->parent, SIGCHLD), SIGCHLD,
                origin_of_child(child));
    return !child->has_ended ||
           (action->handler != HANDLER_IGNORE && !(action->flags & SA_NOCLDWAIT));
}

void signals_post(Machine *machine, int signal, bool is_forced) {
    Signals *signals = machine->signals;
    if (!is_forced) {
        signals_send(machine, machine->process, signal,
                     (SignalOrigin){SI_USER, .pid = machine->process->pid});
        return;
    }
    if (own(machine)->blocked & bit_of(signal) || is_ignored(signals, signal)) {
        signals->actions[signal].handler = HANDLER_DEFAULT;
        own(machine)->blocked &= ~bit_of(signal);
    }
    post_to(machine, machine->task, signal, (SignalOrigin){.code = SI_KERNEL});
}

bool signals_are_due(const Machine *machine) {
    return own(machine)->pending & ~own(machine)->blocked;
}

static int first_due(const Machine *machine) {
    return __builtin_ctzll(own(machine)->pending & ~own(machine)->blocked) + 1;
}

bool signals_restart_call(Machine *machine) {
    const Action *action = &machine->signals->actions[first_due(machine)];
    return own(machine)->restarts_call = action->flags & SA_RESTART && !machine->in_example;
}

Range signals_alternate_stack(const Machine *machine) {
    return own(machine)->alternate;
}

static bool start_handler(Machine *machine, int signal, const PendingFault *fault) {
    Signals *signals = machine->signals;
    Action *action = &signals->actions[signal];
    const Instruction *first =
        code_site_at(machine, arch_code_address(machine->arch, action->handler))->instruction;
    if (!first || !machine_is_recording(machine)) {
        machine_cut_short(machine, (Cut){CUT_FOREIGN_HANDLER, .name = trace_signal_name(signal)});
        return true;
    }
    if (signals->handled++ == LIMIT_GUEST_SIGNALS) {
        machine_reach_limit(machine, CUT_LIMIT_SIGNALS, LIMIT_GUEST_SIGNALS);
        return true;
    }
    unsigned siginfo_flag = variant_of(machine) ? variant_of(machine)->siginfo_flag : SA_SIGINFO;
    bool switches = action->flags & SA_ONSTACK &&
                    !range_holds(own(machine)->alternate, cpu_read(machine, machine->arch->sp));
    SignalOrigin origin = fault ? origin_of_fault(machine, fault) : signals->origins[signal];
    g_autoptr(GBytes) info =
        action->flags & siginfo_flag ? signal_info(machine, signal, origin) : NULL;
    if (!entry_begin_handler(machine, first, signal, info,
                             switches ? own(machine)->alternate.end : 0))
        return false;

    Entry *entry = machine->entries->pdata[machine->entries->len - 1];
    entry->resume = machine->resume;
    entry->restarts_call = own(machine)->restarts_call;
    own(machine)->restarts_call = false;
    entry->blocked =
        own(machine)->is_waiting ? own(machine)->blocked_before_wait : own(machine)->blocked;
    own(machine)->is_waiting = false;
    set_blocked(machine, own(machine)->blocked | action->mask |
                             (action->flags & SA_NODEFER ? 0 : bit_of(signal)));
    machine_jump(machine, action->handler);
    if (action->flags & SA_RESETHAND)
        action->handler = HANDLER_DEFAULT;
    return true;
}

static void die(Machine *machine, int signal, Fault fault, uint64_t address) {
    if (!stops_process(signal)) {
        machine_end(machine, (Ending){END_SIGNAL, .signal = signal, fault, address});
        return;
    }
    family_stop(machine, machine->process, signal);
    schedule_end_turn(machine, SWITCH_BLOCKED, machine->resume);
}

void signals_deliver_due(Machine *machine) {
    Signals *signals = machine->signals;
    int signal = first_due(machine);
    own(machine)->pending &= ~bit_of(signal);
    if (is_ignored(signals, signal)) /* it was kept only because it was blocked */
        return;
    if (signals->actions[signal].handler == HANDLER_DEFAULT) {
        die(machine, signal, FAULT_NONE, 0);
        return;
    }
    if (machine->step.site)
        step_finish(machine, machine->resume);
    uint64_t sp = cpu_read(machine, machine->arch->sp);
    if (!start_handler(machine, signal, NULL))
        die(machine, SIGSEGV, FAULT_STACK_OVERFLOW, layout_stack_limit(machine, sp) - 1);
}

void signals_deliver_fault(Machine *machine) {
    Signals *signals = machine->signals;
    const PendingFault *fault = &machine->fault;
    signals_post(machine, fault->signal, true);
    own(machine)->pending &= ~bit_of(fault->signal);
    if (signals->actions[fault->signal].handler != HANDLER_DEFAULT) {
        /* Unicorn never ends an exception, and would take the next one for a double fault. */
        Bits registers[REGISTER_LIMIT];
        cpu_read_set(machine, machine->all_registers, registers);
        if (fault->signal == SIGFPE || fault->kind == FAULT_PRIVILEGED)
            uc_context_restore(machine->core.engine, signals->untroubled);
        cpu_write_set(machine, machine->all_registers, registers);
        if (start_handler(machine, fault->signal, fault))
            return;
    }
    die(machine, fault->signal, fault->kind, fault->address);
}

void signals_return(Machine *machine) {
    Entry *entry = g_ptr_array_steal_index(machine->entries, machine->entries->len - 1);
    const Instruction *next = code_site_at(machine, entry->resume)->instruction;
    uc_context_restore(machine->core.engine, entry->context);
    cpu_write_set(machine, machine->all_registers, entry->saved);
    own(machine)->blocked = entry->blocked;
    machine->call = entry->call;
    machine->in_example = entry->from_example;
    if (!entry->resume || (entry->from_example && !next)) {
        machine_cut_short(machine, (Cut){.cause = CUT_CANNOT_RESUME});
    } else if (entry->from_example) {
        RecordDetail detail = {.cause = ENTRY_RESUME, .stack_used = entry->sp};
        Record record = {.kind = RECORD_ENTRY, .instruction = next, .next_pc = entry->resume};
        step_record(machine, record, entry->saved, &detail);
    }
    bool restarts_call = entry->restarts_call;
    entry_free(entry);
    if (restarts_call)
        syscall_serve(machine, machine->resume);
    else if (!machine->stop && signals_are_due(machine))
        signals_deliver_due(machine);
}

static int64_t set_action(Machine *machine, uint64_t signal, const Action *action) {
    Signals *signals = machine->signals;
    if (signal == SIGKILL || signal == SIGSTOP)
        return -EINVAL;
    signals->actions[signal] = *action;
    if (is_ignored(signals, signal))
        own(machine)->pending &= ~bit_of(signal);
    if (!signals->untroubled) {
        uc_context_alloc(machine->core.engine, &signals->untroubled);
        uc_context_save(machine->core.engine, signals->untroubled);
    }
    return 0;
}

static int64_t sys_sigaction(Machine *machine, const Request *request) {
    uint64_t signal = request->at[0], to_set = request->at[1], to_get = request->at[2];
    unsigned word = machine->arch->word;
    if (signal < 1 || signal > SIGNAL_COUNT)
        return -EINVAL;
    Action old = machine->signals->actions[signal];
    /* MIPS has the flags before the handler, and no restorer before the mask. */
    unsigned handler = variant_of(machine) ? 1 : 0, count = variant_of(machine) ? 2 : 3;
    uint64_t words[3] = {0};
    if (to_set) {
        if (!guest_get_numbers(machine, to_set, word, count, words))
            return -EFAULT;
        Action action = {words[handler], words[!handler], words[2],
                         get_mask(machine, to_set + (uint64_t)count * word)};
        if (set_action(machine, signal, &action))
            return -EINVAL;
    }
    if (!to_get)
        return 0;
    words[handler] = old.handler;
    words[!handler] = old.flags;
    words[2] = old.restorer;
    put_mask(machine, to_get + (uint64_t)count * word, old.mask);
    return guest_put_numbers(machine, to_get, word, count, words);
}

/* `size` is that of the guest's masks. */
static int64_t change_mask(Machine *machine, const Request *request, unsigned size) {
    uint64_t how = request->at[0], old = own(machine)->blocked;
    if (request->at[1]) {
        uint64_t mask =
            translate_mask(machine, memory_number(&machine->memory, request->at[1], size), true);
        if (how > SIG_SETMASK)
            return -EINVAL;
        set_blocked(machine, how == SIG_BLOCK ? old | mask
                             : how == SIG_UNBLOCK
                                 ? old & ~mask
                                 : mask | (old & ~(uint64_t)bits_truncate(UINT64_MAX, size)));
    }
    old = translate_mask(machine, old, false);
    return request->at[2] ? guest_put(machine, request->at[2], &old, size) : 0;
}

static int64_t sys_sigprocmask(Machine *machine, const Request *request) {
    return change_mask(machine, request, sizeof(uint64_t));
}

static int64_t sys_old_sigprocmask(Machine *machine, const Request *request) {
    return change_mask(machine, request, sizeof(uint32_t));
}

static int64_t sys_sigpending(Machine *machine, const Request *request) {
    return put_mask(machine, request->at[0], own(machine)->pending);
}

static int64_t sys_sigsuspend(Machine *machine, const Request *request) {
    if (!own(machine)->is_waiting)
        own(machine)->blocked_before_wait = own(machine)->blocked;
    own(machine)->is_waiting = true;
    set_blocked(machine, get_mask(machine, request->at[0]));
    return task_wait(machine, (Wait){.what = AWAITS_TIME});
}

static int64_t sys_sigaltstack(Machine *machine, const Request *request) {
    enum { IN_USE = 1, DISABLED = 2, SMALLEST = 2048 };
    unsigned word = machine->arch->word;
    Range old = own(machine)->alternate;
    unsigned size = variant_of(machine) ? 1 : 2, flags = 3 - size; /* the order of their members */
    uint64_t stack[3];
    if (request->at[0]) {
        if (!guest_get_numbers(machine, request->at[0], word, 3, stack))
            return -EFAULT;
        if (!(stack[flags] & DISABLED) && stack[size] < SMALLEST)
            return -ENOMEM;
        own(machine)->alternate =
            stack[flags] & DISABLED ? (Range){0, 0} : (Range){stack[0], stack[0] + stack[size]};
    }
    bool is_in_use = range_holds(old, cpu_read(machine, machine->arch->sp));
    uint64_t answer[3] = {old.start};
    answer[flags] = old.end ? is_in_use * IN_USE : DISABLED;
    answer[size] = old.end - old.start;
    return request->at[1] ? guest_put_numbers(machine, request->at[1], word, 3, answer) : 0;
}

/* Only the example's own processes can be reached, and -1 means all of them but the sender. */
static int64_t send_to_processes(Machine *machine, const Request *request, SignalOrigin origin) {
    int pid = (int)request->at[0];
    uint32_t signal = request->at[1];
    int64_t result = -ESRCH;
    if (signal > SIGNAL_COUNT)
        return -EINVAL;
    for (unsigned i = 0; i < machine->processes->len; i++) {
        GuestProcess *process = family_member(machine, i);
        bool exists = !process->has_ended || (process->has_news && process->parent);
        if (!exists || !family_pid_means(machine, process, pid) ||
            (pid == -1 && process == machine->process))
            continue;
        result = 0;
        if (signal)
            signals_send(machine, process, (int)signal, origin);
    }
    return result;
}

static int64_t sys_kill(Machine *machine, const Request *request) {
    return send_to_processes(machine, request,
                             (SignalOrigin){SI_USER, .pid = machine->process->pid});
}

static int64_t sys_sigqueueinfo(Machine *machine, const Request *request) {
    unsigned word = machine->arch->word;
    uint64_t value =
        memory_number(&machine->memory, request->at[2] + 4 * sizeof(int32_t) + word, word);
    return send_to_processes(machine, request,
                             (SignalOrigin){SI_QUEUE, machine->process->pid, value});
}

static int64_t sys_sigtimedwait(Machine *machine, const Request *request) {
    uint64_t wanted = memory_number(&machine->memory, request->at[0], sizeof wanted),
             timeout = request->at[2];
    own(machine)->awaited = 0;
    if (!(own(machine)->pending & wanted)) {
        uint64_t deadline = timeout ? clock_deadline(machine, request, timeout, false, 0) : 0;
        int64_t result = task_wait(machine, (Wait){AWAITS_TIME, .deadline = deadline});
        own(machine)->awaited = result == RESULT_PENDING ? wanted : 0;
        if (!(own(machine)->pending & wanted)) /* a timer may just have fired */
            return result == -ETIMEDOUT ? -EAGAIN : result;
    }
    int signal = __builtin_ctzll(own(machine)->pending & wanted) + 1;
    own(machine)->pending &= ~bit_of(signal);
    g_autoptr(GBytes) info = signal_info(machine, signal, machine->signals->origins[signal]);
    if (request->at[1] &&
        guest_put(machine, request->at[1], g_bytes_get_data(info, NULL), g_bytes_get_size(info)))
        return -EFAULT;
    return signal;
}

static int64_t sys_tkill(Machine *machine, const Request *request) {
    uint32_t number = request->at[0] - FIRST_PID, signal = request->at[1];
    if (signal > SIGNAL_COUNT)
        return -EINVAL;
    if (number >= machine->tasks->len || task_at(machine, number)->has_ended)
        return -ESRCH;
    if (signal)
        post_to(machine, task_at(machine, number), (int)signal,
                (SignalOrigin){SI_TKILL, .pid = machine->process->pid});
    return 0;
}

const Syscall signal_syscalls[] = {
    {"rt_sigaction", sys_sigaction, 0},
    {"rt_sigprocmask", sys_sigprocmask, 0},
    {"sigprocmask", sys_old_sigprocmask, 0},
    {"rt_sigpending", sys_sigpending, 0},
    {"rt_sigsuspend", sys_sigsuspend, 0},
    {"sigaltstack", sys_sigaltstack, 0},
    {"rt_sigtimedwait", sys_sigtimedwait, 0},
    {"rt_sigtimedwait_time64", sys_sigtimedwait, WIDE_TIME},
    {"rt_sigqueueinfo", sys_sigqueueinfo, 0},
    {"kill", sys_kill, 0},
    {"tkill", sys_tkill, 0},
    {"tgkill", sys_tkill, SKIP_FIRST},
    {0},
};
