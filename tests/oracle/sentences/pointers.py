"""Pointers as the page names them: `&x`, `buf+3`, `&fact#2.n`, `heap#1+1`, a function."""

import re

import gdb

from machine import Unknown, memory
from values import AGGREGATES, STRING, bits_of, kind_of, number_of, unescape

HEAP = re.compile(r"&?heap#(\d+)(?:\+(\d+)|\[(\d+)\])?(.*)")
OWNED = re.compile(r"(&?)(\w+)(?:#\d+)?\.(.+)")


class Pointers:
    def __init__(self, expressions):
        self.expressions = expressions
        self.blocks = {}  # the page's number -> the real address, learnt when it is allocated
        self.sizes = {}
        self.allocated_on, self.freed_on = {}, {}  # lines

    def in_block(self, shown, address, stride):
        """`stride` is the size of what the pointer points to, or None if it has no type."""
        number, offset, index, member = HEAP.fullmatch(shown).groups()
        if number not in self.blocks:
            raise Unknown("the block's allocation was not seen")
        distance, count = address - self.blocks[number], int(offset or index or 0)
        if not member and (count == 0 or stride and distance == count * stride):
            return distance == count * (stride or 0)
        if distance < count or not member and distance % count:
            return False
        raise Unknown("the type of a heap block")

    def targets(self, shown):
        owned = OWNED.fullmatch(shown)
        symbol = owned and (gdb.lookup_global_symbol(owned[2])
                            or gdb.lookup_static_symbol(owned[2]))
        if symbol and symbol.is_function:
            return self.expressions.values_in(owned[2], owned[1] + owned[3])
        return self.expressions.values(shown)

    def agrees(self, shown, actual):
        shown = shown.removesuffix(" (freed)")
        if shown.endswith("(stale)"):
            raise Unknown("gdb forgets a frame that has ended")
        is_record = kind_of(actual) in AGGREGATES[1:]
        address = (bits_of(actual).value if is_record else number_of(actual)) % 2 ** 64
        if HEAP.fullmatch(shown):
            is_pointer = kind_of(actual) == gdb.TYPE_CODE_PTR
            stride = actual.type.strip_typedefs().target().sizeof if is_pointer else None
            return self.in_block(shown, address, stride)
        if text := re.fullmatch(STRING.pattern + r"\+(\d+)", shown):
            wanted = unescape(text[1])
            return memory(address - int(text[3]), len(wanted)) == wanted
        return any(number_of(target) % 2 ** 64 == address for target in self.targets(shown))
