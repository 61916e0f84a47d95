#!/bin/bash
# What version 0.1.0 wrote still opens. Its files are frozen in data/release-0.1.0.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/course.sh"

thaw() {
    local frozen name
    start_repository
    while read -r frozen; do
        name=${frozen%.frozen}
        install -D -m 644 "$ROOT/tests/publish/data/release-0.1.0/$frozen" "${name/pins/.stackstep}"
    done < <(find "$ROOT/tests/publish/data/release-0.1.0" -type f -printf '%P\n')
}

test_pages_open_and_pins_hold() {
    thaw
    cp -r ex/.stackstep .pins
    # With nowhere to compile, only a pin can answer. The wording may have changed since.
    TMPDIR=/nonexistent stackstep check --no-cache >stdout || [ $? = 1 ]
    expect_in stdout 'of 7 regions in 5 pages'
    for complaint in 'edited by hand' "example's pin" 'example changed' 'compiler changed' 'options or'; do
        expect_not_in stdout "$complaint"
    done
    TMPDIR=/nonexistent stackstep update --no-cache
    expect_exit 0 stackstep check
    diff -r .pins ex/.stackstep
    expect_in lesson.md "-->\`5\`<!--"
    stackstep ex/b.c -o plain.txt
}

test_pages_follow_their_examples() {
    thaw
    rm redirected.md
    sed -i 's/y = 7/y = 8/' ex/a.c ex/b.c
    stackstep update
    for page in lesson.md whole.md ex/beside.md; do expect_in $page 'y=8'; done
}

test_hand_edits_are_protected() {
    thaw
    for page in lesson.md whole.md ex/beside.md redirected.md picture.svg plain.txt; do
        sed -i 's/0x7ffd0008/0x7ffd0009/' $page
        cp $page .before
        if [ $page = plain.txt ]; then
            expect_exit 2 stackstep ex/b.c -o $page
        else
            expect_exit 2 stackstep update $page
        fi
        expect_in stderr edited
        expect_same $page .before
    done
}

test_a_bare_name_is_not_guessed() {
    thaw
    write_example b.c
    expect_exit 2 stackstep update redirected.md
    expect_in stderr 'or of the one in ex'
    rm b.c
    write_example ex/b.c
    expect_exit 2 stackstep update redirected.md
    expect_in stderr 'does not say where its example is'
}

run_tests
