#include <assert.h>

int main(void) {
    int count = -1;
    assert(count >= 0); // BUG failed-assertion: `count >= 0` is false
    return 0;
}
