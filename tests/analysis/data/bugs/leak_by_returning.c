#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void greet(void) {
    char *text = malloc(16);
    strcpy(text, "hi");
    puts(text);
} // BUG memory-leak: The life of `greet`'s `text` ends here

int main(void) {
    greet();
    return 0;
}
