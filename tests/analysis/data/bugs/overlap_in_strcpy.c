#include <string.h>

int main(void) {
    char text[16] = " padded";
    strcpy(text, text + 1); // BUG overlapping-copy: `strcpy` copied within `text`
    return 0;
}
