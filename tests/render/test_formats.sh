#!/bin/bash
# The formats, on real runs.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

EXAMPLE=$ROOT/tests/browser/data/pointer.c

test_png_is_made_by_rsvg() {
    require rsvg-convert
    expect_exit 0 "$STACKSTEP" "$EXAMPLE" --steps twice:ready -o step.png
    [ "$(head -c 4 step.png | tail -c 3)" = PNG ] || fail "step.png is no PNG"
}

test_png_names_the_missing_package() {
    expect_exit 0 "$STACKSTEP" "$EXAMPLE" --keep-elf program -o page.md
    mkdir tools
    for tool in gcc cc as ld; do ln -s "$(command -v $tool)" tools; done
    expect_exit 2 env PATH="$PWD/tools" "$STACKSTEP" program -o step.png
    expect_in stderr librsvg2-bin
    [ ! -e step.png ] || fail "step.png was written"
}

test_poster_holds_every_chosen_step() {
    expect_exit 0 "$STACKSTEP" "$EXAMPLE" --steps 3-9 --poster -o poster.svg
    [ "$(grep -c '>Step [3-9] ' poster.svg)" = 7 ] || fail "the poster lacks a step"
}

test_arrows_to_different_targets_keep_apart() {
    require python3
    cat >a.c <<'C'
int main(void) {
    int a[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, *p[10];
    for (int i = 0; i < 10; i++) p[i] = &a[i % 9];
    return *p[0] - 1;
}
C
    expect_exit 0 "$STACKSTEP" a.c --format svg
    python3 - <<'PYTHON'
import itertools, re
picture = open("stdout").read()
shafts = re.findall(r'"M(\d+) (\d+)h(\d+)q[^V]*V(\d+)q', picture)
arrows = [(int(x) + int(lane), int(start), int(end)) for x, start, lane, end in shafts]
assert len(arrows) == 10 and len({end for _, _, end in arrows}) == 9, arrows
for (lane, *one), (other_lane, *other) in itertools.combinations(arrows, 2):
    overlap = min(one) <= max(other) and min(other) <= max(one)
    assert lane != other_lane or one[1] == other[1] or not overlap, (one, other)
registers = int(re.search(r'x="(\d+)"[^>]*>Registers', picture)[1])
assert max(arrows)[0] + 6 < registers
PYTHON
}

test_text_keeps_to_its_width() {
    expect_exit 0 "$STACKSTEP" "$EXAMPLE" --format text --ascii --width 60 --part steps
    ! LC_ALL=C grep -n '.\{61\}\|[^ -~]' stdout || fail "a line is too long, or not ASCII"
}

test_compare_sets_the_builds_side_by_side() {
    expect_exit 0 "$STACKSTEP" "$EXAMPLE" --compare -O2
    # twice keeps p in the red zone at -O0, and is inlined at -O2.
    # shellcheck disable=SC2016 # Markdown's backticks
    expect_in stdout '| Frame of `twice` | 24 bytes | never called |'
    grep -q '^main: *main:$' stdout || fail "the listings are not side by side"
    grep -q '^┌.*┐ *┌.*┐$' stdout || fail "the stacks are not side by side"
    for format in text json svg; do
        expect_exit 0 "$STACKSTEP" "$EXAMPLE" --compare -O2 --format $format
        expect_in stdout -O2
    done
}

test_odd_names_stay_text() {
    name='a<b>|é.c'
    printf 'int f(void) __asm__("\\"x\\377\\033<i>\\"");\nint f(void) { return 0; }\n' >"$name"
    echo 'int main(void) { return f(); }' >>"$name"
    for format in md text html svg json; do
        expect_exit 0 "$STACKSTEP" "$name" --format $format
        iconv -f utf-8 -t utf-8 stdout >/dev/null || fail "$format is not UTF-8"
        expect_not_in stdout "$(printf '\033')"
    done
}

test_a_worksheet_keeps_its_answers() {
    for format in md text html json; do
        expect_exit 0 "$STACKSTEP" "$EXAMPLE" --worksheet --format $format
        expect_not_in stdout 'x is 42'
        expect_not_in stdout 'x=42'
    done
}

test_compare_across_architectures() {
    require aarch64-linux-gnu-gcc
    expect_exit 0 "$STACKSTEP" "$EXAMPLE" --compare '--arch arm64'
    expect_in stdout '| Architecture | x86-64 | arm64 |'
    expect_in stdout '← rbp, rsp'
    expect_in stdout '← x29, sp'
}

run_tests
