/* Which heap blocks are the example's: those that a library call hands to it, until it hands them
 * back. The blocks that a library keeps for itself, such as a FILE, are never on a page. */
#include "image/convention.h"
#include "machine/process.h"

typedef struct {
    Machine *machine;
    const RunningLibraryCall *call;
    const uint64_t *arguments;
    uint64_t result;
} Returned;

/* GTree's keys and values are pointers, which are as wide as a guest's on the hosts we run on. */
G_STATIC_ASSERT(sizeof(gsize) >= sizeof(uint64_t));

void heap_note_block(Machine *machine, Allocation block) {
    void *key = GSIZE_TO_POINTER(block.address);
    if (block.is_free)
        g_tree_remove(machine->blocks, key);
    else
        g_tree_insert(machine->blocks, key, GSIZE_TO_POINTER(block.address + block.size));
}

bool heap_overlaps_block(const Machine *machine, Range range) {
    GTreeNode *after = g_tree_lower_bound(machine->blocks, GSIZE_TO_POINTER(range.end));
    GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(machine->blocks);
    return node && GPOINTER_TO_SIZE(g_tree_node_value(node)) > range.start;
}

static void give(const Returned *returned, Allocation block, uint64_t content_size) {
    if (!block.address)
        return;
    Range content = {block.address, block.address + MIN(content_size, block.size)};
    g_array_append_val(returned->machine->effects.allocations, block);
    g_array_append_val(returned->machine->effects.contents, content);
}

/* Gives the block's size. */
static uint64_t take_back(const Returned *returned, uint64_t address) {
    uint64_t end =
        GPOINTER_TO_SIZE(g_tree_lookup(returned->machine->blocks, GSIZE_TO_POINTER(address)));
    if (!end)
        return 0;
    Allocation block = {address, end - address, .is_free = true};
    g_array_append_val(returned->machine->effects.allocations, block);
    return block.size;
}

static uint64_t word_at(const Returned *returned, uint64_t address) {
    return memory_number(&returned->machine->memory, address, returned->machine->arch->word);
}

static bool has_failed(const Returned *returned) {
    return bits_signed(returned->result, returned->machine->arch->word) == -1;
}

static uint64_t string_size(const Returned *returned, uint64_t address) {
    const char *text = memory_string(&returned->machine->memory, address);
    return text ? strlen(text) + 1 : 0;
}

static void after_malloc(const Returned *returned) {
    give(returned, (Allocation){returned->result, .size = returned->arguments[0]}, 0);
}

static void after_calloc(const Returned *returned) {
    uint64_t size = returned->arguments[0] * returned->arguments[1];
    give(returned, (Allocation){returned->result, size, .is_zeroed = true}, 0);
}

static void after_aligned_alloc(const Returned *returned) {
    give(returned, (Allocation){returned->result, .size = returned->arguments[1]}, 0);
}

static void after_posix_memalign(const Returned *returned) {
    Allocation block = {word_at(returned, returned->arguments[0]), .size = returned->arguments[2]};
    if ((int)returned->result == 0)
        give(returned, block, 0);
}

static void resize(const Returned *returned, uint64_t size) {
    if (returned->result || !size)
        give(returned, (Allocation){returned->result, .size = size},
             take_back(returned, returned->arguments[0]));
}

static void after_realloc(const Returned *returned) {
    resize(returned, returned->arguments[1]);
}

static void after_reallocarray(const Returned *returned) {
    resize(returned, returned->arguments[1] * returned->arguments[2]);
}

static void after_free(const Returned *returned) {
    take_back(returned, returned->arguments[0]);
}

static void give_string(const Returned *returned, uint64_t address) {
    uint64_t size = string_size(returned, address);
    give(returned, (Allocation){address, .size = size}, size);
}

static void after_strdup(const Returned *returned) {
    give_string(returned, returned->result);
}

static void after_getcwd(const Returned *returned) {
    uint64_t length = string_size(returned, returned->result), asked = returned->arguments[1];
    if (!returned->arguments[0])
        give(returned, (Allocation){returned->result, .size = asked ? asked : length}, length);
}

static void after_realpath(const Returned *returned) {
    if (!returned->arguments[1])
        give_string(returned, returned->result);
}

static bool was_written(const Returned *returned, uint64_t address) {
    const GArray *writes = returned->machine->effects.writes;
    for (unsigned i = 0; i < writes->len; i++)
        if (range_holds(*ranges_at(writes, i), address))
            return true;
    return false;
}

/* `%ms` and `%m[` store the address of a new string. What `%mc` makes has no end to find. */
static void after_scanf(const Returned *returned) {
    const char *name = returned->call->name;
    int position = convention_format_parameter(name);
    const char *format =
        position < 0 ? NULL
                     : memory_string(&returned->machine->memory, returned->arguments[position]);
    if (!format || !strchr(format, 'm') || strstr(format, "mc"))
        return;
    g_autoptr(GPtrArray) types =
        convention_format_arguments(returned->machine->image, name, format);
    for (unsigned i = 0; i < types->len && position + 1 + i < CALL_ARGUMENTS; i++) {
        const Type *stored = ((const Type *)types->pdata[i])->target;
        uint64_t place = returned->arguments[position + 1 + i];
        if (stored && stored->target && stored->target->kind == TYPE_CHAR &&
            was_written(returned, place))
            give_string(returned, word_at(returned, place));
    }
}

static void after_asprintf(const Returned *returned) {
    if ((int)returned->result >= 0)
        give_string(returned, word_at(returned, returned->arguments[0]));
}

static void after_getline(const Returned *returned) {
    Allocation block = {word_at(returned, returned->arguments[0]),
                        .size = word_at(returned, returned->arguments[1])};
    if (block.address == returned->call->old_buffer && block.size == returned->call->old_size)
        return;
    take_back(returned, returned->call->old_buffer);
    give(returned, block, has_failed(returned) ? 0 : returned->result + 1);
}

static void after_mmap(const Returned *returned) {
    enum { ANONYMOUS = 0x20 };
    Allocation block = {returned->result, returned->arguments[1], .is_zeroed = true};
    if (!has_failed(returned))
        give(returned, block, returned->arguments[3] & ANONYMOUS ? 0 : block.size);
}

static void after_sbrk(const Returned *returned) {
    if (!has_failed(returned) &&
        bits_signed(returned->arguments[0], returned->machine->arch->word) > 0)
        after_malloc(returned);
}

void heap_note_call(Machine *machine, const RunningLibraryCall *call, uint64_t result) {
    static const struct {
        const char *name;
        void (*note)(const Returned *);
    } functions[] = {
        {"malloc", after_malloc},
        {"valloc", after_malloc},
        {"calloc", after_calloc},
        {"aligned_alloc", after_aligned_alloc},
        {"memalign", after_aligned_alloc},
        {"posix_memalign", after_posix_memalign},
        {"realloc", after_realloc},
        {"reallocarray", after_reallocarray},
        {"free", after_free},
        {"strdup", after_strdup},
        {"strndup", after_strdup},
        {"getcwd", after_getcwd},
        {"get_current_dir_name", after_strdup},
        {"canonicalize_file_name", after_strdup},
        {"realpath", after_realpath},
        {"scanf", after_scanf},
        {"fscanf", after_scanf},
        {"sscanf", after_scanf},
        {"asprintf", after_asprintf},
        {"vasprintf", after_asprintf},
        {"getline", after_getline},
        {"getdelim", after_getline},
        {"mmap", after_mmap},
        {"mmap64", after_mmap},
        {"munmap", after_free},
        {"sbrk", after_sbrk},
    };
    if (!call->name)
        return;
    /* A static library's first name for a function may be an internal one, as `__libc_malloc`. */
    const char *name = call->name + strspn(call->name, "_");
    if (g_str_has_prefix(name, "libc_"))
        name += strlen("libc_");
    for (unsigned i = 0; i < G_N_ELEMENTS(functions); i++)
        if (name[0] == functions[i].name[0] && g_str_equal(name, functions[i].name))
            functions[i].note(&(Returned){machine, call, call->arguments, result});
}
