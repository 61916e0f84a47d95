#include <ctype.h>
#include <stdio.h>
#include <string.h>

void reverse(char *s) {
    size_t n = strlen(s);
    for (size_t i = 0; i < n / 2; i++) {
        char c = s[i];
        s[i] = s[n - 1 - i];
        s[n - 1 - i] = c;
    }
}

int count_words(const char *s) {
    int words = 0, inside = 0;
    for (; *s != '\0'; s++) {
        if (*s == ' ') {
            inside = 0;
        } else if (!inside) {
            inside = 1;
            words++;
        }
    }
    return words;
}

void to_text(int n, char *out) {
    int i = 0;
    do {
        out[i++] = '0' + n % 10;
        n /= 10;
    } while (n > 0);
    out[i] = '\0';
    reverse(out);
}

int main(void) {
    char line[] = "to be or not";
    char digits[8];
    to_text(120 + count_words(line), digits);
    line[0] = toupper(line[0]);
    if (strlen(line) > strlen(digits))
        printf("%s %s\n", line, digits);
    return 0;
}
