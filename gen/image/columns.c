#include "image/columns.h"

#include "image/dwarf.h"

unsigned *image_columns(const Image *image) {
    unsigned *columns = g_new0(unsigned, image->instructions->len + 1);
    g_autoptr(GArray) units = image->tables->object ? object_units(image->tables->object) : NULL;
    for (unsigned i = 0; units && i < image->instructions->len; i++) {
        const Instruction *instruction = image->instructions->pdata[i];
        int column = 0;
        FOR_EACH_IN (Dwarf_Die, unit, units)
            dwarf_linecol(dwarf_getsrc_die(unit, instruction->address - image->bias), &column);
        columns[i] = (unsigned)MAX(column, 0);
    }
    return columns;
}
