// Calls, jumps and results that come close to a note's case.
// with: --cc gcc | --cc clang
// has: note.library note.variadic
// lacks: note.stack-arguments note.all-on-stack note.caller-cleans note.hidden-pointer
// lacks: note.save-area note.jump-table note.tail-call note.own-convention note.callback
// lacks: note.heap note.signal note.syscall note.service note.status note.past-the-code
// lacks: note.page note.recursion idiom.division-note idiom.field-note
// lacks: passing.rest-on-stack passing.all-on-stack passing.exception passing.shadow-space
// lacks: passing.callee-pops passing.floats passing.float-result primer.result-address
// lacks: primer.syscall-input primer.link primer.flags primer.saved-at-times primer.fp-at-times
// lacks: primer.service-number primer.float-argument primer.float-result primer/bytes.md
// with: --arch arm64 | --arch riscv64
// has: primer.link
// lacks: note.variadic note.address note.zero-idiom note.hidden-pointer primer/leave.md
// with: --arch i386
// has: note.all-on-stack note.caller-cleans note.hidden-pointer
// lacks: note.stack-arguments note.variadic passing.integers primer.argument
// with: -O2 --steps through
// says: Jump to
// lacks: note.jump-table
#include <signal.h>
#include <stdio.h>
struct pair { int a, b; };
void handler(int number) {}
__attribute__((noinline)) int six(int a, int b, int c, int d, int e, int f) { return a + f; }
__attribute__((noinline)) struct pair make(int n) { return (struct pair){n, n >> 1}; }
__attribute__((noinline)) int twice(int n) { return 2 * n; }
int (*volatile chosen)(int) = twice;
__attribute__((noinline)) int through(int n) { return chosen(n); }
int main(void) {
    signal(SIGUSR1, handler);
    switch (make(1).a) {
    case 1: printf("%d\n", six(1, 2, 3, 4, 5, through(3))); break;
    case 2: return 1;
    }
    return 255;
}
