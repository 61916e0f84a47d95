// stackstep: --arch arm -O2
/* Optimized Thumb code is full of `it` blocks, whose skipped instructions are steps too. */
#include <stdio.h>

volatile int values[] = {7, -3, 12, 0, 5, -9};

__attribute__((target("thumb"))) int main(void) {
    int most = 0, odd = 0;
    double sum = 0;
    for (int i = 0; i < 6; i++) {
        int value = values[i];
        most = value > most ? value : most;
        odd += value < 0 ? 2 : value == 5;
        sum += sum > 8 ? value : 2.5;
    }
    printf("%d %d %g\n", most, odd % values[4], sum);
}
