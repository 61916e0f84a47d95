"""Pages against what the C source and the ABI say that they must and must not claim.

In a file of data/expected/, `// with: OPTIONS | OPTIONS` starts a case for each set of options.
The `// says:` and `// never:` lines after it give words to look for outside the source shown.
`// has:` and `// lacks:` do the same for a list of phrases, as `note.leaf`, or of primer files.
"""
import configparser
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

STACKSTEP = os.environ.get("STACKSTEP", "build/stackstep")
CASE = re.compile(r"^// with: (.*)\n((?:// (?:says|never|has|lacks): .*\n)+)", re.M)
PHRASES = configparser.ConfigParser(interpolation=None, strict=False)
PHRASES.read(Path("templates/wording").glob("*.ini"))


def longest_piece(text):
    return max(re.split(r"\{\{\w+\}\}|\n", text), key=len)


def words_of(key):
    group, name = key.split(".")
    text = Path("templates", key).read_text() if name == "md" else PHRASES[group][name]
    return longest_piece(text)


def claims_of(lines):
    for verb, rest in re.findall(r"// (\w+): (.*)", lines):
        if verb in ("says", "never"):
            yield verb, rest
        else:
            for key in rest.split():
                yield "says" if verb == "has" else "never", words_of(key)


def page_of(path, options):
    result = subprocess.run([STACKSTEP, path, *shlex.split(options)], capture_output=True,
                            text=True)
    prose = re.sub(r"^```c\n.*?^```$", "", result.stdout, flags=re.M | re.S)
    return re.sub(" +", " ", prose) or result.stderr


def report(name, faults):
    for fault in faults:
        print("#", fault)
    print("not ok" if faults else "ok", name)


for path in sorted(Path(__file__).parent.glob("data/expected/*.c")):
    for ways, lines in CASE.findall(path.read_text()):
        for options in ways.split(" | "):
            page = page_of(path, options)
            claims = [("says", "### Step"), *claims_of(lines)]
            report(f"{path.name} {options}", [f"{verb}: {words}" for verb, words in claims
                                              if (words in page) != (verb == "says")])

# A program that does nothing meets no note's precondition, and needs next to no primer.
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "bare.s").write_text(".globl main\nmain: ret\n")
    page = page_of(Path(folder, "bare.s"), "")
pieces = [longest_piece(text) for text in PHRASES["note"].values()]
pieces += ["Alignment", "Operand sizes", "Calls and returns", "lower parts", "The frame pointer"]
faults = [piece for piece in pieces if piece in page]
report("a bare program has no note", faults if "### Step" in page else [page])
