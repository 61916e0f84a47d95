// stackstep: --title 'A first call'
//: One function calls another, gets a number back and prints it. Every idea that a call needs is
//: here: a frame, two arguments, a return address and a result.

#include <stdio.h>

int add(int x, int y) {
    int sum = x + y;
    return sum;
}

int main(void) {
    int x = 5;
    int y = 7;
    int sum = add(x, y);
    printf("%d", sum);
    return 0;
}
