"""The tree is as docs/architecture.md describes it."""
import collections
import pathlib
import re
import subprocess

GEN = pathlib.Path("gen")
SOURCES = {str(path.relative_to(GEN)): path.read_text() for path in sorted(GEN.rglob("*.[ch]"))}
TYPEDEF = re.compile(r"^(?:\} |typedef [^;(\n]*?)\**([A-Z]\w+)(?:;|\()", re.MULTILINE)


def includes_down_the_table(sources):
    folders = re.findall(r"^\| `(\w+)/` \|", pathlib.Path("docs/architecture.md").read_text(), re.M)
    for name, text in sources.items():
        own = name.split("/")[0]
        allowed = folders[:folders.index(own) + 1] if own in folders else []
        for folder in re.findall(r'^#include "(\w+)/', text, re.MULTILINE):
            if folder not in allowed:
                yield f"{name} includes {folder}/"


def types_with_two_meanings(sources):
    homes = collections.defaultdict(list)
    for name, text in sources.items():
        for type_name in set(TYPEDEF.findall(text)):
            homes[type_name].append(name)
    return [f"{type_name} in {names}" for type_name, names in homes.items() if len(names) > 1]


def clashes_between_headers(sources):
    flags = subprocess.check_output(
        ["make", "-s", "--eval", "flags: $(PHRASE_LIST); @echo $(COMPILE_FLAGS)", "flags"],
        text=True).split()
    unit = "".join(f'#include "{name}"\n' if name in SOURCES else text
                   for name, text in sources.items() if name.endswith(".h"))
    return subprocess.run(["cc", *flags, "-fsyntax-only", "-w", "-xc", "-"], input=unit,
                          capture_output=True, text=True).stderr.splitlines()


WRONG_FILE = {"base/wrong.h": '#include "cli/cli.h"\ntypedef int Range;\n'}

for number, check in enumerate(
        [includes_down_the_table, types_with_two_meanings, clashes_between_headers], 1):
    faults = list(check(SOURCES))
    if len(list(check(SOURCES | WRONG_FILE))) <= len(faults):
        faults.append("a wrong file goes unnoticed")
    for fault in faults:
        print("#", fault)
    print("not ok" if faults else "ok", number, "no", check.__name__.replace("_", " "))
