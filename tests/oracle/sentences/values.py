"""Whether a value, as the page writes it, is the one that the process has.

A value with a C type must be shown as that type has it: 200 is not -56. Bits that have no type may
be shown as signed, unsigned or floating.
"""

import codecs
import math
import re
import struct

import gdb

from expressions import split_list
from machine import Bits, FloatPair, Unknown, memory

INTEGER = re.compile(r"-?\d+")
HEXADECIMAL = re.compile(r"-?0x[0-9a-f]+")
FLOAT = re.compile(r"-?(?:\d+(?:\.\d+)?e[-+]?\d+|\d+\.\d+|inf|nan|NaN)")
CHARACTER = re.compile(r"'(\\.[0-9a-f]*|[^\\])'")
STRING = re.compile(r'"((?:\\.|[^"\\])*)"(\?|…|\.\.\.)?')
WITHHELD = re.compile(r"\?|…|\.\.\.|\([\w ]+\)")
WORDS = {"true": 1, "false": 0, "NULL": 0}
AGGREGATES = gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION


def unescape(text):
    return codecs.escape_decode(text.encode())[0]


def kind_of(value):
    return None if isinstance(value, Bits) else value.type.strip_typedefs().code


def literal_number(shown):
    """The number that a literal spells, or None."""
    if INTEGER.fullmatch(shown) or HEXADECIMAL.fullmatch(shown):
        return int(shown, 16 if "x" in shown else 10)
    if FLOAT.fullmatch(shown):
        return float(shown)
    if character := CHARACTER.fullmatch(shown):
        return unescape(character[1])[0]
    return WORDS.get(shown)


def number_of(value):
    """A scalar's number. An array or a function gives its address, as in C."""
    kind = kind_of(value)
    if kind is None:
        return value.value
    if kind == gdb.TYPE_CODE_FLT:
        return float(value)
    if kind in (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_FUNC) and value.address is not None:
        return int(value.address)
    if kind in AGGREGATES:
        raise Unknown("not a scalar")
    return int(value)


def size_of(value):
    return value.size if isinstance(value, Bits) else value.type.sizeof


def address_of(value):
    if value.address is None:
        raise Unknown("it has no address")
    return int(value.address)


def bits_of(value):
    """A value's bytes, with its type taken away."""
    kind, size = kind_of(value), size_of(value)
    if kind is None:
        return value
    if kind == gdb.TYPE_CODE_FUNC:
        return bits_of(value.address)
    if kind == gdb.TYPE_CODE_FLT and size <= 8:
        data = struct.pack("f" if size == 4 else "d", float(value))
    elif kind == gdb.TYPE_CODE_ARRAY:
        count = size // value[0].type.sizeof if size else 0
        data = b"".join(bits_of(value[i]).bytes() for i in range(min(count, 4096)))
    elif kind in AGGREGATES or size > 8:
        as_bytes = value.cast(gdb.lookup_type("unsigned char").array(size - 1))
        data = bytes(int(as_bytes[i]) for i in range(size))
    else:
        return Bits(int(value) % 256 ** size, size)
    return Bits(int.from_bytes(data, "little"), size)


def single(number):
    return struct.unpack("f", struct.pack("f", number))[0] if abs(number) < 3.4e38 else number


def is_close(first, second, tolerance=1e-6):
    return math.isclose(first, second, rel_tol=tolerance) or first != first and second != second


def float_agrees(number, actual):
    if isinstance(actual, Bits):
        data = actual.bytes()
        if actual.size in (10, 12):
            return float_agrees(number, gdb.Value(data.ljust(16), gdb.lookup_type("long double")))
        forms = ("f", single(number)), ("d", number)
        return any(is_close(struct.unpack_from(form, data)[0], wanted, 0)
                   for form, wanted in forms if struct.calcsize(form) <= actual.size) or \
            actual.size == 16 and is_close(
                float(gdb.Value(data.ljust(16), gdb.lookup_type("long double"))), number, 1e-15)
    if actual.address is None or size_of(actual) > 8:  # computed, perhaps with excess precision
        return is_close(number, float(number_of(actual)))
    return is_close(single(number) if size_of(actual) == 4 else number, number_of(actual), 0)


def integer_agrees(shown, number, actual):
    is_pattern = not INTEGER.fullmatch(shown)  # hexadecimal and characters have no sign
    if isinstance(actual, Bits):
        sizes = (4, 8, 16) if actual.size == 16 else (actual.size,)
        if shown[0] in "'tf":
            sizes = (1,)
        return any(number in (actual.low(size).value, actual.low(size).signed) for size in sizes)
    if kind_of(actual) in AGGREGATES:
        return integer_agrees(shown, number, bits_of(actual)) or number == number_of(actual)
    if is_pattern and (shown[0] == "'" and number_of(actual) == number - 256
                       or "x" in shown and bits_of(actual).value == number):
        return True
    return number == number_of(actual)


def string_agrees(shown, actual):
    match = STRING.fullmatch(shown)
    wanted = unescape(match[1]) + (b"" if match[2] else b"\0")
    if kind_of(actual) is None or kind_of(actual) in AGGREGATES:
        data = bits_of(actual).bytes()
        if data.startswith(wanted) or data == unescape(match[1]):
            return True
    try:
        return memory(number_of(actual) % 2 ** 64, len(wanted)) == wanted
    except gdb.MemoryError:
        return False


def members_agree(run, shown, actual):
    items = split_list(shown[1:-1])
    if kind_of(actual) not in AGGREGATES:
        return lanes_agree(run, items, bits_of(actual))
    c_type = actual.type.strip_typedefs()
    for index, item in enumerate(items):
        if WITHHELD.fullmatch(item):
            continue
        if named := re.fullmatch(r"(\w+) ?= ?(.*)", item):
            item, member = named[2], actual[named[1]]
        else:
            member = actual[index if c_type.code == gdb.TYPE_CODE_ARRAY else c_type.fields()[index]]
        if not WITHHELD.fullmatch(item) and not agrees(run, item, member):
            return False
    return True


def lanes_agree(run, items, bits):
    if bits.size % len(items) or any(literal_number(item) is None for item in items):
        raise Unknown("members of bytes that have no type")
    return any(all(agrees(run, item, Bits(bits.value >> 8 * size * i, bits.size).low(size))
                   for i, item in enumerate(items))
               for size in (1, 2, 4, 8) if size * len(items) <= bits.size)


def agrees(run, shown, actual):
    if WITHHELD.fullmatch(shown):
        raise Unknown("the page withholds the value")
    if kind_of(actual) is not None and actual.is_optimized_out and shown[0] != "{":
        raise Unknown("optimized out")
    number = literal_number(shown)
    if isinstance(number, float):
        return float_agrees(number, actual)
    if number is not None and isinstance(actual, FloatPair) and abs(number) < 2 ** 32:
        return integer_agrees(shown, number, actual.low(4))
    if number is not None:
        return integer_agrees(shown, number, actual)
    if STRING.fullmatch(shown):
        return string_agrees(shown, actual)
    if shown[0] == "{":
        return members_agree(run, shown, actual)
    return run.pointers.agrees(shown, actual)
