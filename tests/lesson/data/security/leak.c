#include <stdio.h>

void echo(const char *text) {
    volatile unsigned long pin = 0x1234abcd;
    printf(text);
}

int main(void) {
    echo(FORMAT);
    return 0;
}
