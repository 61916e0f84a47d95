/* Options: --arch riscv64 */
/* `lw` loads a whole struct whose top bit is set, and fills the register with that. */
struct record { signed char first; unsigned low : 4; int high : 4; short second; };
int main(void) {
    struct record own = {1, 2, 3, -176}, *at = &own;
    return at->low;
}
