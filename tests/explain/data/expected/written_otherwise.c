// with: --cc gcc
// says: The compiler calls `puts` here to do the work of `printf`.
// says: left by `cl` (3)
// never: by `(char)count`
// never: missing return value
#include <stdio.h>
int greet(void) { puts("hi"); }
double rest(void) {}
int main(void) {
    int one = 1, count = 3;
    char word[4];
    word[0] = 'a';
    greet();
    rest();
    printf("%s\n", word);
    return one << count;
}
