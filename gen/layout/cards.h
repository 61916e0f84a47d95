/* A page as a picture: a card for each chosen step, alone or in rows on a poster. */
#pragma once

#include "layout/display.h"
#include "lesson/outline.h"

/* A group with the picture's size, and with its title as its text. */
Shape *cards_lay_out(const Outline *outline, GError **error);

/* Such a group for each chosen step, with no margin. A poster is still one picture. */
GPtrArray *cards_lay_out_apart(const Outline *outline, GError **error);
