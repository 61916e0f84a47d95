/* The example's string literals: what reads as text among its constants, and is no variable. */
#pragma once

#include "image/image.h"

/* Range, by address, each with its NUL. */
GArray *image_literals(const Image *image);
