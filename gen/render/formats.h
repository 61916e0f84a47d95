/* The printers that render.c lists. */
#pragma once

#include "layout/display.h"
#include "lesson/outline.h"

GString *markdown_print(const Outline *outline);
GString *html_print(const Outline *outline);
GString *json_print(const Outline *outline);

GString *svg_print(const Shape *picture, const Templates *templates, GError **error);
GString *png_print(const Shape *picture, const Templates *templates, GError **error);
