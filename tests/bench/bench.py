"""Measures each job beside its baseline, in one run. docs/performance.md gives the method."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable, NamedTuple

HERE = Path(__file__).resolve().parent
ADD = (HERE.parents[1] / "examples/add.c").read_text(encoding="utf-8")
STACKSTEP = os.environ["STACKSTEP"]
SHOWN = 5000

FIB = """int fib(int n) {
    if (n < 2)
        return n;
    return fib(n - 1) + fib(n - 2);
}
int main(void) { return fib(SIZE) & 1; }
"""
CALLS = """int square(int n) { return n * n; }
int main(void) {
    int total = 0;
    for (int i = 0; i < SIZE; i++)
        total += square(i);
    return total & 1;
}
"""
LOOP = """int main(void) {
    unsigned total = 0;
    for (int i = 0; i < SIZE; i++)
        total += i;
    return total & 1;
}
"""
DEPTH = """int down(int n) { return n ? down(n - 1) + 1 : 0; }
int main(void) { return down(SIZE) & 1; }
"""
ARRAY = """int main(void) {
    int items[SIZE];
    for (int i = 0; i < SIZE; i++)
        items[i] = i;
    return items[SIZE / 2] & 1;
}
"""
TREE = """#include <stdlib.h>
struct node { int key; struct node *left, *right; };
struct node *insert(struct node *at, int key) {
    if (!at) {
        at = calloc(1, sizeof *at);
        at->key = key;
    } else if (key < at->key) {
        at->left = insert(at->left, key);
    } else {
        at->right = insert(at->right, key);
    }
    return at;
}
struct node *root;
int main(void) {
    for (int i = 0; i < SIZE; i++)
        root = insert(root, rand());
    return 0;
}
"""
THREADS = """#include <pthread.h>
int totals[4];
void *work(void *total) {
    for (int i = 0; i < 100000 / SIZE; i++)
        *(int *)total += i & 1;
    return 0;
}
int main(void) {
    pthread_t threads[4];
    for (int i = 1; i < SIZE; i++)
        pthread_create(&threads[i], 0, work, &totals[i]);
    work(totals);
    for (int i = 1; i < SIZE; i++)
        pthread_join(threads[i], 0);
    return 0;
}
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


Job = Callable[[], Cost]


def job(*command: str) -> Job:
    def run() -> Cost:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{command} exited {process.returncode}")
        return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)
    return run


def medians(jobs: list[Job], rounds: int) -> list[Cost]:
    """Jobs take turns, so that a busy spell falls on them all."""
    costs = [[run() for run in jobs] for _ in range(rounds)]
    return [Cost(*map(statistics.median, zip(*column))) for column in zip(*costs)]


def page_job(name: str, source: str, size: int, *options: str) -> Job:
    Path(name).write_text(source.replace("SIZE", str(size)), encoding="utf-8")
    return job(STACKSTEP, "--no-cache", name, *options)


def step_count(name: str) -> int:
    command = [STACKSTEP, "--no-cache", name, "--value", "step"]
    return int(subprocess.run(command, capture_output=True, check=True).stdout)


def report(work: str, measured: str, baseline: str, ratio: str, target: str) -> None:
    print(f"| {work} | {measured} | {baseline} | {ratio} | {target} |", flush=True)


def bench_first_call() -> None:
    ours, gcc = medians([page_job("add.c", ADD, 0), job("gcc", "-O0", "-g", "add.c")], 41)
    report("`add.c`, source to page", f"{ours.seconds * 1000:.0f} ms",
           f"gcc: {gcc.seconds * 1000:.0f} ms", f"{ours.seconds / gcc.seconds:.2f}", "at most 1.35")


def gdb_job() -> Job:
    """Only its loop is timed."""
    job("gcc", "-O0", "-g", "fib.c", "-o", "fib")()
    command = ["gdb", "-nx", "-batch", "-x", str(HERE / "gdb_loop.py"), "fib"]

    def run() -> Cost:
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return Cost(SHOWN / float(re.findall(r"steps-per-second (\S+)", output)[0]), 0)
    return run


def bench_step_rates() -> None:
    every = ["--steps", f"1-{SHOWN}"]
    jobs = [page_job("fib.c", FIB, 25), page_job("shallow.c", CALLS, 400, *every),
            page_job("deep.c", FIB, 12, *every)]
    long, shallow, deep, gdb = medians([*jobs, gdb_job()], 15)
    rate = SHOWN / gdb.seconds
    steps = step_count("fib.c")
    report(f"`fib(25)`, {steps:,} steps, folded", f"{long.seconds:.2f} s, {long.megabytes:.0f} MB",
           f"gdb: {rate:,.0f} steps/s", f"{steps / long.seconds / rate:,.0f}",
           "at least 1,500, in under 80 MB")
    for work, cost in [(f"{SHOWN:,} steps, all rendered: calls in a loop, 2 frames", shallow),
                       ("The same of `fib(12)`, 13 frames", deep)]:
        report(work, f"{cost.seconds * 1000:.0f} ms", "the same",
               f"{gdb.seconds / cost.seconds:.1f}", "at least 4")


def report_growth(work: str, small: Cost, large: Cost) -> None:
    report(work, f"{large.seconds:.2f} s, {large.megabytes:.0f} MB",
           f"a tenth: {small.seconds:.2f} s, {small.megabytes:.0f} MB",
           f"{large.seconds / small.seconds:.1f} and {large.megabytes / small.megabytes:.1f}",
           "at most 12")


def bench_growth() -> None:
    for work, source, size in [("A loop of {:,} passes", LOOP, 1_000_000),
                               ("Recursion {:,} deep", DEPTH, 200_000),
                               ("An array of {:,} elements", ARRAY, 1_000_000)]:
        jobs = [page_job("small.c", source, size // 10), page_job("large.c", source, size)]
        report_growth(work.format(size), *medians(jobs, 3))


def bench_tour() -> None:
    tour = ["--level", "source", "--steps", "tour"]
    jobs = [page_job("small.c", TREE, 200, *tour), page_job("large.c", TREE, 2000, *tour)]
    report_growth("A source-level tour of a tree of 2,000 nodes", *medians(jobs, 5))


def bench_threads() -> None:
    threaded, alone = medians([page_job("four.c", THREADS, 4, "--schedule", "1"),
                               page_job("one.c", THREADS, 1)], 9)
    report(f"{step_count('one.c'):,} steps in four threads, with `--schedule`",
           f"{threaded.seconds:.2f} s", f"one thread: {alone.seconds:.2f} s",
           f"{threaded.seconds / alone.seconds:.2f}", "at most 2")


def make_course(count: int) -> str:
    folder = Path(f"course{count}")
    folder.mkdir()
    for i in range(count):
        (folder / f"{i}.c").write_text(ADD.replace("x = 5", f"x = {i}"), encoding="utf-8")
        (folder / f"{i}.md").write_text(f'<!-- stackstep src="{i}.c" -->\n', encoding="utf-8")
    job(STACKSTEP, "update", "--no-cache", str(folder))()
    return str(folder)


def cold_check(folder: str) -> Job:
    def run() -> Cost:
        shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
        return job(STACKSTEP, "check", folder)()
    return run


def bench_course() -> None:
    small, large = make_course(10), make_course(100)
    build = f"ls {large}/*.c | xargs -P $(nproc) -I X gcc -O0 -g X -o X.out"
    few, cold, unchanged, gcc = medians([cold_check(small), cold_check(large),
                                         job(STACKSTEP, "check", large), job("sh", "-c", build)], 3)
    report_growth("`check` of 100 regions, cold", few, cold)
    report("The same", f"{cold.seconds:.2f} s", f"gcc on every core: {gcc.seconds:.2f} s",
           f"{cold.seconds / gcc.seconds:.2f}", "at most 2.5")
    report("The same, unchanged", f"{unchanged.seconds:.2f} s", "cold",
           f"{unchanged.seconds / cold.seconds:.3f}", "at most 0.1")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        report("Work", "Measured", "Baseline", "Ratio", "Target")
        report(*["---"] * 5)
        bench_first_call()
        bench_step_rates()
        bench_growth()
        bench_tour()
        bench_threads()
        bench_course()


main()
