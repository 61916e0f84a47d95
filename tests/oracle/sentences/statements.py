"""Where the loops and the `else` branches of a C source lie, by parsing its statements."""

import functools
import re
from dataclasses import dataclass

TOKEN = re.compile(r"""//.*|/\*(?s:.*?)\*/|^ *#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S""",
                   re.M)
CLOSERS = {"(": ")", "{": "}"}


@dataclass
class Statement:
    keyword: str
    first: int
    last: int

    def holds(self, line):
        return self.first <= line <= self.last


def past_brackets(words, at):
    closer, at = CLOSERS[words[at]], at + 1
    while words[at] != closer:
        at = past_brackets(words, at) if words[at] in CLOSERS else at + 1
    return at + 1


def past_statement(words, at):
    if words[at] == "{":
        return past_brackets(words, at)
    if words[at] == "else":
        return past_statement(words, at + 1)
    if words[at] == "do":
        return past_statement(words, past_statement(words, at + 1))
    if words[at] in ("if", "for", "while", "switch"):
        end = past_statement(words, past_brackets(words, at + 1))
        return past_statement(words, end) if words[at] == "if" and words[end] == "else" else end
    while words[at] != ";":
        at = past_brackets(words, at) if words[at] in CLOSERS else at + 1
    return at + 1


@functools.cache
def statements(source):
    tokens = [token for token in TOKEN.finditer(source) if not re.match(r"/[/*]| *#", token[0])]
    words = [token[0] for token in tokens]

    def line(at):
        return source.count("\n", 0, tokens[at].start()) + 1
    return [Statement(word, line(at), line(past_statement(words, at) - 1))
            for at, word in enumerate(words) if word in ("for", "while", "do", "else")]


def loops_around(source, line):
    return [found for found in statements(source) if found.keyword != "else" and found.holds(line)]


def elses_around(source, line):
    return [found for found in statements(source) if found.keyword == "else" and found.holds(line)]
