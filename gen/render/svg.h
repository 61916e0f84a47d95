/* SVG a shape at a time, for what keeps the shapes apart. */
#pragma once

#include "layout/display.h"

void svg_append_shape(GString *out, const Shape *shape);
