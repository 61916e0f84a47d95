"""Holds the phrases of templates/wording/ to the code: each is used, and is given what it names.

The compiler finds a phrase that is missing.
"""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CODE = "\n".join(path.read_text() for path in sorted((ROOT / "gen").rglob("*.[ch]")))

# No page says these, but an author's overrides may name them and must still load.
KEPT_FOR_OVERRIDES = {
    f"PHRASE_COMMENT_{key}" for key in ("CONVERT", "LINE", "SELECT", "UPDATE", "WIDEN")
} | {"PHRASE_NAME_PART"}


def read_phrases():
    phrases = {}
    for path in (ROOT / "templates/wording").glob("*.ini"):
        group = ""
        for line in path.read_text().splitlines():
            if line.startswith("["):
                group = line.strip("[]")
            elif "=" in line and not line.startswith("#"):
                key, text = line.split("=", 1)
                phrases[re.sub(r"\W", "_", f"PHRASE_{group}_{key}").upper()] = text
    return phrases


def used_phrases():
    rows = re.findall(r"ROW\((\w+), (\"?)", (ROOT / "gen/analysis/event.h").read_text())
    events = {f"PHRASE_EVENT_{'TITLE_' if is_kind else ''}{name}" for name, is_kind in rows}
    return events | set(re.findall(r"\bPHRASE_\w+", CODE))


def arguments_at(start):
    """The arguments of the call whose bracket opens just before `start`."""
    arguments, depth = [""], 0
    for token in re.compile(r'"(?:\\.|[^"\\])*"|.', re.S).finditer(CODE, start):
        depth += (token[0] in "({[") - (token[0] in ")}]")
        if depth < 0:
            break
        if depth == 0 and token[0] == ",":
            arguments.append("")
        else:
            arguments[-1] += token[0]
    return arguments


def missing_arguments(phrases):
    for call in re.finditer(r"\b(?:SAY|NOTE|phrase_fill)\(", CODE):
        _, choice, *rest = arguments_at(call.end())
        given = set(re.findall(r'^\s*\{?"(\w+)"', "\n".join(rest), re.M))
        for phrase in re.findall(r"\bPHRASE_\w+", choice):
            for name in set(re.findall(r"\{\{(\w+)\}\}", phrases[phrase])) - given:
                yield f"{phrase} is given no {name}"


def report(number, title, faults):
    print(f"{'not ok' if faults else 'ok'} {number} {title}")
    for fault in sorted(faults):
        print(f"# {fault}")
    return not faults


def main():
    phrases = read_phrases()
    unused = set(phrases) - used_phrases()
    passed = [
        report(1, "every phrase is used", unused ^ KEPT_FOR_OVERRIDES),
        report(2, "a phrase is given all that it names", set(missing_arguments(phrases))),
    ]
    raise SystemExit(not all(passed))


main()
