#include "machine/streams.h"

#include "machine/files.h"

/* The words of glibc's FILE, whose start is fixed by its ABI. */
enum {
    FLAGS,
    READ_AT,
    READ_END,
    WRITE_BASE = 4,
    WRITE_AT,
    BUFFER = 7,
    SAVED_AT = 9,
    SAVED_END = 11
};
enum { IN_PUSHBACK = 0x100 };

typedef struct {
    uint64_t file;
    uint64_t reported; /* bytes at the front of its buffer that a record already has */
    bool has_flushed;  /* since the last record */
} Output;

struct Streams {
    Output outputs[2]; /* stdout and stderr */
    uint64_t printed;
    uint64_t input;
    const uint8_t *unreported, *buffered_end; /* the part of stdin that is in its buffer */
};

Streams *streams_new(void) {
    return g_new0(Streams, 1);
}

Streams *streams_copy(const Streams *streams, bool has_own_buffers) {
    Streams *copy = g_memdup2(streams, sizeof *streams);
    for (unsigned i = 0; has_own_buffers && i < G_N_ELEMENTS(copy->outputs); i++)
        copy->outputs[i].reported = 0;
    return copy;
}

static uint64_t find_object(const Machine *machine, const char *name) {
    uint64_t address = image_symbol_address(machine->image, name);
    return address ? address : libraries_object_address(machine->libraries, name);
}

void streams_find(Machine *machine) {
    machine->streams->input = find_object(machine, "_IO_2_1_stdin_");
    machine->streams->outputs[0].file = find_object(machine, "_IO_2_1_stdout_");
    machine->streams->outputs[1].file = find_object(machine, "_IO_2_1_stderr_");
}

static uint64_t field(Machine *machine, uint64_t file, unsigned index) {
    unsigned word = machine->arch->word;
    return file ? memory_number(&machine->memory, file + index * word, word) : 0;
}

static void report_output(Machine *machine, bool is_err, const uint8_t *bytes, size_t size) {
    uint64_t room = LIMIT_GUEST_OUTPUT - machine->streams->printed;
    if (size > room)
        machine_reach_limit(machine, CUT_LIMIT_OUTPUT, LIMIT_GUEST_OUTPUT / MIB);
    size = MIN(size, room);
    machine->streams->printed += size;
    g_string_append_len(is_err ? machine->effects.err : machine->effects.out, (const char *)bytes,
                        size);
}

void streams_note_write(Machine *machine, bool is_err, uint64_t address, const uint8_t *bytes,
                        size_t size) {
    size_t known = 0;
    for (unsigned i = 0; i < G_N_ELEMENTS(machine->streams->outputs); i++) {
        Output *output = &machine->streams->outputs[i];
        if (address == field(machine, output->file, WRITE_BASE)) {
            output->has_flushed = true;
            known = MIN(size, output->reported);
            output->reported -= known;
        }
    }
    report_output(machine, is_err, bytes + known, size - known);
    GString *terminal = is_err ? machine->trace->err : machine->trace->out;
    g_string_append_len(terminal, (const char *)bytes,
                        MIN(size, LIMIT_GUEST_OUTPUT - terminal->len));
}

/* What waits in an output's buffer on its way to the terminal, or NULL. */
static const uint8_t *unwritten(Machine *machine, unsigned index, size_t *size, bool *is_err) {
    uint64_t file = machine->streams->outputs[index].file, base = field(machine, file, WRITE_BASE);
    const File *target = files_file_of(machine->files, index + 1);
    if (machine->streams->outputs[index].has_flushed && machine->trace->ending.at_limit)
        return NULL; /* the library may not have got as far as emptying it */
    *size = field(machine, file, WRITE_AT) - base;
    if (!*size || !target || (target->kind != FILE_OUT && target->kind != FILE_ERR))
        return NULL;
    *is_err = target->kind == FILE_ERR;
    return memory_span(&machine->memory, base, *size, PAGE_READ);
}

static void report_input(Machine *machine, const uint8_t *end) {
    Streams *streams = machine->streams;
    if (end > streams->unreported) {
        g_string_append_len(machine->effects.in, (const char *)streams->unreported,
                            end - streams->unreported);
        streams->unreported = end;
    }
}

void streams_note_read(Machine *machine, uint64_t address, const uint8_t *input, size_t size) {
    Streams *streams = machine->streams;
    const char *caller = machine->call.name;
    bool is_for_stdio = caller && !g_str_has_prefix(caller, "read");
    if (is_for_stdio) /* it reads again only when its buffer is used up */
        report_input(machine, streams->buffered_end);
    if (address == field(machine, streams->input, BUFFER)) {
        streams->unreported = input;
        streams->buffered_end = input + size;
    } else {
        g_string_append_len(machine->effects.in, (const char *)input, size);
    }
}

void streams_note_seek(Machine *machine) {
    machine->streams->unreported = machine->streams->buffered_end;
}

static void look_at_input(Machine *machine) {
    const Streams *streams = machine->streams;
    uint64_t file = streams->input;
    if (streams->unreported == streams->buffered_end)
        return;
    uint64_t left = field(machine, file, READ_END) - field(machine, file, READ_AT);
    if (field(machine, file, FLAGS) & IN_PUSHBACK)
        left += field(machine, file, SAVED_END) - field(machine, file, SAVED_AT);
    if (left < (uint64_t)(streams->buffered_end - streams->unreported))
        report_input(machine, streams->buffered_end - left);
}

void streams_look_at_buffers(Machine *machine) {
    for (unsigned i = 0; i < G_N_ELEMENTS(machine->streams->outputs); i++) {
        Output *output = &machine->streams->outputs[i];
        size_t size;
        bool is_err;
        const uint8_t *bytes = unwritten(machine, i, &size, &is_err);
        if (bytes && size > output->reported)
            report_output(machine, is_err, bytes + output->reported, size - output->reported);
        output->reported = bytes ? size : 0;
        output->has_flushed &= machine->trace->ending.at_limit;
    }
    look_at_input(machine);
}

void streams_append_unwritten(Machine *machine, GString *text) {
    for (unsigned i = 0; i < G_N_ELEMENTS(machine->streams->outputs); i++) {
        size_t size;
        bool is_err;
        const uint8_t *bytes = unwritten(machine, i, &size, &is_err);
        if (bytes)
            g_string_append_len(text, (const char *)bytes, MIN(size, LIMIT_GUEST_OUTPUT));
    }
}
