// Prints "0.333333 0.3333333333333333 1.414214 3".
#include <math.h>
#include <stdio.h>

volatile float one = 1;
volatile double two = 2;

int main(void) {
    float third = one / 3;
    long double precise = (long double)one / 3;
    double root = sqrt(two);
    printf("%f %.16Lf %f %d\n", third, precise, root, (int)(root * 2.5));
    return root > third ? 0 : 1;
}
