#include <stdio.h>
#include <string.h>

void show(char *text) {
    puts(text);
} // BUG memory-leak: The life of `show`'s `text` ends here

int main(void) {
    show(strdup("once"));
    return 0;
}
