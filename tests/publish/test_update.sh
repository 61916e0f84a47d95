#!/bin/bash
# update and filter.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/course.sh"

test_fills_once_and_keeps_the_mode() {
    write_example docs/a.c
    write_page docs/page.md
    chmod 640 docs/page.md
    stackstep filter --source docs/any.md <docs/page.md >filtered
    stackstep update
    expect_in docs/page.md 'y=7'
    expect_same docs/page.md filtered
    [ "$(stat -c %a docs/page.md)" = 640 ]
    inode=$(stat -c %i docs/page.md)
    echo '// a remark that no diagram shows' >>docs/a.c
    expect_exit 0 stackstep update
    [ ! -s stdout ]
    [ "$(stat -c %i docs/page.md)" = "$inode" ]
}

test_link_to_a_page_stays_a_link() {
    write_example docs/a.c
    write_page docs/page.md
    ln -s docs/page.md README.md
    stackstep update README.md
    [ -L README.md ]
    expect_in docs/page.md 'y=7'
}

test_hand_edit_needs_force() {
    write_example a.c
    write_page page.md
    stackstep update
    sed -i 's/y=7/y=8/' page.md
    cp page.md before
    expect_exit 2 stackstep update
    expect_in stderr 'page.md:3: the generated text was edited'
    expect_same page.md before
    stackstep update --force
    expect_in page.md 'y=7'
    sed -i '/stackstep:made/s/$/ My remark/' page.md
    write_example a.c 6
    expect_exit 2 stackstep update
}

test_bad_region_leaves_its_page_and_spares_the_others() {
    write_example a.c
    write_page good.md
    while IFS='|' read -r attributes message; do
        write_page bad.md
        echo "<!-- stackstep $attributes -->" >>bad.md
        cp bad.md before
        expect_exit 2 stackstep update
        expect_in stderr "bad.md:6: "
        expect_in stderr "$message"
        expect_same bad.md before
    done <<'END'
src="gone.c"|there is no example gone.c
src="a.c" stepz="3"|did you mean steps?
src="a.c" steps="nowhere"|nowhere
src="a.c" format="png"|cannot hold a PNG
END
    expect_in good.md 'y=7'
}

test_example_from_a_fence_with_values() {
    echo '#define FIVE 5' >five.h
    cat >page.mdx <<END
\`\`\`c
#include "five.h"
int main(void) {
    int x = FIVE;
    return x - 5;
}
\`\`\`

{/* stackstep steps="line:3" part="diagram" */}

So x is {/* stackstep value="x" */}, and rbp is {/* stackstep value="rbp" */}.
END
    stackstep update
    expect_in page.mdx 'x=5'
    expect_not_in page.mdx '<!--'
    # main is entered at 0x7ffd0008, and pushes one word.
    expect_in page.mdx "*/}\`5\`{/* /stackstep"
    expect_in page.mdx "*/}\`0x7ffd0000\`{/*"
    sed -i 's/return x/return z/' page.mdx
    expect_exit 2 stackstep update
    expect_in stderr 'page.mdx:5:'
}

test_every_form_of_region() {
    write_example a.c
    for form in 'part="listing"' 'part="source"' 'part="page"' 'format="html"' 'format="svg"' \
        'format="json"' 'format="text"' 'compare="-O2"' worksheet 'worksheet key'; do
        printf '<!-- stackstep src="a.c" %s -->\n\n' "$form"
    done >page.md
    stackstep update
    expect_exit 0 stackstep check --no-cache
    expect_in stdout '10 of 10'
    expect_in page.md '<svg'
    expect_in page.md '<script'
    expect_in page.md '```json'
}

test_shared_run_gives_each_region_its_own_view() {
    write_example a.c
    region 'src="a.c"' >first.md
    region 'src="a.c" hex ascii' >second.md
    stackstep update --no-cache
    expect_exit 0 stackstep check --no-cache second.md
    expect_in second.md 'y=0x7'
    expect_in first.md 'y=7'
}

test_nothing_outside_the_root_reaches_a_page() {
    echo 'SECRET' >secret.txt
    write_example outside.c
    mkdir -p project/.git project/skin/wording
    cd project
    cp ../secret.txt .git/config
    ln -s ../secret.txt link.txt
    ln -s ../outside.c link.c
    ln -s ../../../secret.txt skin/wording/words.ini
    write_example a.c
    echo '#include "../secret.txt"' >include.c
    echo '#include ".git/config"' >git.c
    echo '// stackstep: --stdin ../secret.txt' | cat - a.c >comment.c
    for attributes in 'src="../outside.c"' 'src="link.c"' 'src="a.c" stdin="link.txt"' \
        'src="a.c" file=".git/config"' 'src="a.c" templates="skin"' 'src="include.c"' 'src="git.c"' \
        'src="comment.c"' 'src="a.c" compare="--stdin ../secret.txt"'; do
        write_page page.md "$attributes"
        expect_exit 2 stackstep update page.md
        expect_not_in stderr SECRET
        expect_not_in page.md begin
    done
    write_page page.md 'src="../outside.c"'
    stackstep update page.md --root ..
}

test_killing_leaves_each_page_old_or_new() {
    start_repository
    write_example a.c
    mkdir old
    for i in $(seq 40); do
        { seq 3000 && echo && region 'src="../a.c"'; } >"old/$i.md"
    done
    cp -r old new
    stackstep update new >/dev/null
    for seen in 1 2 5 9 14 20; do
        rm -rf work
        cp -r old work
        rm -f news
        mkfifo news
        "$STACKSTEP" update work >news &
        { head -n "$seen" >/dev/null; kill -KILL $! || true; } <news 2>/dev/null
        wait $! 2>/dev/null || true
        for i in $(seq 40); do
            cmp -s "work/$i.md" "old/$i.md" || expect_same "work/$i.md" "new/$i.md"
        done
    done
}

test_progress_shows_only_on_a_terminal() {
    require script
    write_example a.c
    write_page one.md
    write_page two.md
    script -qec "'$STACKSTEP' update" /dev/null >shown </dev/null
    expect_in shown 'built 1 of 2'
    expect_exit 0 stackstep check
    [ ! -s stderr ]
}

run_tests
