"""The rows for a return that goes astray, and for the words of the overflow that sent it."""

import check_control as control
from calls import functions_at
from events import extent
from grammar import Row
from machine import Unknown, bits_at

WORD = r"the {nth} word of the overflow of {code} \(bytes {n} to {n}\)"


def overflowed(step, name):
    """Where the buffer began. Its frame may be gone by now."""
    if name not in step.run.buffers:
        raise Unknown("no warning has placed the buffer")
    return step.run.buffers[name]


def return_lies_at(step, distance, thing, gap=0):
    start, size = extent(thing)
    step.run.buffers[thing.name.strip("`")] = start
    step.equal("gap before a return address", gap, distance - size)
    word = step.machine.target.word
    if not step.machine.target.link:
        step.claim("place of a return address",
                   start + distance in {call.sp for call in step.run.calls.stack})
    elif start + distance + word > max(call.sp for call in step.run.calls.stack[1:]):
        step.claim("place of a return address", False)


def word_address(step, index, name, first, last):
    word = step.machine.target.word
    step.equal("bytes of a word", (first, last), (index * word, index * word + word - 1))
    return overflowed(step, name) + first


def is_destination(step, *word):
    held = bits_at(word_address(step, *word), step.machine.target.word).value
    if step.machine.pc != step.pc_before:  # or else the return itself has faulted
        step.equal("word that is returned to", held | 1, step.machine.pc | 1)  # some drop bit 0
    if not step.machine.target.link:
        step.equal("word that is returned to", word_address(step, *word), step.sp_before)


def is_popped(step, *word):
    if step.machine.sp == step.sp_before:
        raise Unknown("the step pops nothing")
    step.claim("word that is popped", step.sp_before <= word_address(step, *word) < step.machine.sp)


def is_held(step, register, *word):
    held = bits_at(word_address(step, *word), step.machine.target.word)
    step.equal("word in a register", held.value, step.machine.register(register).value)


def goes_to_start(step, address, name):
    control.arrives(step, address)
    control.arrives_in(step, name)
    step.equal("start of a function", step.machine.pc, functions_at(step.machine.pc)[-1].start)
    step.run.returned_to = step.machine.pc


def goes_elsewhere(step, name):
    control.is_running(step, name)
    step.claim("return that goes astray", step.machine.pc != step.call.return_address)


def was_returned_to(step, name):
    control.is_running(step, name)
    step.equal("arrival by a return", step.run.returned_to, step.pc_before)


HIJACK = [
    Row("The return address lies {n} bytes after the start of {name}, and {n} bytes? past its end",
        return_lies_at),
    Row("The return address lies {n} bytes after the start of {name}, right at its end",
        return_lies_at),
    Row(f"That address is {WORD}", is_destination),
    Row(f"That is {WORD}", is_popped),
    Row(f"{{code}} now holds {WORD}", is_held),
    Row("It has been overwritten, so {code} does not get back to its caller", goes_elsewhere),
    Row("control goes to {code}, the start of {code}", goes_to_start),
    Row("Pop the top of the stack into `(?:[re]ip|pc)`",
        lambda s: s.equal("top of the stack", bits_at(s.sp_before, s.machine.target.word).value,
                          s.machine.pc)),
    Row("{code} has no caller to go back to", control.is_running),
    Row("{code} begins, though nothing called it: a return led here", was_returned_to),
]
