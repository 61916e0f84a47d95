/* Gathers what a library call or a system call does, and keeps the part that is the example's. */
#include "libc/functions.h"
#include "machine/streams.h"
#include "machine/task.h"

#define FEWEST_TO_MERGE 1024
#define FARTHEST_BELOW_SP 512 /* that a red zone reaches, or a store that lowers it */

void effects_init(Effects *effects) {
    *effects = (Effects){
        .writes = g_array_new(false, false, sizeof(Range)),
        .merge_at = FEWEST_TO_MERGE,
        .out = g_string_new(NULL),
        .err = g_string_new(NULL),
        .in = g_string_new(NULL),
        .allocations = g_array_new(false, false, sizeof(Allocation)),
        .contents = g_array_new(false, false, sizeof(Range)),
    };
}

void effects_clear(Effects *effects) {
    g_array_unref(effects->writes);
    g_string_free(effects->out, true);
    g_string_free(effects->err, true);
    g_string_free(effects->in, true);
    g_array_unref(effects->allocations);
    g_array_unref(effects->contents);
}

/* The example may have put the stack in a buffer, with its other objects right below. */
static bool is_in_own_frames(const Machine *machine, uint64_t address) {
    const RunningLibraryCall *call = &machine->call;
    if (address >= call->sp + call->home_size || address < call->floor)
        return false;
    return address >= call->lowest_write ||
           address + FARTHEST_BELOW_SP >= cpu_read(machine, machine->arch->sp);
}

/* In an arena of the library's. */
static bool is_lent_to_example(const Machine *machine, const Arena *arena, uint64_t address) {
    return range_holds(machine->layout.arguments, address) ||
           range_holds(machine->task->locals, address) ||
           (arena == machine->layout.thread_stacks && trace_stack_at(machine->trace, address));
}

void effects_note_write(Machine *machine, Arena *arena, uint64_t address, uint64_t size) {
    RunningLibraryCall *call = &machine->call;
    if (!call->instruction && !machine->step.site) {
        *arena_page(arena, address) |= PAGE_DIRTY;
        return;
    }
    if (call->instruction && is_in_own_frames(machine, address)) {
        call->lowest_write = MIN(call->lowest_write, address);
        return;
    }
    if (arena->area == AREA_LIBRARY && !is_lent_to_example(machine, arena, address))
        return;
    GArray *writes = machine->effects.writes;
    Range range = {address, address + size};
    if (writes->len && range_absorb(&g_array_index(writes, Range, writes->len - 1), range))
        return;
    g_array_append_val(writes, range);
    if (writes->len >= machine->effects.merge_at) {
        ranges_merge(writes);
        machine->effects.merge_at = MAX(FEWEST_TO_MERGE, 2 * writes->len);
    }
}

/* A copy through a dangling pointer lands in no block, but it is no business of the library's. */
static bool is_copy_destination(const RunningLibraryCall *call, Range range) {
    const LibraryFunction *function = libc_function(call->name);
    return function->writes && range_holds(range, call->arguments[function->writes - 1]);
}

static bool is_examples(Machine *machine, Range range) {
    const Image *image = machine->image;
    const Arena *arena = memory_arena_at(&machine->memory, range.start);
    if (!machine->call.instruction)
        return true;
    /* swapcontext leaves by way of a word that it pushes on the new stack. */
    if (libc_function(machine->call.name)->control != CONTROL_RETURNS &&
        range.end == machine->registers[machine->arch->sp] &&
        range.end - range.start == machine->arch->word)
        return false;
    if (arena->area == AREA_HEAP)
        return heap_overlaps_block(machine, range) || is_copy_destination(&machine->call, range);
    if (arena->area == AREA_IMAGE)
        return image_global_at(image, range.start) || image_global_at(image, range.end - 1) ||
               (image->interpreter && !image_library_name_at(image, range.start));
    return true;
}

static void add_write(Machine *machine, Range range, GArray *accesses) {
    uint64_t size = range.end - range.start;
    Access access = {range.start, size, true,
                     memory_span(&machine->memory, range.start, size, PAGE_MAPPED)};
    if (access.bytes && size)
        g_array_append_val(accesses, access);
}

static void update_blocks(Machine *machine, bool frees) {
    const GArray *allocations = machine->effects.allocations;
    for (unsigned i = 0; i < allocations->len; i++)
        if (g_array_index(allocations, Allocation, i).is_free == frees)
            heap_note_block(machine, g_array_index(allocations, Allocation, i));
}

/* The allocator keeps its own data in blocks as they come and go, so only writes to those that
 * are the example's both before and after count. */
static void take_writes(Machine *machine, GArray *accesses) {
    Effects *effects = &machine->effects;
    update_blocks(machine, true);
    ranges_merge(effects->writes);
    for (unsigned i = 0; i < effects->writes->len; i++)
        if (is_examples(machine, g_array_index(effects->writes, Range, i)))
            add_write(machine, g_array_index(effects->writes, Range, i), accesses);
    update_blocks(machine, false);
    for (unsigned i = 0; i < effects->contents->len; i++)
        add_write(machine, g_array_index(effects->contents, Range, i), accesses);
    g_array_set_size(effects->writes, 0);
    g_array_set_size(effects->contents, 0);
}

static GBytes *take_text(GString *text) {
    GBytes *bytes = text->len ? g_bytes_new(text->str, text->len) : NULL;
    g_string_truncate(text, 0);
    return bytes;
}

void effects_take(Machine *machine, RecordDetail *detail, GArray *accesses) {
    Effects *effects = &machine->effects;
    take_writes(machine, accesses);
    streams_look_at_buffers(machine);
    detail->out = take_text(effects->out);
    detail->err = take_text(effects->err);
    detail->in = take_text(effects->in);
    if (effects->allocations->len) {
        detail->allocations = g_array_copy(effects->allocations);
        g_array_set_size(effects->allocations, 0);
    }
    detail->woken = effects->woken;
    detail->reaped = effects->reaped;
    effects->woken = 0;
    effects->reaped = 0;
    effects->syscall = NULL;
}
