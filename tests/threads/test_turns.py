"""Holds each sentence on a switch to what the steps around it say, at both levels.

It reads only the JSON: which thread ran each step, and the words of the step.
"""

import json
import os
import re
import subprocess
from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
PROGRAMS = ["sound/mutex", "sound/buffer", "sound/atomics", "sound/rwlock", "sound/local"]
THREAD = r"([Tt]he main thread|[Tt]hread \d+)"
SWITCH = re.compile(rf"(?:The scheduler interrupts )?{THREAD}(.*?), (?:so|and) {THREAD} runs\.")
LAST_WORDS = {" is waiting": "wait", " is asleep": "to sleep",
              " has given up the processor": "lets another thread run"}


def number(name):
    return 0 if "main" in name else int(name.split()[1])


def steps_of(program, *options):
    command = [os.environ["STACKSTEP"], str(DATA / f"{program}.c"), "--no-cache", "--steps", "all",
               "--format", "json", *options]
    page = subprocess.run(command, capture_output=True, check=True,
                          env={**os.environ, "STACKSTEP_STRICT": "1"}).stdout
    return json.loads(page)["steps"]


def faults(steps):
    ended, waiting = set(), {}
    for before, step in zip(steps, steps[1:]):
        switch = SWITCH.match(step["text"])
        where = f"step {step['step']}: {step['text']}"
        if bool(switch) != (before["thread"] != step["thread"]):
            yield f"a switch and its sentence do not go together at {where}"
        if not switch:
            continue
        if (number(switch[1]), number(switch[3])) != (before["thread"], step["thread"]):
            yield f"other threads at {where}"
        if LAST_WORDS.get(switch[2], "") not in before["text"]:
            yield f"another reason at {where}"
        if step["thread"] in ended:
            yield f"an ended thread runs at {where}"
        if waiting.pop(step["thread"], step["line"]) != step["line"]:
            yield f"a wait ends on another line at {where}"
        if switch[2] == " has ended":
            ended.add(before["thread"])
        elif switch[2] in LAST_WORDS:
            waiting[before["thread"]] = before["line"]


def main():
    results = []
    for seed, program in enumerate(PROGRAMS):
        for level in ("instruction", "source"):
            steps = steps_of(program, "--level", level, "--schedule", str(seed))
            results.append((f"{program} by {level}", list(faults(steps))))
    for step in steps:
        step["text"] = step["text"].replace("so thread 1 runs", "so thread 2 runs")
        step["text"] = step["text"].replace("and thread 1 runs", "and thread 2 runs")
    results.append(("a false sentence is noticed", [] if list(faults(steps)) else ["it is not"]))
    for index, (title, found) in enumerate(results, 1):
        print(f"{'not ok' if found else 'ok'} {index} {title}")
        for fault in found[:5]:
            print(f"# {fault}")
    return any(found for _, found in results)


raise SystemExit(main())
