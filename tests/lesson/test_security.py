"""What a security course draws: hijacked returns, leaks, raw words, the address map, and programs
without debug information. Expected values come from real runs, the ELF and the ABI."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import traceback
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DATA = HERE / "data/security"
CHAIN = ROOT / "examples/return_chain.c"
STACKSTEP = os.environ.get("STACKSTEP", ROOT / "build/stackstep")
TARGETS = {  # the bytes in a word, the compiler's prefix, and qemu's name for it
    "x86-64": (8, "x86_64-linux-gnu", "x86_64"), "i386": (4, "i686-linux-gnu", "i386"),
    "arm64": (8, "aarch64-linux-gnu", "aarch64"), "arm": (4, "arm-linux-gnueabihf", "arm"),
    "riscv64": (8, "riscv64-linux-gnu", "riscv64"), "mips": (4, "mipsel-linux-gnu", "mipsel"),
    "riscv32": (4, "riscv64-unknown-elf", "riscv32"),
}


def run(*words, **more):
    return subprocess.run([str(word) for word in words], capture_output=True, text=True, **more)


def page(*words):
    done = run(STACKSTEP, *words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def steps(*words):
    return json.loads(page(*words, "--format", "json"))["steps"]


def story(told):
    return " ".join(text for step in told
                    for text in [step["text"], *(event["text"] for event in step["events"])])


def rows(step):
    return [slot for frame in step["frames"] + step.get("stale_frames", [])
            for slot in frame.get("slots", []) if "label" in slot]


def symbols(elf):
    lines = [line.split() for line in run("nm", elf).stdout.splitlines()]
    return {line[2]: int(line[0], 16) for line in lines if len(line) == 3}


def check_distance(arch, flags=""):
    """An address that is put where the page says must be the one that a real run returns to."""
    word, triple, qemu = TARGETS[arch]
    build = DATA / "aim.c", "--arch", arch, "--steps"
    first = story(steps(*build, "return-address-overwritten", f"--cflags=-DAT=0 {flags}"))
    at, gap = re.search(r"lies (\d+) bytes after the start of `buffer`, "
                        r"(?:and (\d+) bytes past|right at) its end", first).groups("0")
    assert int(gap) == int(at) - 16
    told = story(steps(*build, "copy_in:return,outer,secret", f"--cflags=-DAT={at} {flags}",
                       "--keep-elf", "elf"))
    assert run(f"qemu-{qemu}", "-L", f"/usr/{triple}", "elf").returncode == 42
    assert f"word of the overflow of `buffer` (bytes {at} to {int(at) + word - 1})." in told, told
    assert "`secret` begins, though nothing called it" in told
    assert "the caller's" not in told.split("nothing called it")[1]


def check_leak(arch):
    """One conversion of many prints the pin. Alone, it marks that slot and no other."""
    many = " ".join(["%lx"] * 20)
    output = json.loads(page(DATA / "leak.c", "--arch", arch, "--format", "json", "--steps", "1",
                             f"--cflags='-DFORMAT=\"{many}\"'"))["stdout"]
    position = len(output.split()) - output.split()[::-1].index("1234abcd")
    told = steps(DATA / "leak.c", "--arch", arch, "--steps", "format-mismatch",
                 f"--cflags='-DFORMAT=\"%{position}$lx\"'")
    assert [row["name"] for row in rows(told[0]) if row.get("callout")] == ["pin"]
    assert "On the stack, it reads `pin`." in story(told)


def check_words(arch):
    word = TARGETS[arch][0]
    step, = steps(DATA / "leak.c", "--arch", arch, "--words", "--steps", "echo:return",
                  "--cflags='-DFORMAT=\"\"'")
    placed = [row for row in rows(step) if row["address"]]
    addresses = [int(row["address"], 16) for row in placed]
    assert addresses == list(range(addresses[0], addresses[-1] - word, -word))
    step, = steps(DATA / "leak.c", "--arch", arch, "--words", "--steps", "format-mismatch",
                  "--cflags='-DFORMAT=\"%d\"'", "--keep-elf", "elf", "--force")
    labels = {row["name"]: row["label"] for row in rows(step)}
    assert labels["pin"] == f"{0x1234abcd:#0{2 + 2 * word}x}"
    address, offset = re.fullmatch(r"(\w+) <main\+(\d+)>", labels["ret"]).groups()
    assert int(address, 16) == symbols("elf")["main"] + int(offset)


def test_a_loop_overflows():
    check_distance("x86-64", "-DBY_LOOP")


def test_a_chain():
    told = steps(CHAIN, "--steps", "copy_in:return,load_rdi,secret:ready")
    assert "fourth word of the overflow of `buffer` (bytes 24 to 31)" in told[0]["text"]
    assert "Pop 42 into `rdi`. That is the fifth word" in told[1]["text"]
    assert "`load_rdi` has no caller" in told[2]["text"] and "sixth word" in told[2]["text"]
    assert not any(step["events"] for step in told)
    assert not re.search("restore|caller's", story(told))


def test_a_chain_at_the_source_level():
    shutil.copy(DATA / "into_library.c", "a.c")
    told = steps("a.c", "--level", "source")
    assert [step["step"] for step in told] == list(range(1, len(told) + 1))
    assert "in the middle of `host`, which nothing called" in story(told)
    assert "calls `host`" not in story(told)


def test_a_chain_through_the_library():
    told = steps(DATA / "into_library.c", "--keep-elf", "elf")
    real = run("./elf")
    assert (real.stdout, real.returncode) == ("hi\n", 3)
    for call in 'puts("hi")', "exit(3)":
        assert f"control reaches `{call}`, which nothing called" in story(told)
    assert "takes the place of" not in story(told)
    assert all(row["name"] != "x" for step in told for row in rows(step))
    overflowed = next(step for step in told if step["events"])
    assert sum(row.get("damaged", False) * row["size"] for row in rows(overflowed)) == 72 - 16


def test_a_return_that_faults_can_be_selected():
    step, = steps(ROOT / "examples/overflow.c", "--steps", "greet:return")
    assert step["instruction"] == "ret" and "(bytes 16 to 23)" in step["text"]


def test_words_around_the_frames():
    Path("a.c").write_text(CHAIN.read_text().replace("// stackstep:", "//"))
    text = page("a.c", "--words", "--part", "diagram", "--steps", "secret:ready", "--", "one")
    assert 'text of argv[1]="one"' in text and "argc=2" in text and "LD_BIND_NOW=1" in text
    assert "0x4141414141414141" in text.split("leftovers")[1]
    assert not re.search("0x0000[57]f{3}", text)
    assert run(STACKSTEP, CHAIN, "--level", "source").returncode == 2


def test_a_stripped_program():
    Path("a.c").write_text("int sum(int *a) { int s = 0; for (int i = 0; i < 6; i++) s += a[i];"
                           "return s; } int main(void) { int a[6] = {0}; return sum(a); }")
    run("gcc", "-s", "a.c", "-o", "elf", check=True)
    step, = steps("elf", "--steps", "deepest")
    assert [row["size"] for row in step["frames"][0]["slots"] if row["value"] == "0"] == [4] * 6


def kernels_permissions(maps, address):
    for start, end, permissions in re.findall(r"^(\w+)-(\w+) (...)", maps, re.M):
        if int(start, 16) <= address < int(end, 16):
            return permissions


def test_the_map_agrees_with_the_kernel():
    for flags in "", "-fpie -z execstack":
        step, = steps(DATA / "regions.c", "--part", "map", "--level", "source", "--steps",
                      "line:16", f"--cflags={flags}", "--keep-elf", "elf", "--force")
        maps, elf = run("./elf", "maps").stdout, symbols("elf")
        found = {row["name"]: (region, row) for region in step["map"] for row in region["objects"]}
        for name in "limit", "counter", "names", "sealed":
            region, row = found[name]
            assert int(row["address"], 16) == elf[name]
            assert region["permissions"] == kernels_permissions(maps, elf[name]), name
        kinds = {region["name"]: region["permissions"] for region in step["map"]}
        assert kinds["stack"] == re.search(r" (...)p .*\[stack\]", maps)[1]
        assert (kinds["code"], kinds["heap"], kinds["mapping"]) == ("r-x", "rw-", "r-x")
        assert found['"first"'][0]["name"] == "read-only data" and "heap#2" not in found
        assert found["heap#1"][1] == {"name": "heap#1", "address": None, "size": 24}


def test_the_map_in_every_format():
    for level in "instruction", "source":
        for form in "md", "text", "html", "svg":
            text = page(ROOT / "examples/swap.c", "--part", "map", "--level", level,
                        "--format", form)
            assert "r-x" in text and "swap" in text and "Registers" not in text


def main():
    tests = [(name, test, [], "gcc") for name, test in globals().items() if name[:5] == "test_"]
    tests += [(f"{check.__name__} {arch}", check, [arch], f"{TARGETS[arch][1]}-gcc")
              for check in (check_distance, check_leak, check_words) for arch in TARGETS]
    for number, (name, test, arguments, compiler) in enumerate(tests, 1):
        missing = [tool for tool in (compiler, "qemu-arm") if not shutil.which(tool)]
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                if not missing:
                    test(*arguments)
                print(f"ok {number} {name}" + (f" # SKIP no {missing[0]}" if missing else ""))
            except Exception:
                print(f"not ok {number} {name}\n# " + traceback.format_exc().replace("\n", "\n# "))


main()
