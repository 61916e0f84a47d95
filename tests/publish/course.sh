# shellcheck shell=bash
# What the tests of pages share: a small example, and pages that show it.
# shellcheck source=tests/support/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../support/tap.sh"
unset GITHUB_ACTIONS

stackstep() {
    "$STACKSTEP" "$@"
}

# Makes the current folder a git work tree that none of the user's own settings reach.
start_repository() {
    require git
    export GIT_CONFIG_GLOBAL=$PWD/.git/global-settings GIT_CONFIG_NOSYSTEM=1
    GIT_CONFIG_GLOBAL=/dev/null git init -q .
    git config --global user.name Author
    git config --global user.email author@example.com
}

# write_example FILE [X]: once line 4 has run, x is X (by default 5) and y is 7.
write_example() {
    mkdir -p "$(dirname "$1")"
    printf 'int main(void) {\n    int x = %s;\n    int y = 7;\n    return x + y - 12;\n}\n' "${2:-5}" >"$1"
}

# region ATTRIBUTES: a marker for the diagram of that example's line 3.
region() {
    echo "<!-- stackstep $* steps=\"line:3\" part=\"diagram\" -->"
}

# write_page FILE [ATTRIBUTES]: its region is on line 3.
write_page() {
    mkdir -p "$(dirname "$1")"
    printf '# Lesson\n\n%s\n\nThe end.\n' "$(region "${2:-src=\"a.c\"}")" >"$1"
}

# Makes another installed version of gcc the one on PATH, or skips the test.
use_other_gcc() {
    local other
    for other in /usr/bin/gcc-[0-9]*; do
        [[ -x $other && $("$other" -dumpversion) != "$(gcc -dumpversion)" ]] || continue
        mkdir -p bin
        ln -s "$other" bin/gcc
        ln -s "$other" "bin/$(gcc -dumpmachine)-gcc"
        PATH=$PWD/bin:$PATH
        return
    done
    echo "a second version of gcc is not installed" && exit "$SKIPPED"
}

expect_only() {
    local found
    found=$(find "$1" -mindepth 1 -printf '%P\n' | LC_ALL=C sort | xargs)
    [ "$found" = "$2" ] || fail "$1 holds: $found"
}

expect_same() {
    cmp -s "$1" "$2" || fail "$1 and $2 differ: $(diff "$1" "$2" | head -n 20)"
}
