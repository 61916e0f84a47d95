/* One function for each format. `builds[1]` is the second build of --compare, or NULL. */
#pragma once

#include "layout/picture.h"

GString *markdown_render(const Lesson *const builds[2]);
GString *json_render(const Lesson *const builds[2]);
GString *html_render(const Lesson *const builds[2]);
GString *svg_render(const Lesson *const builds[2], Size *size, GError **error);
GString *png_from_svg(const GString *svg, Size size, GError **error);
