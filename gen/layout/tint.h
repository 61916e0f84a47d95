/* The colors of boxes, which both kinds of picture share. */
#pragma once

#include "layout/diagram.h"
#include "layout/display.h"

#define COLOR_CHANGED "#ffe9a3"
#define COLOR_DAMAGED "#fde3df"

typedef struct {
    const char *fill, *strong, *edge, *ink;
} Tint;

static const Tint frame_tints[BAND_TINTS] = {
    {"#edf3fc", "#d5e4f8", "#7fa5d6", "#0e3b77"}, {"#ecfaf3", "#cff0df", "#6dbb94", "#0b5a33"},
    {"#f5effc", "#e6d7f7", "#ab88d1", "#471476"}, {"#ebf8fa", "#cdeef2", "#68b5be", "#0b5660"},
    {"#fceff6", "#f7d7e9", "#d186b1", "#76124b"},
};
static const Tint neutral_tint = {"#f4f5f6", "#e5e7ea", "#a0a6b0", "#3d434c"};
static const Tint stale_tint = {"#ffffff", "#f4f5f6", "#a0a6b0", COLOR_SOFT};
