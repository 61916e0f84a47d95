// with: --cc gcc | --cc clang | --arch i386 | --arch i386 --cc clang | --arch arm64
// says: Call `count(3, 10, -20, 7)`
// says: Call `count(0, 2.5, 7, "hi", 1.5)`
// says: Call `count(8, 1, 2, 3, 4, 5, 6, 7, 8)`
// says: Call `count(1, 14)`
#include <stdarg.h>
int count(int n, ...) {
    va_list list;
    int sum = 0;
    va_start(list, n);
    while (n--)
        sum += va_arg(list, int);
    va_end(list);
    return sum;
}
int main(void) {
    int x = 7;
    float f = 1.5f;
    count(3, 10, -20, x);
    count(0, 2.5, x, "hi", f);
    count(1, x + x);
    return count(8, 1, 2, 3, 4,
                 5, 6, 7, 8);
}
