#!/bin/bash
# Programs that print what their system calls give them print the same in a real run.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

# compare NAME ARCH TRIPLE: an x86-64 program runs on the host's own kernel, and the others under qemu.
compare() {
    local runner=("qemu-${3%%-*}" -L "/usr/$3" -E "LD_LIBRARY_PATH=/usr/$3/lib")
    [ "$2" != x86-64 ] || [ "$(uname -m)" != x86_64 ] || runner=()
    [ "$2" != i386 ] || runner[0]=qemu-i386
    require "$3-gcc" "${runner[@]:0:1}"
    rm -rf program empty
    mkdir empty
    "$STACKSTEP" "$ROOT/tests/machine/data/calls/$1.c" --arch "$2" --cflags=-w --steps 1 \
        --format json --keep-elf program >page || fail "$2 exits with $?"
    python3 -c 'import json; print(end=json.load(open("page"))["stdout"])' >emulated
    (cd empty && timeout -s KILL 60 "${runner[@]}" ../program) >real
    diff real emulated || fail "$1 differs on $2"
}

compare_everywhere() {
    compare "$1" x86-64 x86_64-linux-gnu
    compare "$1" i386 i686-linux-gnu
    compare "$1" arm64 aarch64-linux-gnu
    compare "$1" arm arm-linux-gnueabihf
    compare "$1" riscv64 riscv64-linux-gnu
}

test_waiting() {
    compare_everywhere waiting
    compare waiting mips mipsel-linux-gnu
}

test_files() {
    compare_everywhere files
    compare files mips mipsel-linux-gnu
}

test_signals() {
    compare_everywhere signals
}

# From glibc 2.42 on, isatty asks with TCGETS2.
test_a_terminal_answers_both_requests() {
    cat >a.c <<'END'
#include <asm/termbits.h>
#include <sys/ioctl.h>
int main(void) {
    struct termios2 settings;
    return ioctl(1, TCGETS2, &settings) == 0 && ioctl(0, TCGETS2, &settings) < 0 ? 42 : 1;
}
END
    for arch in x86-64 mips; do
        [ $arch != mips ] || require mipsel-linux-gnu-gcc
        expect_exit 0 "$STACKSTEP" a.c --arch $arch
        expect_in stdout 'exits with status 42'
    done
}

test_a_path_from_an_open_folder_is_refused() {
    printf '#include <fcntl.h>\nint main(void) { return openat(open(".", 0), "a", 0); }\n' >a.c
    expect_exit 3 "$STACKSTEP" a.c
    expect_in stderr openat
}

run_tests
