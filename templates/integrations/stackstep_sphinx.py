"""Fills stackstep's regions in the reStructuredText and Markdown (MyST) pages of a Sphinx project.

Put this file's folder on sys.path in conf.py, and add "stackstep_sphinx" to `extensions`.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from sphinx.errors import ExtensionError


def read_dependencies(depfile: Path) -> list[str]:
    """After its first line, a depfile has an empty rule for each file."""
    rules = depfile.read_text(encoding="utf-8").splitlines()[1:]
    return [os.path.abspath(re.sub(r"[\\$]([ \t#:$])", r"\1", rule[:-1])) for rule in rules]


def fill_regions(app: Any, name: str, source: list[str]) -> None:
    path = str(app.env.doc2path(name))
    if not path.endswith((".md", ".markdown", ".rst")) or "stackstep" not in source[0]:
        return
    program = os.environ.get("STACKSTEP", "stackstep")
    with tempfile.TemporaryDirectory() as folder:
        depfile = Path(folder, "page.d")
        result = subprocess.run(
            [program, "filter", "--source", path, "--depfile", str(depfile)],
            input=source[0],
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        if result.returncode != 0:
            raise ExtensionError(f"stackstep could not fill {path}")
        for dependency in read_dependencies(depfile):
            app.env.note_dependency(dependency)
    source[0] = result.stdout


def setup(app: Any) -> dict[str, bool]:
    app.connect("source-read", fill_regions)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
