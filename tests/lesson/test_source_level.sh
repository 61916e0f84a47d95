#!/bin/bash
# --level source with the rest of the product. Its sentences are held to gdb in tests/oracle.
# shellcheck disable=SC2016
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

write_list() {
    cat >a.c <<'C'
#include <stdlib.h>
struct node { int key; struct node *next; };
struct node *push(struct node *head, int key) {
    struct node *n = malloc(sizeof *n);
    n->key = key * 1111;
    n->next = head;
    return n;
} //@pushed
int main(void) {
    char word[] = "abc", *end = word + 4, *middle = word + 1;
    struct node *list = NULL;
    //: Once only.
    for (int i = 1; i < 3; i++)
        list = push(list, i);
    free(list->next);
    return *middle + (end > middle); //@built
}
C
}

at_source() {
    "$STACKSTEP" --level source --no-cache "$@"
}

test_no_page_speaks_of_the_machine() {
    local words='regist|address|offset|padding|instruction|canary|stack pointer|\b[re](ax|bp|sp|ip)\b|0x'
    for file in "$ROOT"/examples/{overflow,overflow_canary,dangling_pointer,uninitialized,callback}.c \
        "$ROOT"/tests/analysis/data/bugs/{number_as_pointer,scanf_without_ampersand,read_by_memcpy,unset_pointer}.c; do
        grep -v '^ *//:' "$file" | sed 's|//:.*||; s|--title .[^-]*||' >a.c
        at_source a.c 2>/dev/null | awk '/^```c/ {code = 1} !code; /^```$/ {code = 0}' >page
        expect_in page "### Step 2"
        ! grep -v '^<!--\|^### ' page | grep -iE "$words" || fail "$file"
    done
}

test_every_format_is_written() {
    write_list
    for format in md text html json; do
        at_source a.c --format $format >page
        expect_in page "key = key * 1111;"
        expect_not_in page "disassembly<"
    done
    at_source a.c --format svg --steps @built >page
    expect_in page 2222
}

test_selectors_count_this_levels_headings() {
    write_list
    [ "$(at_source a.c --steps 'push#2:enter' --value step)" = 14 ]
    [ "$(at_source a.c --steps 'push#2:return' --value step)" = 19 ]
    [ "$(at_source a.c --steps 14 --value key)" = 2 ]
    [ "$(at_source a.c --steps end --value 'heap#2->key')" = 2222 ]
    [ "$(at_source a.c --steps @built --value list)" = 'heap#2' ]
    at_source a.c --steps @pushed --part steps | grep '^###' >headings
    [ "$(grep -c 'return n;' headings)" = 2 ] && [ "$(wc -l <headings)" = 2 ]
}

test_groups_join_a_loops_parts() {
    write_list
    at_source a.c --group auto >page
    expect_in page '`i++` + `i < 3` (line 13)'
}

test_prose_comes_once_with_its_line() {
    write_list
    at_source a.c --part steps >page
    [ "$(grep -c 'Once only' page)" = 1 ]
    grep -B2 'Once only' page | grep -qF '`int i = 1`'
}

test_json_names_each_target() {
    require python3
    write_list
    at_source a.c --format json --steps @built | python3 -c '
import json, sys
step, = json.load(sys.stdin)["steps"]
assert step["line"] == 16 and step["text"] and step["events"] is not None
targets = {slot["name"]: slot.get("target") for owner in step["frames"] + step["objects"]
           for slot in owner["slots"]}
assert targets["middle"]["path"] == "word[1]" and targets["middle"]["frame"] == 0
assert targets["end"]["past_end"] and "path" not in targets["end"]
assert targets["list"]["object"] == "heap#2" and "dangling" not in targets["list"]
assert targets["heap#2->next"]["dangling"] and "i" not in targets'
}

test_a_worksheet_holds_no_answer() {
    write_list
    for format in md html json; do
        at_source a.c --worksheet --format $format >sheet
        expect_in sheet ____
        expect_not_in sheet 2222
    done
}

test_check_names_the_step_that_changed() {
    write_list
    printf '<!-- stackstep src="a.c" level="source" steps="push#1" -->\n' >page.md
    expect_exit 0 "$STACKSTEP" update page.md
    expect_exit 0 "$STACKSTEP" check page.md
    sed -i 's/\* 1111/* 12/' a.c
    expect_exit 1 "$STACKSTEP" check page.md
    cat stdout stderr >report
    expect_in report 'step 8: `n->key = key * 1111;` became `n->key = key * 12;`'
    expect_in report 'is set to 12'
}

test_a_long_run_is_folded() {
    echo 'int main(void) { long s = 0; for (int i = 0; i < 20000; i++) s += i; return !s; }' >a.c
    at_source a.c >page
    expect_in page "more passes of the loop at line 1"
    expect_in page "### Step 60005 — \`return !s;\`"
}

test_what_cannot_be_given_is_refused() {
    write_list
    refused() {
        expect_exit 2 "$STACKSTEP" --level source "${@:2}"
        expect_in stderr "$1"
    }
    refused "is optimized" a.c -O2
    refused "no debug information" a.c --cflags -g0
    refused "no columns" a.c --cflags -gno-column-info
    refused "--compare" a.c --compare '--arch i386'
    refused "no listing" a.c --part listing
    printf '.globl main\nmain: xor %%eax, %%eax\nret\n' >a.s
    refused "assembly" a.s
}

run_tests
