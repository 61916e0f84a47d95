int main(void) {
    int value = 64, count = -2;
    return value >> count; // BUG invalid-shift: shifts `value` (64) by `count` (-2) places
}
