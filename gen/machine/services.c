/* A classroom simulator's services, which stand where a kernel's system calls would. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "machine/files.h"
#include "machine/streams.h"
#include "machine/syscalls.h"

#define NO_BUFFER UINT64_MAX

typedef struct {
    Machine *machine;
    const Simulator *simulator;
    const Service *service;
    uint64_t argument;
} ServiceCall;

static void print(Machine *machine, const char *text, size_t size) {
    streams_note_write(machine, false, NO_BUFFER, (const uint8_t *)text, size);
}

static void print_string(Machine *machine, uint64_t address) {
    size_t length = 0;
    const uint8_t *byte;
    while ((byte = memory_span(&machine->memory, address + length, 1, PAGE_READ)) && *byte)
        length++;
    machine_add_work(machine, length / 8);
    if (!byte)
        fault_access(machine, address + length, 1, false);
    else if (length)
        print(machine, (const char *)byte - length, length);
}

/* The fewest digits that read back as this number, in the form d.ddde+dd. */
static void shortest_digits(double value, bool is_single, char text[G_ASCII_DTOSTR_BUF_SIZE]) {
    for (int precision = 1; precision <= DBL_DECIMAL_DIG; precision++) {
        g_autofree char *format = g_strdup_printf("%%.%de", precision);
        double read =
            g_ascii_strtod(g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, format, value), NULL);
        if (is_single ? (float)read == (float)value : read == value)
            return;
    }
}

/* As Java prints it, in which the simulators are written: 2.0, 0.1, 1.0E10. */
static char *float_text(double value, bool is_single) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(value))
        return g_strdup(isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
    shortest_digits(value, is_single, text);
    const char *mark = strchr(text, 'e');
    int exponent = (int)g_ascii_strtoll(mark + 1, NULL, 10);
    if (exponent < -3 || exponent >= 7)
        return g_strdup_printf("%.*sE%d", (int)(mark - text), text, exponent);
    int decimals = (int)(mark - strchr(text, '.') - 1) - (mark[-1] == '0') - exponent;
    g_autofree char *format = g_strdup_printf("%%.%df", MAX(decimals, 1));
    return g_strdup(g_ascii_formatd(text, sizeof text, format, g_ascii_strtod(text, NULL)));
}

static char *float_argument_text(const ServiceCall *call, bool is_single) {
    Bits registers[REGISTER_LIMIT];
    Register reg = call->simulator->float_argument;
    cpu_read_set(call->machine, register_bit(reg), registers);
    float narrow;
    double wide;
    memcpy(&narrow, &registers[reg], sizeof narrow);
    memcpy(&wide, &registers[reg], sizeof wide);
    const char *format = is_single ? call->simulator->float_format : call->simulator->double_format;
    char text[2 * G_ASCII_DTOSTR_BUF_SIZE];
    if (format)
        return g_strdup(g_ascii_formatd(text, sizeof text, format, is_single ? narrow : wide));
    return float_text(is_single ? narrow : wide, is_single);
}

static char *number_text(const ServiceCall *call) {
    unsigned word = call->machine->arch->word;
    switch (call->service->kind) {
    case SERVICE_PRINT_INT:
        return g_strdup_printf("%" PRId64, bits_signed(call->argument, word));
    case SERVICE_PRINT_UNSIGNED:
        return g_strdup_printf("%" PRIu64, call->argument);
    case SERVICE_PRINT_HEX:
        return g_strdup_printf("0x%0*" PRIx64, 2 * word, call->argument);
    case SERVICE_PRINT_BINARY: {
        char *digits = g_strnfill(8ULL * word, '0');
        for (unsigned i = 0; digits[i]; i++)
            digits[i] = call->argument >> (8 * word - 1 - i) & 1 ? '1' : '0';
        return digits;
    }
    default:
        return float_argument_text(call, call->service->kind == SERVICE_PRINT_FLOAT);
    }
}

/* Consumes a line of standard input with its end, but no more than `most` bytes. */
static GString *read_line(Machine *machine, size_t most) {
    OpenFile *input = files_descriptor(machine->files, 0);
    size_t size = 0;
    const uint8_t *bytes = input ? file_bytes(input->file, &size) : NULL;
    GString *line = g_string_new(NULL);
    while (bytes && input->offset < size && line->len < most && !g_str_has_suffix(line->str, "\n"))
        g_string_append_c(line, (char)bytes[input->offset++]);
    g_string_append_len(machine->effects.in, line->str, (gssize)line->len);
    return line;
}

static void set_result(const ServiceCall *call, uint64_t value) {
    Bits registers[REGISTER_LIMIT];
    Register reg = service_result(call->service, call->simulator, call->machine->arch).reg;
    cpu_read_set(call->machine, register_bit(reg), registers);
    /* Where the upper half is a register of its own, a `float` leaves it alone. */
    bool is_half = call->service->kind == SERVICE_READ_FLOAT &&
                   call->machine->arch->registers[reg].second_byte;
    registers[reg] = is_half ? registers[reg] >> 32 << 32 | (uint32_t)value : value;
    cpu_write_set(call->machine, register_bit(reg), registers);
}

static uint64_t float_bits(double value, bool is_single) {
    uint64_t bits = UINT64_MAX; /* the upper half of a register that holds a `float` is all ones */
    float narrow = (float)value;
    if (is_single)
        memcpy(&bits, &narrow, sizeof narrow);
    else
        memcpy(&bits, &value, sizeof value);
    return bits;
}

static void lack_input(const ServiceCall *call) {
    machine_cut_short(call->machine, (Cut){CUT_SERVICE_INPUT, .name = call->service->name});
}

static void read_number(const ServiceCall *call) {
    ServiceKind kind = call->service->kind;
    g_autoptr(GString) line = read_line(call->machine, SIZE_MAX);
    const char *text = g_strstrip(line->str);
    char *end = NULL;
    uint64_t bits = kind == SERVICE_READ_INT
                        ? (uint64_t)g_ascii_strtoll(text, &end, 10)
                        : float_bits(g_ascii_strtod(text, &end), kind == SERVICE_READ_FLOAT);
    bool fits =
        kind != SERVICE_READ_INT || bits_signed(bits, call->machine->arch->word) == (int64_t)bits;
    if (*text && !*end && fits)
        set_result(call, bits);
    else
        lack_input(call);
}

static void read_character(const ServiceCall *call) {
    g_autoptr(GString) byte = read_line(call->machine, 1);
    if (byte->len)
        set_result(call, (uint8_t)byte->str[0]);
    else
        lack_input(call);
}

/* What does not fit of the line is dropped. */
static void read_string(const ServiceCall *call) {
    Machine *machine = call->machine;
    int64_t room = (int32_t)cpu_read(machine, call->simulator->abi.arguments.at[1]);
    g_autoptr(GString) line = read_line(machine, SIZE_MAX);
    g_string_replace(line, "\r\n", "\n", 0);
    g_string_truncate(line, MAX(room, 1) - 1);
    if (room > 0 && guest_put(machine, call->argument, line->str, line->len + 1) < 0)
        fault_access(machine, call->argument, line->len + 1, true);
}

static void allocate(const ServiceCall *call) {
    Machine *machine = call->machine;
    Allocation block = {machine->layout.heap_end, call->argument, .is_zeroed = true};
    uint64_t end =
        (block.address + block.size + machine->arch->word - 1) & -(uint64_t)machine->arch->word;
    if (end < block.address || guest_move_heap_end(machine, end) != end) {
        machine_reach_limit(machine, CUT_LIMIT_MEMORY,
                            (machine->layout.heap->range.end - machine->layout.heap->range.start) /
                                MIB);
        return;
    }
    g_array_append_val(machine->effects.allocations, block);
    set_result(call, block.address);
}

void service_serve(Machine *machine, const Service *service) {
    const Simulator *simulator = machine->image->simulator;
    ServiceCall call = {machine, simulator, service,
                        cpu_read(machine, simulator->abi.arguments.at[0])};
    machine->effects.syscall = service->name;
    switch (service->kind) {
    case SERVICE_PRINT_CHAR:
        print(machine, &(char){(char)call.argument}, 1);
        break;
    case SERVICE_PRINT_STRING:
        print_string(machine, call.argument);
        break;
    case SERVICE_READ_INT:
    case SERVICE_READ_FLOAT:
    case SERVICE_READ_DOUBLE:
        read_number(&call);
        break;
    case SERVICE_READ_CHAR:
        read_character(&call);
        break;
    case SERVICE_READ_STRING:
        read_string(&call);
        break;
    case SERVICE_ALLOCATE:
        allocate(&call);
        break;
    case SERVICE_EXIT:
    case SERVICE_EXIT_WITH:
        machine_end(machine,
                    (Ending){END_EXIT,
                             .status = service->kind == SERVICE_EXIT ? 0 : (uint8_t)call.argument});
        break;
    default: {
        g_autofree char *text = number_text(&call);
        print(machine, text, strlen(text));
    }
    }
}
