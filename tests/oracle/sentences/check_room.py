"""Checks on where a block or a variable has come to lie."""

from terms import Thing, answer
from values import address_of, number_of, size_of


def moves_block(step, is_told_to):
    old = number_of(answer(step.callee.passed)[0])
    new = step.machine.joined(step.machine.target.integer_result[:1]).value
    step.claim("moving of a heap block", (old != new) == is_told_to, f"{old:#x} became {new:#x}")


def has_room_for_part(step, size, name, rest):
    def check(later, sp):
        value = Thing(later.run, f"`{name}`").before[0]
        later.equal("room for a variable", size, address_of(value) + size_of(value) - sp)
        later.equal("room for a variable", rest, sp - address_of(value))
    step.call.waiting.append(step.postponed(check, step.machine.sp))
