int main(void) {
    unsigned mask = 0;
    for (int bit = 30; bit <= 32; bit++)
        mask |= 1u << bit; // BUG invalid-shift: (32) places, but the type `unsigned int` has 32 bits
    return mask & 1;
}
