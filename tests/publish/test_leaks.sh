#!/bin/bash
# What a page or an example names cannot publish a secret. Every file here is the test's own.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/course.sh"

# These stand for each way in which a file may be private.
PRIVATE=(.env .tracked .config/key ignored.txt build/key sub/nested.txt global.txt excluded.txt
    link.txt a/b/c/.git/description a/b/c/inner.txt)

course_with_secrets() {
    start_repository
    mkdir -p .config build sub a/b/c
    git init -q a/b/c
    printf 'ignored.txt\nbuild/\n' >.gitignore
    echo nested.txt >sub/.gitignore
    echo inner.txt >a/b/c/.gitignore
    echo excluded.txt >.git/info/exclude
    echo global.txt >.global-ignore
    git config --global core.excludesFile "$PWD/.global-ignore"
    ln -s ignored.txt link.txt
    for file in "${PRIVATE[@]}"; do echo SECRET >"$file"; done
    git add .tracked
    write_example a.c
}

# expect_refused NAME ATTRIBUTES: the refusal names the file and the remedy, and nothing is kept.
expect_refused() {
    write_page page.md "$2"
    expect_exit 2 stackstep update --pin page.md
    grep -q -e "${1##*/}.*--allow" stderr || fail "$2: $(cat stderr)"
    expect_not_in stderr SECRET
    expect_not_in page.md begin
    [ ! -e .stackstep ]
}

test_options_reach_no_private_file() {
    course_with_secrets
    for file in "${PRIVATE[@]}"; do
        for option in stdin=@ file=@ file=in=@ cflags=-include@ 'compare="--stdin @"'; do
            expect_refused "$file" "src=\"a.c\" ${option/@/$file}"
        done
        echo "// stackstep: --stdin $file" | cat - a.c >comment.c
        expect_refused "$file" 'src="comment.c"'
    done
    write_example build/b.c
    expect_refused b.c 'src="build/b.c"'
    expect_refused build 'src="a.c" cflags="-Ibuild"'
    mkdir -p skin/page
    ln -s ../../.env skin/page/page.md
    expect_refused .env 'src="a.c" templates="skin"'
    printf '[stackstep]\nstdin=.env\n' >.stackstep.ini
    expect_refused .env 'src="a.c"'
    ln -sf .env .stackstep.ini
    expect_exit 2 stackstep check page.md
    expect_not_in stderr SECRET
}

test_the_compiler_reaches_no_private_file() {
    require nasm
    course_with_secrets
    for file in "${PRIVATE[@]}"; do
        echo "#include \"$file\"" >include.c
        expect_refused "$file" 'src="include.c"'
    done
    while IFS='|' read -r name attributes text; do
        printf '%b\n' "$text" >"$name"
        expect_refused nested.txt "src=\"$name\" $attributes"
    done <<'END'
b.c|cflags=-Isub|#include <nested.txt>
b.c||#define NAME "sub/nested.txt"\n#include NAME
b.c||__asm__(".incbin \\"sub/nested.txt\\""); int main(void) {}
b.s||.include "sub/nested.txt"
b.s||main: .incbin "sub/nested.txt"
b.asm||section .text\n%include "sub/nested.txt"
b.asm||section .text\nmain: incbin "sub/nested.txt"
END
    printf '#define S(x) #x\n#include S(ignored.txt)\n' >b.c
    expect_exit 2 stackstep b.c
    expect_not_in stderr SECRET
    printf '#line 1 "ignored.txt"\nint main(void) { return undeclared; }\n' >b.c
    expect_exit 2 stackstep b.c
    expect_not_in stderr SECRET
    ln -s .env linked.c
    expect_exit 2 stackstep linked.c
    expect_not_in stderr SECRET
}

test_submodules_and_linked_work_trees() {
    start_repository
    git init -q .upstream
    write_example .upstream/a.c
    echo key >.upstream/.gitignore
    (cd .upstream && git add . && git commit -qm one)
    git -c protocol.file.allow=always submodule -q add "$PWD/.upstream" module
    git -C .upstream worktree add -q --detach "$PWD/.linked"
    echo SECRET | tee module/key >.linked/key
    expect_refused key 'src="module/a.c" stdin="module/key"'
    expect_refused .git 'src="module/a.c" stdin="module/.git"'
    # As in a hook, whose environment names the outer repository.
    GIT_DIR=$PWD/.git expect_refused key 'src="module/a.c" stdin="module/key"'
    write_page page.md 'src="module/a.c"'
    stackstep update page.md
    cd .linked
    expect_refused key 'src="a.c" stdin="key"'
}

test_a_generated_header_can_be_allowed() {
    start_repository
    echo config.h >.gitignore
    echo '#define N 4' >config.h
    write_example a.c N
    sed -i '1s/^/#include "config.h"\n/; 2{N;s/\n//}' a.c
    expect_refused config.h 'src="a.c"'
    stackstep update --allow config.h
    expect_in page.md 'x=4'
    expect_exit 2 stackstep check
    git add -f config.h
    expect_exit 0 stackstep check
    # The cache does not outlast the permission.
    git rm -q --cached config.h
    expect_exit 2 stackstep check
}

test_own_work_in_an_ignored_folder_is_read() {
    start_repository
    echo scratch >.gitignore
    mkdir scratch
    echo '#define N 4' >scratch/n.h
    printf '#include "n.h"\nint main(void) { return N; }\n' >scratch/a.c
    expect_exit 0 stackstep scratch/a.c
}

test_without_git_nothing_is_taken_on_trust() {
    course_with_secrets
    write_page page.md 'src="a.c" stdin="ignored.txt"'
    PATH=/nonexistent expect_exit 2 "$STACKSTEP" update page.md
    expect_in stderr 'git is not installed'
    mkdir broken
    printf '#!/bin/sh\necho "fatal: dubious ownership" >&2\nexit 128\n' >broken/git
    chmod +x broken/git
    PATH=$PWD/broken:$PATH expect_exit 2 stackstep update page.md
    expect_in stderr 'dubious ownership'
    PATH=$PWD/broken:$PATH expect_exit 0 stackstep a.c
}

test_outside_git_nothing_above_the_own_folder() {
    echo SECRET >notes.txt
    write_example downloads/a.c
    echo '#include "../notes.txt"' >downloads/include.c
    echo '// stackstep: --stdin ../notes.txt' | cat - downloads/a.c >downloads/comment.c
    write_page downloads/page.md 'src="a.c" file="../notes.txt"'
    for command in downloads/include.c downloads/comment.c update 'site downloads -o out'; do
        # shellcheck disable=SC2086 # its words
        expect_exit 2 stackstep $command
        expect_in stderr '--root'
        expect_not_in stderr SECRET
    done
    stackstep update --root .
}

test_site_publishes_only_what_is_still_meant_for_it() {
    start_repository
    for name in a old solution edited; do write_example ex/$name.c; done
    stackstep site ex -o pub
    stackstep ex/a.c -O1 -o pub/optimized.md
    echo Mine >pub/about.md
    echo solution.c >.gitignore
    rm ex/old.c
    stackstep site ex -o pub
    expect_only pub 'a.html a.md about.md edited.html edited.md index.html index.md optimized.md'
    expect_not_in pub/index.html solution
    expect_not_in pub/index.md solution
    rm ex/edited.c
    sed -i '1s/$/ by hand/' pub/edited.md
    expect_exit 2 stackstep site ex -o pub
    expect_in stderr 'pub/edited.md has lost its example'
    stackstep site ex -o pub --force
    expect_only pub 'a.html a.md about.md index.html index.md optimized.md'
    echo ex/a.c >>.gitignore
    expect_exit 2 stackstep site ex -o other
}

test_no_path_of_the_host_goes_into_a_page() {
    local host=$PWD/private-folder
    mkdir -p "$host"/{inc,lib,skin/page,bin} course
    cp "$ROOT/templates/page/page.md" "$host/skin/page"
    echo 'int puts(const char *); static int five(void) { return puts(__FILE__); }' >"$host/inc/five.h"
    echo 'int puts(const char *); int zero(void) { return puts(__FILE__); }' >"$host/zero.c"
    echo 7 | tee "$host/in.txt" >"$host/data.txt"
    ln -s "$(command -v gcc)" "$host/bin/gcc"
    cd course
    start_repository
    printf '#include "five.h"\nint zero(void);\nint main(void) { return five() + zero(); }\n' >a.c
    local options=("$PWD/a.c" "$host/zero.c" --stdin "$host/in.txt" --file "$host/data.txt"
        --cflags "-I../private-folder/inc -L$host/lib" --templates "$host/skin" --cc "$host/bin/gcc")
    for page in a.md a.html a.json; do stackstep "${options[@]}" -o $page; done
    stackstep "${options[@]}" --compare "--stdin $host/data.txt" >b.md
    ! grep -o -e '.\{0,40\}private-folder.\{0,20\}' -e "$PWD" a.md a.html a.json b.md || fail 'a path'
    expect_exit 2 stackstep check
    expect_in stderr 'zero.c lay outside the project; give its path with --allow'
    local allowed=(--allow "-L$host/lib")
    for path in zero.c in.txt data.txt inc skin bin/gcc; do allowed+=(--allow "$host/$path"); done
    expect_exit 0 stackstep check "${allowed[@]}"
}

run_tests
