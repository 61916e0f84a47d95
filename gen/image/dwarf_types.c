/* Types from debug information. Whatever the file says, the result is sound: no type holds itself,
 * and every member lies within its struct. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "image/dwarf.h"
#include "image/type_maker.h"

#define DEEPEST 100

struct TypeReader {
    Image *image;
    GHashTable *types;      /* by the address of their DIE */
    GHashTable *unfinished; /* a struct or union to its DIE, until it has its members */
    GHashTable *finishing;  /* those whose members are being read */
    GPtrArray *aggregates;  /* in order of creation, so an array comes after its element */
    unsigned depth;
};

static const Type *read_type(TypeReader *reader, Dwarf_Die *die, const char *typedef_name);

static const Type *void_type(const TypeReader *reader) {
    return image_scalar_type(reader->image, TYPE_VOID, 0, false);
}

static const Type *type_of(TypeReader *reader, Dwarf_Die *die, const char *typedef_name) {
    Dwarf_Die type;
    return die_follow(die, DW_AT_type, &type) ? read_type(reader, &type, typedef_name)
                                              : void_type(reader);
}

const Type *type_reader_type_of(TypeReader *reader, Dwarf_Die *die) {
    return type_of(reader, die, NULL);
}

/* gcc says "long unsigned int" where people write "unsigned long". */
static char *usual_spelling(const char *name) {
    const char *length = strstr(name, "long long")  ? "long long"
                         : strstr(name, "long")     ? "long"
                         : strstr(name, "short")    ? "short"
                         : strstr(name, "__int128") ? "__int128"
                                                    : NULL;
    return length ? g_strconcat(strstr(name, "unsigned") ? "unsigned " : "", length, NULL)
                  : g_strdup(name);
}

static const Type *read_floating(const TypeReader *reader, const char *name, uint64_t size,
                                 bool is_complex) {
    Image *image = reader->image;
    uint64_t part = is_complex ? size / 2 : size;
    const Type *plain = image_scalar_type(image, TYPE_FLOAT, part, true);
    if (plain && strcmp(plain->name, name) == 0)
        return plain;
    Type *real = type_new(image, TYPE_FLOAT, is_complex && plain ? plain->name : name, part);
    real->is_signed = true;
    real->is_x87 = part > 8 && image->arch->x87 != NO_REGISTER && !strstr(name, "128");
    if (!is_complex)
        return real;
    g_autofree char *full = g_strconcat(real->name, " complex", NULL);
    Type *complex_type = type_new(image, TYPE_COMPLEX, full, size);
    complex_type->target = real;
    return complex_type;
}

static const Type *read_base(const TypeReader *reader, Dwarf_Die *die) {
    const char *name = die_name(reader->image, die);
    uint64_t size = die_number(die, DW_AT_byte_size, 0);
    uint64_t encoding = die_number(die, DW_AT_encoding, 0);
    bool is_complex = encoding == DW_ATE_complex_float;
    if (!name || size <= is_complex || size > (is_complex ? 32 : 16))
        return void_type(reader);
    if (encoding == DW_ATE_float || is_complex)
        return read_floating(reader, name, size, is_complex);
    bool is_char =
        size == 1 && (encoding == DW_ATE_signed_char || encoding == DW_ATE_unsigned_char);
    TypeKind kind = encoding == DW_ATE_boolean ? TYPE_BOOL : is_char ? TYPE_CHAR : TYPE_INTEGER;
    g_autofree char *spelled = usual_spelling(kind == TYPE_BOOL ? "bool" : name);
    bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    const Type *plain = image_scalar_type(reader->image, kind, size, is_signed);
    if (!plain)
        return void_type(reader);
    return strcmp(plain->name, spelled) == 0 ? plain : type_renamed(reader->image, plain, spelled);
}

static Type *new_tagged(const TypeReader *reader, Dwarf_Die *die, TypeKind kind,
                        const char *keyword, const char *typedef_name) {
    const char *tag = die_name(reader->image, die);
    g_autofree char *name = g_strconcat(keyword, " ", tag ? tag : "{...}", NULL);
    uint64_t size = die_number(die, DW_AT_byte_size, 0);
    uint64_t largest = kind == TYPE_ENUM ? sizeof(Bits) : INT64_MAX / 8;
    return type_new(reader->image, kind, typedef_name && !tag ? typedef_name : name,
                    size <= largest ? size : 0);
}

static const Type *read_enum(TypeReader *reader, Dwarf_Die *die, const char *typedef_name) {
    Type *type = new_tagged(reader, die, TYPE_ENUM, "enum", typedef_name);
    type->is_signed = type_of(reader, die, NULL)->is_signed;
    g_autoptr(GArray) children = die_children(die);
    Enumerator *enumerators = image_allocate(reader->image, children->len * sizeof *enumerators);
    FOR_EACH_IN (Dwarf_Die, child, children) {
        const LocationList *value = die_locations(reader->image, child, DW_AT_location);
        const char *name = die_name(reader->image, child);
        if (name && value)
            enumerators[type->enumerator_count++] = (Enumerator){name, (int64_t)value->constant};
    }
    type->enumerators = enumerators;
    return type->size ? type : void_type(reader);
}

static bool is_in_system_header(Dwarf_Die *die) {
    const char *file = dwarf_decl_file(die);
    const char *system = file ? strstr(file, "/usr/") : NULL;
    return system && strstr(system, "/include/");
}

static const Type *read_record(TypeReader *reader, Dwarf_Die *die, const char *typedef_name) {
    bool is_union = dwarf_tag(die) == DW_TAG_union_type;
    Type *type = new_tagged(reader, die, is_union ? TYPE_UNION : TYPE_STRUCT,
                            is_union ? "union" : "struct", typedef_name);
    type->alignment = 1;
    type->is_library = is_in_system_header(die);
    g_hash_table_insert(reader->unfinished, type, g_memdup2(die, sizeof *die));
    g_ptr_array_add(reader->aggregates, type);
    return type;
}

/* An expression (gcc -O0), or a reference to a variable that the compiler made up. */
static const Bound *read_bound(TypeReader *reader, Dwarf_Die *range, unsigned name) {
    Bound *bound = image_allocate(reader->image, sizeof *bound);
    bound->is_last_index = name == DW_AT_upper_bound;
    Dwarf_Die variable;
    if (die_follow(range, name, &variable)) {
        bound->list = die_locations(reader->image, &variable, DW_AT_location);
        bound->variable_size = CLAMP(type_of(reader, &variable, NULL)->size, 1, sizeof(uint64_t));
    } else {
        bound->list = die_locations(reader->image, range, name);
    }
    return bound;
}

static Type *read_dimension(TypeReader *reader, Dwarf_Die *range, const Type *element) {
    unsigned name = dwarf_hasattr(range, DW_AT_count) ? DW_AT_count : DW_AT_upper_bound;
    Dwarf_Attribute attribute;
    Dwarf_Word length = 0;
    bool is_given = dwarf_attr(range, name, &attribute);
    bool is_constant = is_given && dwarf_formudata(&attribute, &length) == 0;
    if (is_constant && name == DW_AT_upper_bound)
        length = (uint64_t)bits_truncate(length + 1, reader->image->arch->word);
    g_autofree char *shown = g_strdup_printf("%" PRIu64, length);
    Type *array = type_new_array(reader->image, element, length,
                                 is_constant ? shown
                                 : is_given  ? "*"
                                             : "");
    if (is_given && !is_constant)
        array->bound = read_bound(reader, range, name);
    g_ptr_array_add(reader->aggregates, array);
    return array;
}

static const Type *read_array(TypeReader *reader, Dwarf_Die *die) {
    const Type *type = type_of(reader, die, NULL);
    g_autoptr(GArray) ranges = die_children(die);
    for (unsigned i = MIN(ranges->len, DEEPEST); i-- > 0;) {
        Type *array = read_dimension(reader, &g_array_index(ranges, Dwarf_Die, i), type);
        array->is_vector = die_flag(die, DW_AT_GNU_vector) && array->size && array->size <= 64;
        if (array->is_vector)
            array->alignment = array->size & -array->size;
        type = array;
    }
    return type;
}

const Convention *die_convention(const Image *image, Dwarf_Die *die) {
    uint64_t code = die_number(die, DW_AT_calling_convention, DW_CC_normal);
    for (const Convention *const *other = image->target->other_conventions; other && *other;
         other++)
        if ((*other)->dwarf_code == code)
            return *other;
    return code == DW_CC_normal ? image->target->convention : NULL;
}

const Type *type_reader_function(TypeReader *reader, Dwarf_Die *die) {
    g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(Member));
    g_autoptr(GArray) children = die_children(die);
    bool is_variadic = false;
    FOR_EACH_IN (Dwarf_Die, child, children) {
        is_variadic |= dwarf_tag(child) == DW_TAG_unspecified_parameters;
        if (dwarf_tag(child) != DW_TAG_formal_parameter)
            continue;
        Member parameter = {.name = die_name(reader->image, child),
                            .type = type_of(reader, child, NULL)};
        /* An old-style definition is passed a `double` for its `float`. */
        if (parameter.type->kind == TYPE_FLOAT && !die_flag(die, DW_AT_prototyped))
            parameter.type = type_promoted(reader->image, parameter.type);
        g_array_append_val(parameters, parameter);
    }
    Type *function =
        type_new_function(reader->image, type_of(reader, die, NULL), parameters, is_variadic);
    const Convention *declared = die_convention(reader->image, die);
    function->convention = declared ? declared : function->convention;
    return function;
}

static SyncType sync_type_named(const char *name) {
    static const char *const names[] = {
        [SYNC_TYPE_LOCK] = "pthread_mutex_t pthread_rwlock_t pthread_spinlock_t mtx_t",
        [SYNC_TYPE_QUEUE] = "pthread_cond_t pthread_barrier_t cnd_t",
        [SYNC_TYPE_SEMAPHORE] = "sem_t",
        [SYNC_TYPE_ATTRIBUTES] =
            ("pthread_attr_t pthread_mutexattr_t pthread_condattr_t "
             "pthread_rwlockattr_t pthread_barrierattr_t pthread_once_t once_flag")};
    for (SyncType kind = 0; name && kind < G_N_ELEMENTS(names); kind++)
        if (names[kind] && word_in(names[kind], name))
            return kind;
    return SYNC_TYPE_NONE;
}

static bool finish_record(TypeReader *reader, Type *record);

static const Type *sync_type(TypeReader *reader, const Type *inner, const char *name) {
    finish_record(reader, (Type *)inner);
    Type *type = type_new(reader->image, type_is_aggregate(inner) ? TYPE_UNION : inner->kind, name,
                          inner->size);
    type->alignment = inner->alignment;
    type->sync = sync_type_named(name);
    return type;
}

/* A number keeps its typedef's name, and one for `unsigned char`, as `uint8_t`, is no character. */
static const Type *read_typedef(TypeReader *reader, Dwarf_Die *die) {
    const char *name = die_name(reader->image, die);
    const Type *type = type_of(reader, die, name);
    if (sync_type_named(name) != SYNC_TYPE_NONE && is_in_system_header(die))
        return sync_type(reader, type, name);
    if (!name || (type->kind != TYPE_INTEGER && type->kind != TYPE_CHAR))
        return type;
    Type *renamed = type_renamed(reader->image, type, name);
    if (type->kind == TYPE_CHAR && g_str_has_suffix(type->name, "signed char"))
        renamed->kind = TYPE_INTEGER;
    return renamed;
}

static const Type *read_by_tag(TypeReader *reader, Dwarf_Die *die, const char *typedef_name) {
    switch (dwarf_tag(die)) {
    case DW_TAG_base_type:
        return read_base(reader, die);
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
        return type_pointer_to(reader->image, type_of(reader, die, NULL));
    case DW_TAG_enumeration_type:
        return read_enum(reader, die, typedef_name);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        return read_record(reader, die, typedef_name);
    case DW_TAG_array_type:
        return read_array(reader, die);
    case DW_TAG_subroutine_type:
        return type_reader_function(reader, die);
    case DW_TAG_typedef:
        return read_typedef(reader, die);
    default: /* a qualifier */
        return type_of(reader, die, typedef_name);
    }
}

/* While a type is being read it stands as void, which ends any cycle. */
static const Type *read_type(TypeReader *reader, Dwarf_Die *die, const char *typedef_name) {
    const Type *type = g_hash_table_lookup(reader->types, die->addr);
    if (type || reader->depth == DEEPEST)
        return type ? type : void_type(reader);
    g_hash_table_insert(reader->types, die->addr, (void *)void_type(reader));
    reader->depth++;
    type = read_by_tag(reader, die, typedef_name);
    reader->depth--;
    g_hash_table_insert(reader->types, die->addr, (void *)type);
    return type;
}

/* Before DWARF 4, a bit-field was placed from the top of the unit that holds it. */
static uint64_t member_bit_position(Dwarf_Die *die, const Member *member) {
    uint64_t position = 8 * die_number(die, DW_AT_data_member_location, 0) +
                        die_number(die, DW_AT_data_bit_offset, 0);
    if (!dwarf_hasattr(die, DW_AT_bit_offset))
        return position;
    return position + 8 * die_number(die, DW_AT_byte_size, member->type->size) -
           die_number(die, DW_AT_bit_offset, 0) - member->bit_size;
}

static const Type *innermost(const Type *type) {
    while (type->kind == TYPE_ARRAY && !type->is_vector)
        type = type->target;
    return type;
}

static unsigned given_alignment(Dwarf_Die *die, unsigned natural) {
    uint64_t given = die_number(die, DW_AT_alignment, natural);
    return given && given <= 1U << 28 && !(given & (given - 1)) ? given : natural;
}

/* `st_mtime` names the member `st_mtim`, but `worker_stack` does not name `_st`. */
static bool starts_a_word(const char *text, const char *name) {
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if (at == text || !(g_ascii_isalnum(at[-1]) || at[-1] == '_'))
            return true;
    return false;
}

/* A macro may hide a member's name, as `sa_handler` does its union's, so those within count too. */
static bool is_named_in_sources(const Image *image, const Member *member) {
    for (unsigned i = 0; member->name && i < image->sources->len; i++)
        if (starts_a_word(((const Source *)image->sources->pdata[i])->text, member->name))
            return true;
    for (unsigned i = 0; member->type->is_library && i < member->type->member_count; i++)
        if (!member->type->members[i].is_internal)
            return true;
    return false;
}

static bool read_member(TypeReader *reader, Dwarf_Die *die, const Type *record, Member *member) {
    if (dwarf_tag(die) != DW_TAG_member)
        return false;
    *member = (Member){.name = die_name(reader->image, die), .type = type_of(reader, die, NULL)};
    member->bit_size = MIN(die_number(die, DW_AT_bit_size, 0), 8 * MIN(member->type->size, 16));
    uint64_t position = member_bit_position(die, member);
    member->offset = position / 8;
    member->bit_offset = member->bit_size ? position % 8 : 0;
    uint64_t size =
        member->bit_size ? (member->bit_offset + member->bit_size + 7) / 8 : member->type->size;
    const Type *held = member->type;
    while (held->kind == TYPE_ARRAY)
        held = held->target;
    return member->offset <= record->size && size <= record->size - member->offset &&
           finish_record(reader, (Type *)held);
}

/* False if the type would hold itself. A packed struct shows by where its members lie. */
static bool finish_record(TypeReader *reader, Type *record) {
    Dwarf_Die *die = g_hash_table_lookup(reader->unfinished, record);
    if (!die)
        return true;
    if (g_hash_table_size(reader->finishing) == DEEPEST ||
        !g_hash_table_add(reader->finishing, record))
        return false;
    g_autoptr(GArray) children = die_children(die);
    Member *members = image_allocate(reader->image, children->len * sizeof *members);
    bool is_packed = false;
    FOR_EACH_IN (Dwarf_Die, child, children) {
        Member *member = &members[record->member_count];
        if (!read_member(reader, child, record, member))
            continue;
        member->is_internal = record->is_library && !is_named_in_sources(reader->image, member);
        unsigned alignment = given_alignment(child, innermost(member->type)->alignment);
        is_packed |= record->size % alignment || (!member->bit_size && member->offset % alignment);
        record->alignment = MAX(record->alignment, alignment);
        record->member_count++;
    }
    record->members = members;
    record->member_alignment = is_packed ? 1 : record->alignment;
    record->alignment = given_alignment(die, record->member_alignment);
    g_hash_table_remove(reader->finishing, record);
    g_hash_table_remove(reader->unfinished, record);
    return true;
}

TypeReader *type_reader_new(Image *image) {
    TypeReader *reader = g_new(TypeReader, 1);
    *reader = (TypeReader){
        .image = image,
        .types = g_hash_table_new(NULL, NULL),
        .unfinished = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .finishing = g_hash_table_new(NULL, NULL),
        .aggregates = g_ptr_array_new(),
    };
    return reader;
}

void type_reader_finish(TypeReader *reader) {
    for (unsigned i = 0; i < reader->aggregates->len; i++) {
        Type *type = reader->aggregates->pdata[i];
        finish_record(reader, type);
        type->alignment = innermost(type)->alignment;
    }
    g_hash_table_unref(reader->types);
    g_hash_table_unref(reader->unfinished);
    g_hash_table_unref(reader->finishing);
    g_ptr_array_unref(reader->aggregates);
    g_free(reader);
}
