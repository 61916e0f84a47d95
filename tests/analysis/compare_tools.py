"""Runs the programs of data/bugs/ under stackstep, ASan with UBSan, and valgrind, and writes into
the document that is named how often each tool's first report is on the line marked `// BUG`."""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
STACKSTEP = os.environ.get("STACKSTEP", str(HERE.parents[1] / "build/stackstep"))
TABLE = re.compile(r"^\| Kind of bug \|.*\n(?:\|.*\n)+", re.M)
# The other two name where a lost block was allocated, and that counts.
LEAK_REPORT = re.compile(r"detected memory leaks|are definitely lost")


def run(*command: object, folder: str = ".") -> str:
    done = subprocess.run([str(word) for word in command], stdin=subprocess.DEVNULL, timeout=120,
                          capture_output=True, text=True, errors="replace", cwd=folder)
    return done.stdout + done.stderr


def report_of_build(program: Path, flags: list[str], runner: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["gcc", "-w", "-O0", "-g", *flags, program, "-o", f"{folder}/a"], check=True)
        return run(*runner, f"{folder}/a", folder=folder)  # some of them write files


def judge(program: Path) -> tuple[str, list[bool]]:
    before, kind = re.split(r"// BUG ([\w-]+)", program.read_text())[:2]
    line = str(before.count("\n") + 1)

    def blames(report: str, pattern: str) -> bool:
        first = re.search(pattern, report)
        return bool(first and first[1] == line
                    or kind == "memory-leak" and LEAK_REPORT.search(report))

    place = re.escape(program.name) + r":(\d+)"
    page = run(STACKSTEP, program, "--no-cache", "--steps", "end", "--cflags", "-w")
    sanitized = report_of_build(program, ["-fsanitize=address,undefined"], [])
    checked = report_of_build(program, [], ["valgrind", "-q", "--leak-check=full"])
    return kind, [blames(page, r"(?m)^- At step [\d,]+, on line (\d+)"),
                  blames(sanitized, place), blames(checked, place)]


def row(title: str, results: list[list[bool]]) -> str:
    either = sum(sanitizers or valgrind for _, sanitizers, valgrind in results)
    counts = [len(results), *map(sum, zip(*results)), either]
    return f"| {title} | {' | '.join(map(str, counts))} |\n"


def main() -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        judged = list(pool.map(judge, sorted((HERE / "data/bugs").glob("*.c"))))
    table = "| Kind of bug | Programs | stackstep | ASan with UBSan | valgrind | Either |\n"
    table += "| --- |" + " ---: |" * 5 + "\n"
    for kind in sorted({kind for kind, _ in judged}):
        table += row(f"`{kind}`", [result for other, result in judged if other == kind])
    table += row("All", [result for _, result in judged])
    document = Path(sys.argv[1])
    document.write_text(TABLE.sub(lambda _: table, document.read_text()))
    print(table, end="")


main()
