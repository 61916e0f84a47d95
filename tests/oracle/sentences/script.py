"""The page's --gdb-script, taken apart so that the oracle can stop before and after each step.

Only the commands that start the process and move it on are used, not those that show values.
"""

import re
from dataclasses import dataclass

SCENE = re.compile(r"^define stackstep-scene-\d+\n((?: .*\n)*)end\n", re.M)
SHOWING = re.compile(r"^  if \$ss_show\n(?:  (?!end\n).*\n)*  end\n|^  set \$ss_next .*\n", re.M)
MOVE = re.compile(r"^  (?:stackstep-reach .*|continue|stepi)\n", re.M)


@dataclass
class Scene:
    approach: str  # reaches the start of the step
    move: str  # carries the step out
    tidy: str


def read_scene(body):
    head, *rest = SHOWING.split(body)
    moves = list(MOVE.finditer(head))
    if not moves:
        return Scene(head, "", "".join(rest))
    last = moves[-1]
    return Scene(head[:last.start()], last[0].strip(), head[last.end():] + "".join(rest))


def read(text):
    """Gives the commands that start the process, and a Scene for each step."""
    return SCENE.sub("", text), [read_scene(body) for body in SCENE.findall(text)]
