#include "inspect/text_value.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/shadow/undefined.h"
#include "base/buffer.h"
#include "base/text.h"
#include "inspect/text_path.h"
#include "wording/phrases.h"

#define LONGEST_STRING 24
#define LONGEST_LIST 44
#define UNKNOWN "?"

static char *part_text(const Viewer *viewer, const Sample *sample, uint64_t at, const Type *type);

Viewer viewer_of(const Shadow *shadow, const Frame *frame) {
    return (Viewer){shadow, frame, shadow->analysis->options->view.hex, LONGEST_STRING, NULL};
}

static char *integer_text(const Viewer *viewer, Bits bits, unsigned size, bool is_signed) {
    char digits[48], *at = digits + sizeof digits - 1;
    unsigned base = viewer->hex ? 16 : 10;
    bool is_negative = is_signed && !viewer->hex && bits_sign_extend(bits, size) >> 127;
    Bits rest = is_negative ? -bits_sign_extend(bits, size) : bits_truncate(bits, size);
    if (rest <= UINT64_MAX && !is_negative) /* nearly all, and far quicker */
        return g_strdup(viewer->hex ? HEX_TEXT((uint64_t)rest) : DECIMAL_TEXT((uint64_t)rest));
    *at = '\0';
    do
        *--at = "0123456789abcdef"[rest % base];
    while (rest /= base);
    return g_strconcat(is_negative ? "-" : viewer->hex ? "0x" : "", at, NULL);
}

/* `signed char` and `unsigned char` are small numbers. */
static char *char_text(const Viewer *viewer, uint8_t byte, const Type *type) {
    bool is_text = g_ascii_isprint(byte) || byte == '\n' || byte == '\t';
    if (!is_text || viewer->hex || strstr(type->name, "signed") || strstr(type->name, "int"))
        return integer_text(viewer, byte, 1, type->is_signed);
    if (byte == '\'' || byte == '\\' || !g_ascii_isprint(byte))
        return g_strdup_printf("'\\%c'", byte == '\n' ? 'n' : byte == '\t' ? 't' : byte);
    return g_strdup_printf("'%c'", byte);
}

static char *number_text(const Viewer *viewer, Bits bits, const Type *type) {
    for (unsigned i = 0; type->kind == TYPE_ENUM && i < type->enumerator_count; i++)
        if (bits_truncate(bits ^ (uint64_t)type->enumerators[i].value, MIN(type->size, 8)) == 0)
            return text_printable(type->enumerators[i].name);
    if (type->kind == TYPE_BOOL && bits <= 1)
        return g_strdup(bits ? "true" : "false");
    if (type->kind == TYPE_CHAR && type->size == 1)
        return char_text(viewer, (uint8_t)bits, type);
    return integer_text(viewer, bits, type->size, type->is_signed);
}

char *value_of_field(const Viewer *viewer, const Sample *sample, uint64_t at, const Member *field) {
    Range bytes = member_bytes(field);
    unsigned size = MIN(bytes.end - bytes.start, sizeof(Bits));
    Bits defined = 0, mask = field->bit_size < 128 ? ((Bits)1 << field->bit_size) - 1 : ~(Bits)0;
    if (at + size > sample->size)
        return NULL;
    memcpy(&defined, sample->defined + at, size);
    if (~(defined >> field->bit_offset) & mask)
        return NULL;
    Bits bits = sample_bits(sample, at, size) >> field->bit_offset & mask;
    if (field->type->is_signed && !viewer->hex && bits >> (field->bit_size - 1))
        bits |= ~mask;
    if (field->type->kind == TYPE_CHAR)
        return integer_text(viewer, bits, 1, field->type->is_signed);
    return number_text(viewer, bits, field->type);
}

/* An address that has become an integer is still not printed if it depends on the library. */
static char *hidden_text(const Viewer *viewer, Bits bits, unsigned size, ProvenanceTag tag) {
    if (size == viewer->shadow->arch->word && tag != TAG_OPAQUE)
        return pointer_text(viewer, (uint64_t)bits, tag, NULL);
    return g_strdup(phrase_text(viewer->shadow->analysis->templates, PHRASE_ROW_VARIES));
}

static char *untyped_text(const Viewer *viewer, const Sample *sample) {
    unsigned size = sample->size, word = viewer->shadow->arch->word;
    if (size > sizeof(Bits) || (size & (size - 1) && size != X87_BYTES))
        return value_of_bytes(viewer, sample, size);
    if (!sample_is_defined(sample, 0, size))
        return NULL;
    Bits bits = sample_bits(sample, 0, size);
    ProvenanceTag tag = sample_tag(sample, 0, size);
    /* A constant address is loaded as 32 bits, and the rest is cleared. */
    if (!tag && size == word && bits <= UINT32_MAX && sample->tags[0] == TAG_ADDRESS)
        tag = TAG_ADDRESS;
    if (tag_is_hidden(tag))
        return hidden_text(viewer, bits, size, tag);
    if (tag_is_pointer(tag) && (size == word || (size == LANE && tag_kind(tag) <= TAG_GLOBAL)))
        return pointer_text(viewer, (uint64_t)bits, tag, NULL);
    if (size == X87_BYTES)
        return float_text(bits, size);
    Viewer number = *viewer;
    number.hex |= tag == TAG_CANARY || (size == sizeof(Bits) && bits);
    return integer_text(&number, bits, size, true);
}

static char *complex_text(const Sample *sample, uint64_t at, const Type *type) {
    unsigned half = type->size / 2;
    bool is_x87 = type->is_x87 || (type->target && type->target->is_x87);
    unsigned size = is_x87 ? X87_BYTES : half;
    if (size < sizeof(float) || !sample_is_defined(sample, at, size) ||
        !sample_is_defined(sample, at + half, size))
        return NULL;
    g_autofree char *real = float_text(sample_bits(sample, at, size), size);
    g_autofree char *imaginary = float_text(sample_bits(sample, at + half, size), size);
    return g_strconcat(real, imaginary[0] == '-' ? "" : "+", imaginary, "i", NULL);
}

static char *scalar_text(const Viewer *viewer, const Sample *sample, uint64_t at,
                         const Type *type) {
    unsigned size = type->is_x87 ? X87_BYTES : type->size;
    if (size == 0 || size > sizeof(Bits) || !sample_is_defined(sample, at, size))
        return NULL;
    Bits bits = sample_bits(sample, at, size);
    ProvenanceTag tag = sample_tag(sample, at, size);
    if (type->kind == TYPE_POINTER)
        return pointer_text(viewer, (uint64_t)bits, tag, type->target);
    if (tag_is_hidden(tag))
        return hidden_text(viewer, bits, size, tag);
    if (type->kind == TYPE_FLOAT && size >= sizeof(float))
        return float_text(bits, size);
    return number_text(viewer, bits, type);
}

/* Appends an item to a list that is not yet closed. False once the list is long enough. */
static bool append_item(GString *list, const char *name, char *value, const char *separator) {
    g_autofree char *item = value ? value : g_strdup(UNKNOWN);
    if (list->len > 1)
        g_string_append(list, separator);
    bool fits = list->len <= 1 || list->len + strlen(item) <= LONGEST_LIST;
    if (fits && name)
        g_string_append_printf(list, "%s=", name);
    g_string_append(list, fits ? item : "...");
    return fits;
}

static char *close_list(GString *list) {
    return g_string_free(g_string_append_c(list, '}'), FALSE);
}

static char *elements_text(const Viewer *viewer, const Sample *sample, uint64_t at,
                           const Type *element, uint64_t length) {
    GString *list = g_string_new("{");
    const char *separator = element->size == 1 ? "," : ", ";
    for (uint64_t i = 0; i < length; i++, at += element->size) {
        if (at >= SAMPLE_BYTES) {
            append_item(list, NULL, g_strdup("..."), separator);
            break;
        }
        if (!append_item(list, NULL, part_text(viewer, sample, at, element), separator))
            break;
    }
    return close_list(list);
}

static bool is_only_nuls(const Sample *sample, uint64_t at, uint64_t size) {
    for (uint64_t i = at; i < MIN(at + size, sample->size); i++)
        if (sample->bytes[i] & sample->defined[i])
            return false;
    return sample_is_defined(sample, at, 1);
}

static char *chars_text(const Viewer *viewer, const Sample *sample, uint64_t at,
                        const Type *element, uint64_t size) {
    int length = sample_text_length(sample, at, size);
    bool is_plain = !strstr(element->name, "signed") && !strstr(element->name, "int");
    /* Small numbers such as {65, 0, 7} are no string. */
    bool ends_well = length >= 0 && (is_plain || (uint64_t)length == size ||
                                     sample_is_blank(sample, at + length, size - length) ||
                                     is_only_nuls(sample, at + length, size - length));
    if (!ends_well || (length == 0 && !(is_plain && is_only_nuls(sample, at, size))))
        return elements_text(viewer, sample, at, element, size);
    g_autofree char *quoted = text_quote(sample->bytes + at, length, LONGEST_STRING);
    bool is_open = (uint64_t)length < size && at + length < sample->size &&
                   !sample_is_defined(sample, at + length, 1) && length <= LONGEST_STRING;
    return g_strconcat(quoted, is_open ? UNKNOWN : "", NULL);
}

char *value_of_bytes(const Viewer *viewer, const Sample *sample, uint64_t size) {
    const Type *byte = image_scalar_type(viewer->shadow->trace->image, TYPE_INTEGER, 1, false);
    return sample_is_blank(sample, 0, size) ? NULL : chars_text(viewer, sample, 0, byte, size);
}

static char *members_text(const Viewer *viewer, const Sample *sample, uint64_t at,
                          const Type *type) {
    /* Hexadecimal shows how the views of a union share their bytes. */
    Viewer inner = *viewer;
    inner.hex |= type->kind == TYPE_UNION && type->member_count > 1;
    GString *list = g_string_new("{");
    for (unsigned i = 0; i < type->member_count; i++) {
        const Member *member = &type->members[i];
        uint64_t start = at + member->offset;
        if (member->bit_size && !member->name)
            continue;
        char *value = start >= SAMPLE_BYTES ? g_strdup("...")
                      : member->bit_size    ? value_of_field(&inner, sample, start, member)
                                            : part_text(&inner, sample, start, member->type);
        if (!value && type->kind == TYPE_UNION)
            continue;
        if (!append_item(list, member->name, value, ", "))
            break;
    }
    return close_list(list);
}

static char *part_text(const Viewer *viewer, const Sample *sample, uint64_t at, const Type *type) {
    if (sample_is_blank(sample, at, type->size))
        return NULL;
    if (type->kind == TYPE_COMPLEX)
        return complex_text(sample, at, type);
    if (!type_is_aggregate(type))
        return scalar_text(viewer, sample, at, type);
    if (type->kind != TYPE_ARRAY)
        return members_text(viewer, sample, at, type);
    if (type->target->kind == TYPE_CHAR && type->target->size == 1)
        return chars_text(viewer, sample, at, type->target, type->length);
    return elements_text(viewer, sample, at, type->target, type->length);
}

char *value_text(const Viewer *viewer, const Sample *sample, const Type *type) {
    if (sample->size == 0)
        return NULL;
    return type ? part_text(viewer, sample, 0, type) : untyped_text(viewer, sample);
}
