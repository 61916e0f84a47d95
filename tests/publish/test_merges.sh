#!/bin/bash
# Pages after git has merged two branches that changed one example.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/course.sh"

# merge [COMMAND]: x is 6 on their branch, after which COMMAND runs there, and y is 8 on ours.
merge() {
    git add . && git commit -qm base
    git checkout -qb theirs
    sed -i 's/x = 5/x = 6/' a.c
    stackstep update >/dev/null
    eval "${1:-}"
    git commit -qam theirs
    git checkout -q -
    sed -i 's/y = 7/y = 8/' a.c
    stackstep update >/dev/null
    git commit -qam ours
    ! git merge theirs >/dev/null || fail 'git saw no conflict'
    expect_in page.md '<<<<<<<'
    expect_not_in a.c '<<<<<<<'
}

start_course() {
    start_repository
    printf 'stdout\nstderr\n' >.gitignore
    write_example a.c
    sed -i 's/x = 5;/&\n\n/' a.c
    printf '# Lesson\n\n%s\n\n%s\n\nThe end.\n' '<!-- stackstep src="a.c" steps="5" -->' \
        'So <!-- stackstep value="x" --> and <!-- stackstep value="y" -->.' >page.md
}

expect_regenerated() {
    expect_exit 1 stackstep check
    expect_in stdout 'page.md:3: stale: it holds a merge conflict'
    stackstep update
    ! grep -E '^(<{7}|={7}|\|{7}|>{7})' ./*.md || fail 'a conflict is left'
    expect_in page.md "-->\`6\`<!--"
    expect_in page.md "-->\`8\`<!--"
    expect_exit 0 stackstep check
}

test_update_regenerates_regions_values_pages_and_pins() {
    start_course
    stackstep update --pin
    for page in whole.md whole.html; do stackstep a.c -o $page; done
    merge
    expect_regenerated
}

test_diff3_markers_and_crlf() {
    start_course
    git config merge.conflictStyle diff3
    sed -i 's/$/\r/' page.md
    stackstep update
    merge
    expect_in page.md '|||||||'
    expect_regenerated
    ! grep -v $'\r$' page.md || fail 'a line lost its CR'
}

test_a_conflict_that_was_committed() {
    start_course
    echo '*.md conflict-marker-size=12' >.gitattributes
    stackstep update
    merge
    git commit -qam merged
    expect_regenerated
}

test_a_hand_edit_on_one_side_needs_force() {
    start_course
    stackstep update
    merge "sed -i 's/x=6/x=6 (mine)/' page.md"
    cp page.md .before
    expect_exit 2 stackstep update
    expect_in stderr 'page.md:3: this region holds a merge conflict'
    expect_same page.md .before
    stackstep update --force
    expect_not_in page.md '======='
    expect_exit 0 stackstep check
}

test_a_conflict_in_prose_is_left_to_the_author() {
    start_course
    stackstep update
    merge "sed -i 's/^So /Thus /' page.md"
    cp page.md .before
    expect_exit 2 stackstep update --force
    expect_in stderr "page.md:$(grep -n '^<<<<<<<' page.md | tail -n 1 | cut -d: -f1): a merge conflict"
    expect_same page.md .before
    expect_exit 2 stackstep check
}

test_a_lesson_about_conflicts_is_text() {
    write_example a.c
    write_page page.md
    printf '\n~~~\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n~~~\n' >>page.md
    stackstep update
    expect_in page.md '>>>>>>> other'
    expect_exit 0 stackstep check
}

run_tests
