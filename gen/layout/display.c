#include "layout/display.h"

Shape *shape_add(Shape *parent, Shape shape) {
    Shape *copy = g_memdup2(&shape, sizeof shape);
    copy->children = g_ptr_array_new_with_free_func((GDestroyNotify)shape_free);
    if (parent)
        g_ptr_array_add(parent->children, copy);
    return copy;
}

void shape_free(Shape *shape) {
    g_ptr_array_unref(shape->children);
    g_free(shape->text);
    g_free(shape);
}

Shape *shape_add_rectangle(Shape *parent, int x, int y, Size size, Style style, const char *fill,
                           const char *stroke) {
    return shape_add(parent, (Shape){SHAPE_RECTANGLE, style, x, y, size, fill, .stroke = stroke});
}

void shape_add_text(Shape *parent, int x, int y, Style style, const char *color, const char *text) {
    if (*text)
        shape_add(parent, (Shape){SHAPE_TEXT, style, x, y, .fill = color, .text = g_strdup(text)});
}
