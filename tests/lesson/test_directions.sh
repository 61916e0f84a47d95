#!/bin/bash
# --highlight, --hide, --show and --callout in each format, and the expressions that can be quoted.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

stackstep() {
    "$STACKSTEP" "$@"
}

write_example() {
    cat >a.c <<'END'
#include <stdlib.h>
struct node { int key; struct node *next; };
int fact(int n) { int spare = n; return n < 2 ? spare : n * fact(n - 1); }
int main(void) {
    int a[20] = {4, 5, 6}, i = 2, *p = &a[1];
    struct node *list = malloc(sizeof *list), *none = NULL;
    *list = (struct node){1, malloc(sizeof *list)};
    *list->next = (struct node){7, NULL};
    return fact(3) + i + *p + !none;
}
END
}

draw() {
    stackstep a.c --steps 'fact#3:ready' --part diagram "$@" >page
}

quote() {
    [ "$(stackstep a.c --steps 'fact#3:ready' "${@:3}" --value "$1")" = "$2" ] || fail "$1 is not $2"
}

refuse() {
    ! stackstep a.c --steps 'fact#3:ready' "${@:2}" >page 2>error || fail "$* was accepted"
    expect_in error "$1"
}

test_rows_frames_and_registers() {
    write_example
    draw --highlight 'fact#2.n,rsp,fact#3' --callout 'main.a[9]=still 0' --hide rbp,fact#3.n --show main.i
    expect_in page '»n=2'
    expect_in page '»rsp'
    expect_in page '»fact(n=1)'
    expect_in page 'i=2'
    grep -q 'a\[9\]=0.*← still 0' page || fail "the callout is not beside its row"
    ! grep -qE 'rbp +:|\[ +n=1|»n=3' page || fail "what is hidden or not named is drawn so"
}

test_a_long_callout_keeps_to_the_width() {
    write_example
    draw --ascii --highlight n --callout "fact#3.n=$(printf 'word %.0s' {1..30})"
    expect_in page 'see below'
    ! grep -qP '^.{81}|[^\x00-\x7f]' page || fail "a line is too wide, or not ASCII"
}

test_every_format_at_both_levels() {
    write_example
    for level in instruction source; do
        for format in text html svg json; do
            stackstep a.c --level $level --steps 'fact#3:ready' --format $format \
                --callout 'heap#2=<b>last</b>' --highlight main.i >page
            grep -qE 'b(>|&gt;|\\u003e)last' page || fail "$level $format lacks the callout"
            [[ $format != @(html|svg) ]] || ! grep -q '<b>last' page || fail "a callout became markup"
        done
        expect_in page '"highlighted"'
    done
}

test_a_region_takes_several() {
    write_example
    echo '<!-- stackstep src="a.c" steps="fact#3:ready" callout="fact#3.n=one" callout="rsp=two" -->' >notes.md
    stackstep update notes.md
    expect_in notes.md '← one'
    expect_in notes.md '← two'
    stackstep check notes.md
}

test_a_name_that_matches_nothing() {
    write_example
    refuse '--highlight nope matches nothing' --highlight n,nope
    refuse '--hide fact#9 matches nothing' --hide 'fact#9'
    refuse '--show rax matches nothing' --level source --show rax
    refuse 'needs a name and a text' --callout n
}

test_quoted_expressions() {
    write_example
    for level in instruction source; do
        quote '*p' 5 --level $level
        quote 'list->next->key' 7 --level $level
        quote '(*list).key' 1 --level $level
        quote 'a[i]' 6 --level $level
        quote 'fact#1.n' 3 --level $level
        quote 'sizeof a' 80 --level $level
        quote 'sizeof(*list)' 16 --level $level
        quote '&a[5] - p' 16 --level $level
        quote '&list->key - &list->next' -8 --level $level
    done
    refuse 'nor anything' --value 'none->key'
    refuse 'nor anything' --value 'a[20]'
    refuse 'depends on the C library' --value 'list - p'
}

# The call's own sentence gives the address that it pushes, and `call` puts it just above rbp's slot.
test_a_return_address() {
    write_example
    back=$(stackstep a.c --steps 'fact#1:enter' --part steps | grep -oP 'return address `\K\w+')
    quote 'fact#1.return' "$back"
    quote '&fact.return - rbp' 8
}

# Without directions a long page leaves idle callers unread. One in the middle is pointed into.
test_a_direction_changes_no_other_fold() {
    cat >a.c <<'END'
int down(int n, int *far) {
    int mine = n;
    return n ? down(n - 1, n == 12 ? &mine : far) + mine : ++*far;
}
int main(void) { return down(20, 0); }
END
    stackstep a.c --steps all --part diagram >plain 2>/dev/null
    stackstep a.c --steps all --part diagram --show pc >directed 2>/dev/null
    grep -q 'mine=13' plain || fail "the frame that is written to was folded"
    cmp plain directed
}

run_tests
