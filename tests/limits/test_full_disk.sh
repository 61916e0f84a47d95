#!/bin/bash
# A real file system that is full, or nearly: each command finishes its work, or says why not and
# leaves nothing behind. It is a small tmpfs in a mount namespace of the test's own.
if [ -z "${IN_NAMESPACE:-}" ] && unshare -rm true 2>/dev/null; then
    IN_NAMESPACE=1 exec unshare -rm bash "$0"
fi
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/../publish/course.sh"

mount_disk() {
    mkdir disk
    if [ -z "${IN_NAMESPACE:-}" ] || ! mount -t tmpfs -o size=1m none disk 2>/dev/null; then
        echo "no file system can be mounted here"
        exit "$SKIPPED"
    fi
    trap 'umount disk' EXIT
}

# leave_free KIB
leave_free() {
    rm -f disk/ballast
    cat /dev/zero >disk/ballast 2>/dev/null || true
    truncate -s "-$1K" disk/ballast
}

test_a_page_is_whole_or_as_it_was() {
    mount_disk
    write_example a.c
    mkdir disk/out
    stackstep a.c -o disk/out/a.md
    cp disk/out/a.md before
    for free in 0 4; do
        leave_free $free
        expect_exit 2 stackstep a.c --hex -o disk/out/a.md
        expect_in stderr 'No space left'
        expect_same disk/out/a.md before
        expect_only disk/out a.md
    done
    leave_free 200
    expect_exit 0 stackstep a.c --hex -o disk/out/a.md
    expect_exit 0 stackstep check disk/out --root .
}

test_update_and_site_leave_nothing_behind() {
    mount_disk
    write_example a.c
    write_page disk/pages/page.md 'src="../../a.c"'
    cp disk/pages/page.md before
    mkdir lessons disk/site
    cp a.c lessons
    leave_free 0
    expect_exit 2 stackstep update disk/pages --root .
    expect_in stderr 'No space left'
    expect_same disk/pages/page.md before
    expect_only disk/pages page.md
    expect_exit 2 stackstep site lessons -o disk/site
    expect_only disk/site ''
}

test_a_full_cache_changes_nothing() {
    mount_disk
    write_example a.c
    stackstep a.c --no-cache >expected
    for free in 0 4 200; do
        leave_free $free
        XDG_CACHE_HOME=$PWD/disk/cache expect_exit 0 stackstep a.c
        expect_same stdout expected
    done
}

test_no_room_to_compile() {
    mount_disk
    write_example a.c
    mkdir disk/tmp
    for free in 0 4 8 16; do
        leave_free $free
        TMPDIR=$PWD/disk/tmp expect_exit 2 stackstep a.c --no-cache
        expect_in stderr 'No space left'
        expect_only disk/tmp ''
    done
}

run_tests
