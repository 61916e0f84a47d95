/* Going through a GArray. */
#pragma once

#include <glib.h>

/* `item` points to each element in turn. */
#define FOR_EACH_IN(Element, item, array)                                                          \
    for (__typeof__(Element) *(item) = (Element *)(void *)(array)->data;                           \
         (item) && (item) < (Element *)(void *)(array)->data + (array)->len; (item)++)
