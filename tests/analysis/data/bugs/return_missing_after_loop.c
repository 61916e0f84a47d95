#include <stdio.h>

int find(const int *values, int count, int key) {
    for (int i = 0; i < count; i++)
        if (values[i] == key)
            return i;
} // BUG missing-return: `find` reaches its end without a `return`

int main(void) {
    int values[] = {4, 5};
    int first = find(values, 2, 5);
    int second = find(values, 2, 9);
    return first == second;
}
