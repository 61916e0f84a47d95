#include "analysis/calls/library_call.h"

#include <string.h>

#include "analysis/calls/arguments.h"
#include "analysis/hazards/hazards.h"
#include "analysis/shadow/memory.h"
#include "base/text.h"

#define LONGEST_FORMAT 1024
#define LONGEST_STRING 4096

static const char COPIERS[] = "memcpy memmove mempcpy";
static const char WRITERS[] = "memcpy memmove mempcpy memset bzero strcpy strncpy stpcpy stpncpy "
                              "strcat strncat sprintf snprintf vsprintf vsnprintf gets fgets fread "
                              "getcwd strftime qsort";
static const char WRITERS_OF_SECOND[] = "read pread";
static const char READERS[] = "puts fputs strlen strdup strcat strrchr";
static const char READERS_OF_SECOND[] = "strcpy stpcpy strcat";

bool library_call_is(const LibraryCall *call, const char *names) {
    return call->name && word_in(names, call->name);
}

static const CallLayout *layout_of(Shadow *shadow, const Type *type) {
    CallLayout *layout = g_hash_table_lookup(shadow->tables->layouts, type);
    if (!layout) {
        layout = convention_lay_out(shadow->trace->image, type, NULL);
        g_hash_table_insert(shadow->tables->layouts, (void *)type, layout);
    }
    return layout;
}

static const Type *type_of(const Shadow *shadow, const char *name) {
    return name ? convention_library_type(shadow->trace->image, name) : NULL;
}

void library_call_resume(Shadow *shadow, const char *name, uint64_t cfa, LibraryCall *call) {
    const Type *type = type_of(shadow, name);
    call->name = name;
    call->result = type ? &layout_of(shadow, type)->result : NULL;
    call->cfa = cfa;
    call->destination = call->source = -1;
    call->scans = call->prints_addresses = false;
    call->count = 0;
}

static void read_arguments(Shadow *shadow, const CallLayout *layout, LibraryCall *call) {
    arguments_pass(shadow, layout, call->cfa);
    call->count = MIN(layout->arguments->len, MOST_ARGUMENTS);
    for (unsigned i = 0; i < call->count; i++) {
        const Passed *passed = &g_array_index(layout->arguments, Passed, i);
        LibraryArgument *argument = &call->arguments[i];
        *argument = (LibraryArgument){.type = passed->type};
        argument->value = argument_read(shadow, passed, call->cfa, &argument->meta);
    }
}

static void read_format_arguments(Shadow *shadow, const Type *type, unsigned index,
                                  LibraryCall *call) {
    const Image *image = shadow->trace->image;
    char format[LONGEST_FORMAT] = "";
    cursor_read(shadow->cursor, call->arguments[index].value, sizeof format - 1, format);
    g_autoptr(GPtrArray) extra = convention_format_arguments(image, call->name, format);
    g_autoptr(CallLayout) layout = convention_lay_out(image, type, extra);
    read_arguments(shadow, layout, call);
    call->scans = strstr(call->name, "scanf") != NULL;
    call->prints_addresses = strchr(format, 'p') && strstr(format, "%") &&
                             g_regex_match_simple("%[-#0-9]*p", format, G_REGEX_RAW, 0);
    /* With a precision, `%s` may stop short of the NUL; snprintf still measures all of it. */
    bool reads_whole = !call->scans && !call->prints_addresses && !strchr(format, '.');
    for (unsigned i = type->member_count; i < call->count; i++) {
        const Type *passed = call->arguments[i].type;
        call->arguments[i].is_string = reads_whole && passed->kind == TYPE_POINTER &&
                                       passed->target && passed->target->kind == TYPE_CHAR;
    }
}

static void check_string(Shadow *shadow, const LibraryCall *call, uint64_t address) {
    for (unsigned i = 0; i < LONGEST_STRING; i++) {
        ShadowValue meta;
        char character = 0;
        memory_load(shadow, &(MemoryReference){.address = address + i}, 1, &meta);
        cursor_read(shadow->cursor, address + i, 1, &character);
        if (meta.undefined)
            hazards_check_library_use(shadow, &meta, call->name, 0);
        if (meta.undefined || !character)
            return;
    }
}

static void check_arguments(Shadow *shadow, const LibraryCall *call) {
    for (unsigned i = 0; i < call->count; i++) {
        const LibraryArgument *argument = &call->arguments[i];
        bool is_pointer = argument->type->kind == TYPE_POINTER;
        if (type_is_aggregate(argument->type))
            continue;
        if (argument->meta.undefined) {
            hazards_check_library_use(shadow, &argument->meta, call->name, i + 1);
            continue;
        }
        MemoryReference reference = {argument->value,
                                     shadow_value_tag(&argument->meta, shadow->arch->word), 0, 0};
        if (is_pointer && !call->prints_addresses)
            hazards_check_given(shadow, &reference);
        if (argument->is_string && !reference.is_stray)
            check_string(shadow, call, argument->value);
    }
}

void library_call_begin(Shadow *shadow, const char *name, uint64_t cfa, LibraryCall *call) {
    library_call_resume(shadow, name, cfa, call);
    const Type *type = type_of(shadow, name);
    if (!type) {
        arguments_pass(shadow, NULL, cfa);
        return;
    }
    read_arguments(shadow, layout_of(shadow, type), call);
    int format = type->is_variadic ? convention_format_parameter(name) : -1;
    if (format >= 0)
        read_format_arguments(shadow, type, format, call);
    call->destination = library_call_is(call, WRITERS)             ? 0
                        : library_call_is(call, WRITERS_OF_SECOND) ? 1
                                                                   : -1;
    call->source = library_call_is(call, COPIERS) ? 1 : -1;
    call->arguments[0].is_string = library_call_is(call, READERS);
    if (call->count > 1 && library_call_is(call, READERS_OF_SECOND))
        call->arguments[1].is_string = true;
    if (shadow->recording)
        check_arguments(shadow, call);
}
