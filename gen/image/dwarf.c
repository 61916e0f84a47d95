/* Reading the attributes of DIEs. */
#include "image/dwarf.h"

#include <string.h>

#include "base/limits.h"

#define MOST_RANGES 65536

static const char *die_string(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* Some distributions leave debug information in the start files, libgcc and the static libc.
 * picolibc keeps the folders of newlib. */
bool unit_is_example(Dwarf_Die *unit) {
    const char *name = die_string(unit, DW_AT_name);
    const char *folder = die_string(unit, DW_AT_comp_dir);
    const char *producer = die_string(unit, DW_AT_producer);
    return !(name && (strstr(name, "/libgcc/") || strstr(name, "/sysdeps/") ||
                      strstr(name, "/newlib/lib"))) &&
           !(folder && strstr(folder, "/glibc-")) &&
           !(producer && strstr(producer, "-fgnu89-inline -fmerge-all-constants"));
}

GArray *die_ranges(Image *image, Dwarf_Die *die) {
    GArray *ranges = image_array(image, sizeof(Range));
    Dwarf_Addr base = 0;
    Range range;
    for (ptrdiff_t at = 0, seen = 0;
         seen < MOST_RANGES && (at = dwarf_ranges(die, at, &base, &range.start, &range.end)) > 0;
         seen++) {
        range = (Range){image->bias + range.start, image->bias + range.end};
        const ElfSection *section = ranges_find(image->tables->sections, range.start);
        if (section && section->executable && section->data && range.start < range.end &&
            range.end <= section->range.end)
            g_array_append_val(ranges, range);
    }
    return ranges;
}

const char *die_name(Image *image, Dwarf_Die *die) {
    const char *name = die_string(die, DW_AT_name);
    g_autofree char *cut =
        name && *name ? g_strndup(name, strnlen(name, LIMIT_SYMBOL_LENGTH)) : NULL;
    return image_string(image, cut);
}

uint64_t die_number(Dwarf_Die *die, unsigned name, uint64_t otherwise) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number) == 0 ? number
                                                                                      : otherwise;
}

bool die_flag(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    bool flag = false;
    return dwarf_formflag(dwarf_attr_integrate(die, name, &attribute), &flag) == 0 && flag;
}

bool die_follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target) {
    Dwarf_Attribute attribute;
    return dwarf_attr_integrate(die, name, &attribute) && attribute.form != DW_FORM_GNU_ref_alt &&
           dwarf_formref_die(&attribute, target);
}

GArray *die_children(Dwarf_Die *die) {
    GArray *children = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    Dwarf_Die child;
    for (int status = dwarf_child(die, &child); status == 0;
         status = dwarf_siblingof(&child, &child))
        g_array_append_val(children, child);
    return children;
}

/* gcc writes a negative constant as signed data, and any other with its high bits zero. */
static bool read_constant(Dwarf_Attribute *attribute, Bits *value) {
    Dwarf_Block block;
    Dwarf_Sword negative = 0;
    Dwarf_Word positive = 0;
    if (dwarf_formblock(attribute, &block) == 0) {
        memcpy(value, block.data, MIN(block.length, sizeof *value));
        return block.length <= sizeof *value;
    }
    if (attribute->form == DW_FORM_sdata || attribute->form == DW_FORM_implicit_const) {
        bool read = dwarf_formsdata(attribute, &negative) == 0;
        *value = (Bits)negative;
        return read;
    }
    bool read = dwarf_formudata(attribute, &positive) == 0;
    *value = positive;
    return read;
}

static void read_expressions(Image *image, LocationList *list) {
    list->expressions = image_array(image, sizeof(Expression));
    Dwarf_Addr base = 0;
    Expression item;
    for (ptrdiff_t at = 0;
         list->expressions->len < MOST_RANGES &&
         (at = dwarf_getlocations(&list->attribute, at, &base, &item.range.start, &item.range.end,
                                  &item.operations, &item.count)) > 0;) {
        list->is_fixed = item.range.start == 0 && item.range.end == (Dwarf_Addr)-1;
        if (!list->is_fixed)
            item.range = (Range){image->bias + item.range.start, image->bias + item.range.end};
        g_array_append_val(list->expressions, item);
    }
}

LocationList *die_locations(Image *image, Dwarf_Die *die, unsigned name) {
    LocationList list = {.die = dwarf_dieoffset(die)};
    Dwarf_Die origin;
    if (die_follow(die, DW_AT_abstract_origin, &origin))
        list.origin = dwarf_dieoffset(&origin);
    if (dwarf_attr(die, name, &list.attribute))
        read_expressions(image, &list);
    else if (!dwarf_attr_integrate(die, DW_AT_const_value, &list.attribute) ||
             !read_constant(&list.attribute, &list.constant))
        return NULL;
    return memcpy(image_allocate(image, sizeof list), &list, sizeof list);
}
