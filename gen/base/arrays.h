/* Going through GLib's arrays. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `item` points to each element in turn. */
#define FOR_EACH_IN(Element, item, array)                                                          \
    for (__typeof__(Element) *(item) = (Element *)(void *)(array)->data;                           \
         (item) && (item) < (Element *)(void *)(array)->data + (array)->len; (item)++)

/* The same for a GPtrArray: `item` is each of its pointers in turn. */
#define FOR_EACH_POINTER(Element, item, array)                                                     \
    for (__typeof__(Element) **item##_at = (__typeof__(Element) **)(array)->pdata, *(item);        \
         item##_at && item##_at < (__typeof__(Element) **)(array)->pdata + (array)->len &&         \
         ((item) = *item##_at, true);                                                              \
         item##_at++)
