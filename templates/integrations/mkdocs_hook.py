"""Fills stackstep's regions in an MkDocs site. Name this file under `hooks:` in mkdocs.yml."""

import os
import subprocess
from pathlib import Path
from typing import Any

from mkdocs.exceptions import PluginError


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    if "stackstep" not in markdown:
        return markdown
    path = page.file.abs_src_path
    # MkDocs has removed the front matter. Empty lines in its place keep errors' line numbers true.
    gap = max(Path(path).read_bytes().count(b"\n") - markdown.count("\n"), 0) if path else 0
    program = os.environ.get("STACKSTEP", "stackstep")
    try:
        result = subprocess.run(
            [program, "filter", "--source", path or page.file.src_path],
            input="\n" * gap + markdown,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
    except OSError as error:
        raise PluginError(f"cannot run {program}: {error.strerror}; put it on PATH") from error
    if result.returncode != 0:
        raise PluginError(f"stackstep could not fill {page.file.src_path}")
    return result.stdout[gap:]
