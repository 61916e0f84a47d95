"""Runs the commands in the README and in docs/, and follows their links.

A fence after "Save this as `NAME`:" is saved. A page's `sh` fences then run in order, in one shell,
in a folder that holds examples/ and the files of data/. tests/docs/test_install.sh covers `make`.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STACKSTEP = Path(os.environ.get("STACKSTEP", ROOT / "build/stackstep"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEED_THE_CHECKOUT = ("make ", "sudo ", "python3 tests/")
TOOLS = {"riscv64": "riscv64-linux-gnu-gcc", "riscv32": "riscv64-unknown-elf-gcc",
         "mips": "mipsel-linux-gnu-gcc", "arm": "arm-linux-gnueabihf-gcc",
         "arm64": "aarch64-linux-gnu-gcc", "clang": "clang", "pandoc ": "pandoc", "gdb ": "gdb",
         ".png": "rsvg-convert", "git ": "git"}


def commands_of(text: str) -> str:
    lines = "".join(re.findall(r"^```sh\n(.*?)^```$", text, re.M | re.S)).splitlines()
    script = "\n".join(line for line in lines if not line.startswith(NEED_THE_CHECKOUT))
    script = script.replace("/usr/local/share/stackstep", str(ROOT / "templates/integrations"))
    return script.replace("build/stackstep", "stackstep")


def prepare(folder: Path, text: str) -> None:
    shutil.copytree(ROOT / "tests/docs/data", folder, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copy(ROOT / "examples/add.c", folder)
    (folder / "page.md").write_text('<!-- stackstep src="add.c" -->\n', encoding="utf-8")
    subprocess.run([STACKSTEP, "add.c", "-o", "post.md"], cwd=folder, check=True)
    for name, content in re.findall(r"Save this as `(.+?)`:\n\n```\w+\n(.*?)^```$", text,
                                    re.M | re.S):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")


def run_commands(text: str) -> str:
    """Gives what went wrong, or nothing."""
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder), text)
        environment = {**os.environ, "PATH": f"{STACKSTEP.parent}:{os.environ['PATH']}"}
        result = subprocess.run(["bash", "-ex", "-c", commands_of(text)], cwd=folder, text=True,
                                env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    return result.stderr[-1500:] if result.returncode else ""


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path, text: str) -> str:
    broken = []
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{path}#{anchor}")
    return " ".join(broken)


def report(name: str, problem: str) -> None:
    print("not ok" if problem else "ok", name)
    for line in problem.splitlines():
        print("#", line)


def main() -> None:
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        report(f"links of {page.name}", broken_links(page, text))
        script = commands_of(text)
        missing = [tool for word, tool in TOOLS.items()
                   if word in script and not shutil.which(tool)]
        if missing:
            print(f"ok commands of {page.name} # SKIP {missing[0]} is not installed")
        elif script:
            report(f"commands of {page.name}", run_commands(text))


main()
