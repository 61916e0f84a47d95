#!/bin/bash
# Pages and examples after prettier, markdownlint and clang-format have been over them.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/course.sh"
PATH=$PATH:$ROOT/tests/browser/node_modules/.bin

write_course() {
    cat >a.c <<'END'
// stackstep: --title "A *starred* snake_case title."
//: Some *emphasis*, __strong__ words, a_b and 2 * 3 at https://example.com/x.
//:
//: * one
//: * two
//:
//: 1) first
//: 1) second
//:
//: ***
//:
//: | a | b |
//: |:-|-:|
//: | `x` | a long cell |

#include <stdio.h>
int main(void) {
	int x = 5;
	char s[8] = "a| _b*";
	printf(" %d\t(x)[0] \n", x);
	return s[0] - 'a';
}
END
    {
        echo '# Lesson'
        for form in 'part="page" compare="-O2"' 'format="html" steps="3"' 'format="svg" steps="3"' \
            'format="json" steps="3"' 'format="text" steps="3"' worksheet 'part="listing"'; do
            printf '\n<!-- stackstep src="a.c" %s -->\n' "$form"
        done
        printf '\n* A list:\n\n    <!-- stackstep src="a.c" steps="7" -->\n'
        printf '\n> <!-- stackstep src="a.c" steps="7" -->\n'
        printf '\n|k|v|\n|-|-|\n|s|is <!-- stackstep value="s" -->|\n'
    } >page.md
    printf '# Lesson\n\n{/* stackstep src="a.c" part="page" */}\n' >page.mdx
    stackstep update >/dev/null
    stackstep a.c -o whole.md --front-matter
    stackstep a.c -o whole.html
}

stepper() {
    sed -n '/markdownlint-disable/,/markdownlint-restore/p' page.md
}

# expect_harmless COMMAND...
expect_harmless() {
    write_course
    stepper >.stepper
    expect_in .stepper '<script'
    cp page.md .before
    "$@" >/dev/null 2>&1 || true # markdownlint fails for what it cannot mend
    ! cmp -s page.md .before || fail "$1 changed nothing"
    stepper | cmp - .stepper
    expect_exit 0 stackstep check
    expect_exit 0 stackstep update
    [ ! -s stdout ] || fail 'update undid the formatting'
    # Formatted text is still known to be generated once the example changes, and an edit is not.
    sed -i 's/x = 5/x = 6/' a.c
    sed '0,/x=5/s//x=4/' page.md >edited.md
    expect_exit 2 stackstep update edited.md
    expect_in stderr 'edited by hand'
    rm edited.md
    stackstep update
    expect_in page.md 'x=6'
    expect_exit 0 stackstep check
}

test_prettier() {
    require prettier
    expect_harmless prettier --write .
}

test_prettier_with_wrapped_prose() {
    require prettier
    write_example a.c
    stackstep a.c -o page.md
    prettier --prose-wrap always --print-width 50 --write page.md
    expect_exit 0 stackstep check
}

test_markdownlint() {
    require markdownlint
    expect_harmless markdownlint --fix .
}

test_only_formatting_is_overlooked() {
    write_example a.c
    stackstep a.c -o page.md
    for edit in 's/x=5 /x=5  /' 's/^## /### /' "s/\`x\`/x/" 's/Step 3/Step 33/' 's/Step 3/**&**/'; do
        sed "$edit" page.md >edited.md
        expect_exit 1 stackstep check edited.md
        expect_in stdout 'edited by hand'
    done
}

test_wrapped_options_are_read() {
    require clang-format
    echo 'int zero(void) { return 0; }' >helper.c
    local options="--title 'Swapping two values through pointers, at rather great length' --no-primer"
    options+=' --cflags "-DA=1 -DB=2" --registers rax,rdi helper.c -O1 -- one two three four five six'
    options+=' seven eight nine ten eleven twelve thirteen fourteen'
    for comment in "// stackstep: $options" "/* stackstep: $options */"; do
        printf '%s\nint zero(void);\nint main(int count) { return count + zero(); }\n' "$comment" >one.c
        clang-format --style='{ReflowComments: false}' one.c >a.c
        stackstep a.c 2>/dev/null | sed '$d' >expected
        expect_in expected 'status 15'
        for width in 80 93 120; do
            clang-format --style="{ColumnLimit: $width}" one.c >a.c
            stackstep a.c 2>/dev/null | sed '$d' >found
            expect_same found expected
        done
    done
}

test_prose_under_the_options_stays_prose() {
    for prose in '-O2 makes this a tail call' 'a.c adds two numbers' 'Returns 0'; do
        write_example a.c
        sed -i "1i // stackstep: --hex\n// $prose" a.c
        expect_exit 0 stackstep a.c
        expect_in stdout "// $prose"
        expect_in stdout "with \`-O0"
    done
}

run_tests
