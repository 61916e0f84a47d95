"""Seeded C programs that are free of undefined behaviour on every target.

Every expression carries a bound on its magnitude, and signed arithmetic is written only where the
bounds show that it cannot overflow. Conversions that do not fit are left in: they are defined by
the implementation, and are where pages go wrong.
"""

import random
from dataclasses import dataclass

# The most bits that each has on any target. `long` may have as few as 32.
INTEGERS = {"_Bool": 1, "char": 8, "signed char": 8, "unsigned char": 8, "short": 16,
            "unsigned short": 16, "int": 32, "unsigned": 32, "long": 64, "unsigned long": 64,
            "long long": 64, "unsigned long long": 64}
FLOATS = ["float", "double"]
WORDS = ["hi", "stack", "hello", "a b c", "frame 12", "overflowing"]
HEAD = """#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) static int total(int count, ...) {
    va_list rest;
    va_start(rest, count);
    int sum = 0;
    while (count-- > 0)
        sum += va_arg(rest, int) % 1000;
    va_end(rest);
    return sum;
}
"""


@dataclass
class Expression:
    text: str
    bits: int  # its magnitude is at most 2 ** bits


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.count = 0
        self.integers, self.floats, self.arrays, self.strings = [], [], [], []
        self.functions = []

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def integer_type(self):
        return self.pick([*INTEGERS, "int", "int", "int"])

    def constant(self):
        size = self.pick([10, 10, 300, 70000, 2 ** 31 - 1])
        return str(self.random.randint(-size, size))

    def real(self):
        return str(self.random.randint(-800, 800) / self.pick([2, 8, 10]))

    def index(self, length):
        return f"(unsigned){self.pick(self.integers).text} % {length}"

    def place(self):
        if self.arrays and self.random.random() < 0.2:
            name, length, bits = self.pick(self.arrays)
            return Expression(f"{name}[{self.index(length)}]", bits)
        return self.pick(self.integers)

    def arithmetic(self, first, second):
        sign = self.pick("+-*")
        bits = first.bits + second.bits if sign == "*" else max(first.bits, second.bits) + 1
        if bits < 31:
            return Expression(f"({first.text} {sign} {second.text})", bits)
        if bits < 63 and self.random.random() < 0.5:
            return Expression(f"((long long){first.text} {sign} {second.text})", bits)
        if self.random.random() < 0.5:
            return Expression(f"((int)({first.text} % 1000) {sign} (short){second.text})", 27)
        if max(first.bits, second.bits) <= 32:
            return Expression(f"((unsigned){first.text} {sign} (unsigned){second.text})", 32)
        return Expression(f"((unsigned long long){first.text} {sign} {second.text})", 64)

    def integer(self, depth=2):
        """An unsigned operand can make a small negative one huge, hence the bounds of 32 and 64."""
        if depth == 0:
            return self.place()
        a, b = self.integer(depth - 1), self.integer(self.random.randrange(depth))
        widest, c_type = max(a.bits, b.bits), self.integer_type()
        divisor, shift = self.pick([2, 3, 4, 5, 7, 8, 10, 16, 100]), self.random.randint(1, 12)
        mixed = 64 if widest > 32 else widest + (widest < 32)
        return self.pick([
            lambda: self.arithmetic(a, b),
            lambda: self.arithmetic(a, b),
            lambda: self.arithmetic(a, Expression(str(divisor), 7)),
            lambda: Expression(f"({a.text} {self.pick('/%')} {divisor})", a.bits),
            lambda: Expression(f"({a.text} {self.pick('/%')} (int)(({b.text} & 15) + 1))", a.bits),
            lambda: Expression(f"({a.text} >> {shift})", a.bits),
            lambda: Expression(f"((unsigned){a.text} << {shift})", 32),
            lambda: Expression(f"({a.text} {self.pick('&|^')} {b.text})", mixed),
            lambda: Expression(f"(({c_type}){a.text})", INTEGERS[c_type]),
            lambda: Expression(f"(-(short){a.text})", 16),
            lambda: Expression(f"(~{a.text})", a.bits + (a.bits < 32)),
            lambda: Expression(f"({self.condition()})", 1),
            lambda: Expression(f"({self.condition()} ? {a.text} : {b.text})", mixed),
            lambda: Expression(f"((int){self.pick(self.floats)})", 25),
            lambda: a,
        ])()

    def floating(self):
        """Halving keeps every variable below 2 ** 24, however often it is assigned."""
        a, b = self.pick(self.floats), self.pick(self.floats)
        return self.pick([f"({a} + {b}) / 2", f"{a} * 0.5f - {self.real()}", f"-{a}",
                          f"(short){self.place().text}", f"{a} / 4 + (char){self.place().text}"])

    def condition(self):
        relation = self.pick(["<", "<=", ">", ">=", "==", "!="])
        a, b = self.place().text, self.place().text
        return self.pick([f"{a} {relation} {b}", f"{a} {relation} {self.constant()}",
                          f"{self.pick(self.floats)} {relation} {self.real()}",
                          f"({a} & {self.pick([1, 4, 128])}) != 0", f"{a} {relation} 0 && {b}"])

    def call(self):
        name, types = self.pick(self.functions)
        arguments = [self.floating() if c_type in FLOATS else
                     "&shared" if "*" in c_type else self.integer(1).text for c_type in types]
        return f"{self.pick(self.integers).text} = {name}({', '.join(arguments)});"

    def loop(self, depth):
        counter, (name, length, _) = self.name("i"), self.pick(self.arrays)
        return [f"for (int {counter} = 0; {counter} < {min(length, 3)}; {counter}++) {{",
                f"    {name}[{counter}] = {self.integer(1).text};", *self.block(1, depth), "}"]

    def statement(self, depth):
        place, text = self.place().text, self.pick(self.strings)
        small = [e.text for e in self.integers if 1 < e.bits < 31] or ["shared.low"]
        choices = 5 * [lambda: [f"{place} = {self.integer(self.pick([0, 1, 1, 2])).text};"]] + [
            lambda: [f"{place} = {self.constant()};"],
            lambda: [f"{self.pick(small)}{self.pick(['++', '--', ' += 100', ' *= 3'])};"],
            lambda: [f"{place} {self.pick(['/= 3', '%= 7', '>>= 2', '^= 0x55', '|= 9'])};"],
            lambda: [f"{self.pick(self.floats)} = {self.floating()};"],
            lambda: [f"{text}[{self.index(2)}] = '{self.pick('xyzQ7')}';"],
            lambda: [f"{place} = strlen({text}) + {text}[1];"],
            lambda: [f"{place} = total(2, (int){self.place().text}, {self.constant()});"],
            lambda: [f'printf("%d %u %lld %.2f %s\\n", (int){place}, (unsigned){self.place().text},'
                     f" (long long){self.place().text}, {self.pick(self.floats)}, {text});"]]
        if self.functions:
            choices += 2 * [lambda: [self.call()]]
        if depth:
            choices += [lambda: self.loop(depth - 1)] + 2 * [lambda: [
                f"if ({self.condition()}) {{", *self.block(1, depth - 1), "} else {",
                *self.block(1, depth - 1), "}"]]
        return self.pick(choices)()

    def block(self, count, depth):
        return ["    " + line for _ in range(count) for line in self.statement(depth)]

    def declare(self, c_type, stem):
        name = self.name(stem)
        if c_type in FLOATS:
            self.floats.append(name)
        else:
            self.integers.append(Expression(name, INTEGERS[c_type]))
        return f"{c_type} {name}"

    def use_record(self, prefix):
        self.integers += [Expression(prefix + name, bits) for name, bits in self.members]

    def variables(self):
        lines = [f"{self.declare(self.integer_type(), 'n')} = {self.constant()};" for _ in range(3)]
        lines.append(f"{self.declare(self.pick(FLOATS), 'real')} = {self.real()};")
        c_type, array, length = self.integer_type(), self.name("list"), self.random.randint(2, 5)
        values = ", ".join(self.constant() for _ in range(length))
        pointer, text = self.name("at"), self.name("text")
        self.arrays.append((array, length, INTEGERS[c_type]))
        self.strings.append(text)
        self.integers.append(Expression(f"(*{pointer})", INTEGERS[c_type]))
        return [*lines, f"{c_type} {array}[{length}] = {{{values}}};",
                f"{c_type} *{pointer} = &{array}[{self.random.randrange(length)}];",
                f'char {text}[] = "{self.pick(WORDS)}";']

    def function(self):
        outer = [list(scope) for scope in (self.integers, self.floats, self.arrays, self.strings)]
        name = self.name("work")
        types = [self.pick([*INTEGERS, *FLOATS]) for _ in range(self.pick([1, 2, 3, 8]))]
        parameters = [self.declare(c_type, "arg") for c_type in types] + ["struct record *record"]
        self.use_record("record->")
        lines = [f"__attribute__((noinline)) {self.integer_type()} {name}("
                 f"{', '.join(parameters)}) {{",
                 *("    " + line for line in self.variables()), *self.block(4, 1),
                 f"    return {self.integer().text};", "}", ""]
        self.integers, self.floats, self.arrays, self.strings = outer
        self.functions.append((name, [*types, "struct record *"]))
        return lines

    def record(self):
        first, second = self.integer_type(), self.integer_type()
        low, high = self.random.randint(2, 9), self.random.randint(2, 12)
        self.members = [("first", INTEGERS[first]), ("second", INTEGERS[second]),
                        ("low", low), ("high", high)]
        return [f"struct record {{ {first} first; unsigned low : {low}; int high : {high}; "
                f"{second} second; }};", f"struct record shared = {{{self.constant()}, 1, -1, 2}};"]

    def program(self):
        lines = [HEAD, *self.record()]
        lines += [f"{self.declare(self.integer_type(), 'global')} = {self.constant()};"
                  for _ in range(3)] + [""]
        lines += self.function() + self.function()
        lines += ["int main(void) {", "    struct record own = shared;",
                  "    struct record *block = calloc(1, sizeof *block);",
                  *("    " + line for line in self.variables())]
        self.use_record("own.")
        self.use_record("block->")
        lines += [*self.block(30, 2), "    " + self.call(),
                  f"    int status = {self.integer().text} & 63;", "    free(block);",
                  "    return status;", "}", ""]
        return "\n".join(lines)


def program(seed):
    return Generator(seed).program()
