#!/bin/bash
# The reference, the manual page and the completion script against the table of options.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

options() {
    "$STACKSTEP" --help | sed -nE 's/^  (-[a-zA-Z], )?(--[a-z-]+).*/\2/p'
}

test_reference_names_every_option_and_command() {
    [ "$(options | wc -l)" -gt 40 ]
    for option in $(options); do
        grep -qE -- "^\|[^|]*\`${option}[ \`]" "$ROOT/docs/reference.md" || fail "$option is missing"
    done
    "$STACKSTEP" --help | grep -oE '^  stackstep [a-z]+' | while read -r command; do
        expect_in "$ROOT/docs/reference.md" "$command"
    done
}

test_reference_names_no_other_option() {
    grep -oE '^\| .(-.., .)?--[a-z-]+' "$ROOT/docs/reference.md" | grep -oE -- '--.*' | sort >documented
    options | sort | diff - documented
}

test_manual_page_is_clean() {
    require groff
    "$STACKSTEP" man | groff -man -ww -Tascii -P-cbou -rHY=0 >page 2>warnings
    [ ! -s warnings ] || fail "$(cat warnings)"
    for option in $(options); do
        expect_in page "$option"
    done
}

completes() {
    COMP_WORDS=(stackstep "$@") COMP_CWORD=$#
    _stackstep
    echo "${COMPREPLY[*]}"
}

test_completion() {
    eval "$("$STACKSTEP" completion)"
    touch chain.c
    [ "$(completes --sy | xargs -n 1 | sort | xargs)" = '--syntax --sysroot' ]
    [ "$(completes a.c --group '')" = 'none auto line' ]
    [ "$(completes ch)" = 'chain.c check' ] || fail "$(completes ch)"
    [ "$(completes a.c -o '')" = '' ]
}

run_tests
