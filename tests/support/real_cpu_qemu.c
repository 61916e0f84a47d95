/* Speaks gdb's remote protocol to qemu-user, over a unix socket in the test's own folder. */
#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "support/example.h"
#include "support/real_cpu.h"

#define MOST_BYTES_IN_PACKET 1024

typedef struct {
    RealCpu cpu;
    GPid pid;
    int socket;
    FILE *replies;
    char *reply;
    size_t reply_size;
    int numbers[REGISTER_LIMIT];    /* gdb's */
    size_t offsets[REGISTER_LIMIT]; /* among the bytes that `g` gives */
    bool is_described; /* MIPS is not, and gives and takes its registers only all at once */
} Qemu;

/* With gdb's numbers for the registers that DWARF numbers otherwise, by the target descriptions
 * that qemu serves. */
typedef struct {
    const char *arch, *program, *processor;
    int pc, flags;
    int first_vector, first_vector_in_dwarf;
} Emulator;

static const Emulator emulators[] = {
    {"x86-64", "qemu-x86_64", "Nehalem", 16, 9, 41, 17},
    {"i386", "qemu-i386", "Nehalem", 8, 9, 41, 21},
    {"arm64", "qemu-aarch64", "cortex-a57", 32, 33, 34, 64},
    {"arm", "qemu-arm", "cortex-a15", 15, 25, 26, 256},
    {"riscv64", "qemu-riscv64", "rv64", 32, -1, 33, 32},
    {"riscv32", "qemu-riscv32", "rv32", 32, -1, 33, 32},
    {"mips", "qemu-mipsel", "24Kf", 37, -1, 38, 32},
};

static const Emulator *emulator_of(const Arch *arch) {
    for (size_t i = 0; i < G_N_ELEMENTS(emulators); i++)
        if (g_str_equal(emulators[i].arch, arch->name))
            return &emulators[i];
    g_error("no qemu is listed for %s", arch->name);
}

const char *real_cpu_qemu_name(const Arch *arch) {
    return emulator_of(arch)->program;
}

G_GNUC_PRINTF(2, 3) static const char *ask(Qemu *qemu, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *body = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    uint8_t sum = 0;
    for (const char *at = body; *at; at++)
        sum += *at;
    g_autofree char *packet =
        g_strdup_printf("+$%s#%02x", body, sum); /* `+` is for the last reply */
    send(qemu->socket, packet, strlen(packet), MSG_NOSIGNAL);
    ssize_t length = getdelim(&qemu->reply, &qemu->reply_size, '#', qemu->replies);
    g_assert_cmpint(length, >, 0);
    qemu->reply[length - 1] = '\0';
    g_assert_nonnull(strchr(qemu->reply, '$'));
    return strchr(qemu->reply, '$') + 1;
}

static void from_hex(const char *text, size_t size, void *out) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] =
            g_ascii_xdigit_value(text[2 * i]) * 16 + g_ascii_xdigit_value(text[2 * i + 1]);
}

static char *to_hex(const void *bytes, size_t size) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(text, "%02x", ((const uint8_t *)bytes)[i]);
    return g_string_free(text, false);
}

static void get(RealCpu *cpu, RegisterSet set, Bits *values) {
    Qemu *qemu = (Qemu *)cpu;
    const char *all = ask(qemu, "g");
    FOR_EACH_REGISTER (reg, set & cpu->cheap) {
        values[reg] = 0;
        from_hex(all + 2 * qemu->offsets[reg], cpu->arch->registers[reg].size, &values[reg]);
    }
    if (!qemu->is_described && register_in(set, cpu->arch->pc))
        values[cpu->arch->pc] &= ~(Bits)1; /* gdb's mark for MIPS16, which an odd target selects */
    FOR_EACH_REGISTER (reg, set & cpu->readable & ~cpu->cheap) {
        values[reg] = 0;
        from_hex(ask(qemu, "p%x", qemu->numbers[reg]), cpu->arch->registers[reg].size,
                 &values[reg]);
    }
}

static void set(RealCpu *cpu, RegisterSet registers, const Bits *values) {
    Qemu *qemu = (Qemu *)cpu;
    g_autofree char *all = qemu->is_described ? NULL : g_strdup(ask(qemu, "g"));
    FOR_EACH_REGISTER (reg, registers & cpu->readable) {
        Bits value = values[reg], now[REGISTER_LIMIT];
        /* ARM keeps its mode beside the flags, and our flags lack it. */
        if (reg == cpu->arch->flags && cpu->arch->mode_bit && !(value & 0x0fffffff)) {
            get(cpu, register_bit(reg), now);
            value |= now[reg] & 0x0fffffff;
        }
        g_autofree char *text = to_hex(&value, cpu->arch->registers[reg].size);
        if (all)
            memcpy(all + 2 * qemu->offsets[reg], text, 2ULL * cpu->arch->registers[reg].size);
        else
            g_assert_cmpstr(ask(qemu, "P%x=%s", qemu->numbers[reg], text), ==, "OK");
    }
    if (all)
        g_assert_cmpstr(ask(qemu, "G%s", all), ==, "OK");
}

static bool read_memory(RealCpu *cpu, uint64_t address, size_t size, void *out) {
    for (size_t done = 0, part; done < size; done += part) {
        part = MIN(size - done, MOST_BYTES_IN_PACKET);
        const char *reply = ask((Qemu *)cpu, "m%lx,%zx", address + done, part);
        if (strlen(reply) != 2 * part)
            return false;
        from_hex(reply, part, (uint8_t *)out + done);
    }
    return true;
}

static void write_memory(RealCpu *cpu, uint64_t address, size_t size, const void *bytes) {
    for (size_t done = 0, part; done < size; done += part) {
        part = MIN(size - done, MOST_BYTES_IN_PACKET);
        g_autofree char *text = to_hex((const uint8_t *)bytes + done, part);
        g_assert_cmpstr(ask((Qemu *)cpu, "M%lx,%zx:%s", address + done, part, text), ==, "OK");
    }
}

/* gdb numbers these signals in its own way. The table reads in both directions. */
static int translate_signal(int signal, bool to_gdb) {
    static const int pairs[][2] = {{SIGBUS, 10}, {SIGUSR1, 30}, {SIGUSR2, 31}};
    for (unsigned i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (pairs[i][!to_gdb] == signal)
            return pairs[i][to_gdb];
    return signal;
}

static RealStop stop_of(const char *reply) {
    uint8_t number;
    from_hex(reply + 1, 1, &number);
    if (reply[0] == 'W')
        return (RealStop){0, true, number};
    bool has_ended = reply[0] == 'X';
    return (RealStop){number == SIGTRAP && !has_ended ? 0 : translate_signal(number, false),
                      has_ended, 0};
}

static RealStop step(RealCpu *cpu) {
    return stop_of(ask((Qemu *)cpu, "s"));
}

static RealStop run(RealCpu *cpu, uint64_t address, int signal) {
    Qemu *qemu = (Qemu *)cpu;
    if (address)
        ask(qemu, "Z0,%lx,1", address);
    RealStop stop =
        stop_of(signal ? ask(qemu, "C%02x", translate_signal(signal, true)) : ask(qemu, "c"));
    if (address && !stop.has_ended)
        ask(qemu, "z0,%lx,1", address);
    return stop;
}

static void qemu_free(RealCpu *cpu) {
    Qemu *qemu = (Qemu *)cpu;
    kill(qemu->pid, SIGKILL);
    waitpid(qemu->pid, NULL, 0);
    fclose(qemu->replies);
    free(qemu->reply);
    g_free(qemu);
}

/* Its x87 registers are not in stack order. */
static void number_register(Qemu *qemu, Register reg) {
    const Arch *arch = qemu->cpu.arch;
    const RegisterInfo *info = &arch->registers[reg];
    const Emulator *emulator = emulator_of(arch);
    enum { DWARF_HI = 64, GDB_HI = 34 }; /* MIPS's lo is after it in DWARF, and before it in gdb */
    bool is_half = info->bank == BANK_VECTOR && info->dwarf < emulator->first_vector_in_dwarf;
    if (info->bank == BANK_X87 || is_half || (info->bank == BANK_GENERAL && info->dwarf < 0))
        return;
    qemu->cpu.readable |= register_bit(reg);
    if (info->bank == BANK_VECTOR) {
        qemu->numbers[reg] = emulator->first_vector + info->dwarf - emulator->first_vector_in_dwarf;
        if (qemu->is_described)
            return;
    } else {
        qemu->numbers[reg] = info->bank == BANK_FLAGS  ? emulator->flags
                             : info->bank == BANK_PC   ? emulator->pc
                             : info->dwarf >= DWARF_HI ? GDB_HI - (info->dwarf - DWARF_HI)
                                                       : info->dwarf;
    }
    qemu->offsets[reg] = (size_t)qemu->numbers[reg] * arch->word;
    if (info->bank == BANK_FLAGS && arch->mode_bit) /* ARM's follows a gap in the numbers */
        qemu->offsets[reg] = (size_t)(emulator->pc + 1) * arch->word;
    qemu->cpu.cheap |= register_bit(reg);
}

static char *loader_prefix(const Run *example) {
    const char *interpreter = example->image->interpreter;
    if (!interpreter)
        return g_strdup("/");
    g_autofree char *prefix = g_path_get_dirname(example->program->library_dir);
    g_autofree char *loader = g_build_filename(prefix, interpreter, NULL);
    return g_strdup(g_file_test(loader, G_FILE_TEST_EXISTS) ? prefix : "/");
}

static GStrv command_for(const Launch *launch) {
    const Arch *arch = launch->run->image->arch;
    g_autofree char *prefix = loader_prefix(launch->run);
    g_autofree char *search =
        g_strconcat("LD_LIBRARY_PATH=", launch->run->program->library_dir, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, real_cpu_qemu_name(arch), "-cpu", emulator_of(arch)->processor,
                            "-L", prefix, "-E", search, "-E", "LD_BIND_NOW=1", "-0", launch->name,
                            "-g", "./gdb", launch->elf, NULL);
    g_strv_builder_addv(builder, (const char **)options_of(launch->run)->run.arguments);
    return g_strv_builder_end(builder);
}

static void leave_nothing_behind(void *data) {
    (void)data;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static int connect_to(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path, path, sizeof address.sun_path);
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    for (unsigned tries = 0; connect(descriptor, (struct sockaddr *)&address, sizeof address);
         tries++) {
        g_assert_cmpuint(tries, <, 10000);
        g_usleep(2000);
    }
    return descriptor;
}

GPid real_cpu_spawn_qemu(const Launch *launch) {
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = command_for(launch);
    int in = open(launch->in, O_RDONLY), out = open(launch->out, O_WRONLY | O_CREAT, 0600);
    GPid pid;
    g_spawn_async_with_fds(launch->folder, words, NULL,
                           G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                               G_SPAWN_STDERR_TO_DEV_NULL,
                           leave_nothing_behind, NULL, &pid, in, out, -1, &error);
    g_assert_no_error(error);
    close(in);
    close(out);
    return pid;
}

RealCpu *real_cpu_start_qemu(const Launch *launch) {
    g_autofree char *socket_path = g_build_filename(launch->folder, "gdb", NULL);
    const Arch *arch = launch->run->image->arch;
    Qemu *qemu = g_new0(Qemu, 1);
    qemu->cpu = (RealCpu){arch, 0, 0, get, set, read_memory, write_memory, step, run, qemu_free};
    qemu->pid = real_cpu_spawn_qemu(launch);
    qemu->socket = connect_to(socket_path);
    qemu->replies = fdopen(qemu->socket, "r");
    /* Until it has described them, it refuses `p` and `P`. */
    qemu->is_described = *ask(qemu, "qXfer:features:read:target.xml:0,100") != '\0';
    for (unsigned reg = 0; reg < arch->register_count; reg++)
        number_register(qemu, reg);
    return &qemu->cpu;
}
