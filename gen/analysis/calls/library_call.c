#include "analysis/calls/library_call.h"

#include <string.h>

#include "analysis/calls/arguments.h"
#include "analysis/hazards/hazards.h"
#include "analysis/shadow/memory.h"
#include "image/library_types.h"

#define LONGEST_FORMAT 1024
#define LONGEST_STRING 4096

static const Type *type_of(const Shadow *shadow, const char *name) {
    return name ? library_function_type(shadow->trace->image, name) : NULL;
}

/* Gives the layout of the named parameters, or NULL if the function's type is unknown. */
static CallLayout *describe(const Shadow *shadow, const char *name, uint64_t cfa,
                            LibraryCall *call) {
    const Type *type = type_of(shadow, name);
    CallLayout *layout = type ? call_layout_new(type, NULL) : NULL;
    call->name = name;
    call->function = libc_function(name);
    call->result = layout ? layout->result : (Passed){0};
    call->is_typed = layout != NULL;
    call->cfa = cfa;
    call->destination = call->source = NULL;
    call->scans = call->prints_addresses = false;
    call->count = 0;
    return layout;
}

void library_call_resume(const Shadow *shadow, const char *name, uint64_t cfa, LibraryCall *call) {
    CallLayout *layout = describe(shadow, name, cfa, call);
    g_clear_pointer(&layout, call_layout_free);
}

static void read_arguments(Shadow *shadow, const CallLayout *layout, LibraryCall *call) {
    arguments_pass(shadow, NULL, layout, call->cfa);
    call->count = MIN(layout->arguments->len, MOST_ARGUMENTS);
    for (unsigned i = 0; i < call->count; i++) {
        const Passed *passed = &g_array_index(layout->arguments, Passed, i);
        LibraryArgument *argument = &call->arguments[i];
        *argument = (LibraryArgument){.type = passed->type,
                                      .is_string = call->function->strings & PARAMETER(i + 1)};
        argument->value = argument_read(shadow, passed, call->cfa, &argument->meta);
    }
}

static void read_format_arguments(Shadow *shadow, uint64_t address, LibraryCall *call) {
    const Type *type = type_of(shadow, call->name);
    const Image *image = shadow->trace->image;
    char format[LONGEST_FORMAT] = "";
    cursor_read(shadow->cursor, address, sizeof format - 1, format);
    g_autoptr(GPtrArray) extra = library_format_types(image, call->name, format);
    g_autoptr(CallLayout) layout = call_layout_new(type, extra);
    read_arguments(shadow, layout, call);
    call->scans = call->function->scans;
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

static const LibraryArgument *numbered(const LibraryCall *call, unsigned number) {
    return number && number <= call->count ? &call->arguments[number - 1] : NULL;
}

void library_call_begin(Shadow *shadow, const char *name, uint64_t cfa, LibraryCall *call) {
    g_autoptr(CallLayout) layout = describe(shadow, name, cfa, call);
    if (!layout) {
        arguments_pass(shadow, NULL, NULL, cfa);
        return;
    }
    read_arguments(shadow, layout, call);
    const LibraryArgument *format = numbered(call, call->function->format);
    if (format)
        read_format_arguments(shadow, format->value, call);
    call->destination = numbered(call, call->function->writes);
    call->source = numbered(call, call->function->copies);
    if (shadow->recording)
        check_arguments(shadow, call);
}
