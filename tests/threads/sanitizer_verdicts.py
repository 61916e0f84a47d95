"""Prints ThreadSanitizer's verdict on each program that ends: the pairs of lines that race.

`make race-verdicts` writes data/verdicts.txt with it. The tests read that file, because
ThreadSanitizer does not start under every kernel's address randomization.
"""

import re
import subprocess
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
RUNS = 5  # it sees only the accesses of the schedules that it gets
LONGEST_SECONDS = 30


def racing_lines(source: Path, report: str) -> set[tuple[int, int]]:
    pairs = set()
    for warning in report.split("WARNING: ThreadSanitizer: data race")[1:]:
        first, second = (int(re.findall(rf"{source.name}:(\d+)", access)[0])
                         for access in warning.split("\n\n")[:2])
        pairs.add((min(first, second), max(first, second)))
    return pairs


def verdict(source: Path, program: str) -> str:
    subprocess.run(["gcc", "-g", "-fsanitize=thread", source, "-o", program], check=True)
    pairs: set[tuple[int, int]] = set()
    for _ in range(RUNS):
        report = subprocess.run([program], capture_output=True, text=True, check=False,
                                timeout=LONGEST_SECONDS).stderr
        if "FATAL" in report:
            raise SystemExit(report)
        pairs |= racing_lines(source, report)
    return " ".join(f"{first}-{second}" for first, second in sorted(pairs)) or "none"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for source in sorted([*DATA.glob("sound/*.c"), *DATA.glob("racy/*.c")]):
            print(f"{source.relative_to(DATA)}: {verdict(source, folder + '/program')}")


main()
