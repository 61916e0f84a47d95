"""Pages of runs with several stacks or processes. The values are worked out from the programs."""

import json
import os
import re
import subprocess
from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
SOURCE = ["--level", "source"]


def page(name, *options):
    command = [os.environ["STACKSTEP"], str(DATA / name), "--no-cache", *options]
    strict = {**os.environ, "STACKSTEP_STRICT": "1"}
    return subprocess.run(command, capture_output=True, text=True, check=True, env=strict).stdout


def steps_of(name, *options, steps="all"):
    return json.loads(page(name, "--format", "json", "--steps", steps, *options))["steps"]


def step_with(steps, text):
    found = [step for step in steps if text in step["text"]]
    assert found, f"no step says {text}"
    return found[0]


def slots(holder):
    parts = holder["frames"] + holder.get("objects", [])
    return {slot.get("name"): slot for part in parts for slot in part.get("slots", [])}


def functions(holder):
    return [frame["function"] for frame in holder["frames"] if frame["function"]]


def test_one_address_two_values():
    step = step_with(steps_of("processes/fork.c"), "Add 1 to `x`")
    child, parent = slots(step)["x"], slots(step["waiting_stacks"][0])["x"]
    assert (step["process"], step["waiting_stacks"][0]["process"]) == (1001, 1000)
    assert child["address"] == parent["address"]
    assert (child["value"], parent["value"]) == ("2", "1")


def test_each_process_has_its_own_heap_and_calls():
    step = step_with(steps_of("processes/heap_copy.c", *SOURCE), "child 6 16")
    for process, values in (step, ["6", "6", "16"]), (step["other_processes"][0], ["7", "7", "10"]):
        assert [slots(process)[name]["value"] for name in ("heap#1[0]", "sum", "total")] == values
        assert functions(process) == ["main"]


def test_shared_memory_changes_in_both():
    step = step_with(steps_of("processes/shared.c", *SOURCE), "to 42")
    assert slots(step["other_processes"][0])["heap#1[0]"]["value"] == "42"


def test_sentences_on_processes():
    expected = {
        "fork.c": ["creates process 1001", "Process 1001 exits with status 7",
                   "collects process 1001 (exit status 7)", "has to wait for a child"],
        "buffered.c": ['the buffered output `"once "`'],
        "killed.c": ["Process 1001 is killed by `SIGTERM`", "Process 1002 is killed by `SIGSEGV`",
                     "collects process 1002 (killed by `SIGSEGV`)"],
        "replaced.c": ["with the program `true`", "as if that program had started"],
        "pipeline.c": ["has to wait for a child"],
    }
    for name, texts in expected.items():
        for level in [], SOURCE:
            steps = steps_of(f"processes/{name}", *level)
            for text in texts:
                step_with(steps, text)


def test_a_forks_condition_is_told_once_in_each():
    steps = steps_of("processes/fork.c", *SOURCE)
    verdicts = [(step["process"], verdict) for step in steps
                for verdict in re.findall(r"condition is (\w+)", step["text"])]
    assert verdicts == [(1000, "false"), (1001, "true")], verdicts
    assert [step["step"] for step in steps] == list(range(1, len(steps) + 1))


def test_a_waiting_coroutine_keeps_its_frame():
    for level in [], SOURCE:
        steps = steps_of("stacks/coroutine.c", *level)
        waiting = [step["waiting_stacks"][0] for step in steps
                   if step["stack"] == "Main stack" and "waiting_stacks" in step]
        assert {stack["stack"] for stack in waiting} == {"Stack in worker_stack"}
        assert list(dict.fromkeys(slots(stack)["seen"]["value"] for stack in waiting)) == ["0", "1"]
        assert "waiting_stacks" not in steps[-1]


def test_each_stack_has_its_own_frames():
    cases = [
        ("by_hand.c", "Stack in heap#1", ["count", "swtch"], ["main", "swtch"]),
        ("moved.c", "Stack in room", ["triple"], ["main"]),
        ("stacks/signal_stack.c", "Signal stack in spare", ["handler"], ["main", "raise"]),
        ("stacks/local_stacks.c", "Stack in high", ["pong"], ["main"]),
        ("stacks/round_robin.c", "Stack in heap#1[1].stack",
         ["work", "qsort", "compare"], ["main"]),
    ]
    for name, title, own, first in cases:
        seen = [(functions(step), functions(step["waiting_stacks"][0]))
                for step in steps_of(name, steps=f"{own[-1]}:ready") if step["stack"] == title]
        assert (own, first) in seen, f"{name}: {seen}"


def test_no_heap_address_is_shown():
    assert not re.findall(r"0x4[1-9][0-9a-f]{4}\b", page("by_hand.c"))


def test_a_stack_that_outgrows_its_buffer():
    events = [event for step in steps_of("outgrown.c") for event in step["events"]]
    assert [event["kind"] for event in events] == ["stack-overflow"], events
    assert "`room.small`" in events[0]["text"]


def test_stacks_stand_side_by_side_where_they_fit():
    both = re.compile(r"^Process 1000\b.* Process 1001, child of 1000", re.MULTILINE)
    for level in [], SOURCE:
        assert both.search(page("processes/fork.c", *level))
        assert not both.search(page("processes/fork.c", "--width", "48", *level))
        for kind in "svg", "html":
            drawn = page("processes/fork.c", "--format", kind, *level)
            assert "Process 1001, child of 1000" in drawn


def test_a_childs_crash_is_not_the_programs():
    text = page("child_crashes.c", *SOURCE)
    assert "Process 1001 is killed by `SIGSEGV`" in text and "null pointer" in text
    assert "program crashes" not in text


def main():
    tests = [(name, test) for name, test in globals().items() if name.startswith("test_")]
    print(f"1..{len(tests)}")
    for number, (name, test) in enumerate(tests, 1):
        try:
            test()
            print(f"ok {number} {name}")
        except AssertionError as error:
            print(f"not ok {number} {name}\n# {error}")


if __name__ == "__main__":
    main()
