#!/bin/bash
# The author's loop: defaults, errors, values, notes, watching, and what check says of a cause.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/course.sh"

write_reader() {
    printf '#include <stdio.h>\nint main(void) {\n    int c = getchar() + getchar();\n    return c;\n}\n' >"$1"
}

test_course_defaults() {
    start_repository
    write_example week1/a.c
    write_page week1/page.md
    printf '\xef\xbb\xbf# Ours\r\n[Stackstep]\r\nsyntax = "att" \r\nhex=true\r\n' >.stackstep.ini
    (cd week1 && stackstep update --depfile ../rules)
    expect_in week1/page.md '(%rbp)'
    expect_in week1/page.md 'y=0x7'
    expect_in rules .stackstep.ini
    stackstep week1/a.c --syntax intel >stdout
    expect_in stdout 'push rbp'
    echo '// stackstep: --hex=false' >>week1/a.c
    stackstep update
    expect_in week1/page.md 'y=7'
    while IFS='|' read -r text message; do
        printf '%b\n' "$text" >.stackstep.ini
        expect_exit 2 stackstep check
        expect_in stderr '.stackstep.ini: '
        expect_in stderr "$message"
    done <<'END'
[stackstep]\nsintax=att|did you mean syntax?
[stackstep]\ncflags=-fplugin=x.so|not allowed
[stackstep]\nallow=.env|not allowed
[stackstep]\nfile=a\nfile=b|set twice
[stackstep]\nformat=html|for one page
[stakstep]\nhex=true|unknown group
syntax=att|write [stackstep]
END
}

test_every_error_is_told_in_one_run() {
    write_example a.c
    echo 'int main(void) { oops }' >bad.c
    printf '%s\n\n' "$(region 'src="a.c"')" '<!-- stackstep src="a.c -->' "$(region 'src="gone.c"')" \
        'It is <!-- stackstep value="x" -->.' '<!-- stackstep src="a.c" steps="nowhere" -->' \
        "$(region 'src="bad.c"')" "$(region 'src="a.c" stepz=1')" >page.md
    write_page good.md
    for command in update check; do
        expect_exit 2 stackstep $command
        [ "$(grep -o '^page.md:[0-9]*' stderr | cut -d: -f2 | xargs)" = '3 5 9 11 13' ] || fail "$(cat stderr)"
    done
    expect_in stdout '1 of 8 regions in 2 pages up to date; 5 errors'
}

test_a_value_has_the_options_of_its_region() {
    write_example a.c
    printf '%s\n\n%s\n' '<!-- stackstep src="a.c" group="line" steps="3" syntax="att" hex -->' \
        'So <!-- stackstep value="y" --> at <!-- stackstep value="step" -->.' >page.md
    stackstep update
    # The third line's step has stored y. The third instruction has only stored x.
    expect_in page.md "-->\`0x7\`<!--"
    expect_in page.md "-->\`3\`<!--"
}

test_a_value_stays_in_its_table_cell() {
    require pandoc
    printf 'int main(void) {\n    char s[8] = "a|<b>";\n    return s[0];\n}\n' >a.c
    local value='<!-- stackstep src="a.c" steps="5" value="s" -->'
    printf 'k | v\n--|--\ns | is %s\n\nNot | in one: %s\n' "$value" "$value" >page.md
    stackstep update
    [ "$(pandoc -f gfm page.md | grep -oF '<code>"a|&lt;b&gt;"</code>' | wc -l)" = 2 ] || fail "$(cat page.md)"
}

test_a_note_appears_once_on_a_page() {
    write_example a.c
    write_example b.c 6
    for name in a b a; do printf '<!-- stackstep src="%s.c" -->\n\n' $name; done >page.md
    head -n 1 page.md >one.md
    stackstep update
    grep '^> ' one.md >notes
    grep '^> ' page.md | diff - notes
    expect_exit 0 stackstep check --no-cache
    stackstep a.c --compare '--cflags -DUNUSED' | grep '^> ' | diff - notes
    stackstep a.c --part steps --no-notes >stdout
    ! grep '^> ' stdout || fail 'a note is left'
}

await() {
    for _ in $(seq 600); do
        ! grep -qF -- "$2" "$1" || return 0
        sleep 0.1
    done
    fail "$1 never held: $2"
}

test_watch() {
    start_repository
    mkdir inc
    echo '#define N 1' >inc/n.h
    write_example a.c N
    write_page page.md 'src="a.c" cflags="-include inc/n.h"'
    "$STACKSTEP" update --watch >.log 2>&1 &
    # shellcheck disable=SC2064 # the process that was just started
    trap "kill $!" EXIT
    await page.md 'x=1'
    echo '#define N oops' >inc/n.h
    await .log oops
    echo '#define N 2' >inc/n.h
    await page.md 'x=2'
    write_example week2/a.c 3
    write_page week2/page.md
    await week2/page.md 'x=3'
    printf '[stackstep]\nhex=true\n' >.stackstep.ini
    await page.md 'y=0x7'
}

test_piped_input() {
    write_reader a.c
    echo 7 | expect_exit 0 stackstep a.c
    expect_in stderr '--stdin -'
    # '7' is 55, and the line end 10.
    echo 7 | expect_exit 0 stackstep a.c --stdin - --compare -O1 -o page.md
    [ "$(grep -c 'status 65' page.md)" -ge 2 ] && [ ! -s stderr ]
    echo 8 | expect_exit 0 stackstep a.c --stdin -
    expect_in stdout 'status 66'
    write_example a.c
    expect_exit 0 stackstep a.c
    [ ! -s stderr ]
}

test_check_blames_the_input_file() {
    write_reader a.c
    echo 7 >in.txt
    write_page page.md 'src="a.c" stdin="in.txt"'
    stackstep update
    echo 8 >in.txt
    expect_exit 1 stackstep check
    expect_in stdout 'Its input (in.txt) changed'
    expect_not_in stdout 'example changed'
    printf '7\r\n' >in.txt
    expect_exit 1 stackstep check
    expect_in stdout 'Only the line ends of its input (in.txt)'
}

test_check_finds_the_step_in_other_words() {
    mkdir -p skin/wording
    printf '[scene]\nstep=Étape nº {{number}}\n' >skin/wording/render.ini
    for format in md html text; do
        write_example a.c
        echo "<!-- stackstep src=\"a.c\" templates=\"skin\" format=\"$format\" -->" >page.md
        stackstep update
        write_example a.c 6
        expect_exit 1 stackstep check
        expect_in stdout "step 3: \`x\` changed from \`5\` to \`6\`"
        grep -q "step 3: .mov.*0x5. became .mov.*0x6.$" stdout || fail "$(head stdout)"
    done
}

test_a_missing_pin_fails_the_check() {
    write_example a.c
    write_page page.md
    stackstep update --pin
    rm .stackstep/*
    expect_exit 1 stackstep check
    expect_in stdout 'pin is missing'
    stackstep update
    expect_exit 0 stackstep check
}

test_the_index_of_a_site_is_checked() {
    start_repository
    write_example ex/a.c
    stackstep site ex -o pub --title Course
    expect_exit 0 stackstep check
    echo '// stackstep: --title Renamed' >>ex/a.c
    expect_exit 1 stackstep check pub/index.html
    stackstep update
    cp pub/index.html updated
    stackstep site ex -o pub --title Course
    expect_same pub/index.html updated
    expect_in updated Renamed
    write_example ex/b.c
    expect_exit 2 stackstep check
    expect_in stderr 'b.c has no page yet'
}

test_one_unlisted_flag_does_not_block_the_check() {
    write_example a.c
    stackstep a.c -o plain.md
    stackstep a.c -o flag.md --cflags -fno-dwarf2-cfi-asm
    expect_exit 2 stackstep check
    expect_in stderr '--allow -fno-dwarf2-cfi-asm'
    expect_exit 0 stackstep check --cflags -fno-dwarf2-cfi-asm
    printf '<!-- stackstep src="a.c" part="page" %s -->\n\n' '' cflags=-fno-dwarf2-cfi-asm >page.md
    stackstep update --allow -fno-dwarf2-cfi-asm
    expect_exit 0 stackstep check --allow -fno-dwarf2-cfi-asm
    [ "$(grep -c 'with `.*-fno-dwarf2' page.md)" = 1 ]
}

test_a_redirected_page_keeps_its_example() {
    write_example a.c 1
    write_example week2/a.c 2
    stackstep week2/a.c >loose.md
    expect_exit 0 stackstep check
    write_example week2/a.c 3
    expect_exit 2 stackstep update
    expect_in stderr 'does not say where its example is'
    expect_in loose.md 'x=2'
    rm loose.md
    start_repository
    (cd week2 && stackstep a.c) >page.md
    write_example week2/a.c 4
    stackstep update
    expect_in page.md 'x=4'
}

test_only_its_own_files_are_replaced() {
    write_example a.c
    write_page page.md
    stackstep update
    while read -r file words; do
        read -ra words <<<"$words"
        stackstep "${words[@]}" "$file" >/dev/null
        stackstep "${words[@]}" "$file" >/dev/null
        sed -i '0,/a/s//b/' "$file"
        cp "$file" before
        expect_exit 2 stackstep "${words[@]}" "$file"
        expect_same "$file" before
    done <<'END'
program a.c --keep-elf
a.json a.c -o
a.d a.c -o a.md --depfile
report.xml check page.md --junit
END
    gcc a.c -o mine
    gcc -MM -MP a.c >mine.d
    expect_exit 2 stackstep a.c --keep-elf mine
    expect_exit 2 stackstep a.c -o a.md --depfile mine.d
}

run_tests
