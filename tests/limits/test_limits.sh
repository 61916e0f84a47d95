#!/bin/bash
# What a user can do by accident gets a short answer, within a cap on time and memory.
# tests/machine/test_sandbox.c reaches the other limits of a run.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/../publish/course.sh"

# A sanitizer reserves terabytes of address space, so under one the cap is on resident memory.
capped() (
    ulimit -t 120
    export ASAN_OPTIONS=hard_rss_limit_mb=1500
    grep -q __asan_init "$STACKSTEP" || ulimit -v 2000000
    exec "$STACKSTEP" "$@"
)

write_main() {
    printf '#include <stdlib.h>\n#include <string.h>\nint main(void) {\n%s\n}\n' "$1" >a.c
}

# expect_refusal WORDS ARGUMENT...
expect_refusal() {
    local words=$1
    shift
    expect_exit 2 capped "$@"
    expect_in stderr "$words"
    [ "$(wc -l <stderr)" = 1 ] || fail "more than one line: $(head -c 500 stderr)"
    [ ! -s stdout ] || fail "it wrote a page"
}

test_memory_used_in_small_pieces() {
    for loop in 'for (;;) *(char *)malloc(4000) = 1;' \
        'char *p = malloc(200 << 20); for (int i = 0;; i += 4096) p[i] = 1;'; do
        write_main "$loop"
        expect_exit 3 capped a.c --steps 1
        expect_in stderr 'spread over more than the limit of 32 MiB'
    done
}

test_a_large_block_is_no_limit() {
    write_main 'char *p = calloc(200, 1 << 20); memset(p, 7, 40 << 20); return p[30 << 20];'
    expect_exit 0 capped a.c --steps end --format json
    expect_in stdout '"status": 7'
}

test_a_megabyte_array_makes_a_short_page() {
    write_main 'char a[1 << 20]; memset(a, 1, sizeof a); a[500000] = 2; return a[7];'
    expect_exit 0 capped a.c
    expect_in stdout 'a[500000]'
    [ "$(wc -c <stdout)" -lt 50000 ] || fail "the page has $(wc -c <stdout) bytes"
}

test_an_array_larger_than_the_stack_overflows_it() {
    write_main 'char a[100 << 20]; a[0] = 1; return a[0];'
    expect_exit 0 capped a.c --format json
    expect_in stdout '"stack-overflow"'
}

test_files_that_never_end() {
    write_example a.c
    for name in zero.c zero.s zero.lst; do
        ln -s /dev/zero $name
        expect_refusal 'past the limit of 4 MiB' $name
    done
    expect_refusal 'past the limit of 64 MiB' /dev/zero
    expect_refusal 'past the limit of 64 MiB' a.c --stdin /dev/zero
    expect_refusal 'past the limit of 64 MiB' a.c --file /dev/zero
    expect_refusal 'past the limit of 64 MiB' audit /dev/zero
    yes | expect_refusal '64 MiB' filter
    truncate -s 65M page.md
    expect_refusal 'past the limit of 64 MiB' update page.md
}

test_code_that_never_ends() {
    printf 'main:\n.rept 1000000000\nnop\n.endr\n' >a.s
    expect_refusal 'limit of 2048 MiB of memory' a.s
    printf 'main:\nnop\n.fill 3000000, 1, 0x90\nret\n' >a.s
    expect_refusal 'limit of 2 MiB of code' a.s
    printf '#include __FILE__\n#include __FILE__\n' >a.c
    expect_exit 2 capped a.c
    expect_in stderr 'nested'
    [ "$(wc -l <stderr)" -le 201 ] || fail "the compiler's messages were not cut"
}

# It takes as long as the limit, so only `make test-slow` runs it.
test_a_macro_that_explodes() {
    [ -n "${STACKSTEP_SLOW:-}" ] || { echo "make test-slow runs it" && exit "$SKIPPED"; }
    echo '#define TEN(x) x + x + x + x + x + x + x + x + x + x' >a.c
    echo 'int n = TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(1))))))))));' >>a.c
    mkdir tmp
    TMPDIR=$PWD/tmp expect_refusal 'look for a macro' a.c
    expect_only tmp ''
}

test_too_many_steps_for_a_page() {
    write_main 'for (int i = 0; i < 10000; i++);'
    expect_refusal 'a page shows at most 20,000' a.c --steps all
    expect_refusal 'pictures hold up to 1000 steps' a.c --steps 1-1001 --poster --format svg
}

test_too_many_variables() {
    write_main "$(printf 'int a%d; ' $(seq 2001))"
    expect_refusal 'main has more than the limit of 2000 variables' a.c
}

test_too_many_rows_for_a_page() {
    write_main "$(printf 'int a%d[250]; ' $(seq 20)) for (int i = 0; i < 10000; i++) a1[i % 250] = i;"
    expect_refusal 'limit of 6 million rows' a.c --steps 1-20000
}

test_a_handler_that_returns_to_its_fault() {
    printf '#include <signal.h>\nvoid on(int s) {}\nint main(void) {\n%s\n}\n' \
        'signal(SIGSEGV, on); return *(volatile int *)0;' >a.c
    expect_exit 3 capped a.c --steps 1
    expect_in stderr 'limit of 100,000 signals'
}

test_no_room_for_the_compiler() {
    write_example a.c
    mkdir tmp
    TMPDIR=$PWD/missing expect_refusal 'set TMPDIR' a.c --no-cache
    (ulimit -f 4 && TMPDIR=$PWD/tmp expect_exit 2 stackstep a.c --no-cache -o a.md)
    expect_not_in stderr 'make its data smaller'
    expect_only tmp ''
    [ ! -e a.md ] || fail "it wrote a page"
}

test_update_on_a_full_disk_keeps_the_page() {
    write_example a.c
    write_page pages/page.md 'src="../a.c"'
    seq 100000 >>pages/page.md
    cp pages/page.md before
    (ulimit -f 200 && expect_exit 2 stackstep update pages --root .)
    expect_in stderr 'cannot write'
    expect_same pages/page.md before
    expect_only pages page.md
}

run_tests
