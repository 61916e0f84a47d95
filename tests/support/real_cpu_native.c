#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/personality.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "support/example.h"
#include "support/real_cpu.h"

#ifdef __x86_64__

typedef struct {
    RealCpu cpu;
    pid_t pid;
    int memory;
    size_t offsets[REGISTER_LIMIT]; /* in the structure that holds each register */
} Native;

bool real_cpu_is_native(const Arch *arch) {
    return g_str_equal(arch->name, "x86-64");
}

static size_t offset_of(const RegisterInfo *info) {
#define FIELD(name)                                                                                \
    { #name, offsetof(struct user_regs_struct, name) }
    static const struct {
        const char *name;
        size_t offset;
    } fields[] = {FIELD(rip), FIELD(rsp), FIELD(rbp), FIELD(rax), FIELD(rbx), FIELD(rcx),
                  FIELD(rdx), FIELD(rsi), FIELD(rdi), FIELD(r8),  FIELD(r9),  FIELD(r10),
                  FIELD(r11), FIELD(r12), FIELD(r13), FIELD(r14), FIELD(r15), FIELD(eflags)};
    for (unsigned i = 0; i < G_N_ELEMENTS(fields); i++)
        if (g_str_equal(fields[i].name, info->name))
            return fields[i].offset;
    size_t number = g_ascii_strtoull(info->name + strcspn(info->name, "0123456789"), NULL, 10);
    return 16 * number + (info->bank == BANK_X87 ? offsetof(struct user_fpregs_struct, st_space)
                                                 : offsetof(struct user_fpregs_struct, xmm_space));
}

static void transfer(Native *native, RegisterSet set, Bits *values, bool is_write) {
    struct user_regs_struct general;
    struct user_fpregs_struct floating;
    RegisterSet cheap = native->cpu.cheap;
    ptrace(PTRACE_GETREGS, native->pid, NULL, &general);
    if (set & ~cheap)
        ptrace(PTRACE_GETFPREGS, native->pid, NULL, &floating);
    FOR_EACH_REGISTER (reg, set) {
        char *place = register_in(cheap, reg) ? (char *)&general : (char *)&floating;
        size_t size = native->cpu.arch->registers[reg].size;
        if (is_write) {
            memcpy(place + native->offsets[reg], &values[reg], size);
        } else {
            values[reg] = 0;
            memcpy(&values[reg], place + native->offsets[reg], size);
        }
    }
    general.orig_rax = -1ULL; /* or the kernel may restart a system call */
    if (is_write)
        ptrace(PTRACE_SETREGS, native->pid, NULL, &general);
    if (is_write && set & ~cheap)
        ptrace(PTRACE_SETFPREGS, native->pid, NULL, &floating);
}

static void get(RealCpu *cpu, RegisterSet set, Bits *values) {
    transfer((Native *)cpu, set, values, false);
}

static void set(RealCpu *cpu, RegisterSet registers, const Bits *values) {
    transfer((Native *)cpu, registers, (Bits *)values, true);
}

static bool read_memory(RealCpu *cpu, uint64_t address, size_t size, void *out) {
    return pread(((Native *)cpu)->memory, out, size, (off_t)address) == (ssize_t)size;
}

static void write_memory(RealCpu *cpu, uint64_t address, size_t size, const void *bytes) {
    g_assert_cmpint(pwrite(((Native *)cpu)->memory, bytes, size, (off_t)address), ==, size);
}

static RealStop wait_for(Native *native) {
    int status;
    g_assert_cmpint(waitpid(native->pid, &status, 0), ==, native->pid);
    if (WIFSTOPPED(status))
        return (RealStop){.signal = WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status)};
    native->pid = 0;
    return WIFEXITED(status) ? (RealStop){0, true, WEXITSTATUS(status)}
                             : (RealStop){WTERMSIG(status), true, 0};
}

static RealStop step(RealCpu *cpu) {
    ptrace(PTRACE_SINGLESTEP, ((Native *)cpu)->pid, NULL, NULL);
    return wait_for((Native *)cpu);
}

static RealStop run(RealCpu *cpu, uint64_t address, int signal) {
    uint8_t original, breakpoint = 0xcc;
    bool is_planted = address && read_memory(cpu, address, 1, &original);
    if (is_planted)
        write_memory(cpu, address, 1, &breakpoint);
    ptrace(PTRACE_CONT, ((Native *)cpu)->pid, NULL, (long)signal);
    RealStop stop = wait_for((Native *)cpu);
    if (is_planted && !stop.has_ended)
        write_memory(cpu, address, 1, &original);
    if (!stop.has_ended && !stop.signal) {
        Bits values[REGISTER_LIMIT];
        get(cpu, register_bit(cpu->arch->pc), values);
        values[cpu->arch->pc]--;
        set(cpu, register_bit(cpu->arch->pc), values);
    }
    return stop;
}

static void native_free(RealCpu *cpu) {
    Native *native = (Native *)cpu;
    if (native->pid) {
        kill(native->pid, SIGKILL);
        waitpid(native->pid, NULL, 0);
    }
    close(native->memory);
    g_free(native);
}

static void become_example(const Launch *launch, char **words) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    personality(ADDR_NO_RANDOMIZE);
    dup2(open(launch->in, O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(open(launch->out, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    if (chdir(launch->folder) == 0 && ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0)
        execve(launch->elf, words, (char *[]){"LD_BIND_NOW=1", NULL});
    _exit(1);
}

RealCpu *real_cpu_start_native(const Launch *launch) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, launch->name);
    g_strv_builder_addv(builder, (const char **)options_of(launch->run)->run.arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    const Arch *arch = launch->run->image->arch;
    Native *native = g_new0(Native, 1);
    native->cpu =
        (RealCpu){arch, 0, 0, get, set, read_memory, write_memory, step, run, native_free};
    if (!(native->pid = fork()))
        become_example(launch, words);
    if (wait_for(native).has_ended) {
        g_free(native);
        return NULL;
    }
    ptrace(PTRACE_SETOPTIONS, native->pid, NULL, (long)PTRACE_O_EXITKILL);
    g_autofree char *path = g_strdup_printf("/proc/%d/mem", native->pid);
    native->memory = open(path, O_RDWR | O_CLOEXEC);
    for (unsigned reg = 0; reg < arch->register_count; reg++) {
        Bank bank = arch->registers[reg].bank;
        native->offsets[reg] = offset_of(&arch->registers[reg]);
        native->cpu.readable |= register_bit(reg);
        if (bank != BANK_VECTOR && bank != BANK_X87)
            native->cpu.cheap |= register_bit(reg);
    }
    return &native->cpu;
}

#else

bool real_cpu_is_native(const Arch *arch) {
    (void)arch;
    return false;
}

RealCpu *real_cpu_start_native(const Launch *launch) {
    (void)launch;
    return NULL;
}

#endif
