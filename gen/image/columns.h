/* The columns of the line table, which tell two statements on a line apart. */
#pragma once

#include "image/image.h"

/* For each of the image's instructions, by index. They count bytes from 1, and 0 is unknown. */
unsigned *image_columns(const Image *image);
