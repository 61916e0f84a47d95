#!/bin/bash
# Text as people paste and save it gives the same result as clean text, or an error with the cause.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/../publish/course.sh"

no_break_spaces() {
    sed 's/ /\xc2\xa0/g' "$@"
}

colour_codes() {
    sed -E 's/0x[0-9a-f]+/\x1b[34m&\x1b[m/g; s/\b(push|mov|ret)\b/\x1b[1;32m&\x1b[0m\x1b[K/' "$@"
}

# expect_same_run FILE FILTER...
expect_same_run() {
    local file=$1
    shift
    mkdir -p pasted
    "$@" "$file" >"pasted/$file"
    ! cmp -s "$file" "pasted/$file" || fail "$* changed nothing"
    stackstep "$file" --format json >typed.json
    stackstep "pasted/$file" --format json >pasted.json
    expect_same pasted.json typed.json
}

test_listing() {
    sed -n '/^main:/,/^0x401109/p' "$ROOT/tests/audit/data/runs/after.md" >a.lst
    expect_same_run a.lst colour_codes
    expect_same_run a.lst no_break_spaces
    expect_in pasted.json '"total_steps": 10'
}

test_assembly() {
    printf '  # a comment\nmain:\n  mov eax, 7 ; it'"'"'s seven\n  ret\n' >a.s
    expect_same_run a.s no_break_spaces
    expect_in pasted.json '"status": 7'
}

test_a_string_keeps_its_no_break_space() {
    printf 'main:\n movzx eax, BYTE PTR text[rip]\n ret\ntext:\n .string "\302\240"\n' >a.s
    stackstep a.s --format json >page
    expect_in page '"status": 194'
}

test_latin_1_assembly() {
    printf 'main: ; caf\351\n movzx eax, BYTE PTR text[rip]\n ret\ntext:\n .string "e"\n' >a.s
    expect_exit 0 stackstep a.s
    LC_ALL=C sed -i 's/"e"/"\xe9"/' a.s
    expect_exit 2 stackstep a.s
    expect_in stderr 'a.s:5: this line is not UTF-8'
}

test_a_section_name_in_capitals() {
    printf '.section .TEXT\nmain:\n ret\n' >a.s
    expect_exit 2 stackstep a.s
    expect_in stderr 'in the section .text'
}

test_options_comment() {
    write_example a.c
    echo '// stackstep: --stack 0x60000008 --steps 1' >>a.c
    expect_same_run a.c sed '/stackstep/s/ /\xc2\xa0/g'
    expect_in pasted.json '"rsp": "0x60000000"'
}

test_a_tab_inside_a_statement_is_a_space() {
    printf 'int main(void) {\n\tint x = 7;\n\treturn\tx;\n}\n' >a.c
    stackstep a.c >page
    # shellcheck disable=SC2016 # Markdown's backticks
    expect_in page '`return x;`'
}

test_html_never_splits_a_character() {
    printf 'It takes 2µs, or 3字.\nmain:\n0x401000 ret\n' >a.lst
    printf 'int main(void) {\n    int intà = 0, µ2 = 0;\n    return intà + µ2;\n}\n' >a.c
    stackstep a.lst -o a.html
    stackstep a.c -o c.html
    iconv -f UTF-8 -t UTF-8 a.html c.html >/dev/null
    expect_in c.html '<b>int</b> intà = <span class="ss-number">0</span>, µ2 = '
}

test_audit() {
    sed 's/eax = 42/eax = 43/' "$ROOT/tests/audit/data/runs/after.md" >typed.md
    expect_exit 1 stackstep audit typed.md
    sed 's/typed/page/' stdout >expected
    for paste in colour_codes no_break_spaces; do
        sed '/^#/!d' typed.md >headings
        $paste typed.md | sed '/^#/{R headings
d}' >page.md
        expect_exit 1 stackstep audit page.md
        expect_same stdout expected
    done
}

run_tests
